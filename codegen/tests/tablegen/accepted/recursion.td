// `!if`, `!and` and `!or` do not evaluate what they rule out.
class Factorial<int n> { int Value = !if(!le(n, 1), 1, !mul(n, Factorial<!sub(n, 1)>.Value)); }
class Guarded<int n> {
  bit Divides = !and(!ne(n, 0), !eq(!div(6, n), 2));
  int Either = !or(!sub(n, 1), !div(1, n));
}
def Result : Guarded<0> { int Value = Factorial<3>.Value; }
