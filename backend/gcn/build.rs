//! Makes the fingerprint of the build, from the code that `defs/` became and the sources of the back end.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let generated = env::var_os("DEP_GCN_ISA_GENERATED").expect("the build script of gcn-isa sets this");
    let mut folders = vec![PathBuf::from(generated)];
    // Outside a checkout the crates are packages, whose version says it all.
    if Path::new("../isa").is_dir() {
        folders.push("../isa".into());
        folders.extend(entries(Path::new(".."))?.into_iter().map(|part| part.join("src")));
    }

    let mut hasher = DefaultHasher::new();
    env!("CARGO_PKG_VERSION").hash(&mut hasher);
    for folder in folders.iter().filter(|folder| folder.is_dir()) {
        println!("cargo::rerun-if-changed={}", folder.display());
        hash_contents(folder, &mut hasher)?;
    }
    println!("cargo::rustc-env=GCN_FINGERPRINT={:016x}", hasher.finish());
    Ok(())
}

fn entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

fn hash_contents(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    if path.is_dir() {
        return entries(path)?.iter().try_for_each(|entry| hash_contents(entry, hasher));
    }
    fs::read(path).map(|bytes| bytes.hash(hasher))
}
