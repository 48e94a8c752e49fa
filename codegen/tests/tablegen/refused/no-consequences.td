// What uses a broken definition is not reported too.
class Broken { int Size = "four"; }
def User : Broken;
def Indirect { int Size = User.Size; }
multiclass Multi { def _a : Broken; }
defm M : Multi;
