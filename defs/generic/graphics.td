// Operations of graphics shaders. docs/shaders.md says what becomes of them.

#ifndef GCN_TD
include "generic/images.td"
#endif

// Helper lanes. The pass `whole-quads` replaces these.

defvar Marks = [Convergent, PerWord];
def wqm        : Amdgcn<(outs T:$d), (ins T:$a), "The source, computed in the helper lanes too.", Marks # [NeedsQuads]>;
def softwqm    : Amdgcn<(outs T:$d), (ins T:$a), "`wqm` if the shader has helper lanes anyway.", Marks>;
def kill       : Amdgcn<(outs), (ins i1:$stays), "Ends the lanes in which it does not hold.", ControlsWave>;
def wqm_demote : Amdgcn<(outs), (ins i1:$stays), "Makes helpers of the lanes in which it does not hold.", ControlsWave>;
def live_mask  : Amdgcn<(outs i1:$d), (ins), "Whether the lane is no helper.", [SideEffects, Convergent, Divergent]>;
def : Intrinsic<"amdgcn.ps.live", live_mask>;

// What it writes in their place.

def live_at_start : GpuOperation<(outs i1:$d), (ins), "Whether the lane was active before its quad was filled.",
                                 [SideEffects, Convergent, Divergent]>;
def quad_may_live : GpuOperation<(outs i1:$d), (ins i1:$live), "Whether a lane of the quad is live or is not active.",
                                 [Convergent, Divergent]>;
def keep_lanes    : GpuOperation<(outs), (ins i1:$stays), "Deactivates lanes for good. No others may be waiting.",
                                 ControlsWave # [Uniform]>;
def export_nothing : GpuOperation<(outs), (ins), "The last export of a pixel shader that has no lane left.", [SideEffects]>;

def strict_wqm : Amdgcn<(outs T:$d), (ins T:$a), "The source, computed in all lanes of each quad that has an active one.",
                        Marks>;
def wqm_vote   : Amdgcn<(outs i1:$d), (ins i1:$a), "Whether it holds in an active lane of the quad.", [Convergent, Divergent]>;

// The start of a shader, which the ABI replaces.

def implicit_buffer_ptr  : Amdgcn<(outs i64:$d), (ins), "The address that Mesa passes before the arguments.">;
def init_exec            : Amdgcn<(outs), (ins i64:$mask), "Starts the shader with these lanes.", ControlsWave>;
def init_exec_from_input : Amdgcn<(outs), (ins i32:$input, i32:$shift),
                                  "Starts it with as many lanes as seven bits of an argument say.", ControlsWave>;

// Exports. `enabled` has a bit for each component.

class ExportOperation<string name, dag data, dag rest, string doc, list<string> scalar = []>
    : GpuOperation<(outs), !con((ins i32:$target, i32:$enabled), data, (ins i1:$done), rest), doc,
                   [Export, SideEffects, Convergent], scalar>, AmdgcnIntrinsic<name>;
defvar FourComponents = (ins T:$x, T:$y, T:$z, T:$w);
def export       : ExportOperation<"exp", FourComponents, (ins i1:$valid), "Exports four words.">;
def export_pairs : ExportOperation<"exp_compr", (ins T:$xy, T:$zw), (ins i1:$valid), "Exports four halves.">;
def export_row   : ExportOperation<"exp_row", FourComponents, (ins i32:$row), "Exports four words to a row.", ["row"]>;
