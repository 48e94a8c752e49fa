// Scalar integer instructions: moves, arithmetic, logic and bit fields.

#ifndef GCN_TD
include "generic/semantics.td"
#endif

// An instruction that sets SCC if its result is not zero.
class Sop1Nonzero<Type result, Type source, Op op, dag value, list<Trait> traits = []>
    : Sop1<FnScc<result, [source]>, op, (results value, (ne $d, 0)), traits>;
class Sop2Nonzero<Type a, Type b, Op op, dag value, list<Trait> traits = []>
    : Sop2<FnScc<a, [a, b]>, op, (results value, (ne $d, 0)), traits>;

// Moves.

class ScalarMoveIf<Type type> : Profile<(outs type:$d), (ins type:$a, Scc:$condition, Tied<type>:$old)>;
class ScalarSelect<Type type> : Profile<(outs type:$d), (ins type:$a, type:$b, Scc:$condition)>;

def S_MOV_B32     : Sop1<I32x1,             Op<0x00, 0x03, 0x00, 0x00>, (i32 $a)>;
def S_MOV_B64     : Sop1<I64x1,             Op<0x01, 0x04, 0x01, 0x01>, (i64 $a)>;
def S_CMOV_B32    : Sop1<ScalarMoveIf<i32>, Op<0x02, 0x05, 0x02, 0x02>, (select $condition, $a, $old)>;
def S_CMOV_B64    : Sop1<ScalarMoveIf<i64>, Op<0x03, 0x06, 0x03, 0x03>, (select $condition, $a, $old)>;
def S_CSELECT_B32 : Sop2<ScalarSelect<i32>, Op<0x0a, 0x0a, 0x30, 0x30>, (select $condition, $a, $b)>;
def S_CSELECT_B64 : Sop2<ScalarSelect<i64>, Op<0x0b, 0x0b, 0x31, 0x31>, (select $condition, $a, $b)>;

// Sums and differences. SCC is the carry or borrow of an unsigned one, and the overflow of a signed one.

def WithScc    : FnScc<i32, [i32, i32]>;
def ThroughScc : Profile<(outs i32:$d, Scc:$scc), (ins i32:$a, i32:$b, Scc:$c)>;

def S_ADD_U32  : Sop2<WithScc,    OpAll<0x00>, (results (add $a, $b), (ult $d, $a)),
                      [Commutative, Gfx12Name<"s_add_co_u32">]>;
def S_SUB_U32  : Sop2<WithScc,    OpAll<0x01>, (results (sub $a, $b), (ult $a, $b)), [Gfx12Name<"s_sub_co_u32">]>;
def S_ADD_I32  : Sop2<WithScc,    OpAll<0x02>, (results (add $a, $b), (ne $d, (saddsat $a, $b))),
                      [Commutative, Gfx12Name<"s_add_co_i32">]>;
def S_SUB_I32  : Sop2<WithScc,    OpAll<0x03>, (results (sub $a, $b), (ne $d, (ssubsat $a, $b))),
                      [Gfx12Name<"s_sub_co_i32">]>;
def S_ADDC_U32 : Sop2<ThroughScc, OpAll<0x04>, AddWithCarry, [Commutative, Gfx12Name<"s_add_co_ci_u32">]>;
def S_SUBB_U32 : Sop2<ThroughScc, OpAll<0x05>, SubWithBorrow, [Gfx12Name<"s_sub_co_ci_u32">]>;

def S_ADD_NC_U64 : Sop2<I64x2, OpGfx12<0x53>, (add $a, $b), [Commutative, Alias<"s_add_u64">]>;
def S_SUB_NC_U64 : Sop2<I64x2, OpGfx12<0x54>, (sub $a, $b), [Alias<"s_sub_u64">]>;

class ShiftAdd<int amount, Op op>
    : Sop2<WithScc, op, (results (add (shl $a, amount), $b),
                                 (ugt (add (shl (i64 (zext $a)), amount), (zext $b)), 0xffffffff))>;

def S_LSHL1_ADD_U32 : ShiftAdd<1, Op<0x2e, 0x2e, 0x0e, 0x0e>>;
def S_LSHL2_ADD_U32 : ShiftAdd<2, Op<0x2f, 0x2f, 0x0f, 0x0f>>;
def S_LSHL3_ADD_U32 : ShiftAdd<3, Op<0x30, 0x30, 0x10, 0x10>>;
def S_LSHL4_ADD_U32 : ShiftAdd<4, Op<0x31, 0x31, 0x11, 0x11>>;

// Products.

def S_MUL_I32    : Sop2<I32x2, Op<0x24, 0x26, 0x2c, 0x2c>, (mul $a, $b), [Commutative]>;
def S_MUL_HI_U32 : Sop2<I32x2, Op<0x2c, 0x35, 0x2d, 0x2d>, (umulh $a, $b), [Commutative]>;
def S_MUL_HI_I32 : Sop2<I32x2, Op<0x2d, 0x36, 0x2e, 0x2e>, (smulh $a, $b), [Commutative]>;
def S_MUL_U64    : Sop2<I64x2, OpGfx12<0x55>,              (mul $a, $b), [Commutative]>;

// Extremes. SCC tells whether the first source was chosen.

def S_MIN_I32 : Sop2<WithScc, Op<0x06, 0x06, 0x12, 0x12>, (results (smin $a, $b), (slt $a, $b))>;
def S_MIN_U32 : Sop2<WithScc, Op<0x07, 0x07, 0x13, 0x13>, (results (umin $a, $b), (ult $a, $b))>;
def S_MAX_I32 : Sop2<WithScc, Op<0x08, 0x08, 0x14, 0x14>, (results (smax $a, $b), (sge $a, $b))>;
def S_MAX_U32 : Sop2<WithScc, Op<0x09, 0x09, 0x15, 0x15>, (results (umax $a, $b), (uge $a, $b))>;

def S_ABS_I32     : Sop1Nonzero<i32, i32, Op<0x30, 0x34, 0x15, 0x15>, (iabs $a)>;
def S_ABSDIFF_I32 : Sop2Nonzero<i32, i32, Op<0x2a, 0x2c, 0x06, 0x06>, (iabs (sub $a, $b))>;

// Logic. The 64-bit instruction has the number after that of the 32-bit one.

multiclass ScalarLogic<Op op, dag value, list<Trait> traits = [], string old = ""> {
  def _B32 : Sop2Nonzero<i32, i32, op, value, !if(!empty(old), traits, [OldName<old # "_b32">])>;
  def _B64 : Sop2Nonzero<i64, i64, Plus<op, 1>, value, !if(!empty(old), traits, [OldName<old # "_b64">])>;
}

defm S_AND      : ScalarLogic<Op<0x0c, 0x0e, 0x16, 0x16>, (and $a, $b), [Commutative]>;
defm S_OR       : ScalarLogic<Op<0x0e, 0x10, 0x18, 0x18>, (or $a, $b), [Commutative]>;
defm S_XOR      : ScalarLogic<Op<0x10, 0x12, 0x1a, 0x1a>, (xor $a, $b), [Commutative]>;
defm S_NAND     : ScalarLogic<Op<0x16, 0x18, 0x1c, 0x1c>, (xor (and $a, $b), -1), [Commutative]>;
defm S_NOR      : ScalarLogic<Op<0x18, 0x1a, 0x1e, 0x1e>, (xor (or $a, $b), -1), [Commutative]>;
defm S_XNOR     : ScalarLogic<Op<0x1a, 0x1c, 0x20, 0x20>, (xor (xor $a, $b), -1), [Commutative]>;
defm S_AND_NOT1 : ScalarLogic<Op<0x12, 0x14, 0x22, 0x22>, (and $a, (xor $b, -1)), old = "s_andn2">;
defm S_OR_NOT1  : ScalarLogic<Op<0x14, 0x16, 0x24, 0x24>, (or $a, (xor $b, -1)), old = "s_orn2">;

def S_NOT_B32 : Sop1Nonzero<i32, i32, Op<0x04, 0x07, 0x1e, 0x1e>, (xor $a, -1)>;
def S_NOT_B64 : Sop1Nonzero<i64, i64, Op<0x05, 0x08, 0x1f, 0x1f>, (xor $a, -1)>;

// Shifts and bit fields.

def S_LSHL_B32 : Sop2Nonzero<i32, i32, Op<0x1c, 0x1e, 0x08, 0x08>, (shl $a, (and $b, 31))>;
def S_LSHL_B64 : Sop2Nonzero<i64, i32, Op<0x1d, 0x1f, 0x09, 0x09>, (shl $a, (and $b, 63))>;
def S_LSHR_B32 : Sop2Nonzero<i32, i32, Op<0x1e, 0x20, 0x0a, 0x0a>, (lshr $a, (and $b, 31))>;
def S_LSHR_B64 : Sop2Nonzero<i64, i32, Op<0x1f, 0x21, 0x0b, 0x0b>, (lshr $a, (and $b, 63))>;
def S_ASHR_I32 : Sop2Nonzero<i32, i32, Op<0x20, 0x22, 0x0c, 0x0c>, (ashr $a, (and $b, 31))>;
def S_ASHR_I64 : Sop2Nonzero<i64, i32, Op<0x21, 0x23, 0x0d, 0x0d>, (ashr $a, (and $b, 63)), [SignedLiteral]>;
def S_BFE_U32  : Sop2Nonzero<i32, i32, Op<0x25, 0x27, 0x26, 0x26>, (ubfe_packed $a, $b)>;
def S_BFE_I32  : Sop2Nonzero<i32, i32, Op<0x26, 0x28, 0x27, 0x27>, (sbfe_packed $a, $b)>;
def S_BFE_U64  : Sop2Nonzero<i64, i32, Op<0x27, 0x29, 0x28, 0x28>, (ubfe_packed $a, $b)>;
def S_BFE_I64  : Sop2Nonzero<i64, i32, Op<0x28, 0x2a, 0x29, 0x29>, (sbfe_packed $a, $b), [SignedLiteral]>;

def S_BFM_B32 : Sop2<I32x2,               Op<0x22, 0x24, 0x2a, 0x2a>,
                     (shl (sub (shl 1, (and $a, 31)), 1), (and $b, 31))>;
def S_BFM_B64 : Sop2<Fn<i64, [i32, i32]>, Op<0x23, 0x25, 0x2b, 0x2b>,
                     (shl (sub (shl 1, (and $a, 63)), 1), (and $b, 63))>;

def S_SEXT_I32_I8  : Sop1<I32x1, Op<0x16, 0x19, 0x0e, 0x0e>, (sext (i8 (trunc $a)))>;
def S_SEXT_I32_I16 : Sop1<I32x1, Op<0x17, 0x1a, 0x0f, 0x0f>, (sext (i16 (trunc $a)))>;

def S_PACK_LL_B32_B16 : Sop2<I32x2, OpAll<0x32>,          (pack (low_half $a), (low_half $b))>;
def S_PACK_LH_B32_B16 : Sop2<I32x2, OpAll<0x33>,          (pack (low_half $a), (high_half $b))>;
def S_PACK_HL_B32_B16 : Sop2<I32x2, Op<_, _, 0x35, 0x35>, (pack (high_half $a), (low_half $b))>;
def S_PACK_HH_B32_B16 : Sop2<I32x2, OpAll<0x34>,          (pack (high_half $a), (high_half $b))>;

// Single bits.

class SetsBit<Type type> : Profile<(outs type:$d), (ins i32:$a, Tied<type>:$old)>;

def S_BITSET0_B32 : Sop1<SetsBit<i32>, Op<0x18, 0x1b, 0x10, 0x10>, (and $old, (xor (shl 1, (and $a, 31)), -1))>;
def S_BITSET0_B64 : Sop1<SetsBit<i64>, Op<0x19, 0x1c, 0x11, 0x11>, (and $old, (xor (shl 1, (and $a, 63)), -1))>;
def S_BITSET1_B32 : Sop1<SetsBit<i32>, Op<0x1a, 0x1d, 0x12, 0x12>, (or $old, (shl 1, (and $a, 31)))>;
def S_BITSET1_B64 : Sop1<SetsBit<i64>, Op<0x1b, 0x1e, 0x13, 0x13>, (or $old, (shl 1, (and $a, 63)))>;

def S_BREV_B32 : Sop1<I32x1, Op<0x08, 0x0b, 0x04, 0x04>, (bitreverse $a)>;
def S_BREV_B64 : Sop1<I64x1, Op<0x09, 0x0c, 0x05, 0x05>, (bitreverse $a)>;

def S_BCNT0_I32_B32 : Sop1Nonzero<i32, i32, Op<0x0a, 0x0d, 0x16, 0x16>, (ctpop (xor $a, -1))>;
def S_BCNT0_I32_B64 : Sop1Nonzero<i32, i64, Op<0x0b, 0x0e, 0x17, 0x17>, (trunc (ctpop (xor $a, -1)))>;
def S_BCNT1_I32_B32 : Sop1Nonzero<i32, i32, Op<0x0c, 0x0f, 0x18, 0x18>, (ctpop $a)>;
def S_BCNT1_I32_B64 : Sop1Nonzero<i32, i64, Op<0x0d, 0x10, 0x19, 0x19>, (trunc (ctpop $a))>;

// Searches, which give -1 if they find nothing.

def Search64 : Fn<i32, [i64]>;

def S_CTZ_I32_B32 : Sop1<I32x1,    Op<0x10, 0x13, 0x08, 0x08>, (select (eq $a, 0), -1, (cttz $a)),
                         [OldName<"s_ff1_i32_b32">]>;
def S_CTZ_I32_B64 : Sop1<Search64, Op<0x11, 0x14, 0x09, 0x09>, (select (eq $a, 0), -1, (trunc (cttz $a))),
                         [OldName<"s_ff1_i32_b64">]>;
def S_CLZ_I32_U32 : Sop1<I32x1,    Op<0x12, 0x15, 0x0a, 0x0a>, (select (eq $a, 0), -1, (ctlz $a)),
                         [OldName<"s_flbit_i32_b32">]>;
def S_CLZ_I32_U64 : Sop1<Search64, Op<0x13, 0x16, 0x0b, 0x0b>, (select (eq $a, 0), -1, (trunc (ctlz $a))),
                         [OldName<"s_flbit_i32_b64">]>;
def S_CLS_I32     : Sop1<I32x1,    Op<0x14, 0x17, 0x0c, 0x0c>, (sffbh $a), [OldName<"s_flbit_i32">]>;
def S_CLS_I32_I64 : Sop1<Search64, Op<0x15, 0x18, 0x0d, 0x0d>, (sffbh $a), [SignedLiteral, OldName<"s_flbit_i32_i64">]>;
def S_FF0_I32_B32 : Sop1<I32x1,    Op<0x0e, 0x11,    _,    _>, (select (eq $a, -1), -1, (cttz (xor $a, -1)))>;
def S_FF0_I32_B64 : Sop1<Search64, Op<0x0f, 0x12,    _,    _>, (select (eq $a, -1), -1, (trunc (cttz (xor $a, -1))))>;

// Groups of four lanes.

def S_WQM_B32      : Sop1Nonzero<i32, i32, Op<0x06, 0x09, 0x1c, 0x1c>, (s_wqm $a)>;
def S_WQM_B64      : Sop1Nonzero<i64, i64, Op<0x07, 0x0a, 0x1d, 0x1d>, (s_wqm $a)>;
def S_QUADMASK_B32 : Sop1Nonzero<i32, i32, Op<0x28, 0x2c, 0x1a, 0x1a>, (s_quadmask $a)>;
def S_QUADMASK_B64 : Sop1Nonzero<i64, i64, Op<0x29, 0x2d, 0x1b, 0x1b>, (s_quadmask $a)>;

def S_BITREPLICATE_B64_B32 : Sop1<Fn<i64, [i32]>, Op<0x37, 0x3b, 0x14, 0x14>, (s_bitreplicate $a)>;

// With a 16-bit constant in the instruction.

def MoveK   : Profile<(outs i32:$d), (ins Imm16:$k)>;
def MoveKIf : Profile<(outs i32:$d), (ins Imm16:$k, Scc:$condition, Tied<i32>:$old)>;
def AddK    : Profile<(outs i32:$d, Scc:$scc), (ins Tied<i32>:$a, Imm16:$k)>;
def MulK    : Profile<(outs i32:$d), (ins Tied<i32>:$a, Imm16:$k)>;

def S_MOVK_I32  : Sopk<MoveK,   OpAll<0x00>,                (sext $k)>;
def S_CMOVK_I32 : Sopk<MoveKIf, Op<0x01, 0x02, 0x02, 0x02>, (select $condition, (sext $k), $old)>;
def S_MULK_I32  : Sopk<MulK,    Op<0x0f, 0x10, 0x10, 0x10>, (mul $a, (sext $k))>;
def S_ADDK_I32  : Sopk<AddK,    Op<0x0e, 0x0f, 0x0f, 0x0f>,
                       (results (add $a, (sext $k)), (ne $d, (saddsat $a, (sext $k)))), [Gfx12Name<"s_addk_co_i32">]>;
