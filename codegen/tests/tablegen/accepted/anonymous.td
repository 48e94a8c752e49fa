// Equal arguments give one record. Each turn of a loop gives an anonymous def a name of its own.
class Box<int value> { int Value = value; }
class Labelled { string Label = NAME; }
def Boxes { list<Box> All = [Box<1>, Box<2>, Box<1>]; }
foreach turn = [0, 1] in def : Labelled { int Turn = turn; }
