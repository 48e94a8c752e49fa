use gcn_isa::with_vocabulary;
use gcn_macros::{compile_pattern, gcn_pattern};

#[gcn_pattern(crate = self, VectorPat<(fadd f32:$x, $y), (V_ADD_F32 $x, $z)>)]
mod in_the_result {}

#[gcn_pattern(crate = self, Combine<(add i32:$x, $y), (sub $x, $y), (all (eq i32:$k, 0))>)]
mod in_a_condition {}

fn main() {}
