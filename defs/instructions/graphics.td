// Exports and the interpolation of attributes, which only graphics shaders use. CDNA has neither.

#ifndef GCN_TD
include "instructions/image.td"
#endif

def EXP : Described<ExportFamily,
                    Profile<(outs),
                            (ins Immediate<i8, ExportTarget>:$target, i32:$src0, i32:$src1, i32:$src2, i32:$src3)>,
                    Op<0, 0, 0, 0, gfx90a = _, gfx125 = _>, [Gfx12Name<"export">, Alias<"export", [Gfx11]>]>;

def AttributeChannel : Immediate<i8, Attribute>;

// Before gfx11 these read the attribute from LDS, at M0.
class Interpolate<Type result, dag first, dag rest, int gfx9, int gfx10, list<Trait> traits = []> : Described<
  InterpolateFamily, Profile<(outs result:$d), !con(first, (ins AttributeChannel:$attr), rest, (ins InM0:$m0))>,
  Op<gfx9, gfx10, _, _, gfx90a = _>, traits # [Divergent]>;

def V_INTERP_P1_F32         : Interpolate<f32, (ins f32:$b), (ins), 0x000, 0x000>;
def V_INTERP_P2_F32_GFX9    : Interpolate<f32, (ins f32:$b), (ins Tied<f32>:$old), 0x001, 0x001,
                                          [Name<"v_interp_p2_f32">]>;
def V_INTERP_MOV_F32        : Interpolate<f32, (ins Immediate<i8, Parameter>:$k), (ins), 0x002, 0x002>;
def V_INTERP_P1LL_F16       : Interpolate<f32, (ins f32:$b), (ins), 0x274, 0x342, [HalfAttribute]>;
def V_INTERP_P1LV_F16       : Interpolate<f32, (ins f32:$b), (ins f16:$c), 0x275, 0x343, [HalfAttribute]>;
def V_INTERP_P2_LEGACY_F16  : Interpolate<f16, (ins f32:$b), (ins f32:$c), 0x276, _, [HalfAttribute, NoOmod]>;
def V_INTERP_P2_F16         : Interpolate<f16, (ins f32:$b), (ins f32:$c), 0x277, 0x35a,
                                          [HalfAttribute, NoOmod, OpSel]> {
  let Numbering = Op<0x277, 0x35a, gfx90a = _, gfx8 = 0x276>;
}

// From gfx11 a load brings the attribute into a VGPR, across the lanes of each quad.
def LDS_PARAM_LOAD  : Described<AttributeLoadFamily, Profile<(outs i32:$d), (ins AttributeChannel:$attr, InM0:$m0)>,
                                Op<_, _, 0, 0, gfx125 = _>, [Divergent, Gfx12Name<"ds_param_load">]>;
def LDS_DIRECT_LOAD : Described<AttributeLoadFamily, Profile<(outs i32:$d), (ins InM0:$m0)>,
                                Op<_, _, 1, 1, gfx125 = _>, [Gfx12Name<"ds_direct_load">]>;

class Vinterp<Profile profile, int number> : Described<VinterpFamily, profile, Op<_, _, number, number, gfx125 = _>, []>;

def V_INTERP_P10_F32         : Vinterp<F32x3, 0>;
def V_INTERP_P2_F32          : Vinterp<F32x3, 1>;
def V_INTERP_P10_F16_F32     : Vinterp<Fn<f32, [f16, f32, f16]>, 2>;
def V_INTERP_P2_F16_F32      : Vinterp<Fn<f16, [f16, f32, f32]>, 3>;
def V_INTERP_P10_RTZ_F16_F32 : Vinterp<Fn<f32, [f16, f32, f16]>, 4>;
def V_INTERP_P2_RTZ_F16_F32  : Vinterp<Fn<f16, [f16, f32, f32]>, 5>;
