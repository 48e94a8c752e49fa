// The hazards of gfx10.1, gfx11 and gfx12; gfx10.3 has none. A rule without `Erratum` is in Mesa's README-ISA.md or in
// the manuals, and is applied by LLVM 22.

#ifndef GCN_TD
include "hazards/matrix.td"
#endif

def ValuClock        : Clock<Valu>;
def WorkingValuClock : Clock<Except<Valu, [Named<["V_NOP"]>]>>;
def TransClock       : Clock<Trans>;

def AwaitsVectorWrites : Group<AnyOf<[Vmem, Lds, Export]>, "Starts only when the vector ALU has written all its VGPRs.">;
def MemoryClock        : Clock<AwaitsVectorWrites>;

let FixedBy = AwaitVectorWrites in {
  def TransResult : PairRule<[TransUseHazard], [Writes<Trans>], VectorRegisters, [Reads<Valu>],
      [Gap<ValuClock, 6>, Gap<TransClock, 2>, Gap<MemoryClock, 1>],
      "the vector ALU reads the result of a transcendental instruction that may be running">;

  let Across = [Writes<Salu>], AcrossThrough = OnlyRegister<EXEC>, OtherWrite = [2, 4] in
  def PartialForwarding : PairRule<[Gfx11, Wave64], [Writes<Valu>], VectorRegisters, [Reads<Valu>],
      [Gap<ValuClock, 8>, Gap<MemoryClock, 1>],
      "the vector ALU reads two VGPRs, one written just before a change of EXEC and one just after">;
}

foreach generation = [Gfx101] # FromGfx11 in
  let FixedBy = InsertSelfMove in
  def CompareToPermlane#generation : PairRule<[generation], [Issues<VectorCompareExec>], NoRegisters,
      [Issues<Named<["V_PERMLANE*"]>>], [Gap<WorkingValuClock, 1>], "`v_permlane` is the next vector instruction after `v_cmpx`">;

foreach generation = FromGfx11 in
  let FixedBy = InsertVectorNop, Without = [Gfx125] in
  def WmmaToFactor#generation : PairRule<[generation], [Writes<Wmma>], VectorRegisters, [Reads<Wmma, ["a", "b", "index"]>],
      [Gap<ValuClock, 1>], "the result of a matrix multiplication is a factor of the next vector instruction">;

// The report's distance is in wait states. The second gap follows from it, and is on a clock that other rules share.
def DppToDualStates : Figure<26, "The wait states between a DPP instruction and a VOPD pair that reads its result.">;
let FirstIf = [IsDpp], SecondIf = [IsDual], Erratum = "ROCm/aotriton issue 183" in
def DppToDual : PairRule<[DualAfterDppBug], [Writes<Valu>], VectorRegisters, [Reads<Valu>],
    [States<DppToDualStates.Value>, Gap<ValuClock, DppToDualStates.Value>],
    "a VOPD pair reads the result of a recent DPP instruction">;

let Erratum = "RDNA 4 manual, 5.7.2" in
def StateToGetreg : PairRule<[Gfx12], [Issues<Named<["S_SETHALT", "S_SETPRIO"]>>], NoRegisters,
    [Issues<Named<["S_GETREG_B32"]>>], [States<1>], "a hardware register is read right after `s_sethalt` or `s_setprio`">;

// After the write, the fix is a wait for `sa_sdst` if the scalar ALU wrote, and else for `va_sdst` or `va_vcc`.
def MaskOverwrite : SpecialRule<[Gfx11, Wave64],
    "a scalar register that served as a lane mask was overwritten, and is read without a wait">;

// The same waits come before the read. The scalar ALU needs none for what the vector ALU wrote.
let Without = [Gfx125] in
def ScalarForwarding : SpecialRule<[Gfx12],
    "a pair of scalar registers that the vector ALU has read was written, and is read without a wait">;
def AwaitsScalarWrites : Group<AnyOf<[Smem, Buffer, Image]>, "Starts only when all writes to scalar registers are done.">;

// gfx10.1 lets some writes overtake earlier reads. No distance ends these hazards.

// Any vector ALU instruction ends it, and so does a wait for `vm_vsrc` or for all counters.
def VectorMemorySource : SpecialRule<[Gfx101],
    "a scalar instruction overwrites a register that vector memory or the LDS has yet to read">;

// One of the group ends it, and so does a wait for `lgkmcnt` to be zero.
def ScalarMemorySource : SpecialRule<[Gfx101], "the vector ALU overwrites a register that scalar memory has yet to read">;
def FollowsScalarReads : Group<Except<AllOf<[Salu, AnyOf<[Has<"d">, Has<"a">, SetRegisters]>]>, [Wait]>,
    "Starts only when scalar memory has read its sources.">;

// A vector ALU instruction with a scalar result ends it, and so does a wait for `sa_sdst`.
def ExecSource : SpecialRule<[Gfx101], "the vector ALU overwrites EXEC, which another unit has yet to read">;

// Only a wait for `vscnt` to be zero ends it, even after a load.
def AccessAcrossBranch : SpecialRule<[Gfx101], "only a branch stands between an access to the LDS and one to vector memory">;

// Only inline assembly runs into these two, and the rules ask for more than the hardware does.
let IsPrecaution = 1 in {
  def ImageToBuffer : PairRule<[Gfx101], [Issues<Image>], NoRegisters, [Issues<Buffer>], [States<1>],
      "a buffer instruction follows an image instruction that may have a long list of addresses">;
  def AtomicToDenormMode : PairRule<[Gfx101], [Issues<AllOf<[Vmem, Atomic]>>], NoRegisters,
      [Issues<Named<["S_DENORM_MODE"]>>], [States<3>, Gap<ValuClock, 1>], "`s_denorm_mode` follows an atomic">;
}

// Graphics.

// Any vector ALU instruction or export ends it, and so does a wait for `vm_vsrc`. gfx12 has that wait in the load.
def AttributeOverSource : SpecialRule<[Gfx11], "the load of an attribute overwrites a VGPR that memory has yet to read">;
def LoadsAttribute      : Group<AttributeLoad, "Loads an attribute, or a number of the LDS, into whole quads.">;
def ReadsQuad           : Group<Named<["V_INTERP_P10_*", "V_INTERP_P2_F32", "V_INTERP_P2_*F16_F32"]>,
                                "Interpolates from the parameters that the lanes of a quad hold.">;
def ReadsAddendFromQuad : Group<Named<["V_INTERP_P10_*"]>, "Takes its addend from those parameters too.">;

def ExportingPriority : Figure<2, "With `ExportPriorityBug`, the least priority of a wave that has exports to make.">;
