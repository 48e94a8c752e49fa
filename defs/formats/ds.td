// The encoding of instructions on the local and the global data share.

#ifndef GCN_TD
include "formats/smem.td"
#endif

// The instruction has `offset0` and `offset1` in place of `offset`.
def TwoOffsets : Property;
def SwizzleOffset : Property;
def NoOffset : Property;
// The result may start at an odd register.
def AnyAlignment : Property;
def OnlyGds : Property;
def NoGds : Property;

class GdsBit<int position> : If<OnlyGds, [SwitchedOn<"gds", position>], [
  If<AnyOf<[NoGds, InCdna, Gfx12]>, [Fix<At<position>, 0>], [Switch<"gds", position>]>]>;

def DsEncoding : Parts<[
  If<AnyAlignment, [Place<"vdst", AsIndex, At<63, 56>, sizing = ByTypeAnywhere>], [Place<"vdst", AsIndex, At<63, 56>>]>,
  Place<"addr", AsIndex, At<39, 32>>, Place<"data1", AsIndex, At<55, 48>>,
  // The global wave sync instructions have their data where the address is.
  If<AllOf<[OnlyGds, NoneOf<[Has<"vdst">]>]>, [Place<"data0", AsIndex, At<39, 32>>, If<InCdna, [EvenDataRule]>],
                                              [Place<"data0", AsIndex, At<47, 40>>]>,
  If<TwoOffsets, [Setting<"offset0", At<7, 0>>, Setting<"offset1", At<15, 8>>], [
    If<SwizzleOffset, [SettingAs<"offset", At<15, 0>, Swizzle>], [Unless<NoOffset, [Setting<"offset", At<15, 0>>]>]>]>,
  If<Gfx8Or9, [Format<2, At<31, 26>, 0x36, At<24, 17>>, GdsBit<16>, DataMayBeAgprs<25>],
              [Format<2, At<31, 26>, 0x36, At<25, 18>>, GdsBit<17>]>]>;

def DsFamily : Family<DsEncoding, [Lds], VectorData, VectorData>;
class Ds<dag results, dag sources, Op op, list<Trait> traits>
    : Described<DsFamily, Profile<results, sources>, op, traits>;
