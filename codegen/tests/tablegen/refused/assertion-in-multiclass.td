multiclass Aligned<int size> {
  assert !eq(!and(size, 3), 0), "the size must be a multiple of 4";
  def "";
}
defm Odd : Aligned<6>;
