// Patterns for the installed command:
//
//     gcn check --prove examples/patterns.td
//     gcn compile examples/patterns.ll --mcpu gfx1100 --patterns examples/patterns.td --filetype asm -o -

// A product with 1025 is a shift and an addition.
def : VectorPat<(mul i32:$x, 1025), (V_LSHL_ADD_U32 $x, 10, $x)>;

// An intrinsic of our own. LLVM IR declares and calls it like any function.
def sum_of_differences : Callee<"my.sad", (outs i32), (ins i32:$a, i32:$b, i32:$sum)>;
def : VectorPat<(sum_of_differences $a, $b, $sum), (V_SAD_U8 $a, $b, $sum)>;
