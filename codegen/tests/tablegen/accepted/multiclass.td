// NAME is a prefix unless the name has it elsewhere; `defm` can nest, and can add classes.
class Op<int size> { int Size = size; bit Pure = 0; }
class Extra { string Note = "extra"; }
multiclass Forms<int size = 4> {
  def _r : Op<size>;
  def wide_#NAME : Op<!mul(size, 2)> { Op Narrow = !cast<Op>(NAME # "_r"); }
}
multiclass Family<int size> : Forms<size> {
  let Pure = 1 in defm _half : Forms<!div(size, 2)>;
  def "" : Op<0>;
}
defm ADD : Family<8>, Extra;
