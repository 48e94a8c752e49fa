//! Reads and evaluates a TableGen file.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::error::{Error, SourceFile};
use super::{Records, eval, syntax};

/// Enough for `limits::EVALUATION_DEPTH` without optimisation. Only the pages that are touched take memory.
const STACK_BYTES: usize = 256 << 20;

/// The options of an evaluation.
#[derive(Clone)]
pub struct Loader {
    include_dirs: Vec<PathBuf>,
    macros: Vec<String>,
    on_dump: Arc<dyn Fn(&str) + Send + Sync>,
}

impl Default for Loader {
    fn default() -> Self {
        Self { include_dirs: Vec::new(), macros: Vec::new(), on_dump: Arc::new(|note| eprintln!("{note}")) }
    }
}

impl Loader {
    /// A loader with no include folders and no macros, which prints `dump` statements on standard error.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a folder in which `include` looks, like `-I`.
    #[must_use]
    pub fn include_dir(mut self, folder: impl AsRef<Path>) -> Self {
        self.include_dirs.push(folder.as_ref().to_owned());
        self
    }

    /// Defines a macro for `#ifdef`, like `-D`.
    #[must_use]
    pub fn define(mut self, name: impl Into<String>) -> Self {
        self.macros.push(name.into());
        self
    }

    /// Passes the note of each `dump` statement to `handler`.
    #[must_use]
    pub fn on_dump(mut self, handler: impl Fn(&str) + Send + Sync + 'static) -> Self {
        self.on_dump = Arc::new(handler);
        self
    }

    /// Evaluates the file at `path`.
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Records, Error> {
        self.evaluate(SourceFile::read(path.as_ref()).map_err(Error::new)?, true)
    }

    /// Evaluates `text`. Errors call it `name`.
    pub fn load_str(&self, name: impl AsRef<Path>, text: impl Into<String>) -> Result<Records, Error> {
        self.evaluate(SourceFile::new(name.as_ref().to_owned(), text.into()), false)
    }

    fn evaluate(&self, main: Arc<SourceFile>, is_on_disk: bool) -> Result<Records, Error> {
        let (tokens, symbols) = syntax::lex(main, &self.include_dirs, &self.macros)?;
        // The caller's stack may be small, so the recursion gets one whose size is known.
        let store = stacker::grow(STACK_BYTES, || eval::evaluate(&tokens, symbols, &*self.on_dump))?;
        let sources = tokens.sources;
        let files = sources.files.iter().skip(usize::from(!is_on_disk)).map(|file| file.path.clone()).collect();
        Ok(Records { store, sources, files })
    }
}
