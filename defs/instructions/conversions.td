// Vector conversions between the types of 16 bits and more, and from and to bytes.

#ifndef GCN_TD
include "instructions/vector-16bit.td"
#endif

class Convert<Type to, Type from, Op op, dag value, list<Trait> traits = []> : Vop1<Fn<to, [from]>, op, value, traits>;

// Between floating-point types.

def V_CVT_F16_F32  : Convert<f16, f32,  OpAll<0x0a>,   (fptrunc $a)>;
def V_CVT_F32_F16  : Convert<f32, f16,  OpAll<0x0b>,   (fpext $a)>;
def V_CVT_F32_F64  : Convert<f32, f64,  OpAll<0x0f>,   (fptrunc $a)>;
def V_CVT_F64_F32  : Convert<f64, f32,  OpAll<0x10>,   (fpext $a)>;
def V_CVT_F32_BF16 : Convert<f32, bf16, Op<gfx94 = 0x5b, gfx125 = 0x72>, (fpext $a),
                             [Cdna4AluInsts, In<[Gfx125], [NoClamp, NoOmod]>]>;

// From integers.

def V_CVT_F16_I16 : Convert<f16, i16, Op<0x3a, 0x51, 0x51, 0x51>, (sitofp $a)>;
def V_CVT_F16_U16 : Convert<f16, i16, Op<0x39, 0x50, 0x50, 0x50>, (uitofp $a)>;
def V_CVT_F32_I32 : Convert<f32, i32, OpAll<0x05>,                (sitofp $a)>;
def V_CVT_F32_U32 : Convert<f32, i32, OpAll<0x06>,                (uitofp $a)>;
def V_CVT_F64_I32 : Convert<f64, i32, OpAll<0x04>,                (sitofp $a)>;
def V_CVT_F64_U32 : Convert<f64, i32, OpAll<0x16>,                (uitofp $a)>;
def V_CVT_I32_I16 : Convert<i32, i16, Op<   _,    _, 0x6a, 0x6a>, (sext $a)>;
def V_CVT_U32_U16 : Convert<i32, i16, Op<   _,    _, 0x6b, 0x6b>, (zext $a)>;

def V_CVT_F32_UBYTE0 : Convert<f32, i32, OpAll<0x11>, (uitofp (and $a, 255))>;
def V_CVT_F32_UBYTE1 : Convert<f32, i32, OpAll<0x12>, (uitofp (and (lshr $a, 8), 255))>;
def V_CVT_F32_UBYTE2 : Convert<f32, i32, OpAll<0x13>, (uitofp (and (lshr $a, 16), 255))>;
def V_CVT_F32_UBYTE3 : Convert<f32, i32, OpAll<0x14>, (uitofp (lshr $a, 24))>;
def V_CVT_OFF_F32_I4 : Convert<f32, i32, OpAll<0x0e>, (cvt_off_f32_i4 $a)>;

// To integers.

def V_CVT_I16_F16 : Convert<i16, f16, Op<0x3c, 0x53, 0x53, 0x53>, (fptosi_sat $a), [Scales]>;
def V_CVT_U16_F16 : Convert<i16, f16, Op<0x3b, 0x52, 0x52, 0x52>, (fptoui_sat $a), [Scales]>;
def V_CVT_I32_F32 : Convert<i32, f32, OpAll<0x08>,                (fptosi_sat $a), [Scales]>;
def V_CVT_U32_F32 : Convert<i32, f32, OpAll<0x07>,                (fptoui_sat $a), [Scales]>;
def V_CVT_I32_F64 : Convert<i32, f64, OpAll<0x03>,                (fptosi_sat $a), [Scales]>;
def V_CVT_U32_F64 : Convert<i32, f64, OpAll<0x15>,                (fptoui_sat $a), [Scales]>;

def V_CVT_FLOOR_I32_F32   : Convert<i32, f32, OpAll<0x0d>,                (fptosi_sat (ffloor $a)),
                                    [NotSelected, OldName<"v_cvt_flr_i32_f32">]>;
def V_CVT_NEAREST_I32_F32 : Convert<i32, f32, OpAll<0x0c>,
                                    (fptosi_sat (ffloor (fadd (f64 (fpext $a)), "0.5"))),
                                    [NotSelected, OldName<"v_cvt_rpi_i32_f32">]>;
def V_CVT_NORM_I16_F16    : Convert<i16, f16, Op<0x4d, 0x63, 0x63, 0x63>,
                                    (low_half (cvt_pknorm_i16 (fpext $a), "0.0")), [Scales]>;
def V_CVT_NORM_U16_F16    : Convert<i16, f16, Op<0x4e, 0x64, 0x64, 0x64>,
                                    (low_half (cvt_pknorm_u16 (fpext $a), "0.0")), [Scales]>;

// Two sources into the halves of one register.

class Pair<Type to, Type from> : Fn<to, [from, from]>;

def V_PACK_B32_F16       : Vop3<Pair<v2f16, f16>,  Op<0x2a0, 0x311, 0x311, 0x311>, (pack $a, $b), [OpSel, NoOmod]>;
def V_CVT_PK_F16_F32     : Vop3<Pair<v2f16, f32>,  Op<gfx94 = 0x267, gfx125 = 0x36f>,
                                (pack (fptrunc $a), (fptrunc $b)), [Cdna4AluInsts]>;
def V_CVT_PK_BF16_F32    : Vop3<Pair<v2bf16, f32>, Op<gfx94 = 0x268, gfx125 = 0x36d>,
                                (pack (fptrunc $a), (fptrunc $b)), [Cdna4AluInsts]>;
def V_CVT_PK_RTZ_F16_F32 : Vop2<Pair<v2f16, f32>,  Op<0x296,  0x2f,  0x2f,  0x2f>, (cvt_pkrtz $a, $b),
                                [OldName<"v_cvt_pkrtz_f16_f32">]>;

def V_CVT_PK_I16_I32 : Vop2<Pair<v2i16, i32>, Op<0x298, 0x36b, 0x324, 0x324, gfx7 = 0x31>, (cvt_pk_i16 $a, $b)>;
def V_CVT_PK_U16_U32 : Vop2<Pair<v2i16, i32>, Op<0x297, 0x36a, 0x323, 0x323, gfx7 = 0x30>, (cvt_pk_u16 $a, $b)>;
def V_CVT_PK_I16_F32 : Vop3<Pair<v2i16, f32>, Op<    _,     _, 0x306, 0x306>, (pack (fptosi_sat $a), (fptosi_sat $b))>;
def V_CVT_PK_U16_F32 : Vop3<Pair<v2i16, f32>, Op<    _,     _, 0x307, 0x307>, (pack (fptoui_sat $a), (fptoui_sat $b))>;

def V_CVT_PK_NORM_I16_F32 : Vop2<Pair<v2i16, f32>, Op<0x294, 0x368, 0x321, 0x321, gfx7 = 0x2d>, (cvt_pknorm_i16 $a, $b),
                                 [OldName<"v_cvt_pknorm_i16_f32">]>;
def V_CVT_PK_NORM_U16_F32 : Vop2<Pair<v2i16, f32>, Op<0x295, 0x369, 0x322, 0x322, gfx7 = 0x2e>, (cvt_pknorm_u16 $a, $b),
                                 [OldName<"v_cvt_pknorm_u16_f32">]>;
def V_CVT_PK_NORM_I16_F16 : Vop3<Pair<v2i16, f16>, Op<0x299, 0x312, 0x312, 0x312>,
                                 (cvt_pknorm_i16 (fpext $a), (fpext $b)), [OpSel, OldName<"v_cvt_pknorm_i16_f16">]>;
def V_CVT_PK_NORM_U16_F16 : Vop3<Pair<v2i16, f16>, Op<0x29a, 0x313, 0x313, 0x313>,
                                 (cvt_pknorm_u16 (fpext $a), (fpext $b)), [OpSel, OldName<"v_cvt_pknorm_u16_f16">]>;

def dither : Routine<(ins Element:$to), "Narrows $a and $b after adding a half of $c to the bits of each.">;

def V_CVT_SR_PK_F16_F32  : Vop3<Fn<v2f16, [f32, f32, i32]>,  OpCdna5<0x370>, (dither AsF16)>;
def V_CVT_SR_PK_BF16_F32 : Vop3<Fn<v2bf16, [f32, f32, i32]>, OpCdna5<0x36e>, (dither AsBf16)>;

// To bytes.

def IntoByte     : Fn<i32, [f32, i32, i32]>;
def IntoOwnByte  : Profile<(outs i32:$d), (ins f32:$a, i32:$b, Tied<i32>:$c)>;
def ShiftedBytes : Fn<i16, [i32, i32, i32]>;

def V_CVT_PK_U8_F32      : Vop3<IntoByte,    Op<0x1dd, 0x15e, 0x226, 0x226>, (cvt_pk_u8_f32 $a, $b, $c)>;
def V_CVT_PKACCUM_U8_F32 : Vop2<IntoOwnByte, Op<0x1f0, gfx7 = 0x2c>,                  (cvt_pk_u8_f32 $a, $b, $c)>;
def V_SAT_PK_U8_I16      : Convert<i16, i32, Op< 0x4f,  0x62,  0x62,  0x62>,
                                   (pack (trunc_susat (low_half $a)), (trunc_susat (high_half $a)))>;

class ShiftAndPack<Op op, Operation narrow>
    : Vop3Half<ShiftedBytes, op, (pack (narrow (ashr $a, (and $c, 31))), (narrow (ashr $b, (and $c, 31)))),
               [Cdna4AluInsts]>;

def V_ASHR_PK_I8_I32 : ShiftAndPack<Op<gfx94 = 0x265, gfx125 = 0x290>, trunc_ssat>;
def V_ASHR_PK_U8_I32 : ShiftAndPack<Op<gfx94 = 0x266, gfx125 = 0x291>, trunc_susat>;

def saturate_nibbles : Routine<(ins i1:$signed), "Saturates each byte of $a to four bits.">;

def V_SAT_PK4_I4_I8 : Convert<i16, i32, OpCdna5<0x73>, (saturate_nibbles true)>;
def V_SAT_PK4_U4_U8 : Convert<i16, i32, OpCdna5<0x74>, (saturate_nibbles false)>;
