def A { int Size = 4 }
clas B;
def C : D<1 2>;
def E { int in = 1; };
foreach i = [1, 2] def F;
def G { list<int> All = [1, ; }
let X = 1 in {
