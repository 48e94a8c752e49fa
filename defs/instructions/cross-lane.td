// Instructions that move values between lanes, or depend on a lane's number.

#ifndef GCN_TD
include "instructions/dot.td"
#endif

def read_first_lane : Routine<(ins), "$a of the first active lane, or of lane 0 if there is none.">;
def read_lane       : Routine<(ins), "$a of lane $b, active or not.">;
def write_lane      : Routine<(ins), "Writes $a to lane $b, active or not.">;

def FromFirstLane : Profile<(outs Sgpr<i32>:$d), (ins Vgpr<i32>:$a), [Convergent, Uniform]>;
def FromLane      : Profile<(outs Sgpr<i32>:$d), (ins Vgpr<i32>:$a, NoLiteral<i32>:$b), [Convergent, Uniform]>;
def ToLane        : Profile<(outs i32:$d), (ins Scalar<i32>:$a, NoLiteral<i32>:$b, Tied<i32>:$old),
                            [Convergent, Divergent]>;

def V_READFIRSTLANE_B32 : Vop1<FromFirstLane, OpAll<0x02>,                    (read_first_lane),
                               [NoE64, NoDpp, NoSdwa]>;
def V_READLANE_B32      : Vop2<FromLane,      Op<0x289, 0x360, 0x360, 0x360, gfx7 = 0x01>, (read_lane),
                               [NoDpp, In<[Gfx7], [NoE64]>]>;
def V_WRITELANE_B32     : Vop2<ToLane,        Op<0x28a, 0x361, 0x361, 0x361, gfx7 = 0x02>, (write_lane),
                               [NoDpp, LaneInM0, In<[Gfx7], [NoE64]>]>;

// The set bits of half a lane mask that belong to lower lanes.

defvar LowerLanes = (sub (shl (i64 1), $lane_id), 1);

def V_MBCNT_LO_U32_B32 : Vop2<I32x2, Op<0x28c, 0x365, 0x31f, 0x31f, gfx7 = 0x23>,
                              (add (ctpop (and $a, (low_half LowerLanes))), $b),
                              [Divergent]>;
def V_MBCNT_HI_U32_B32 : Vop2<I32x2, Op<0x28d, 0x366, 0x320, 0x320, gfx7 = 0x24>,
                              (add (ctpop (and $a, (high_half LowerLanes))), $b),
                              [Divergent]>;

// A row is 16 lanes. The first two bits of `op_sel` are the `fi` and `bound_ctrl` of DPP.

def permute_row : Routine<(ins i1:$across),
                          "$a of a lane of this row or its neighbour, which a nibble of $b and $c chooses. "
                          "Without $c, each lane has its own choice in $b.">;

def ByTable : Profile<(outs i32:$d), (ins Vgpr<i32>:$a, Scalar<i32>:$b, Scalar<i32>:$c, Tied<i32>:$old)>;
def ByLane  : Profile<(outs i32:$d), (ins Vgpr<i32>:$a, Vgpr<i32>:$b, Tied<i32>:$old)>;

def V_PERMLANE16_B32      : Vop3<ByTable, Op<_, 0x377, 0x25b, 0x25b>, (permute_row false),
                                 [Convergent, LaneOpSel, NoDpp]>;
def V_PERMLANEX16_B32     : Vop3<ByTable, Op<_, 0x378, 0x25c, 0x25c>, (permute_row true),
                                 [Convergent, LaneOpSel, NoDpp]>;
def V_PERMLANE16_VAR_B32  : Vop3<ByLane,  OpGfx12<0x30f>,             (permute_row false),
                                 [Convergent, LaneOpSel, NoDpp]>;
def V_PERMLANEX16_VAR_B32 : Vop3<ByLane,  OpGfx12<0x310>,             (permute_row true),
                                 [Convergent, LaneOpSel, NoDpp]>;

def swap_halves : Routine<(ins), "$a of the lane in the other half of a wave64. Does nothing in wave32.">;
def swap_groups : Routine<(ins i32:$lanes),
                          "Exchanges the odd groups of so many lanes of $d with the even groups of $a.">;

def FromVgpr : Profile<(outs i32:$d), (ins Vgpr<i32>:$a)>;

def V_PERMLANE64_B32      : Vop1<FromVgpr,      Op<_, _, 0x67, 0x67>, (swap_halves), [Convergent, NoE64, NoDpp]>;
def V_PERMLANE16_SWAP_B32 : Vop1<Exchange<i32>, Op<gfx94 = 0x59, gfx125 = 0x49>, (swap_groups 16),
                                 [Convergent, Divergent, Cdna4AluInsts, NoDpp, NoSdwa, LaneSwitches]>;
def V_PERMLANE32_SWAP_B32 : Vop1<Exchange<i32>, OpGfx94<0x5a>,        (swap_groups 32),
                                 [Convergent, Divergent, Gfx950Insts, NoDpp, NoSdwa, LaneSwitches]>;

// Within groups of $c lanes, a power of two. Inactive lanes are read too. A lane with no source reads itself.

def broadcast_in_group : Routine<(ins), "$a of lane $b of the group.">;
def shift_in_group     : Routine<(ins i1:$up), "$a of the lane that is $b lower, or else higher.">;
def butterfly_in_group : Routine<(ins), "$a of the lane whose number differs in the bits of $b.">;

def InGroups : Profile<(outs i32:$d), (ins Vgpr<i32>:$a, Scalar<i32>:$b, Scalar<i32>:$c), [Convergent, Divergent, NoDpp]>;

def V_PERMLANE_BCAST_B32 : Vop3<InGroups, OpCdna5<0x270>, (broadcast_in_group)>;
def V_PERMLANE_UP_B32    : Vop3<InGroups, OpCdna5<0x271>, (shift_in_group true)>;
def V_PERMLANE_DOWN_B32  : Vop3<InGroups, OpCdna5<0x272>, (shift_in_group false)>;
def V_PERMLANE_XOR_B32   : Vop3<InGroups, OpCdna5<0x273>, (butterfly_in_group)>;

// The address with which `ds_bpermute_b32` reads lane $a of a group of $b.
def V_PERMLANE_IDX_GEN_B32 : Vop3<Profile<(outs i32:$d), (ins Vgpr<i32>:$a, Scalar<i32>:$b)>, OpCdna5<0x314>,
                                  (shl (add (and (and $a, 63), (sub $b, 1)), (and $lane_id, (sub 0, $b))), 2),
                                  [Divergent, NoDpp]>;
