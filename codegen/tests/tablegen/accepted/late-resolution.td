// A field sees the last value of another field, and a template argument never changes.
class Counter<int start> {
  int Value = start;
  int FromField = !add(Value, 1);
  int FromArgument = !add(start, 1);
}
let Value = 10 in
def Outer : Counter<5>;
let Value = 10 in {
  def Inner : Counter<5> { let Value = 20; }
}
