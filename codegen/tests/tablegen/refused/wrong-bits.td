def A { bits<4> Word; let Word{4} = 1; }
def B { bits<4> Word; let Word{1, 1} = 0; }
def C { int Word; let Word{0} = 1; }
def D { bits<4> Word; bit Top = Word{7}; }
