class Scaled<int step> {
  int Count = !div(64, step);
}
class Instruction<int step> : Scaled<step>;
multiclass Widths<int base> {
  foreach extra = [1, 0] in
    def _#extra : Instruction<!add(base, extra)>;
}
multiclass Family<int base> {
  defm _LOAD : Widths<base>;
}
defm BUFFER : Family<0>;
