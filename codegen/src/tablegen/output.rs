//! Writes generated files.

use std::fs;
use std::path::Path;

use super::Error;

/// Writes `contents` to `path` unless the file has them already, so that what depends on it is not built again.
pub fn write_if_changed(path: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> Result<(), Error> {
    let path = path.as_ref();
    let contents = contents.as_ref();
    if fs::read(path).is_ok_and(|old| old == contents) {
        return Ok(());
    }
    fs::write(path, contents).map_err(|cause| Error::new(format_args!("cannot write {}: {cause}", path.display())))
}
