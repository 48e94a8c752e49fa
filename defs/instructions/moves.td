// Vector moves and selections.

#ifndef GCN_TD
include "instructions/scalar-float.td"
#endif

def V_MOV_B16 : Vop1<I16x1, Op<_, _, 0x1c, 0x1c>, (i16 $a)>;
def V_MOV_B32 : Vop1<I32x1, OpAll<0x01>,          (i32 $a), [Dual<8>]>;
def V_MOV_B64 : Vop1<I64x1, Op<gfx94 = 0x38, gfx125 = 0x1d>, (i64 $a)>;

// `op_sel` chooses which half of each source it takes.
def V_PK_MOV_B32 : Vop3p<Fn<v2i32, [v2i32, v2i32]>, OpCdna<0x33>, (pack (low_half $a), (low_half $b))>;

class Choose<Type type> : Profile<(outs type:$d), (ins WithSign<type>:$a, WithSign<type>:$b, Mask:$c)>;

def V_CNDMASK_B16 : Vop3<Choose<i16>, Op<   _,    _, 0x25d, 0x25d>, (select $c, $b, $a), [In<[Gfx11],
                         [UnlistedOpSel]>]>;
def V_CNDMASK_B32 : Vop2<Choose<i32>, Op<0x00, 0x01,  0x01,  0x01, gfx7 = 0x00>, (select $c, $b, $a), [Dual<9>]>;

// Both operands are read and written: $d2 is the register of $a.
class Exchange<Type type> : Profile<(outs type:$d, type:$d2), (ins Shared<type, 1, [VGPR]>:$a, Tied<type>:$old)>;

def V_SWAP_B16 : Vop1<Exchange<i16>, Op<   _,    _, 0x66, 0x66>, (results $a, $old), [NoE64, NoDpp, NoSdwa]>;
def V_SWAP_B32 : Vop1<Exchange<i32>, Op<0x51, 0x65, 0x65, 0x65>, (results $a, $old), [NoE64, NoDpp, NoSdwa]>;

// To, from and between AGPRs.

def FromAgpr     : Profile<(outs i32:$d), (ins Agpr<i32>:$a)>;
def ToAgpr       : Profile<(outs Agpr<i32>:$d), (ins Operand<i32, [SGPR, VGPR, INLINE]>:$a)>;
def BetweenAgprs : Profile<(outs Agpr<i32>:$d), (ins Agpr<i32>:$a)>;

def V_ACCVGPR_READ_B32  : Vop3p<FromAgpr,    OpAgprs<0x58>, (i32 $a), [Unpacked, Alias<"v_accvgpr_read">]>;
def V_ACCVGPR_WRITE_B32 : Vop3p<ToAgpr,      OpAgprs<0x59>, (i32 $a), [Unpacked, Alias<"v_accvgpr_write">]>;
def V_ACCVGPR_MOV_B32   : Vop1<BetweenAgprs, OpCdna<0x52>, (i32 $a), [NoE64, NoDpp, NoSdwa]>;
