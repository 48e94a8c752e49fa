// Dot products of the elements of $a and $b, added to $c.

#ifndef GCN_TD
include "instructions/bfloat.td"
#endif

class IntDot<Type source, Op op, Operation dot>
    : Vop3p<Fn<i32, [source, source, i32]>, op, (dot $a, $b, $c, 0),
            [Dot, Commutative, DotInsts, Saturates<(dot $a, $b, $c, 1)>]>;

def V_DOT2_I32_I16 : IntDot<v2i16, Op<0x26, 0x14,    _,    _>, sdot2>;
def V_DOT2_U32_U16 : IntDot<v2i16, Op<0x27, 0x15,    _,    _>, udot2>;
def V_DOT4_I32_I8  : IntDot<i32,   Op<0x28, 0x16,    _,    _>, sdot4>;
def V_DOT4_U32_U8  : IntDot<i32,   Op<0x29, 0x17, 0x17, 0x17>, udot4>;
def V_DOT8_I32_I4  : IntDot<i32,   Op<0x2a, 0x18,    _,    _>, sdot8>;
def V_DOT8_U32_U4  : IntDot<i32,   Op<0x2b, 0x19, 0x19, 0x19>, udot8>;

// `neg_lo` marks a source as signed.
class EitherSignDot<Op op, Operation dot, list<Trait> traits>
    : Vop3p<I32x3, op, (dot $a_signed, $a, $b_signed, $b, $c, 0),
            traits # [Dot, Saturates<(dot $a_signed, $a, $b_signed, $b, $c, 1)>]>;

def V_DOT4_I32_IU8 : EitherSignDot<Op<_, _, 0x16, 0x16>, sudot4, [Alias<"v_dot4_i32_i8">]>;
def V_DOT8_I32_IU4 : EitherSignDot<Op<_, _, 0x18, 0x18>, sudot8, [Alias<"v_dot8_i32_i4">]>;

class DotOf<Type sum, Type source> : Fn<sum, [source, source, sum], [Dot, Commutative]>;

def V_DOT2_F32_F16   : Vop3p<DotOf<f32, v2f16>,  Op<0x23, 0x13,  0x13,  0x13, gfx125 = _>, (fdot2 $a, $b, $c),
                             [DotInsts, NotSelected]>;  // With `FlushesFactors` it differs from `fdot2`.
def V_DOT2_F32_BF16  : Vop3p<DotOf<f32, v2bf16>, Op<   _,    _,  0x1a,  0x1a, gfx94 = 0x1a, gfx125 = _>,
                             (fdot2_f32_bf16 $a, $b, $c),
                             [RepeatsInline, Bf16DotInsts]>;
def V_DOT2_F16_F16   : Vop3<DotOf<f16, v2f16>,   Op<   _,    _, 0x266, 0x266, gfx125 = _>, (fdot2_f16_f16 $a, $b, $c),
                            [NoClamp, NoOmod, RepeatsInline]>;
def V_DOT2_BF16_BF16 : Vop3<DotOf<bf16, v2bf16>, Op<   _,    _, 0x267, 0x267, gfx125 = _>,
                            (fdot2_bf16_bf16 $a, $b, $c),
                            [NoClamp, NoOmod, RepeatsInline]>;

def dot_f8 : Routine<(ins Element:$a, Element:$b),
                     "The dot product of four 8-bit floating-point numbers of these formats.">;

def DotOfBytes : Fn<f32, [i32, i32, f32], [Dot, NoClamp]>;

def V_DOT4_F32_FP8_FP8 : Vop3p<DotOfBytes, OpRdna4<0x26>, (dot_f8 AsFp8, AsFp8)>;
def V_DOT4_F32_FP8_BF8 : Vop3p<DotOfBytes, OpRdna4<0x24>, (dot_f8 AsFp8, AsBf8)>;
def V_DOT4_F32_BF8_FP8 : Vop3p<DotOfBytes, OpRdna4<0x25>, (dot_f8 AsBf8, AsFp8)>;
def V_DOT4_F32_BF8_BF8 : Vop3p<DotOfBytes, OpRdna4<0x27>, (dot_f8 AsBf8, AsBf8)>;

// Added to the result's register.

class DotInPlace<Type sum, Type source, Op op, dag value, list<Trait> traits = []>
    : Vop2<Accumulate<sum, source>, op, value,
           traits # [Dot, Commutative, DotInsts, Clamps, NoSdwa, In<[Gfx10], [NoE64]>, RepeatsInline]>;

def V_DOT2C_I32_I16    : DotInPlace<i32, v2i16,  OpAgprs<0x38>,        (sdot2 $a, $b, $c, 0)>;
def V_DOT4C_I32_I8     : DotInPlace<i32, i32,    Op<_, 0x0d,    _, _, gfx908 = 0x39, gfx90a = 0x39>,
                                    (sdot4 $a, $b, $c, 0)>;
def V_DOT8C_I32_I4     : DotInPlace<i32, i32,    OpAgprs<0x3a>,        (sdot8 $a, $b, $c, 0)>;
def V_DOT2ACC_F32_F16  : DotInPlace<f32, v2f16,  Op<_, 0x02, 0x02, _, gfx908 = 0x37, gfx90a = 0x37>, (fdot2 $a, $b, $c),
                                    [OldName<"v_dot2c_f32_f16">, Paired<DualEncoding, Op<_, _, 12, 12, gfx125 = _>>, In<[Gfx11], [NoE64]>]>;
def V_DOT2C_F32_BF16   : DotInPlace<f32, v2bf16, OpGfx94<0x16>,        (fdot2_f32_bf16 $a, $b, $c), [Gfx950Insts]>;
def V_DOT2ACC_F32_BF16 : DotInPlace<f32, v2bf16, Op<_,    _,    _, _>, (fdot2_f32_bf16 $a, $b, $c), [Paired<DualEncoding, Op<_, _, 13, 13, gfx125 = _>>]>;
