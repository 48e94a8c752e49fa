class Even<int n> {
  assert !eq(!and(n, 1), 0), n # " is odd";
  dump "checked " # n;
}
def Two : Even<2>;
foreach n = [1] in { assert n, "zero"; dump Two; }
