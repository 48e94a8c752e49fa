class Base; class Other;
def other : Other;
class Takes<Base base> { int Size = 4; }
def A : Takes<other>;
def B { int Size = "four"; }
def C { list<int> Sizes = [1, "two"]; }
def D { int Sum = !add(1, "two"); }
def E { string Text = !if(1, "one", 2); }
def F { bits<4> Nibble = 0b101; }
def G { Base Found = !cast<Base>("other"); }
defvar empty = [];
