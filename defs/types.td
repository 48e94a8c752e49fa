// The types of operands and of operations.

// `kind` is "Int", "Float" or "BFloat". In a dag, `(f32 X)` and `f32:$x` state a type.
class Type<string kind, int scalarBits, int lanes = 1> {
  string Kind = kind;
  int ScalarBits = scalarBits;
  int Lanes = lanes;
  int Bits = !mul(scalarBits, lanes);
}

foreach width = [1, 8, 16, 32, 64] in def i#width : Type<"Int", width>;
foreach width = [16, 32, 64] in def f#width : Type<"Float", width>;
def bf16 : Type<"BFloat", 16>;

foreach scalar = [i8, i16, i32, i64, f16, bf16, f32, f64] in
  foreach lanes = [2, 3, 4, 6, 8, 16, 32] in
    def v#lanes#scalar : Type<scalar.Kind, scalar.ScalarBits, lanes>;
