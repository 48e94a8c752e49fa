//! What the pure operations of `defs/generic/` compute.
//!
//! Each has one function here, with the operation's name and generic over its types. The emulator's generated code
//! calls them directly; [`fold`] calls them by opcode, for the constant folder and the check of patterns.

/// Makes each function public and inline. Its documentation is that of the operation in `defs/`.
macro_rules! operations {
    ($(
        fn $name:ident $(<$($ty:ident: $bound:ident),+>)? ($($arg:ident: $arg_ty:ty),+) -> $result:ty $body:block
    )*) => {$(
        #[doc = concat!("Computes the operation `", stringify!($name), "`.")]
        #[inline]
        pub fn $name $(<$($ty: $bound),+>)? ($($arg: $arg_ty),+) -> $result $body
    )*};
}

mod float;
mod fold;
mod hardware_float;
mod hardware_integer;
mod integer;
mod scalar;
#[cfg(test)]
mod tests;

pub use float::{
    fabs, fadd, fcanonicalize, fceil, fclass, fcopysign, fdiv, fexp2, ffloor, flog2, fma, fmaximum, fmaxnum, fminimum,
    fminnum, fmul, fneg, foeq, foge, fogt, fole, folt, fone, ford, fpext, fptosi, fptosi_sat, fptoui, fptoui_sat,
    fptrunc, frem, frint, fround, fsqrt, fsub, ftrunc, fueq, fuge, fugt, fule, fult, fune, funo, ldexp, sitofp, uitofp,
};
pub use fold::{fold, has_denormal, moves_bits};
pub use hardware_float::{
    cos, cubeid, cubema, cubesc, cubetc, cvt_off_f32_i4, cvt_pk_u8_f32, cvt_pknorm_i16, cvt_pknorm_u16, cvt_pkrtz,
    div_fixup, div_fmas, div_scale_flag, div_scale_value, exp2, fdot2, fdot2_bf16_bf16, fdot2_f16_f16, fdot2_f32_bf16,
    fma_legacy, fmad_ftz, fmed3, fmul_legacy, fract, frexp_exp, frexp_mant, log, mullit, rcp, rsq, sin, sqrt, tanh,
    trig_preop,
};
pub use hardware_integer::{
    alignbyte, bitop3, cvt_pk_i16, cvt_pk_u16, lerp, msad_u8, mul_i24, mul_u24, mulhi_i24, mulhi_u24, perm, prng_b32,
    s_bitreplicate, s_quadmask, s_wqm, sad_hi_u8, sad_u8, sad_u16, sbfe, sbfe_packed, sdot2, sdot4, sdot8, sffbh,
    sudot4, sudot8, ubfe, ubfe_packed, udot2, udot4, udot8,
};
pub use integer::{
    add, and, ashr, bitcast, bitreverse, bswap, ctlz, ctpop, cttz, eq, fshl, fshr, high_half, iabs, low_half, lshr,
    mul, ne, or, pack, saddsat, sdiv, select, sext, sge, sgt, shl, sle, slt, smax, smin, smulh, srem, ssubsat, sub,
    trunc, trunc_ssat, trunc_susat, trunc_usat, uaddsat, udiv, uge, ugt, ule, ult, umax, umin, umulh, urem, usubsat,
    xor, zext,
};
pub use scalar::{Bf16, F16, Float, Int, Scalar, Short, nearest_magnitude, power_of_two};
