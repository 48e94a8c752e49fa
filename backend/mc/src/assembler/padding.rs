//! Puts `s_nop 0` behind each branch to a label whose distance the processor would get wrong, as `llvm-mc` does.
//!
//! Distances are known only at the end. If one is bad, the file is assembled again with that branch padded.

use gcn_isa::hazards::{Special, figures};
use rustc_hash::FxHashSet;

use super::diagnostic::Fault;
use super::{Span, State};
use crate::emit::nop_word;
use crate::object::SectionId;

/// Padding one branch can give the bad distance to one that skips it. So many steps of that are followed.
const MOST_ROUNDS: usize = 16;

/// What one round of assembling hands to the next.
#[derive(Default)]
pub(super) struct Padding {
    rounds: usize,
    /// The branches to labels that this round has seen.
    branches: Vec<(SectionId, usize, Span)>,
    /// The positions in that list of those that are padded.
    padded: FxHashSet<usize>,
}

impl State<'_> {
    /// Notes the branch to a label that was just appended at `start`, and pads it if an earlier round said so.
    pub(super) fn pad_branch(&mut self, start: usize, span: Span) {
        let target = self.options.target;
        let section = self.section;
        if Special::BranchDistance.exists_on(target) {
            if self.padding.padded.contains(&self.padding.branches.len()) {
                self.object[section].data.extend(nop_word(target));
            }
            self.padding.branches.push((section, start, span));
        }
    }

    /// The padding for another round, if the distances of this one call for that.
    pub(super) fn next_padding(&mut self) -> Option<Padding> {
        let Padding { rounds, branches, mut padded } = std::mem::take(&mut self.padding);
        let bad_distance = (figures::BAD_BRANCH_WORDS as u16).to_le_bytes();
        let mut needs_round = false;
        for (index, (section, start, span)) in branches.into_iter().enumerate() {
            if !self.object[section].data[start..].starts_with(&bad_distance) {
                continue;
            }
            if rounds < MOST_ROUNDS && padded.insert(index) {
                needs_round = true;
            } else {
                self.source = span.source;
                let fault = Fault::new(span.range, Special::BranchDistance.hazard().doc);
                self.report(*fault.with_help("put `s_nop 0` after it"));
            }
        }
        needs_round.then(|| Padding { rounds: rounds + 1, branches: Vec::new(), padded })
    }
}
