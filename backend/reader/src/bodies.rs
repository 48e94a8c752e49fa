//! Shares the bodies of functions among threads, for text and bitcode alike.

use gcn_mir::{Result, Workers};

use crate::ir::Translator;

/// Fewer bytes of text are not worth a copy of the declarations.
const LEAST_SHARE: usize = 16 << 10;

/// A reader that has all the declarations of a module.
pub trait BodyReader: Sized + Sync {
    /// Where a body is.
    type Definition: Sync;

    /// About how many bytes a body has as text.
    fn size(definition: &Self::Definition) -> usize;

    /// Adds a function to the module, or else its refusal.
    fn read(&mut self, definition: &Self::Definition) -> Result<()>;

    /// A reader with the same declarations, and a [fork](Translator::fork) of the translator.
    fn fork(&self) -> Self;

    fn into_translator(self) -> Translator;

    fn translator(&mut self) -> &mut Translator;
}

/// Reads bodies, to the same module or error on any number of threads.
pub fn read_all<R: BodyReader>(reader: &mut R, definitions: &[R::Definition], workers: &Workers) -> Result<()> {
    let size = |some: &&[R::Definition]| some.iter().map(R::size).sum();
    let bytes: usize = size(&definitions);
    if definitions.len() > 1 && bytes >= 2 * LEAST_SHARE && workers.limit() > 1 {
        let share = bytes.div_ceil(workers.limit()).max(LEAST_SHARE);
        let mut left = 0;
        let is_in_share = |earlier: &R::Definition, _: &_| {
            left = if left == 0 { share } else { left }.saturating_sub(R::size(earlier));
            left > 0
        };
        let forks = workers.map(definitions.chunk_by(is_in_share).collect(), size, LEAST_SHARE, |definitions| {
            let mut fork = reader.fork();
            read_in_turn(&mut fork, definitions).ok()?;
            Some(fork.into_translator())
        });
        // Whatever the forks could not do, an error above all, comes out the same as on one thread by being done again.
        if let Some(forks) = forks.into_iter().collect()
            && reader.translator().join(forks)
        {
            return Ok(());
        }
    }
    read_in_turn(reader, definitions)
}

fn read_in_turn<R: BodyReader>(reader: &mut R, definitions: &[R::Definition]) -> Result<()> {
    definitions.iter().try_for_each(|definition| reader.read(definition))
}
