//! Includes, macros, and the ways in which a file can be written.

use std::fs;
use std::time::SystemTime;

use gcn_codegen::tablegen::{Loader, Record, write_if_changed};

use super::load;

fn folder_with(files: &[(&str, &[u8])]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, contents) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }
    folder
}

#[test]
fn includes_are_found_on_the_path_and_then_beside_the_file() {
    let folder = folder_with(&[
        ("main.td", b"include \"both.td\"\ninclude \"beside.td\""),
        ("both.td", b"def wrong;"),
        ("lib/both.td", b"def fromPath;"),
        ("beside.td", b"def fromBeside;"),
    ]);
    let path = |name| folder.path().join(name);
    let records = Loader::new().include_dir(path("lib")).load(path("main.td")).unwrap();
    assert_eq!(records.defs().map(Record::name).collect::<Vec<_>>(), ["fromPath", "fromBeside"]);
    assert_eq!(records.files(), ["main.td", "lib/both.td", "beside.td"].map(path));
}

#[test]
fn an_include_can_stand_anywhere() {
    let folder = folder_with(&[("größe.td", b"2, 3")]);
    let text = r#"def r { list<int> All = [1, include "größe.td", include "größe.td"]; }"#;
    let records = Loader::new().include_dir(&folder).load_str("text", text).unwrap();
    assert_eq!(records.get("r").unwrap().get::<Vec<u8>>("All").unwrap(), [1, 2, 3, 2, 3]);
    assert_eq!(records.files(), [folder.path().join("größe.td")]);
}

#[test]
fn a_guarded_file_may_include_itself() {
    let folder = folder_with(&[("a.td", b"#ifndef A\n#define A\ninclude \"a.td\"\ndef once;\n#endif")]);
    assert_eq!(Loader::new().load(folder.path().join("a.td")).unwrap().defs().len(), 1);
}

#[test]
fn an_error_names_the_included_file() {
    let folder =
        folder_with(&[("main.td", b"def a;\ninclude \"part.td\"\ndef c : C;"), ("part.td", b"\n\tdef b : B;")]);
    let error = Loader::new().load(folder.path().join("main.td")).unwrap_err();
    let places = error.causes().map(|(_, place)| place.unwrap());
    let places: Vec<_> = places.map(|place| (place.path().to_owned(), place.line(), place.column())).collect();
    assert_eq!(places, [(folder.path().join("part.td"), 2, 10), (folder.path().join("main.td"), 3, 9)]);
}

#[test]
fn macros_come_from_the_loader() {
    let text = "#ifdef FAST\ndef fast;\n#else\ndef slow;\n#endif";
    assert!(load(text).get("slow").is_some());
    assert!(Loader::new().define("FAST").load_str("text", text).unwrap().get("fast").is_some());
}

#[test]
fn line_ends_marks_and_encodings_do_not_matter() {
    let folder =
        folder_with(&[("a.td", b"\xef\xbb\xbf#define A\r\n// caf\xe9\r\n\x0cdef\t\"gr\xc3\xb6\xc3\x9fe\";\r\n// end")]);
    assert!(Loader::new().load(folder.path().join("a.td")).unwrap().get("größe").is_some());
    assert_eq!(load("").defs().len(), 0);
}

#[test]
fn a_missing_file_is_an_error() {
    let folder = folder_with(&[]);
    assert!(Loader::new().load(folder.path().join("none.td")).unwrap_err().to_string().contains("cannot read"));
}

#[test]
fn unchanged_output_is_not_written() {
    let folder = folder_with(&[("out.rs", b"old")]);
    let path = folder.path().join("out.rs");
    fs::File::options().write(true).open(&path).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
    write_if_changed(&path, "old").unwrap();
    assert_eq!(fs::metadata(&path).unwrap().modified().unwrap(), SystemTime::UNIX_EPOCH);
    write_if_changed(&path, "new").unwrap();
    assert_eq!(fs::read(&path).unwrap(), b"new");
}
