//! Shares the bodies of functions among threads, for text and bitcode alike.

use gcn_mir::Result;

use crate::Reading;
use crate::ir::Translator;

/// Fewer bytes of text are not worth a copy of the declarations.
const LEAST_SHARE: usize = 16 << 10;

/// How many bytes of text a thread reads between two releases.
const MOST_HELD: usize = 2 << 20;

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
pub fn read_all<R: BodyReader>(reader: &mut R, definitions: &[R::Definition], reading: Reading<'_>) -> Result<()> {
    let workers = reading.workers;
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
            read_in_turn(&mut fork, definitions, reading).ok()?;
            Some(fork.into_translator())
        });
        // Whatever the forks could not do, an error above all, comes out the same as on one thread by being done again.
        if let Some(forks) = forks.into_iter().collect()
            && reader.translator().join(forks)
        {
            return Ok(());
        }
    }
    read_in_turn(reader, definitions, reading)
}

fn read_in_turn<R: BodyReader>(reader: &mut R, definitions: &[R::Definition], reading: Reading<'_>) -> Result<()> {
    let mut held = 0;
    for definition in definitions {
        reader.read(definition)?;
        held += R::size(definition);
        if held > MOST_HELD {
            (reading.release)();
            held = 0;
        }
    }
    Ok(())
}
