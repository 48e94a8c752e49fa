use gcn_isa::with_vocabulary;
use gcn_macros::{compile_pattern, gcn_pattern};

#[gcn_pattern(crate = self, VectorPat<(fadd f32:$x, $y), (V_ADD_F32 $x)>)]
mod too_few {}

#[gcn_pattern(crate = self, VectorPat<(fadd f32:$x, $y), (V_ADD_F32 $x, $y, $y)>)]
mod too_many {}

fn main() {}
