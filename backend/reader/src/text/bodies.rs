//! The second pass, which threads can share.

use gcn_mir::{Result, Workers};

use super::function::Definition;
use super::names::Locals;
use super::types::RecentType;
use super::{Parser, Spare};

/// Fewer bytes are not worth a copy of the declarations.
const LEAST_SHARE: usize = 16 << 10;

impl<'a> Parser<'a> {
    /// Reads the bodies of functions.
    pub(super) fn bodies(&mut self, definitions: &[Definition<'a>], workers: &Workers) -> Result<()> {
        let size = |some: &&[Definition<'a>]| some.iter().map(|definition| definition.extent.len()).sum();
        let bytes: usize = size(&definitions);
        if definitions.len() > 1 && bytes >= 2 * LEAST_SHARE && workers.limit() > 1 {
            let share = bytes.div_ceil(workers.limit()).max(LEAST_SHARE);
            let mut left = 0;
            let is_in_share = |earlier: &Definition<'a>, _: &_| {
                left = if left == 0 { share } else { left }.saturating_sub(earlier.extent.len());
                left > 0
            };
            let forks = workers.map(definitions.chunk_by(is_in_share).collect(), size, LEAST_SHARE, |definitions| {
                let mut fork = self.fork();
                fork.in_turn(definitions).ok().map(|()| fork.ir)
            });
            // Whatever the forks could not do, an error above all, comes out the same as on one thread by being done again.
            if forks.into_iter().collect::<Option<_>>().is_some_and(|forks| self.ir.join(forks)) {
                return Ok(());
            }
        }
        self.in_turn(definitions)
    }

    fn in_turn(&mut self, definitions: &[Definition<'a>]) -> Result<()> {
        definitions.iter().try_for_each(|definition| self.function_body(definition))
    }

    fn fork(&self) -> Self {
        Self {
            cursor: self.cursor,
            ir: self.ir.fork(),
            is_linked: self.is_linked,
            named_types: self.named_types.clone(),
            globals: self.globals.clone(),
            groups: self.groups.clone(),
            nodes: self.nodes.clone(),
            effects: self.effects.clone(),
            locals: Locals::new(0),
            long_flags: Default::default(),
            recent_types: [RecentType::NONE; _],
            call_heads: Default::default(),
            last_group: None,
            function_section: Default::default(),
            spare: Spare::default(),
        }
    }
}
