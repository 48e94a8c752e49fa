def Arithmetic {
  list<int> Basic = [!add(1, 2, 3), !sub(1, 3), !mul(2, 3, 4), !div(-7, 2), !logtwo(1025)];
  list<int> Logic = [!and(12, 10), !or(12, 10, 1), !xor(12, 10), !not(5), !not(0)];
  list<int> Shifts = [!shl(1, 63), !sra(-8, 1), !srl(-8, 60)];
  list<bit> Order = [!eq(0b11, 3), !ne("a", "b"), !lt("a", "b"), !le(2, 1), !gt(2, 1), !ge(1, 1)];
  string Choice = !cond(!lt(1, 0): "less", !eq(1, 0): "same", true: "more");
}
