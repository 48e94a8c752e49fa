// Every way to write a number and a string.
def Numbers {
  list<int> Decimal = [0, 42, -7, +7, 9223372036854775807, -9223372036854775808];
  list<int> Hexadecimal = [0x2a, 0xFFFFFFFFFFFFFFFF];
  bits<4> Binary = 0b0110;
  bits<3> Negative = -2;
  list<bit> Truth = [true, false];
  int 8bit = 8; /* a name /* may start with */ a digit */
}
def Strings {
  string Escaped = "tab\there \"quoted\" back\\slash";
  string Adjacent = "one, " // and then
                    "two";
  code Code = [{ if (a[0]) { "no \escapes" } }];
  string Unset = ?;
}
