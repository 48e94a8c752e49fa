// Vector comparisons. `v_cmp_*` writes a lane mask, and `v_cmpx_*` writes it to EXEC. Inactive lanes give 0.
//
// An instruction's number is that of its type plus that of its predicate.

#ifndef GCN_TD
include "instructions/scalar-exec.td"
#endif

// `mirror` is the predicate that holds with the sources exchanged, on one of each such pair.
class Predicate<int offset, string text, dag value, string mirror = ""> {
  int Offset = offset;
  string Text = text;
  dag Value = value;
  string Mirrored = mirror;
}

defvar FloatPredicates = [
  Predicate< 0, "F",   (i1 0),        "F">,
  Predicate< 1, "LT",  (folt $a, $b), "GT">,
  Predicate< 2, "EQ",  (foeq $a, $b), "EQ">,
  Predicate< 3, "LE",  (fole $a, $b), "GE">,
  Predicate< 4, "GT",  (fogt $a, $b)>,
  Predicate< 5, "LG",  (fone $a, $b), "LG">,
  Predicate< 6, "GE",  (foge $a, $b)>,
  Predicate< 7, "O",   (ford $a, $b), "O">,
  Predicate< 8, "U",   (funo $a, $b), "U">,
  Predicate< 9, "NGE", (fult $a, $b), "NLE">,
  Predicate<10, "NLG", (fueq $a, $b), "NLG">,
  Predicate<11, "NGT", (fule $a, $b), "NLT">,
  Predicate<12, "NLE", (fugt $a, $b)>,
  Predicate<13, "NEQ", (fune $a, $b), "NEQ">,
  Predicate<14, "NLT", (fuge $a, $b)>,
  Predicate<15, "T",   (i1 1),        "T">,
];

class IntPredicates<Operation lt, Operation le, Operation gt, Operation ge> {
  list<Predicate> All = [
    Predicate<0, "F",  (i1 0),      "F">,
    Predicate<1, "LT", (lt $a, $b), "GT">,
    Predicate<2, "EQ", (eq $a, $b), "EQ">,
    Predicate<3, "LE", (le $a, $b), "GE">,
    Predicate<4, "GT", (gt $a, $b)>,
    Predicate<5, "NE", (ne $a, $b), "NE">,
    Predicate<6, "GE", (ge $a, $b)>,
    Predicate<7, "T",  (i1 1),      "T">,
  ];
}

defvar SignedPredicates   = IntPredicates<slt, sle, sgt, sge>.All;
defvar UnsignedPredicates = IntPredicates<ult, ule, ugt, uge>.All;

// How the instruction `prefix # predicate # suffix` exchanges its sources.
class Mirror<Predicate predicate, string prefix, string suffix> {
  list<Trait> Traits = !cond(!empty(predicate.Mirrored) : []<Trait>,
                             !eq(predicate.Mirrored, predicate.Text) : [Commutative]<Trait>,
                             true : [Swapped<prefix # predicate.Mirrored # suffix>]<Trait>);
}

// The number of `v_cmpx_*`, from that of `v_cmp_*`.
class StepToExec<Generation generation> {
  int Step = !if(!empty(!filter(newer, FromGfx11, !eq(newer, generation))), 0x10, 0x80);
}
class WritingExec<Op op> : Op {
  let Numbers = !listflatten(!foreach(number, op.Numbers, Added<[number], StepToExec<number.Key>.Step>.All));
}

// Before gfx11 floats had `tru` for `t`. gfx11 takes that for integers too.
class WasTru<string text, bit isFloat> : Name<text, !if(isFloat, UpToGfx10, []<Generation>)> { let AliasIn = [Gfx11]; }

// All comparisons of one type, from the numbers of its first. On gfx10 the second eight start at `gfx10Upper`.
multiclass Comparisons<Type type, list<Predicate> predicates, int gfx9, int gfx10, int gfx11,
                       int gfx10Upper = !add(gfx10, 8)> {
  defvar suffix = "_" # NAME;
  defvar isFloat = !eq(type.Kind, "Float");
  defvar profile = Profile<VectorCompare<type>.Results, VectorCompare<type>.Sources,
                           !if(!eq(NAME, "I64"), [SignedLiteral]<Trait>, [])>;
  foreach p = predicates in {
    // The predicates that are constant left gfx10 for 16-bit integers, and gfx12 for all types.
    defvar isConstant = !or(!eq(p.Text, "F"), !eq(p.Text, "T"));
    defvar leftEarly = !and(isConstant, !eq(type, i16));
    defvar op = Op<!add(gfx9, p.Offset),
                   !cond(leftEarly : _, !lt(p.Offset, 8) : !add(gfx10, p.Offset),
                         true : !add(gfx10Upper, p.Offset, -8)),
                   !if(leftEarly, _, !add(gfx11, p.Offset)),
                   !if(isConstant, _, !add(gfx11, p.Offset))>;
    defvar wasTru = !eq(p.Text, "T");

    def "V_CMP_" # p.Text # "_" # NAME
        : Vopc<profile, op, p.Value,
               Mirror<p, "V_CMP_", suffix>.Traits
                   # !if(wasTru, [WasTru<"v_cmp_tru" # !tolower(suffix), isFloat>]<Trait>, [])>;
    def "V_CMPX_" # p.Text # "_" # NAME
        : Vopcx<profile, WritingExec<op>, p.Value,
                Mirror<p, "V_CMPX_", suffix>.Traits
                    # !if(wasTru, [WasTru<"v_cmpx_tru" # !tolower(suffix), isFloat>]<Trait>, [])>;
  }
}

//                                              gfx9  gfx10 gfx11 and gfx12
defm F16 : Comparisons<f16, FloatPredicates,    0x20, 0xc8, 0x00, gfx10Upper = 0xe8>;
defm F32 : Comparisons<f32, FloatPredicates,    0x40, 0x00, 0x10>;
defm F64 : Comparisons<f64, FloatPredicates,    0x60, 0x20, 0x20>;
defm I16 : Comparisons<i16, SignedPredicates,   0xa0, 0x88, 0x30>;
defm U16 : Comparisons<i16, UnsignedPredicates, 0xa8, 0xa8, 0x38>;
defm I32 : Comparisons<i32, SignedPredicates,   0xc0, 0x80, 0x40>;
defm U32 : Comparisons<i32, UnsignedPredicates, 0xc8, 0xc0, 0x48>;
defm I64 : Comparisons<i64, SignedPredicates,   0xe0, 0xa0, 0x50>;
defm U64 : Comparisons<i64, UnsignedPredicates, 0xe8, 0xe0, 0x58>;

def ClassOfHalf : Profile<(outs Mask:$d), (ins f16:$a, WithSign<i16>:$b)>;

def V_CMP_CLASS_F16  : Vopc<ClassOfHalf,              Op<0x14, 0x8f, 0x7d, 0x7d>, (fclass $a, (zext $b)),
                            [ReadsDenormals]>;
def V_CMP_CLASS_F32  : Vopc<VectorCompare<f32, i32>,  Op<0x10, 0x88, 0x7e, 0x7e>, (fclass $a, $b), [ReadsDenormals]>;
def V_CMP_CLASS_F64  : Vopc<VectorCompare<f64, i32>,  Op<0x12, 0xa8, 0x7f, 0x7f>, (fclass $a, $b), [ReadsDenormals]>;
def V_CMPX_CLASS_F16 : Vopcx<ClassOfHalf,             Op<0x15, 0x9f, 0xfd, 0xfd>, (fclass $a, (zext $b)),
                             [ReadsDenormals]>;
def V_CMPX_CLASS_F32 : Vopcx<VectorCompare<f32, i32>, Op<0x11, 0x98, 0xfe, 0xfe>, (fclass $a, $b), [ReadsDenormals]>;
def V_CMPX_CLASS_F64 : Vopcx<VectorCompare<f64, i32>, Op<0x13, 0xb8, 0xff, 0xff>, (fclass $a, $b), [ReadsDenormals]>;
