//! The command's input and output files. `-` is standard input or output.

use std::fs;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use gcn::Library;

use crate::failure::Failure;
use crate::heap;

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
        io::stdin().read_to_end(&mut bytes).inspect(|&size| heap::prepare_for(size as u64)).map(|_| bytes)
    };
    let from_file = || {
        heap::prepare_for(fs::metadata(path)?.len());
        fs::read(path)
    };
    let bytes = if is_standard(path) { from_stdin() } else { from_file() };
    bytes.map_err(|error| Failure::input(format_args!("cannot read {}: {error}", display_name(path))))
}

/// Reads the declarations of a library.
// Measured: to map ROCm's libraries, and not to read them, takes a third off the time of a small kernel.
#[allow(unsafe_code)]
pub fn open_library(path: &Path) -> Result<Library, Failure> {
    let name = display_name(path);
    // SAFETY: as for any linker, a library must not be rewritten in place while it is being linked.
    let mapped = fs::File::open(path).and_then(|file| unsafe { memmap2::Mmap::map(&file) });
    match mapped {
        Ok(mapped) => Library::new(&name, mapped),
        // It may be a pipe.
        Err(_) => Library::new(&name, read(path)?),
    }
    .map_err(crate::compile::failure)
}

/// Readies the heap for some inputs and libraries.
pub fn prepare_for<'a>(paths: impl Iterator<Item = &'a PathBuf>) {
    heap::prepare_for(paths.filter_map(|path| fs::metadata(path).ok()).map(|file| file.len()).sum());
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
