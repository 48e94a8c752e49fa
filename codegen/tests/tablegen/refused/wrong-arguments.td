class Pair<int first, int second>;
def A : Pair<1>;
def B : Pair<1, 2, 3>;
def C : Pair<1, first = 2>;
def D : Pair<second = 1, 2>;
def E { int Difference = !sub(1, 2, 3); }
