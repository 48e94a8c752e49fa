use gcn_isa::with_vocabulary;
use gcn_macros::{compile_pattern, gcn_pattern};

#[gcn_pattern(crate = self, Combine<(add i32:$x, $k), (sub $x, $k), (all (takes_text $k))>)]
fn takes_text(text: &str) -> bool {
    text.is_empty()
}

#[gcn_pattern(crate = self, Combine<(add i32:$x, $k), (sub $x, $k)>)]
fn forgotten(number: u32) -> bool {
    number > 0
}

fn main() {}
