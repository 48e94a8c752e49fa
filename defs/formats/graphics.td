// The encodings of exports, of interpolation, and of the loads that fetch attributes from LDS.

#ifndef GCN_TD
include "formats/image.td"
#endif

// Each component has a bit that enables it. With `compr`, two components share a register.
class Components<list<int> lows> : Parts<!foreach(i, !range(4),
  Place<"src" # i, AsEnabledIndex, At<!add(lows[i], 7), lows[i]>, extraBit = i>)>;

def ExportEncoding : Parts<[
  If<Gfx8Or9, [Format<2, At<31, 26>, 0x31, Nowhere>], [Format<2, At<31, 26>, 0x3e, Nowhere>]>,
  Place<"target", AsNumber, At<9, 4>>, Switch<"done", 11>,
  If<SinceGfx11, [Components<[32, 40, 48, 56]>, Switch<"row_en", 13>], [
    Switch<"compr", 10>, Switch<"vm", 12>,
    Choice<[Parts<[Pin<At<10>, 0>, Components<[32, 40, 48, 56]>]>,
            Parts<[Pin<At<10>, 1>, Components<[32, 32, 40, 40]>]>]>]>]>;

def ExportFamily : Family<ExportEncoding, [Export, SideEffects], [], [VGPR, OFF]>;

// Interpolation before gfx11. $b is the coordinate, or $k the parameter to move. A number of 0x100 or more is that of
// the 64-bit form.

def HalfAttribute : Property;

def InterpolateEncoding : Choice<[
  Parts<[E32Form, Require<IsShort>, Unless<Gfx7, [Suffix<"_e32">]>,
         If<Gfx8Or9, [Format<1, At<31, 26>, 0x35, At<17, 16>>], [Format<1, At<31, 26>, 0x32, At<17, 16>>]>,
         Place<"d", AsIndex, At<25, 18>>, Place<"b", AsIndex, At<7, 0>>, Place<"k", AsNumber, At<7, 0>>,
         Place<"attr", AsNumber, At<15, 8>>]>,
  Parts<[E64Form, Require<NoneOf<[Gfx7]>>, Vop3Format,
         If<IsShort, [Suffix<"_e64">, If<InGfx9, [NumberOffset<0x270>], [NumberOffset<0x200>]>]>,
         Place<"d", AsIndex, At<7, 0>>, Place<"attr", AsNumber, Split<At<39, 38>, At<37, 32>>>,
         Place<"k", AsNumber, At<49, 41>>, LaterSources<[]>, Signs<"b", 62, 9>, Signs<"c", 63, 10>,
         If<HalfAttribute, [Switch<"high", 40>]>, Switch<"clamp", 15>, Unless<NoOmod, [Setting<"omod", At<60, 59>>]>,
         If<Except<AllOf<[OpSel, InGfx9]>, [Gfx8]>,
            [Flips<["b", "c", "d"], "HIGH", [11, 13, 14]>, ListOf<"op_sel", "HIGH", ["b", "", "c", "d"]>]>]>]>;

def InterpolateFamily : Family<InterpolateEncoding, [Valu], [VGPR], [VGPR]>;

// Interpolation from gfx11, on attributes that are in VGPRs.
def VinterpEncoding : Parts<[
  E64Form, Format<2, At<31, 24>, 0xcd, At<22, 16>>,
  Place<"d", AsIndex, At<7, 0>>, Place<"a", AsCode, At<40, 32>>, LaterSources<[]>,
  Flips<ThreeSources, "NEG", [61, 62, 63]>,
  Switch<"clamp", 15>, If<IsOneOf<"", Halves>, [Vop3Halves<>]>, ShownSetting<"wait_exp", At<10, 8>>]>;

def VinterpFamily : Family<VinterpEncoding, [Valu, Convergent], [VGPR], [VGPR]>;

def AttributeLoad : Property;
def AttributeLoadEncoding : Parts<[
  Format<1, At<31, 24>, 0xce, At<21, 20>>, Place<"d", AsIndex, At<7, 0>>, Place<"attr", AsNumber, At<15, 8>>,
  If<Gfx11, [ShownSetting<"wait_vdst", At<19, 16>>],
            [ShownSetting<"wait_va_vdst", At<19, 16>>, ShownSetting<"wait_vm_vsrc", At<23>>]>]>;

def AttributeLoadFamily : Family<AttributeLoadEncoding, [AttributeLoad, MayLoad], [VGPR], []>;
