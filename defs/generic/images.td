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

def NeedsQuads : Flag<"It reads its sources in all four lanes of a quad, so a shader needs helper lanes.">;

// Without derivatives or a level in its address, a sample takes them from the differences within the quad.
class QuadFlags<string name> {
  list<Flag> Flags = !if(!and(!or(Spells<name, "SAMPLE">.Value, Spells<name, "GATHER4">.Value, Spells<name, "LOD">.Value),
                              !empty(!filter(letter, ["D", "CD", "L", "LZ"], Letter<name, letter>.Count))),
                         [NeedsQuads], []<Flag>);
}

// Selection turns to the variants with 16-bit gradients by itself.
foreach instruction = !instances<ImageInstruction>() in {
  defvar name = !tolower(!cast<string>(instruction));
  if !not(Spells<name, "_g16">.Value) then {
    def name : ImageOperation<instruction, !cond(Spells<name, "atomic">.Value : [MayLoad, MayStore, Divergent],
                                                 Spells<name, "store">.Value : [MayStore], true : [MayLoad])
                                           # QuadFlags<!toupper(name)>.Flags>;
    defvar intrinsic = !subst("_", ".", !subst("_gfx10", "_x", !subst("_get_", "_get", name)));
    if !not(Spells<name, "bvh64">.Value) then def : Intrinsic<"amdgcn." # intrinsic, !cast<Operation>(name)>;
  }
}
def : Intrinsic<"amdgcn.image.atomic.min.flt", image_atomic_fmin>;
def : Intrinsic<"amdgcn.image.atomic.max.flt", image_atomic_fmax>;
