class Class { int Field; }
class Class;
def Def;
def Def;
defvar Def = 1;
multiclass Multi { def _a; }
multiclass Multi { def _b; }
foreach turn = 0...3 in def Same;
def Twice : Class, Class;
