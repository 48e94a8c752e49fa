// Vector logic, shifts, bit fields and operations on bytes.

#ifndef GCN_TD
include "instructions/vector-integer.td"
#endif

def V_NOT_B32  : Vop1<I32x1, Op<0x2b, 0x37, 0x37, 0x37>, (xor $a, -1)>;
def V_AND_B32  : Vop2<I32x2, Op<0x13, 0x1b, 0x1b, 0x1b>, (and $a, $b), [Commutative, Paired<DualEncoding, Op<_, _, 18, 18, gfx125 = _>>]>;
def V_OR_B32   : Vop2<I32x2, Op<0x14, 0x1c, 0x1c, 0x1c>, (or $a, $b), [Commutative]>;
def V_XOR_B32  : Vop2<I32x2, Op<0x15, 0x1d, 0x1d, 0x1d>, (xor $a, $b), [Commutative]>;
def V_XNOR_B32 : Vop2<I32x2, Op<0x3d, 0x1e, 0x1e, 0x1e>, (xor (xor $a, $b), -1), [Commutative, DlInsts]>;

def V_OR3_B32     : Vop3<I32x3, Op<0x202, 0x372, 0x258, 0x258>, (or (or $a, $b), $c), [Commutative]>;
def V_XOR3_B32    : Vop3<I32x3, Op<    _, 0x178, 0x240, 0x240>, (xor (xor $a, $b), $c), [Commutative]>;
def V_AND_OR_B32  : Vop3<I32x3, Op<0x201, 0x371, 0x257, 0x257>, (or (and $a, $b), $c), [Commutative]>;
def V_LSHL_OR_B32 : Vop3<I32x3, Op<0x200, 0x36f, 0x256, 0x256>, (or (shl $a, (and $b, 31)), $c)>;
def V_BFI_B32     : Vop3<I32x3, Op<0x1ca, 0x14a, 0x212, 0x212>, (or (and $a, $b), (and (xor $a, -1), $c))>;

def V_BITOP3_B16 : Vop3<I16x3, Op<gfx94 = 0x233, gfx125 = 0x233>, (bitop3 $a, $b, $c, $truth_table),
                        [Cdna4AluInsts, OpSel, KeepsOtherHalf, HasTruthTable]>;
def V_BITOP3_B32 : Vop3<I32x3, Op<gfx94 = 0x234, gfx125 = 0x234>, (bitop3 $a, $b, $c, $truth_table),
                        [Cdna4AluInsts, HasTruthTable]>;
def V_BITOP2_B32 : Vop3<I32x2, Op<>, (bitop3 $a, $b, 0, $truth_table), [HasTruthTable, NotSelected, Cdna5Dual<18>]>;

// Shifts. The amount comes first.

def Shift64 : Fn<i64, [i32, i64], [NarrowBus]>;

def V_LSHLREV_B32 : Vop2<I32x2, Op<0x12, 0x1a, 0x18, 0x18>, (shl $b, (and $a, 31)), [Dual<17>, Reversed]>;
def V_LSHRREV_B32 : Vop2<I32x2, Op<0x10, 0x16, 0x19, 0x19>, (lshr $b, (and $a, 31)), [Cdna5Dual<21>, Reversed]>;
def V_ASHRREV_I32 : Vop2<I32x2, Op<0x11, 0x18, 0x1a, 0x1a>, (ashr $b, (and $a, 31)), [Cdna5Dual<22>, Reversed]>;

def V_LSHLREV_B64 : Vop2<Shift64, Op<0x28f, 0x2ff, 0x33c,  0x1f>, (shl $b, (and $a, 63))>;
def V_LSHRREV_B64 : Vop3<Shift64, Op<0x290, 0x300, 0x33d, 0x33d>, (lshr $b, (and $a, 63))>;
def V_ASHRREV_I64 : Vop3<Shift64, Op<0x291, 0x301, 0x33e, 0x33e>, (ashr $b, (and $a, 63)), [SignedLiteral]>;

// Fields.

def V_BFE_U32       : Vop3<I32x3, Op<0x1c8, 0x148, 0x210, 0x210>, (ubfe $a, $b, $c)>;
def V_BFE_I32       : Vop3<I32x3, Op<0x1c9, 0x149, 0x211, 0x211>, (sbfe $a, $b, $c)>;
def V_BFM_B32       : Vop2<I32x2, Op<0x293, 0x363, 0x31d, 0x31d, gfx7 = 0x1e>,
                           (shl (sub (shl 1, (and $a, 31)), 1), (and $b, 31))>;
def Funnel : Profile<(outs i32:$d), (ins i32:$a, i32:$b, LowHalfOf<i32>:$c), [In<[Gfx8], [NoClamp]>]>;

def V_ALIGNBIT_B32  : Vop3<Funnel, Op<0x1ce, 0x14e, 0x216, 0x216>, (fshr $a, $b, $c), [OpSel, Clamps]>;
def V_ALIGNBYTE_B32 : Vop3<Funnel, Op<0x1cf, 0x14f, 0x217, 0x217>, (alignbyte $a, $b, $c), [OpSel, Clamps]>;
def V_PERM_B32      : Vop3<I32x3, Op<0x1ed, 0x344, 0x244, 0x244>, (perm $a, $b, $c)>;

def look_up : Routine<(ins i32:$width), "For each nibble of $c, that entry of a table which starts in $b and ends in $a.">;

def V_PERM_PK16_B4_U4 : Vop3<Fn<v2i32, [i32, i32, v2i32]>, OpCdna5<0x23f>, (look_up 4), [NoDpp]>;
def V_PERM_PK16_B6_U4 : Vop3<Fn<v3i32, [i32, i64, v2i32]>, OpCdna5<0x242>, (look_up 6), [NoDpp]>;
def V_PERM_PK16_B8_U4 : Vop3<Fn<v4i32, [i64, i64, v2i32]>, OpCdna5<0x243>, (look_up 8), [NoDpp]>;

// Counts and searches. A search gives -1 if it finds nothing.

def V_BFREV_B32   : Vop1<I32x1, Op<0x2c, 0x38, 0x38, 0x38>, (bitreverse $a)>;
def V_CLZ_I32_U32 : Vop1<I32x1, Op<0x2d, 0x39, 0x39, 0x39>, (select (eq $a, 0), -1, (ctlz $a)),
                         [OldName<"v_ffbh_u32">]>;
def V_CTZ_I32_B32 : Vop1<I32x1, Op<0x2e, 0x3a, 0x3a, 0x3a>, (select (eq $a, 0), -1, (cttz $a)),
                         [OldName<"v_ffbl_b32">]>;
def V_CLS_I32     : Vop1<I32x1, Op<0x2f, 0x3b, 0x3b, 0x3b>, (sffbh $a), [OldName<"v_ffbh_i32">]>;

def V_BCNT_U32_B32 : Vop2<I32x2, Op<0x28b, 0x364, 0x31e, 0x31e, gfx7 = 0x22>, (add (ctpop $a), $b)>;

def V_PRNG_B32 : Vop1<I32x1, Op<gfx94 = 0x58, gfx125 = 0x4b>, (prng_b32 $a), [Cdna4AluInsts]>;

// Averages and sums of absolute differences.

class SumOfDistances<Op op, Operation sum>
    : Vop3<I32x3, op, (sum $a, $b, $c), [Clamps, Saturates<(uaddsat (sum $a, $b, 0), $c)>]>;

def V_SAD_U8    : SumOfDistances<Op<0x1d9, 0x15a, 0x222, 0x222>, sad_u8>;
def V_SAD_HI_U8 : SumOfDistances<Op<0x1da, 0x15b, 0x223, 0x223>, sad_hi_u8>;
def V_SAD_U16   : SumOfDistances<Op<0x1db, 0x15c, 0x224, 0x224>, sad_u16>;
def V_MSAD_U8   : SumOfDistances<Op<0x1e4, 0x171, 0x239, 0x239>, msad_u8>;

defvar Distance = (sub (umax $a, $b), (umin $a, $b));

def V_SAD_U32 : Vop3<I32x3, Op<0x1dc, 0x15d, 0x225, 0x225>, (add Distance, $c),
                     [Commutative, Clamps, Saturates<(uaddsat Distance, $c)>]>;
def V_LERP_U8 : Vop3<I32x3, Op<0x1cd, 0x14d, 0x215, 0x215>, (lerp $a, $b, $c), [Commutative]>;

def sliding_sad : Routine<(ins i1:$masked), "Four sums of distances between $b and the words at bytes 0 to 3 of $a.">;

class Sliding<Type sums, list<OperandKind> accepted = []>
    : Profile<(outs EarlyClobber<sums>:$d), (ins i64:$a, i32:$b, Operand<sums, accepted>:$c), [Clamps]>;

def V_QSAD_PK_U16_U8  : Vop3<Sliding<i64>,   Op<0x1e5, 0x172, 0x23a, 0x23a>, (sliding_sad false)>;
def V_MQSAD_PK_U16_U8 : Vop3<Sliding<i64>,   Op<0x1e6, 0x173, 0x23b, 0x23b>, (sliding_sad true)>;
def V_MQSAD_U32_U8    : Vop3<Sliding<v4i32, [VGPR]>, Op<0x1e7, 0x175, 0x23d, 0x23d>, (sliding_sad true)>;
