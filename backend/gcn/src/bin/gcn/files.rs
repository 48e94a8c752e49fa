//! The command's input and output files. `-` is standard input or output.

use std::fs;
use std::io::{self, Read, Write};
use std::path::Path;

use gcn::Library;
use memmap2::Mmap;

use crate::failure::Failure;

/// Whether `path` stands for standard input or output.
pub fn is_standard(path: &Path) -> bool {
    path == Path::new("-")
}

/// The name by which diagnostics refer to an input.
pub fn display_name(path: &Path) -> String {
    if is_standard(path) { "<stdin>".into() } else { path.display().to_string() }
}

/// Reads a whole input.
pub fn read(path: &Path) -> Result<Vec<u8>, Failure> {
    let from_stdin = || {
        let mut bytes = Vec::new();
        io::stdin().read_to_end(&mut bytes).map(|_| bytes)
    };
    let bytes = if is_standard(path) { from_stdin() } else { fs::read(path) };
    bytes.map_err(|error| Failure::input(format_args!("cannot read {}: {error}", display_name(path))))
}

/// A smaller file is quicker to read than to map.
const LEAST_MAPPED_BYTES: u64 = 32 << 10;

/// The bytes of an input to the compiler.
pub enum Contents {
    Mapped(Mmap),
    /// Those of a small file, a pipe or a device.
    Read(Vec<u8>),
}

// Measured: mapping takes a third off the time of a small kernel that links ROCm's libraries, and releasing takes a
// quarter off the peak memory for a large text.
#[allow(unsafe_code)]
impl Contents {
    pub fn open(path: &Path) -> Result<Self, Failure> {
        if !is_standard(path)
            && fs::metadata(path).is_ok_and(|file| file.len() >= LEAST_MAPPED_BYTES)
            && let Ok(file) = fs::File::open(path)
            // SAFETY: as for any compiler or linker, an input must not be rewritten in place while it is in use.
            && let Ok(mapped) = unsafe { Mmap::map(&file) }
        {
            return Ok(Self::Mapped(mapped));
        }
        read(path).map(Self::Read)
    }

    /// Gives up the memory of a file until its bytes are looked at again.
    pub fn release(&self) {
        #[cfg(unix)]
        if let Self::Mapped(mapped) = self {
            // SAFETY: nothing writes to the mapping, so its pages come back from the file as they were.
            let _ = unsafe { mapped.unchecked_advise(memmap2::UncheckedAdvice::DontNeed) };
        }
    }
}

impl AsRef<[u8]> for Contents {
    fn as_ref(&self) -> &[u8] {
        match self {
            Self::Mapped(mapped) => mapped,
            Self::Read(bytes) => bytes,
        }
    }
}

/// Reads the declarations of a library.
pub fn open_library(path: &Path) -> Result<Library, Failure> {
    Library::new(&display_name(path), Contents::open(path)?).map_err(crate::compile::failure)
}

/// Reads a whole input as text.
pub fn read_text(path: &Path) -> Result<String, Failure> {
    read(path).map(into_text)
}

/// Assembly as text. A byte that is not UTF-8 becomes an escape, which in a string stands for that byte.
pub fn into_text(bytes: Vec<u8>) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text += chunk.valid();
        text.extend(chunk.invalid().iter().map(|byte| format!("\\{byte:03o}")));
    }
    text
}

/// Writes a whole output. An existing file is replaced only once the new one is complete.
pub fn write(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    let written = if is_standard(path) {
        io::stdout().write_all(bytes).and_then(|()| io::stdout().flush())
    } else {
        replace(path, bytes)
    };
    written.map_err(|error| match error.kind() {
        io::ErrorKind::BrokenPipe => Failure::unread(),
        _ => Failure::input(format_args!("cannot write {}: {error}", path.display())),
    })
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let (path, permissions) = match fs::metadata(path) {
        // Renaming over a device or a pipe would remove it.
        Ok(old) if !old.is_file() => return fs::write(path, bytes),
        Ok(old) => (fs::canonicalize(path)?, Some(old.permissions())),
        Err(_) => (path.to_owned(), None),
    };
    let folder = path.parent().unwrap_or(Path::new(""));
    let mut draft = tempfile::Builder::new().make_in(folder, |draft| fs::File::create_new(draft))?;
    draft.write_all(bytes)?;
    if let Some(permissions) = permissions {
        draft.as_file().set_permissions(permissions)?;
    }
    draft.persist(&path).map(drop).map_err(|error| error.error)
}
