//! The selection patterns that need Rust, and the order in which all patterns are tried.

use gcn_isa::rules::Patterns;
use gcn_isa::{Operator, with_vocabulary};
use gcn_macros::{compile_pattern, gcn_pattern};
use gcn_mir::Value;

use crate::Selection;

/// The selector's own patterns. They are tried after a user's, and before those of `defs/`.
pub static PATTERNS: [&Patterns; 1] = [&BYTE_SELECTOR];

/// The selector of a `v_perm_b32` that keeps some whole bytes of its second source, and has its first source, shifted
/// left by whole bytes, above them.
#[gcn_pattern(crate = self,
    VectorPat<(or (and i32:$low, $keep), (shl $high, $amount)), (V_PERM_B32 $high, $low, (byte_selector $keep, $amount))>
)]
fn byte_selector(keep: u32, amount: u32) -> Option<u32> {
    const FIRST_SOURCE: u32 = 4;
    const ZERO: u32 = 12;
    let shift = matches!(amount, 8 | 16 | 24).then_some(amount / 8)?;
    (0..4).zip(keep.to_le_bytes()).try_fold(0, |selector, (byte, mask)| {
        let choice = match (mask, u32::checked_sub(byte, shift)) {
            (0, Some(shifted)) => FIRST_SOURCE + shifted,
            (0, None) => ZERO,
            (0xff, None) => byte,
            _ => return None,
        };
        Some(selector | choice << (8 * byte))
    })
}

impl Selection<'_> {
    /// Builds the instructions of the first pattern that matches the root.
    #[inline]
    pub(crate) fn select_by_pattern(&mut self, operator: Operator, args: &[Value]) -> Option<Value> {
        let unit = self.unit;
        let first = match self.rules {
            Some(rules) => rules.select(operator, unit, self, args, self.root.source),
            None => PATTERNS.iter().find_map(|patterns| patterns.select(operator, unit, self, args)),
        };
        first.or_else(|| operator.select(unit, self, args))
    }
}
