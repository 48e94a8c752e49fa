// The toy machine. A new instruction takes one line.

include "formats.td"

defm ADD : Arithmetic<0x1, add>;
defm SUB : Arithmetic<0x2, sub>;
defm MUL : Arithmetic<0x3, mul>;
