// Inner names hide outer ones. To the right of `#`, a global name is only its letters.
defvar x = 1;
defvar suffix = "global";
class Shadow<int x> { int Argument = x; defvar x = 3; int Local = x; }
def Scopes : Shadow<2> {
  int Global = x;
  string Pasted = suffix # suffix;
  int item = 5;
}
foreach x = [4] in def Loop { int X = x; }
