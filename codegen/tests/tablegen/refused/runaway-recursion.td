class Down<int n> { int Value = Down<!sub(n, 1)>.Value; }
def Start : Down<0>;
