// Bits are set and read in ranges, and keep referring to fields that are not set.
class Encoding {
  bits<8> Word;
  bits<2> operand;
  let Word{7...6} = 0b10;
  let Word{4-5} = 0b10;
  let Word{1, 0} = operand;
}
def Open : Encoding { let Word{3} = Word{7}; }
let Word<3...2> = 3 in
def Closed : Encoding {
  let operand = 1;
  bits<6> Joined = {Word{7...4}, operand};
  bits<4> OfInteger = 0xa5{0...3};
}
