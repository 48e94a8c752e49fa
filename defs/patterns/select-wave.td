// Selection of booleans, of operations across lanes, and of the control of the wave.

#ifndef GCN_TD
include "patterns/variants.td"
#endif

// A scalar boolean is 0 or 1. A lane mask's bits are unspecified in the inactive lanes.

class OnBits<Instruction instruction> {
  dag Value = (raw (instruction (raw $x), (raw $y)));
}

def : ScalarPat<(and i1:$x, $y), OnBits<S_AND_B32>.Value>;
def : ScalarPat<(or i1:$x, $y), OnBits<S_OR_B32>.Value>;
def : ScalarPat<(xor i1:$x, $y), OnBits<S_XOR_B32>.Value>;

foreach lanes = [32, 64] in {
  defvar size = "_B" # lanes;
  defvar conjunction = !cast<Instruction>("S_AND" # size);
  defvar word = !cast<Type>("i" # lanes);
  let Needs = [!cast<Feature>("Wave" # lanes)] in {
    def : VectorPat<(and i1:$x, $y), OnBits<conjunction>.Value>;
    def : VectorPat<(or i1:$x, $y), OnBits<!cast<Instruction>("S_OR" # size)>.Value>;
    def : VectorPat<(xor i1:$x, $y), OnBits<!cast<Instruction>("S_XOR" # size)>.Value>;
    def : VectorPat<(and i1:$x, (xor $y, 1)), OnBits<!cast<Instruction>("S_AND_NOT1" # size)>.Value>;
    def : VectorPat<(or i1:$x, (xor $y, 1)), OnBits<!cast<Instruction>("S_OR_NOT1" # size)>.Value>;
    def : VectorPat<(to_mask $x), (raw (!cast<Instruction>("S_CSELECT" # size) -1, 0, $x))>;
    def : ScalarPat<(any_lane $x), (second (conjunction (raw $x), (exec)))>;
    def : ScalarPat<(word (ballot $x)), (conjunction (raw $x), (exec))>;
    def : ScalarPat<(word (ballot 1)), (!cast<Instruction>("S_MOV" # size) (exec))>;
    def : Combine<(word (ballot 0)), (word 0)>;
    def : VectorPat<(init_whole_wave), (raw (!cast<Instruction>("S_OR_SAVEEXEC" # size) -1))>;
  }
}
def : Combine<(i64 (ballot $x)), (pair (ballot $x), 0)> { let Needs = [Wave32]; }
def : Combine<(i32 (ballot $x)), (lo (i64 (ballot $x)))> { let Needs = [Wave64]; }

// Across lanes.

def : ScalarPat<(readfirstlane i32:$x), (V_READFIRSTLANE_B32 $x)>;
def : ScalarPat<(readlane i32:$x, $lane), (V_READLANE_B32 $x, $lane)>;
def : VectorPat<(writelane i32:$x, $lane, $old), (V_WRITELANE_B32 $x, $lane, $old)> { let Needs = [Rdna]; }
def : VectorPat<(writelane i32:$x, $lane, $old), (V_WRITELANE_B32 $x, (and $lane, 63), $old)>;
def : VectorPat<(update_dpp i32:$old, $x, $control, $rows, $banks, $bound),
                (V_MOV_B32 $x, $old, (DppCtrl $control), (RowMask $rows), (BankMask $banks), (BoundCtrl $bound))>;

class PermuteRow<Operation op, Instruction instruction>
    : VectorPat<(op i32:$old, $x, $low, $high, $inactive, $bound),
                (instruction (high_if $inactive, $x), (high_if $bound, $low), $high, $old)>;

def : PermuteRow<permlane16, V_PERMLANE16_B32>;
def : PermuteRow<permlanex16, V_PERMLANEX16_B32>;
def : VectorPat<(permlane64 i32:$x), (V_PERMLANE64_B32 $x)>;
def : VectorPat<(ds_bpermute $address, $x), (DS_BPERMUTE_B32 $address, $x)>;
def : VectorPat<(ds_permute $address, $x), (DS_PERMUTE_B32 $address, $x)>;
def : VectorPat<(ds_swizzle $x, $pattern), (DS_SWIZZLE_B32 $x, (Offset $pattern))>;
def : VectorPat<(mbcnt_lo $mask, $x), (V_MBCNT_LO_U32_B32 $mask, $x)>;
def : VectorPat<(mbcnt_hi $mask, $x), (V_MBCNT_HI_U32_B32 $mask, $x)>;

// The wave.

def : ScalarPat<(local_base), (hi (S_MOV_B64 (SRC_SHARED_BASE)))>;
def : ScalarPat<(private_base), (hi (S_MOV_B64 (SRC_PRIVATE_BASE)))>;
def : ScalarPat<(scratch_base), (S_MOV_B64 (SRC_FLAT_SCRATCH_BASE_LO))>;
def : ScalarPat<(fixed_register $bits), (S_GETREG_B32 (raw $bits)), (all (is_constant $bits))>;
def : ScalarPat<(s_barrier), (S_BARRIER)>;
def : ScalarPat<(s_barrier), (seq (S_BARRIER_SIGNAL -1), (S_BARRIER_WAIT -1))>;
def : ScalarPat<(s_setprio $priority), (S_SETPRIO (raw $priority)), (all (is_constant $priority))>;
def : ScalarPat<(s_sleep $time), (S_SLEEP (raw $time)), (all (is_constant $time))>;
def : ScalarPat<(s_waitcnt $counts), (S_WAITCNT (raw $counts)), (all (is_constant $counts))>;
def : ScalarPat<(s_sendmsg $message, $payload), (S_SENDMSG (raw $message), $payload), (all (is_constant $message))>;
def : ScalarPat<(s_sendmsghalt $message, $payload), (S_SENDMSGHALT (raw $message), $payload), (all (is_constant $message))>;
def : ScalarPat<(debugtrap), (S_TRAP 3)>;
def : ScalarPat<(trap), (S_TRAP 2)> { let Priority = -1; }
// Where that may do nothing, the wave does the handler's work. It asks for its queue's doorbell (message 0x80), sends an
// interrupt (message 1) with the doorbell's ten bits and the bit that aborts the queue, and halts for good.
let Needs = [TrapMayDoNothing] in
def : ScalarPat<(trap), (seq (S_TRAP 2), (S_SENDMSG 1, (S_OR_B32 (S_AND_B32 (S_SENDMSG_RTN_B32 0x80), 0x3ff), 0x400)),
                             (S_SETHALT 5))>;
