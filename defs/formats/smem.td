// The encodings of scalar memory instructions.
//
// The address is $sbase + $soffset + `offset`. Without $soffset, assembly text has the immediate in its place.

#ifndef GCN_TD
include "formats/memory.td"
#endif

// The offset of `s_prefetch*` is an operand, $offset.
def Prefetch : Has<"offset">;

defvar NoDataRegisters = [EXEC, M0];
def SmemOperands : Parts<[
  Place<"sbase", AsPairCode, At<5, 0>>, Place<"k", AsNumber, At<12, 6>>,
  Place<"sdata", AsCode, At<12, 6>, refuses = NoDataRegisters>]>;
def SmemResult : Unless<Has<"sdata">, [Place<"sdst", AsCode, At<12, 6>, refuses = NoDataRegisters>]>;

// Through a descriptor the offset cannot be negative, and so has one bit less.
class SmemOffsetSetting<int high, bit signed, bit shown> : SettingAs<"offset", At<high, 32>, Hex> {
  let IsSigned = signed;
  let IsAlwaysShown = shown;
}
class SmemOffset<int high, bit shown = 0> : If<IsOneOf<"sbase", [v4i32]>,
  [SmemOffsetSetting<!sub(high, 1), 0, shown>], [SmemOffsetSetting<high, 1, shown>]>;

def SmemOffsetRegister : Place<"soffset", AsCode, At<63, 57>>;
def NoOffsetRegister   : Place<"soffset", AsOffsetInstead>;
def HasCachePolicy     : AnyOf<[MayLoad, MayStore]>;

// The immediates count dwords, and the register bytes. The longer immediate is a literal.
def Smem7 : Parts<[
  Format<1, At<31, 27>, 0x18, At<26, 22>>, Place<"sbase", AsPairCode, At<14, 9>>,
  Place<"sdst", AsCode, At<21, 15>, refuses = NoDataRegisters>,
  If<Has<"soffset">, [Choice<[
    Parts<[Fix<At<8>, 1>, NoOffsetRegister, SettingAs<"offset", At<7, 0>, Hex>]>,
    Parts<[Fix<At<8, 0>, 0xff>, MoreWords<1>, NoOffsetRegister, SettingAs<"offset", At<63, 32>, UnsignedHex>]>,
    Parts<[Fix<At<8>, 0>, Place<"soffset", AsCode, At<7, 0>>]>]>]>]>;

def Smem9 : Parts<[
  Format<2, At<31, 26>, 0x30, At<25, 18>>, ReturnBit<16, SmemResult>,
  If<Has<"soffset">, [Choice<[
    Parts<[Fix<At<17>, 1>, Fix<At<14>, 0>, NoOffsetRegister, If<Gfx8, [SmemOffsetSetting<51, 0, 0>], [SmemOffset<52>]>]>,
    Parts<[Fix<At<17>, 0>, Fix<At<14>, 0>, Place<"soffset", AsCode, At<38, 32>>]>,
    Parts<[Require<NoneOf<[Gfx8]>>, Fix<At<17>, 1>, Fix<At<14>, 1>, BothOffsetsForm,
           SmemOffsetRegister, SmemOffset<52, 1>]>]>]>,
  If<HasCachePolicy, [Switch<"glc", 16>]>]>;

// `null` with no offset is written as the register.
class Smem10<int null, int glc, int dlc> : Parts<[
  Format<2, At<31, 26>, 0x3d, At<25, 18>>, ReturnBit<glc, SmemResult>,
  If<Has<"soffset">, [Choice<[
    Parts<[Fix<At<63, 57>, null>, NoOffsetRegister, SmemOffset<52>]>,
    Parts<[SmemOffsetRegister, SmemOffset<52>]>,
    Parts<[SmemOffsetRegister, Pin<At<63, 57>, null>, Fix<At<52, 32>, 0>]>]>]>,
  If<HasCachePolicy, [Switch<"glc", glc>, Switch<"dlc", dlc>]>]>;

def Smem12 : Parts<[
  If<Gfx125, [Format<2, At<31, 26>, 0x3d, At<18, 13>>], [Format<2, At<31, 26>, 0x3d, At<20, 13>>]>, SmemResult,
  If<Prefetch, [Place<"offset", AsNumber, At<55, 32>>, SmemOffsetRegister], [
    If<Has<"soffset">, [Choice<[
      Parts<[Fix<At<63, 57>, 124>, NoOffsetRegister, SmemOffset<55>]>,
      Parts<[SmemOffsetRegister, SmemOffset<55, 1>]>]>]>]>,
  If<AllOf<[Gfx125, MayLoad, IsOneOf<"sbase", [i64]>]>, [Switch<"scale_offset", 56>]>,
  If<HasCachePolicy, [HintAndScope<At<24, 23>, At<22, 21>, 20>]>]>;

def SmemEncoding : If<Gfx7, [Smem7], [
  SmemOperands, If<InGfx9, [Smem9]>, If<Gfx10, [Smem10<125, 16, 14>]>, If<Gfx11, [Smem10<124, 14, 13>]>,
  If<Gfx12, [Smem12]>]>;

def SmemFamily : Family<SmemEncoding, [Smem], [SGPR], [SGPR]>;
class SmemInstruction<dag results, dag sources, Op op, list<Trait> traits>
    : Described<SmemFamily, Profile<results, sources>, op, traits>;
