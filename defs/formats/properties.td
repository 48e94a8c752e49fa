// Which forms and modifiers a vector ALU instruction has. Its types decide, unless it lists one of these properties.

#ifndef GCN_TD
include "formats/scalar.td"
#endif

// By default a float source has `neg` and `abs`, a float result has `omod`, and either gives the instruction `clamp`.
def Clamps  : Property;
def NoClamp : Property;
def Scales  : Property;
def NoOmod  : Property;

// By default 16-bit operands have `op_sel`: from gfx11 always, and on gfx10 if there is no 32-bit form.
def OpSel   : Property, ModifierOperator;
def NoOpSel : Property;
// Only the names of the halves show it.
def UnlistedOpSel : Property;
// It has a third entry for $old, although the instruction has two sources.
def OldIsThird : Property;
// It has two entries, which stand for `fi` and `bound_ctrl`; or those two modifiers are in its bits.
def LaneOpSel    : Property;
def LaneSwitches : Property;
// On gfx12 its bits select a byte of the source, or of the result.
def ReadsByte  : Property;
def WritesByte : Property;
// It has `op_sel` for the operands of 16 bits besides.
def AlsoHalves : Property;
// Its bits are `scale_sel`.
def SelectsScale : Property;

// By default an instruction has every form that can hold its operands.
def NoDpp  : Property;
def NoSdwa : Property;
def NoE64  : Property;
// The 32-bit and the 64-bit form have the same text.
def NoSuffix : Property;
// Like an instruction with an operand of 64 bits, it has only the DPP that `WideDppControl` allows.
def RowDppOnly : Property;
// The SDWA form selects no part of the result.
def WholeResult : Property;
// The 64-bit form has a truth table where the float modifiers are.
def HasTruthTable : Property;

// The first source is the second operand of the operation, and cannot be read from LDS.
def Reversed : Property;
// M0 as the lane number does not take the constant bus.
def LaneInM0 : Property;

// What follows from the properties and the operands.

defvar Halves = [i16, f16, bf16];
defvar Floats = [f16, bf16, f32, f64, v2f16, v2bf16, v2f32];

// The instruction's number is that of a 32-bit form.
def IsShort        : NumberIn<0, 0xff>;
def HasConstant    : Has<"k">;
def HasWideSource  : Has<"a"> { let LeastBits = 33; }
def FloatResult    : IsOneOf<"d", Floats>;
def IsScalarResult : Takes<"d", SGPR>;
def TestsClass     : AllOf<[Compare, IsOneOf<"a", Floats>, NoneOf<[IsOneOf<"b", Floats>]>]>;
// From gfx10 `v_cmpx` writes nothing but EXEC.
def OnlyExec       : AllOf<[Compare, WritesExec, SinceGfx10]>;

// The mask of classes has the float modifiers only from gfx11.
class HasSigns<string operand>
    : Except<TakesSign<operand>, [AllOf<[TestsClass, BeforeGfx11, IsOneOf<operand, [i16]>]>]>;

def SelectsHalves : AllOf<[IsOneOf<"", Halves>, AnyOf<[SinceGfx11, Except<Gfx10, [IsShort]>]>]>;
def HasOpSel : Except<AnyOf<[OpSel, SelectsHalves]>, [NoOpSel, Gfx8]>;
def HasOmod  : Except<AnyOf<[Scales, FloatResult]>, [NoOmod]>;
def HasClamp : Except<AnyOf<[Clamps, FloatResult, IsOneOf<"a", Floats>, AllOf<[Gfx10, HasOpSel]>]>,
                      [NoClamp, TestsClass, Except<Gfx7, [Except<FloatResult, [Has<"sd">]>]>]>;

def HasDpp  : Except<AnyOf<[Has<"a">, BeforeGfx11]>, [NoDpp, Gfx7, HasConstant, Except<IsScalarResult, [Compare]>]>;
def HasWideDpp : AnyOf<[HasWideOperand, RowDppOnly]>;
def HasSdwa : Except<AllOf<[BeforeGfx11, IsShort, Has<"a">]>,
                     [NoSdwa, Gfx7, NoE64, HasConstant, HasWideSource, IsOneOf<"d", [f64, i64]>,
                      Except<IsTied<"c">, [IsOneOf<"d", [v2f16]>, Gfx8]>]>;
