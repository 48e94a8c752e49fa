// What passes need to know about an operation or an instruction. Each becomes a constant of `Flags`.

#ifndef GCN_TD
include "types.td"
#endif

// Anything that an instruction's line may list after its semantics: a flag, a feature that it needs, another name.
class Trait;

class Flag<string doc> : Trait {
  string Doc = doc;
}

def Generic     : Flag<"An operation that no processor has, which selection replaces.">;
def Pseudo      : Flag<"Stands for instructions that a pass after selection chooses.">;
def Commutative : Flag<"The first two sources may be swapped.">;
def MayLoad     : Flag<"Reads memory.">;
def MayStore    : Flag<"Writes memory.">;
def SideEffects : Flag<"Does more than its results and its memory access show.">;
def Convergent  : Flag<"Depends on which lanes are active, or reads other lanes.">;
def Terminator  : Flag<"Ends a block: a branch, a return or the end of the program.">;
def Branch      : Flag<"May go on at a label.">;
def Divergent   : Flag<"Its result may differ between lanes even if its sources do not.">;
def Uniform     : Flag<"Its result is the same in all lanes even if its sources are not.">;

// The unit that executes an instruction.
def Salu    : Flag<"A scalar ALU or program control instruction.">;
def Valu    : Flag<"A vector ALU instruction, matrix instructions included.">;
def Smem    : Flag<"A scalar memory instruction.">;
def Vmem    : Flag<"A buffer, image, global, scratch or flat instruction.">;
def Global  : Flag<"A `global_*` instruction.">;
def Flat    : Flag<"A `flat_*` instruction, whose address may be in any segment.">;
def Scratch : Flag<"A `scratch_*` instruction.">;
def Buffer  : Flag<"Addresses memory through a buffer descriptor.">;
def Image   : Flag<"Addresses memory through an image descriptor.">;
def Lds     : Flag<"A `ds_*` instruction.">;
def Export  : Flag<"Sends data to the graphics pipeline.">;

def Atomic      : Flag<"Reads and writes memory in one step.">;
def Trans       : Flag<"Runs on the transcendental unit.">;
def QuarterRate : Flag<"An integer multiplication that takes four times as long as an addition.">;
def Compare     : Flag<"A vector comparison, whose result is a lane mask.">;
def Mfma        : Flag<"A matrix multiplication of CDNA, dense or sparse.">;
def Wmma        : Flag<"A matrix multiplication of RDNA, dense or sparse.">;
def Dot         : Flag<"A dot product.">;
def Packed      : Flag<"Has the packed encoding, in which each source selects and negates its halves separately.">;
def WritesExec  : Flag<"Changes EXEC besides its results.">;
def Wait        : Flag<"Waits for counters of outstanding operations.">;
def NarrowBus   : Flag<"Reads one scalar register or literal at most, even where others read two.">;
def Tensor      : Flag<"Has the tensor unit move a tile between global memory and LDS, whatever EXEC is.">;
