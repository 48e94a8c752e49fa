class Instruction<int latency = 1> { int Latency = latency; }
multiclass Arithmetic { def _r : Instruction; }
def Multiply : Instruction;
def A : Instructoin;
def B : Instruction { let Latncy = 2; }
def C : Instruction<latncy = 2>;
def D { Instruction Next = Multipy; }
def E { int Cycles = Multiply.latency; }
def F { strng Text; }
def G { int Sum = !ad(1, 2); }
def H { Instruction Next = !cast<Instruction>("Mutliply"); }
defm I : Aritmetic;
