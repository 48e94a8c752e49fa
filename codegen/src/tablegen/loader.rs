//! Reads and evaluates a TableGen file.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::error::{Error, SourceFile};
use super::{Records, eval, syntax};

/// Enough for `limits::EVALUATION_DEPTH` without optimisation. Only the pages that are touched take memory.
const STACK_BYTES: usize = 256 << 20;

/// A file to evaluate.
#[derive(Clone, Copy, Debug)]
pub enum Source<'a> {
    /// One on disk.
    Path(&'a Path),
    /// The name that errors give it, and its text.
    Text(&'a Path, &'a str),
}

/// The options of an evaluation.
#[derive(Clone)]
pub struct Loader {
    include_dirs: Vec<PathBuf>,
    macros: Vec<String>,
    /// What an `include` of each name reads, whatever is on disk.
    provided: Vec<(String, Arc<SourceFile>)>,
    on_dump: Arc<dyn Fn(&str) + Send + Sync>,
}

impl Default for Loader {
    fn default() -> Self {
        Self {
            include_dirs: Vec::new(),
            macros: Vec::new(),
            provided: Vec::new(),
            on_dump: Arc::new(|note| eprintln!("{note}")),
        }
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

    /// Has `include "name"` read this text, which errors say is at `path`.
    #[must_use]
    pub fn provide(mut self, name: &str, path: impl AsRef<Path>, text: &str) -> Self {
        self.provided.push((name.into(), SourceFile::new(path.as_ref().into(), text.into())));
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
        self.load_all(&[Source::Path(path.as_ref())])
    }

    /// Evaluates `text`. Errors call it `name`.
    pub fn load_str(&self, name: impl AsRef<Path>, text: impl Into<String>) -> Result<Records, Error> {
        self.load_all(&[Source::Text(name.as_ref(), &text.into())])
    }

    /// Evaluates several files, as if each were appended to the one before.
    pub fn load_all(&self, sources: &[Source<'_>]) -> Result<Records, Error> {
        let read = |source: &Source<'_>| match *source {
            Source::Path(path) => SourceFile::read(path).map_err(Error::new),
            Source::Text(path, text) => Ok(SourceFile::new(path.into(), text.into())),
        };
        let roots = sources.iter().map(read).collect::<Result<_, _>>()?;
        let (tokens, symbols) = syntax::lex(roots, &self.include_dirs, &self.provided, &self.macros)?;
        // The caller's stack may be small, so the recursion gets one whose size is known.
        let store = stacker::grow(STACK_BYTES, || eval::evaluate(&tokens, symbols, &*self.on_dump))?;
        let sources = tokens.sources;
        let files = sources.files.iter().filter(|file| file.is_on_disk).map(|file| file.path.clone()).collect();
        Ok(Records { store, sources, files })
    }
}
