use gcn_isa::with_vocabulary;
use gcn_macros::{compile_pattern, gcn_pattern};

#[gcn_pattern(crate = self, VectorPat<(fadd f32:$x, $y), (V_ADD_F33 $x, $y)>)]
mod instruction {}

#[gcn_pattern(crate = self, Combine<(fsum f32:$x, $y), (fadd $x, $y)>)]
mod operation {}

#[gcn_pattern(crate = self, VectorPat<(fadd f32:$x, $y), (V_ADD_F32 $x, $y)> { let Needs = [Wave16]; })]
mod feature {}

fn main() {}
