// Loops nest, take ranges, and may depend on a multiclass's arguments.
class Cell<int value> { int Value = value; }
foreach row = {0, 2...3} in
  foreach column = 1-0 in {
    defvar sum = !add(row, column);
    def C#row#_#column : Cell<sum>;
  }
multiclass Each<list<string> names> {
  foreach name = names in def _#name : Cell<!size(name)>;
}
defm Word : Each<["a", "bcd"]>;
