// The hazards of gfx1250 and gfx1251. Their vector ALU goes on while a long instruction runs, and checks nothing.

#ifndef GCN_TD
include "hazards/rdna.td"
#endif

// So many vector instructions must come between the two.
class Coexecution<Generation generation, Participant first, RegisterSpan registers, Participant second, int count, string doc>
    : PairRule<[generation], [first], registers, [second], [Gap<ValuClock, count>], doc> {
  let FixedBy = InsertVectorNop;
}

def BesideTrans : Except<Valu, [Trans]>;

def TransToRead       : Coexecution<Gfx125, Writes<Trans>, VectorRegisters, Reads<BesideTrans>, 1,
    "the vector ALU reads the result of a transcendental instruction that may be running">;
def ScalarTransToRead : Coexecution<Gfx125, Writes<Trans>, ScalarRegisters, Reads<BesideTrans>, 1,
    "the vector ALU reads the scalar result of a transcendental instruction that may be running">;
def TransToOverwrite  : Coexecution<Gfx125, Reads<Trans>, VectorRegisters, Writes<BesideTrans>, 1,
    "the vector ALU overwrites a source of a transcendental instruction that may be running">;
def ScalarTransToOverwrite : Coexecution<Gfx125, Reads<Trans>, ScalarRegisters, Writes<BesideTrans>, 1,
    "the vector ALU overwrites a scalar source of a transcendental instruction that may be running">;

// The product of single precision runs on the vector ALU itself.
def OnMatrixUnit : Except<Wmma, [Named<["V_WMMA_F32_16X16X4_F32"]>]>;
def BesideMatrix : Except<Valu, [Wmma]>;
def SparseWmma   : AllOf<[OnMatrixUnit, Has<"index">]>;
def DenseWmma    : Except<OnMatrixUnit, [SparseWmma]>;
def IntegerWmma  : Named<["V_*WMMA*_IU8"]>;
// These take 8 cycles or 16, by their formats and by the stepping of the chip.
def MaybeLongWmma : Named<["V_WMMA*X128_*"]>;

// `slots` vector instructions can run beside one of `products`.
multiclass MatrixShadow<Generation generation, Trait products, int slots> {
  def ToFactor : Coexecution<generation, Writes<products>, VectorRegisters, Reads<OnMatrixUnit, ["a", "b", "index"]>,
      !add(slots, 1), "the result of a matrix multiplication that may be running is a factor of another">;
  def ToResult : Coexecution<generation, Writes<products>, VectorRegisters, Touches<BesideMatrix>, slots,
      "the vector ALU uses the result of a matrix multiplication that may be running">;
  def ToSource : Coexecution<generation, Reads<products, ["a", "b", "index"]>, VectorRegisters, Writes<BesideMatrix>, slots,
      "the vector ALU overwrites a factor of a matrix multiplication that may be running">;
  let Erratum = "llvm-project issue 222932" in
  def ToAddend : Coexecution<generation, Reads<products, ["c"]>, VectorRegisters, Writes<BesideMatrix>, slots,
      "the vector ALU overwrites the addend of a matrix multiplication that may be running">;
}

defm SparseShadow     : MatrixShadow<Gfx125, SparseWmma, 2>;
defm DenseShadow      : MatrixShadow<Gfx125, AnyOf<[DenseWmma, IntegerWmma]>, 4>;
defm LongDenseShadow  : MatrixShadow<Gfx125, AllOf<[DenseWmma, IntegerWmma]>, 8>;
let IsPrecaution = 1 in {
  defm MaybeLongShadow : MatrixShadow<Gfx125, MaybeLongWmma, 8>;
  // From llvm-project PR 203145: the products of gfx1251 take 16 cycles, or 32.
  defm SlowShadow      : MatrixShadow<Gfx1251, OnMatrixUnit, 8>;
  defm SlowLongShadow  : MatrixShadow<Gfx1251, AnyOf<[IntegerWmma, MaybeLongWmma]>, 16>;
}

let Erratum = "the CDNA 5 manual; LLVM 22 overlooks them" in
def DualInShadow : SpecialRule<[Gfx125], "these rules hold for the results of a VOPD pair too">;

// Until its address is translated, a memory instruction may be replayed. Vector instructions are translated in order,
// and one of either unit first waits for those of the other.
def ReplayedSource : SpecialRule<[ReplayCounter], "a register is overwritten that a replay of a memory instruction would read">;
def Replayable : Group<Except<AnyOf<[Smem, Vmem]>, [Named<["GLOBAL_INV", "GLOBAL_WB*"]>]>, "Counts on `xcnt`.">;
def ReplaysUnseen : Group<AnyOf<[Asynchronous, Named<["*_PREFETCH_B8"]>]>, "LLVM 22 does not count it on `xcnt`.">;
def EndsReplays : Group<AnyOf<[Branch, Leaves, Named<["S_ADD_PC_I64", "S_*ETREG*", "S_SENDMSG*", "S_TRAP", "S_BARRIER_WAIT",
                                                      "S_BARRIER_SIGNAL*", "S_SET_VGPR_MSB"]>]>,
    "Starts only when `xcnt` is zero.">;
def ReplayModeBit : Figure<25, "The bit of MODE that lets several runs of vector memory instructions be open to replay.">;

// From llvm-project PR 208467 and ROCm/rocm-libraries PR 10776. A kernel starts with a prefetch from a base of zero,
// in a pair of SGPRs that the hardware gives no value.
def FirstAccessInClause : SpecialRule<[Gfx125], "the first vector memory instruction of a wave is in a clause">;
def SpareSgprPair : Figure<64, "The first of that pair.">;

// The fix is a wait for all of the ALUs' writes before the second instruction.
def UnsettledState : SpecialRule<[Gfx125],
    "a hardware register, or the base of scratch memory, is read while the ALUs may be writing">;
// Two `v_nop` go before it.
def ModeUnderWay : SpecialRule<[Gfx125], "`s_setreg_b32` changes MODE under the last vector instructions">;
// From the CDNA 5 manual, 5.7.2, and llvm-project PR 218941. `s_nop` and `s_set_vgpr_msb` go after it.
def ModeSpoilsMsbs : SpecialRule<[HighVgprs],
    "a write of any field of MODE also writes the high bits of VGPRs, and drops an `s_set_vgpr_msb` right behind it">;
// A wait for `vm_vsrc` goes on each side.
def ArrivalOvertakes : SpecialRule<[Gfx125], "an asynchronous arrival at a barrier in LDS passes its neighbours">;

// A flat address of scratch memory is that of the wave's first lane, plus the offset, plus the lane's number.
def ScratchLaneBit     : Figure<52, "The first of the five bits of such an address that have the lane.">;
def ScratchApertureBit : Figure<58, "The first of the bits that all such addresses share.">;

// The address of a named barrier is beyond all LDS, and has the barrier's number.
def NamedBarriers      : Figure<16, "The most that a workgroup has. They count from 1.">;
def BarrierAddresses   : Figure<0x802000, "The address that number 0 would have.">;
def BarrierAddressBit  : Figure<4, "The first bit of the number in an address.">;
def BarrierMembersBit  : Figure<16, "The first bit of the count of members in M0, above the number.">;

// The manual leaves it to the system's settings. This is what Triton counts on.
def PendingCountBits   : Figure<29, "The bits of a barrier in the LDS that count arrivals. The rest of the word is its phase.">;
