//! A library that many compilations can share.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use gcn_mir::Result;

/// Bytes in memory, or a file that is mapped.
type Bytes = Box<dyn AsRef<[u8]> + Send + Sync>;
type Reader<'a> = Mutex<gcn_reader::Library<'a>>;

self_cell::self_cell!(
    struct Contents {
        owner: Bytes,
        #[not_covariant]
        dependent: Reader,
    }
);

/// LLVM IR from which a compilation takes only what it needs. Each part is read once, and clones share it.
#[derive(Clone)]
pub struct Library {
    name: Arc<str>,
    contents: Arc<Contents>,
}

impl Library {
    /// Reads the declarations of text or of bitcode. If that fails, the bytes come back with the error.
    pub fn open(name: &str, bytes: Bytes) -> Result<Self, (Bytes, Box<gcn_mir::Error>)> {
        let contents =
            Contents::try_new_or_recover(bytes, |bytes| gcn_reader::Library::open((**bytes).as_ref()).map(Mutex::new))?;
        Ok(Self { name: name.into(), contents: Arc::new(contents) })
    }

    /// What messages call it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its contents.
    pub fn bytes(&self) -> &[u8] {
        (**self.contents.borrow_owner()).as_ref()
    }

    pub(crate) fn with_reader<T>(&self, work: impl FnOnce(&mut gcn_reader::Library<'_>) -> T) -> T {
        self.contents.with_dependent(|_, reader| {
            let mut reader: MutexGuard<'_, _> = reader.lock().unwrap_or_else(PoisonError::into_inner);
            work(&mut reader)
        })
    }
}

impl std::fmt::Debug for Library {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Library").field(&self.name).finish()
    }
}
