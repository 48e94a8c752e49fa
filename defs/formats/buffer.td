// The encodings of buffer and typed buffer instructions.
//
// $vaddr is off, an index, an offset, a pair of both, or on gfx7 an address.
// One field holds the result or the data; for an atomic, both.

#ifndef GCN_TD
include "formats/flat.td"
#endif

def Typed : Flag<"It names the format of a buffer's elements itself.">;
// A cache operation that has a scope on gfx942 and gfx950.
def Scoped : Property;

class BufferAddress<At vaddr, int offen, int idxen> : If<Has<"vaddr">, [
  Switch<"idxen", idxen>, Switch<"offen", offen>, If<Gfx7, [Switch<"addr64", 15>, Pin<At<15>, 0>]>,
  Choice<[Parts<[Pin<Split<At<offen>, At<idxen>>, 0b00>, Place<"vaddr", AsShownOff>]>,
          Parts<[Pin<Split<At<offen>, At<idxen>>, 0b01>, Place<"vaddr", AsIndex, vaddr>]>,
          Parts<[Pin<Split<At<offen>, At<idxen>>, 0b10>, Place<"vaddr", AsIndex, vaddr>]>,
          Parts<[Pin<Split<At<offen>, At<idxen>>, 0b11>, Place<"vaddr", AsIndex, vaddr, dwords = 2>]>,
          Parts<[Require<Gfx7>, Pin<Split<At<offen>, At<idxen>, At<15>>, 0b100>,
                 Place<"vaddr", AsIndex, vaddr, dwords = 2>]>]>]>;

def HasStatus : AllOf<[AnyOf<[Has<"vdst">, Has<"vdata">]>, NoneOf<[Atomic, Typed, InCdna]>]>;

class BufferData<At range, int returnBit> : Parts<[
  Place<"vdata", AsIndex, range, sizing = ByStatus>,
  ReturnBit<returnBit, Unless<Has<"vdata">, [Place<"vdst", AsIndex, range, sizing = ByStatus>]>>]>;

class TwoWordBuffer<int offen, int idxen> : Parts<[
  BufferData<At<47, 40>, 14>, Place<"srsrc", AsQuadCode, At<52, 48>>, Place<"soffset", AsCode, At<63, 56>>,
  If<Typed, [Setting<"format", At<25, 19>>]>, BufferAddress<At<39, 32>, offen, idxen>, Setting<"offset", At<11, 0>>]>;

class StatusBit<int position> : If<HasStatus, [Switch<"tfe", position>]>;
def BufferLdsBit : If<ToLds, [SwitchedOn<"lds", 16>], [Fix<At<16>, 0>]>;

def Buffer9 : Parts<[
  If<Typed, [Format<2, At<31, 26>, 0x3a, At<18, 15>>], [Format<2, At<31, 26>, 0x38, At<24, 18>>]>,
  If<Has<"srsrc">, [
    TwoWordBuffer<12, 13>, DataMayBeAgprs<55>,
    If<Typed, [CacheBits<14, 54, 53>], [If<Has<"vaddr">, [CacheBits<14, 17, 15>, BufferLdsBit],
                                           [BufferLdsBit, CacheBits<14, 17, 15>]>]>, StatusBit<55>]>,
  If<AllOf<[Scoped, Gfx94]>, [Switch<"sc0", 14>, Switch<"sc1", 15>]>]>;

// gfx7 has this too.
def Buffer10 : Parts<[
  If<Typed, [Format<2, At<31, 26>, 0x3a, Split<At<18, 16>, At<53>>>], [Format<2, At<31, 26>, 0x38, At<25, 18>>]>,
  If<Has<"srsrc">, [TwoWordBuffer<12, 13>, CacheBits<14, 54, 15>, Unless<Typed, [BufferLdsBit]>, StatusBit<55>]>]>;

def Buffer11 : Parts<[
  If<Typed, [Format<2, At<31, 26>, 0x3a, At<18, 15>>], [Format<2, At<31, 26>, 0x38, At<25, 18>>]>,
  If<Has<"srsrc">, [TwoWordBuffer<54, 55>, CacheBits<14, 12, 13>, StatusBit<53>]>]>;

def Buffer12 : Parts<[
  Format<3, At<31, 26>, 0x31, At<21, 14>>,
  BufferData<At<39, 32>, 52>, Place<"srsrc", AsCode, At<47, 41>, refuses = [NULL]>,
  Place<"soffset", AsCode, At<6, 0>, [SGPR]>,
  If<Typed, [NumberOffset<0x80>, Setting<"format", At<61, 55>>], [Preset<At<61, 55>, 1>]>,
  BufferAddress<At<71, 64>, 62, 63>, Setting<"offset", At<94, 72>>, VectorHintAndScope, StatusBit<22>]>;

def BufferEncoding : Parts<[If<Gfx8Or9, [Buffer9]>, If<AnyOf<[Gfx7, Gfx10]>, [Buffer10]>, If<Gfx11, [Buffer11]>,
                            If<Gfx12, [Buffer12]>]>;

def BufferFamily : Family<BufferEncoding, [Vmem, Buffer], VectorData, VectorData>;

defvar BufferDescriptor = (ins Sgpr<v4i32>:$srsrc, NoLiteral<i32>:$soffset);

// The sources are `data`, the address, the descriptor, the scalar offset and `rest`.
class BufferInstruction<dag results, dag data, dag rest, Op op, list<Trait> traits>
    : Described<BufferFamily, Profile<results, !con(data, (ins OptionalVgpr<i32>:$vaddr), BufferDescriptor, rest)>, op,
                traits>;
