use gcn_isa::with_vocabulary;
use gcn_macros::{compile_pattern, gcn_pattern};

#[gcn_pattern(crate = self, Combine<(fadd f32:$x, $y), (V_ADD_F32 $x, $y)>)]
mod instruction_in_a_combine {}

fn main() {}
