class Register<int index> {
  assert !lt(index, 4), "there is no register " # index;
}
class Vector<int index> : Register<index>;
multiclass Bank<int last> {
  foreach index = [3, last] in
    def _#index : Vector<index>;
}
defm V : Bank<4>;
