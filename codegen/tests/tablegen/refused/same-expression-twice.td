// The error points at the expression that failed, and not at one that looks the same.
class Ratio { int Divisor; int Value = !div(1, Divisor); }
def Fine { int Divisor = 1; int Value = !div(1, Divisor); }
def Bad : Ratio { let Divisor = 0; }
def AlsoBad { int Divisor = 0; int Value = !div(1, Divisor); }
