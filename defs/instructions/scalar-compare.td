// Scalar comparisons of integers, which write SCC.

#ifndef GCN_TD
include "instructions/scalar-integer.td"
#endif

def Compare32 : ScalarCompare<i32>;
def Compare64 : ScalarCompare<i64>;

def S_CMP_EQ_I32 : Sopc<Compare32, OpAll<0x00>,                (eq $a, $b), [Commutative]>;
def S_CMP_LG_I32 : Sopc<Compare32, OpAll<0x01>,                (ne $a, $b), [Commutative]>;
def S_CMP_GT_I32 : Sopc<Compare32, OpAll<0x02>,                (sgt $a, $b), [Swapped<"S_CMP_LT_I32">]>;
def S_CMP_GE_I32 : Sopc<Compare32, OpAll<0x03>,                (sge $a, $b), [Swapped<"S_CMP_LE_I32">]>;
def S_CMP_LT_I32 : Sopc<Compare32, OpAll<0x04>,                (slt $a, $b)>;
def S_CMP_LE_I32 : Sopc<Compare32, OpAll<0x05>,                (sle $a, $b)>;
def S_CMP_EQ_U32 : Sopc<Compare32, OpAll<0x06>,                (eq $a, $b), [Commutative]>;
def S_CMP_LG_U32 : Sopc<Compare32, OpAll<0x07>,                (ne $a, $b), [Commutative]>;
def S_CMP_GT_U32 : Sopc<Compare32, OpAll<0x08>,                (ugt $a, $b), [Swapped<"S_CMP_LT_U32">]>;
def S_CMP_GE_U32 : Sopc<Compare32, OpAll<0x09>,                (uge $a, $b), [Swapped<"S_CMP_LE_U32">]>;
def S_CMP_LT_U32 : Sopc<Compare32, OpAll<0x0a>,                (ult $a, $b)>;
def S_CMP_LE_U32 : Sopc<Compare32, OpAll<0x0b>,                (ule $a, $b)>;
def S_CMP_EQ_U64 : Sopc<Compare64, Op<0x12, 0x12, 0x10, 0x10>, (eq $a, $b), [Commutative]>;
def S_CMP_LG_U64 : Sopc<Compare64, Op<0x13, 0x13, 0x11, 0x11>, (ne $a, $b), [Commutative]>;

// One bit.

def S_BITCMP0_B32 : Sopc<Compare32,               OpAll<0x0c>, (eq (and (lshr $a, (and $b, 31)), 1), 0)>;
def S_BITCMP1_B32 : Sopc<Compare32,               OpAll<0x0d>, (ne (and (lshr $a, (and $b, 31)), 1), 0)>;
def S_BITCMP0_B64 : Sopc<ScalarCompare<i64, i32>, OpAll<0x0e>, (eq (and (lshr $a, (and $b, 63)), 1), 0)>;
def S_BITCMP1_B64 : Sopc<ScalarCompare<i64, i32>, OpAll<0x0f>, (ne (and (lshr $a, (and $b, 63)), 1), 0)>;

// With a 16-bit constant in the instruction.

def CompareK : Profile<(outs Scc:$scc), (ins Sgpr<i32>:$a, Imm16:$k)>;
def CompareU : Profile<(outs Scc:$scc), (ins Sgpr<i32>:$a, UnsignedImm16:$k)>;

def S_CMPK_EQ_I32 : Sopk<CompareK, Op<0x02, 0x03, 0x03, _>, (eq $a, (sext $k))>;
def S_CMPK_LG_I32 : Sopk<CompareK, Op<0x03, 0x04, 0x04, _>, (ne $a, (sext $k))>;
def S_CMPK_GT_I32 : Sopk<CompareK, Op<0x04, 0x05, 0x05, _>, (sgt $a, (sext $k))>;
def S_CMPK_GE_I32 : Sopk<CompareK, Op<0x05, 0x06, 0x06, _>, (sge $a, (sext $k))>;
def S_CMPK_LT_I32 : Sopk<CompareK, Op<0x06, 0x07, 0x07, _>, (slt $a, (sext $k))>;
def S_CMPK_LE_I32 : Sopk<CompareK, Op<0x07, 0x08, 0x08, _>, (sle $a, (sext $k))>;
def S_CMPK_EQ_U32 : Sopk<CompareU, Op<0x08, 0x09, 0x09, _>, (eq $a, (zext $k))>;
def S_CMPK_LG_U32 : Sopk<CompareU, Op<0x09, 0x0a, 0x0a, _>, (ne $a, (zext $k))>;
def S_CMPK_GT_U32 : Sopk<CompareU, Op<0x0a, 0x0b, 0x0b, _>, (ugt $a, (zext $k))>;
def S_CMPK_GE_U32 : Sopk<CompareU, Op<0x0b, 0x0c, 0x0c, _>, (uge $a, (zext $k))>;
def S_CMPK_LT_U32 : Sopk<CompareU, Op<0x0c, 0x0d, 0x0d, _>, (ult $a, (zext $k))>;
def S_CMPK_LE_U32 : Sopk<CompareU, Op<0x0d, 0x0e, 0x0e, _>, (ule $a, (zext $k))>;
