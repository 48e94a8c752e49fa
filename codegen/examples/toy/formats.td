// The classes of a machine with eight registers and 16-bit instructions.

// What an instruction computes. `Method` is the method of Rust's `u16` that does it.
class Operator<string method> {
  string Method = method;
}

def add : Operator<"wrapping_add">;
def sub : Operator<"wrapping_sub">;
def mul : Operator<"wrapping_mul">;

class Instruction<bits<4> opcode, Operator operator> {
  bits<3> dst;
  bits<3> src;
  bits<16> Encoding;
  let Encoding{15...12} = opcode;
  let Encoding{10...8} = dst;
  let Encoding{7...5} = src;

  Operator Computes = operator;
}

// `dst = src OP other`, and `dst = src OP immediate`.
multiclass Arithmetic<bits<4> opcode, Operator operator> {
  def "" : Instruction<opcode, operator> {
    bits<3> other;
    let Encoding{11} = 0;
    let Encoding{4...0} = {0b00, other};
  }
  def _IMM : Instruction<opcode, operator> {
    bits<5> immediate;
    let Encoding{11} = 1;
    let Encoding{4...0} = immediate;
  }
}
