// Operations that only the hardware defines: its approximations and its helpers.
//
// Where LLVM has an `llvm.amdgcn.*` intrinsic for one, it has that name and that order of operands.

#ifndef GCN_TD
include "generic/pure-float.td"
#endif

// Approximations. In single precision they read and write denormals as zero, whatever the mode.

def rcp  : FloatUnary<"Approximates the reciprocal.">;
def rsq  : FloatUnary<"Approximates the reciprocal of the square root.">;
def sqrt : FloatUnary<"Approximates the square root.">;
def exp2 : FloatUnary<"Approximates two to this power.">;
def log  : FloatUnary<"Approximates the logarithm to base two.">;

// Approximations that follow the denormal mode.

def sin : FloatUnary<"Approximates the sine of an angle given in whole turns.">;
def cos : FloatUnary<"Approximates the cosine of an angle given in whole turns.">;
def tanh : FloatUnary<"Approximates the hyperbolic tangent.">;

// Parts of numbers.

def fract      : FloatUnary<"The distance from the next whole number below, which stays under 1.">;
def frexp_mant : FloatUnary<"The significand, with a magnitude from 0.5 up to 1. Zero, infinity and NaN stay.">;
def frexp_exp  : Pure<(outs Int2:$d), (ins Float:$a), "The exponent that goes with `frexp_mant`, or zero.">;
def trig_preop : Pure<(outs f64:$d), (ins f64:$a, i32:$segment), "53 bits of 2/pi, scaled to reduce the angle `a`.">;

// The steps of a correctly rounded division.

class DivideScale<dag result, string doc> : Pure<result, (ins Float:$a, Float:$denominator, Float:$numerator), doc>;

def div_scale_value : DivideScale<(outs Float:$d), "`a`, one of the other two, scaled so that no step underflows.">;
def div_scale_flag  : DivideScale<(outs i1:$d), "Whether `div_scale_value` changes the quotient.">;
def div_fmas  : Pure<(outs Float:$d), (ins Float:$a, Float:$b, Float:$c, i1:$scaled),
                     "`fma`, which also undoes the scaling that `div_scale_flag` reported.", [Commutative]>;
def div_fixup : Pure<(outs Float:$d), (ins Float:$quotient, Float:$denominator, Float:$numerator),
                     "Gives a quotient its sign, and its value in the special cases.">;

// Other arithmetic on floating-point numbers.

def fmed3       : FloatTernary<"The median, or the minimum if any is NaN.">;
def fmad_ftz    : FloatTernary<"`a * b + c`, rounded twice, with denormals as zero.", [Commutative, Rounds]>;
def fmul_legacy : FloatBinary<"The product, where zero times anything is +0.", [Commutative, Rounds]>;
def fma_legacy  : FloatTernary<"`fma`, where zero times anything is +0.", [Commutative, Rounds]>;
def mullit      : FloatTernary<"The product of `a` and `b` for lighting, or the lowest number if `c` is not positive.">;

class CubeMap<string doc> : Pure<(outs f32:$d), (ins f32:$x, f32:$y, f32:$z), doc>;

def cubeid : CubeMap<"Which face of a cube map a direction meets, from 0 to 5.">;
def cubesc : CubeMap<"The first coordinate on that face.">;
def cubetc : CubeMap<"The second coordinate on that face.">;
def cubema : CubeMap<"Twice the coordinate that chose the face.">;

// Conversions.

class ConvertPair<Type to, Type from, string doc> : Pure<(outs to:$d), (ins from:$low, from:$high), doc>;

def cvt_pkrtz      : ConvertPair<v2f16, f32, "Narrows two numbers, rounding towards zero.">;
def cvt_pknorm_i16 : ConvertPair<v2i16, f32, "Maps two numbers from -1 to 1 onto -32767 to 32767.">;
def cvt_pknorm_u16 : ConvertPair<v2i16, f32, "Maps two numbers from 0 to 1 onto 0 to 65535.">;
def cvt_pk_i16     : ConvertPair<v2i16, i32, "Narrows two signed integers, saturating.">;
def cvt_pk_u16     : ConvertPair<v2i16, i32, "Narrows two unsigned integers, saturating.">;
def cvt_pk_u8_f32  : Pure<(outs i32:$d), (ins f32:$a, i32:$byte, i32:$old), "Converts into one byte of `old`.">;
def cvt_off_f32_i4 : Pure<(outs f32:$d), (ins i32:$a), "The lowest four bits, signed, as sixteenths.">;

// Multiplications of the lowest 24 bits of each source.

class Word2<string doc, list<Flag> flags = []> : Pure<(outs i32:$d), (ins i32:$a, i32:$b), doc, flags>;
class Word3<string doc> : Pure<(outs i32:$d), (ins i32:$a, i32:$b, i32:$c), doc>;

def mul_u24   : Word2<"Bits 0 to 31 of the unsigned 24-bit product.", [Commutative]>;
def mul_i24   : Word2<"Bits 0 to 31 of the signed 24-bit product.", [Commutative]>;
def mulhi_u24 : Word2<"Bits 32 to 63 of the unsigned 24-bit product.", [Commutative]>;
def mulhi_i24 : Word2<"Bits 32 to 63 of the signed 24-bit product.", [Commutative]>;

// Bits and bytes.

class BitField<string doc> : Pure<(outs Int:$d), (ins Int:$a, i32:$offset, i32:$width), doc>;
class PackedBitField<string doc> : Pure<(outs Int:$d), (ins Int:$a, i32:$field), doc>;

def ubfe : BitField<"A field of bits, widened with zeros. Offset and width wrap at the size of `a`.">;
def sbfe : BitField<"A field of bits, widened with its sign. Offset and width wrap at the size of `a`.">;
def ubfe_packed : PackedBitField<"`ubfe` with the offset from bit 0, and a width that does not wrap in bits 16 to 22.">;
def sbfe_packed : PackedBitField<"`sbfe` with the offset from bit 0, and a width that does not wrap in bits 16 to 22.">;

def sffbh     : Pure<(outs i32:$d), (ins Int:$a), "How many leading bits equal the sign bit, or -1 if all do.">;
def perm      : Word3<"Each byte of `c` picks a byte of `b` (0 to 3) or `a` (4 to 7), a sign (8 to 11), 0 or 255.">;
def alignbyte : Word3<"The lower half of `a` and `b` together, shifted right by `c` modulo 4 bytes.">;
def bitop3    : Pure<(outs Int:$d), (ins Int:$a, Int:$b, Int:$c, i32:$table),
                     "Each bit is bit `4a + 2b + c` of a table.">;
def prng_b32  : Pure<(outs i32:$d), (ins i32:$a), "The next state of a linear-feedback shift register.">;

def s_bitreplicate : Pure<(outs i64:$d), (ins i32:$a), "Each bit twice.">;
def s_quadmask     : IntUnary<"One bit for each group of four: whether any of it is set.">;
def s_wqm          : IntUnary<"Fills each group of four bits of which any is set.">;

// Averages and sums of absolute differences.

def lerp : Word3<"The average of each pair of bytes, rounded up if that byte of `c` is odd.">;

def sad_u8    : Word3<"Adds the distances between the bytes of `a` and `b` to `c`.">;
def sad_hi_u8 : Word3<"Adds the distances between the bytes of `a` and `b` to the upper half of `c`.">;
def sad_u16   : Word3<"Adds the distances between the halves of `a` and `b` to `c`.">;
def msad_u8   : Word3<"`sad_u8` without the bytes that are zero in `b`.">;

// Dot products, added to `c`. With `clamp` the sum saturates.

class IntegerDot<string doc, Type source = i32>
    : Pure<(outs i32:$d), (ins source:$a, source:$b, i32:$c, i1:$clamp), doc>;

def sdot2 : IntegerDot<"The dot product of two signed halves.", v2i16>;
def udot2 : IntegerDot<"The dot product of two unsigned halves.", v2i16>;
def sdot4 : IntegerDot<"The dot product of four signed bytes.">;
def udot4 : IntegerDot<"The dot product of four unsigned bytes.">;
def sdot8 : IntegerDot<"The dot product of eight signed nibbles.">;
def udot8 : IntegerDot<"The dot product of eight unsigned nibbles.">;

class MixedDot<string doc>
    : Pure<(outs i32:$d), (ins i1:$a_signed, i32:$a, i1:$b_signed, i32:$b, i32:$c, i1:$clamp), doc>;

def sudot4 : MixedDot<"The dot product of four bytes, each source signed or not.">;
def sudot8 : MixedDot<"The dot product of eight nibbles, each source signed or not.">;

class FloatDot<Type sum, Type pair>
    : Pure<(outs sum:$d), (ins pair:$a, pair:$b, sum:$c), "The dot product of two pairs.">;

// `fdot2` reads and writes single-precision denormals as zero.
def fdot2           : FloatDot<f32, v2f16>;
def fdot2_f32_bf16  : FloatDot<f32, v2bf16>;
def fdot2_f16_f16   : FloatDot<f16, v2f16>;
def fdot2_bf16_bf16 : FloatDot<bf16, v2bf16>;
