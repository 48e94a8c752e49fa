// The encodings of flat, global and scratch instructions.
//
// A global address is a VGPR pair, or an SGPR pair and a 32-bit VGPR. A scratch address has a VGPR, an SGPR or, on
// later processors, both or neither.

#ifndef GCN_TD
include "formats/ds.td"
#endif

// Before gfx942, a load to LDS is a plain load with the `lds` bit.
def ToLds : Property;

class AddressMode<At saddr, int off, At vaddr> {
  Part Scalar   = Place<"saddr", AsCode, saddr, refuses = [NULL]>;
  Part Base     = If<Gfx125, [Place<"saddr", AsCode, saddr, refuses = [NULL]>],
                             [Place<"saddr", AsCode, saddr, refuses = [NULL, EXEC]>]>;
  Part NoScalar = Parts<[Place<"saddr", AsShownOff>, Fix<saddr, off>]>;
  Part Vector   = Place<"vaddr", AsIndex, vaddr>;
  Part Offset   = Place<"vaddr", AsIndex, vaddr, dwords = 1>;
}

def NoVectorAddress : Place<"vaddr", AsShownOff>;
def ScaledOffset    : If<AllOf<[Gfx125, Has<"vaddr">]>, [Switch<"scale_offset", 48>]>;

// A bit says whether a scratch address has a VGPR.
class ScratchWithSwitch<AddressMode mode, int enable> : Parts<[
  Choice<[Parts<[mode.Vector, Fix<At<enable>, 1>, ScaledOffset]>, Parts<[NoVectorAddress, Fix<At<enable>, 0>]>]>,
  Choice<[mode.NoScalar, mode.Scalar]>]>;

class ScratchEitherOr<AddressMode mode> : Choice<[
  Parts<[mode.Vector, mode.NoScalar]>,
  Parts<[NoVectorAddress, mode.Scalar]>,
  Parts<[Require<Except<Gfx10, [Gfx101]>>, NoVectorAddress, Place<"saddr", AsShownOff>, Fix<At<54, 48>, 0x7f>]>]>;

class SegmentAddress<AddressMode mode, Part scratch> : Parts<[
  If<Flat, [If<Has<"saddr">, [mode.Offset, mode.Base, ScaledOffset], [mode.Vector, Unless<InGfx9, [mode.NoScalar]>]>]>,
  If<Global, [If<Has<"saddr">, [Choice<[Parts<[mode.Vector, mode.NoScalar]>,
      Parts<[mode.Offset, If<ToLds, [mode.Scalar], [mode.Base]>, ScaledOffset]>]>], [mode.NoScalar]>]>,
  If<Scratch, [scratch]>]>;

class Segment<At range> : If<Flat, [Fix<range, 0>], [If<Scratch, [Fix<range, 1>], [Fix<range, 2>]>]>;

// Before gfx12 a flat offset cannot be negative, and so has one bit less.
class FlatOffset<int high>
    : If<Flat, [Setting<"offset", At<!sub(high, 1), 0>>], [SignedSetting<"offset", At<high, 0>>]>;

class TwoWordFlat<int segment, int glc> : Parts<[
  Format<2, At<31, 26>, 0x37, At<24, 18>>, Segment<At<!add(segment, 1), segment>>,
  ReturnBit<glc, Place<"vdst", AsIndex, At<63, 56>>>, Place<"vdata", AsIndex, At<47, 40>>]>;

def FlatLdsBit : If<ToLds, [SwitchedOn<"lds", 13>], [Fix<At<13>, 0>]>;

def FlatMode9  : AddressMode<At<54, 48>, 0x7f, At<39, 32>>;
def FlatMode10 : AddressMode<At<54, 48>, 0x7d, At<39, 32>>;
def FlatMode11 : AddressMode<At<54, 48>, 0x7c, At<39, 32>>;
def FlatMode12 : AddressMode<At<6, 0>, 0x7c, At<71, 64>>;

def Flat9 : Parts<[
  TwoWordFlat<14, 16>, DataMayBeAgprs<55>, If<Gfx8, [Setting<"offset", Nowhere>], [FlatOffset<12>]>,
  CacheBits<16, 17, 25>, Unless<Gfx94, [FlatLdsBit]>,
  SegmentAddress<FlatMode9, If<Gfx94, [ScratchWithSwitch<FlatMode9, 13>], [ScratchEitherOr<FlatMode9>]>>]>;

def Flat10 : Parts<[
  TwoWordFlat<14, 16>, FlatOffset<11>, CacheBits<16, 17, 12>, FlatLdsBit,
  SegmentAddress<FlatMode10, ScratchEitherOr<FlatMode10>>]>;

def Flat11 : Parts<[
  TwoWordFlat<16, 14>, FlatOffset<12>, CacheBits<14, 15, 13>,
  SegmentAddress<FlatMode11, ScratchWithSwitch<FlatMode11, 55>>]>;

def Flat12 : Parts<[
  Format<3, At<31, 26>, 0x3b, At<21, 14>>, Segment<At<25, 24>>,
  ReturnBit<52, If<AnyAlignment, [Place<"vdst", AsIndex, At<39, 32>, sizing = ByTypeAnywhere>],
                                 [Place<"vdst", AsIndex, At<39, 32>>]>>,
  Place<"vdata", AsIndex, At<62, 55>>,
  If<HintsAsLoad, [Place<"lds", AsIndex, At<39, 32>>], [Place<"lds", AsIndex, At<62, 55>>]>,
  If<AnyOf<[Has<"vaddr">, Has<"saddr">]>, [SignedSetting<"offset", At<95, 72>>]>,
  SegmentAddress<FlatMode12, ScratchWithSwitch<FlatMode12, 49>>, VectorHintAndScope]>;

def FlatEncoding : Parts<[If<InGfx9, [Flat9]>, If<Gfx10, [Flat10]>, If<Gfx11, [Flat11]>, If<Gfx12, [Flat12]>]>;

def FlatFamily    : Family<FlatEncoding, [Vmem, Flat], VectorData, VectorData>;
def GlobalFamily  : Family<FlatEncoding, [Vmem, Global], VectorData, VectorData>;
def ScratchFamily : Family<FlatEncoding, [Vmem, Scratch], VectorData, VectorData>;

// Selection takes none of these for a plain access.
def OtherFlatFamily   : Family<FlatEncoding, [Vmem, Flat], VectorData, VectorData>;
def OtherGlobalFamily : Family<FlatEncoding, [Vmem, Global], VectorData, VectorData>;

// The sources are the address, then `data`, the scalar base, and `rest`.
class FlatInstruction<dag results, dag data, dag rest, Op op, list<Trait> traits>
    : Described<FlatFamily, Profile<results, !con((ins Vgpr<i64>:$vaddr), data, rest)>, op, traits>;
class GlobalInstruction<dag results, dag data, dag rest, Op op, list<Trait> traits>
    : Described<GlobalFamily,
                Profile<results, !con((ins Vgpr<i64>:$vaddr), data, (ins OptionalSgpr<i64>:$saddr), rest)>, op, traits>;
class ScratchInstruction<dag results, dag data, dag rest, Op op, list<Trait> traits>
    : Described<ScratchFamily, Profile<results, !con((ins OptionalVgpr<i32>:$vaddr), data,
                                                     (ins OptionalSgpr<i32>:$saddr), rest)>, op, traits>;
class OtherGlobalInstruction<dag results, dag data, dag rest, int number, list<Trait> traits>
    : GlobalInstruction<results, data, rest, OpCdna5<number>, traits> { let Kind = OtherGlobalFamily; }

// The numbers of `op` on gfx1250 alone.
class OnlyOnCdna5<Op op> : Op {
  let Numbers = !foreach(number, !filter(entry, op.Numbers, !or(!eq(entry.Key, Gfx12), !eq(entry.Key, Gfx125))),
                         For<Gfx125, number.Value>);
  bit Exists = !ge(!foldl(_, Numbers, last, number, number.Value), 0);
}

// On gfx1250 a flat instruction can have a scalar base. That is another opcode, with the same mnemonic.
class BasedFlatInstruction<string name, dag results, dag data, dag rest, Op op, list<Trait> traits>
    : Described<OtherFlatFamily, Profile<results, !con((ins Vgpr<i32>:$vaddr), data, (ins Sgpr<i64>:$saddr), rest)>,
                OnlyOnCdna5<op>, !listconcat([Name<name>], traits)>;
