// Operations on images, and ray tracing. Each image instruction has an operation, and an intrinsic, of its name.
//
// At first the further sources are the intrinsic's other arguments, and the results are its own. Legalization packs them:
// `dmask`, the switches, the cache policy, the data or what the result starts as, and the parts of the address. The one
// result is then a tuple of all the words that the instruction writes.

#ifndef GCN_TD
include "generic/buffers.td"
#endif

class ImageOperation<ImageInstruction instruction, list<Flag> flags>
    : GpuOperation<(outs variadic), (ins T:$resource, T2:$sampler, i32:$dimension, variadic),
                   "`" # !tolower(!cast<string>(instruction)) # "`, on any dimension.", [Image] # flags,
                   ["resource", "sampler"]>;

class Spells<string name, string part> {
  bit Value = !ne(!find(name, part), -1);
}

// Selection turns to the variants with 16-bit gradients by itself.
foreach instruction = !instances<ImageInstruction>() in {
  defvar name = !tolower(!cast<string>(instruction));
  if !not(Spells<name, "_g16">.Value) then {
    def name : ImageOperation<instruction, !cond(Spells<name, "atomic">.Value : [MayLoad, MayStore, Divergent],
                                                 Spells<name, "store">.Value : [MayStore], true : [MayLoad])>;
    defvar intrinsic = !subst("_", ".", !subst("_gfx10", "_x", !subst("_get_", "_get", name)));
    if !not(Spells<name, "bvh64">.Value) then def : Intrinsic<"amdgcn." # intrinsic, !cast<Operation>(name)>;
  }
}
