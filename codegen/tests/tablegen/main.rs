//! Tests of the TableGen library.
//!
//! Each file in `accepted/` and `refused/` is a test, and the `.snap` beside it holds its records or its errors.
//! `INSTA_UPDATE=always cargo test -p gcn-codegen` writes those anew.

mod api;
mod files;
mod limits;
mod properties;
#[cfg(feature = "templates")]
mod templates;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use gcn_codegen::tablegen::{Loader, Records};

/// The `.td` files of a folder beside this file.
fn cases(folder: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(Path::new("tests/tablegen").join(folder)).unwrap().map(|entry| entry.unwrap().path());
    let mut paths: Vec<_> = entries.filter(|path| path.extension().is_some_and(|end| end == "td")).collect();
    paths.sort();
    assert!(!paths.is_empty());
    paths
}

fn check_snapshot(folder: &str, case: &Path, text: &str) {
    let name = case.file_stem().unwrap().to_str().unwrap();
    insta::with_settings!({ snapshot_path => folder, prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!(name, text);
    });
}

fn load(text: &str) -> Records {
    Loader::new().load_str("test.td", text).unwrap()
}

#[test]
fn accepted_files_give_their_records() {
    for case in cases("accepted") {
        let dumps = Arc::new(Mutex::new(String::new()));
        let sink = dumps.clone();
        let records = Loader::new().on_dump(move |note| sink.lock().unwrap().extend([note, "\n"])).load(&case).unwrap();
        check_snapshot("accepted", &case, &format!("{}{records}", dumps.lock().unwrap()));
    }
}

#[test]
fn refused_files_give_their_errors() {
    for case in cases("refused") {
        check_snapshot("refused", &case, &Loader::new().load(&case).unwrap_err().to_string());
    }
}
