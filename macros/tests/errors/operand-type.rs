use gcn_isa::with_vocabulary;
use gcn_macros::{compile_pattern, gcn_pattern};

#[gcn_pattern(crate = self, VectorPat<(add i32:$x, $y), (V_ADD_F32 $x, $y)>)]
mod instruction {}

#[gcn_pattern(crate = self, Combine<(add i32:$x, $y), (seq (ctpop $x):$a, (ctpop $y):$b, (sub $a, $b), (fneg $b))>)]
mod in_a_sequence {}

#[gcn_pattern(crate = self, Combine<(add i32:$x, $k), (sub $x, $k), (all (is_large $k))>)]
fn is_large(number: u64) -> bool {
    number > 1000
}

fn main() {}
