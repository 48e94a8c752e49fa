// A condition may wait for a multiclass's arguments, and `else` belongs to the nearest `if`.
multiclass Sign<int number> {
  if !ge(number, 0) then
    if number then def _positive; else def _zero;
  else {
    def _negative;
  }
}
defm A : Sign<-1>;
defm B : Sign<0>;
defm C : Sign<1>;
