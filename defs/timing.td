// The cycle model of `gcn run --stats`. It serves to compare two versions of a kernel, and predicts no GPU's time.

#ifndef GCN_TD
include "hazards/memory-model.td"
#endif

// Becomes a variant of `Cost`. An instruction has the first cost that has one of its flags, or names it.
class Cost<string name, string doc, int issue, list<Flag> flags = []> {
  string Name = name;
  string Doc = doc;
  // The cycles until the wave's next instruction.
  int Issue = issue;
  list<Flag> Flags = flags;
  list<Instruction> Instructions = [];
  // The cycles from then until a wait for it is satisfied.
  int Latency = 0;
  // The cycles for which the matrix unit is busy, unless the instruction has `Passes`.
  int Busy = 0;
}

let Instructions = [S_WAITCNT_DEPCTR, S_WAIT_IDLE, S_WAIT_EVENT, S_DELAY_ALU, S_CLAUSE] in
def : Cost<"Free", "Waits and hints, which do not count as instructions.", 0, [Wait]>;

let Latency = 40  in def : Cost<"ScalarMemory", "Scalar memory.", 1, [Smem]>;
let Latency = 20  in def : Cost<"Lds", "LDS.", 4, [Lds]>;
let Latency = 200 in def : Cost<"VectorMemory", "Global, flat, scratch, buffer and image memory.", 4, [Vmem]>;
let Busy = 16     in def : Cost<"Matrix", "MFMA and WMMA, once the matrix unit is free.", 1, [Mfma, Wmma]>;

def : Cost<"Slow", "Transcendentals, 32-bit integer multiplications, and whatever has an f64 operand.", 4, [Trans, QuarterRate]>;
def : Cost<"TakenBranch", "A branch, call or return that is taken.", 4>;
def : Cost<"Plain", "Anything else, a VOPD pair included.", 1>;
