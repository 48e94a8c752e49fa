//! Loads gcn's definitions: from `defs/` or from the copy in a build, and then the files that a user adds.

use std::path::{Path, PathBuf};

use proc_macro2::TokenStream;
use quote::quote;

use crate::tablegen::{Error, Loader, Record, Records, Source};

/// Stands between the definitions and the files that are added to them.
const BOUNDARY: &str = "EndOfDefinitions";

/// A file of the copy in a build: the name by which it is included if it is, its path for messages, and its text.
pub type Embedded = (Option<&'static str>, &'static str, &'static str);

/// Where the definitions come from.
#[derive(Clone, Copy, Debug)]
pub enum Base<'a> {
    /// A folder with `gcn.td`.
    Folder(&'a Path),
    /// `gcn_isa::DEFINITION_FILES`.
    Embedded(&'a [Embedded]),
}

/// Evaluates the definitions, with some files appended.
pub fn load(base: Base<'_>, added: &[Source<'_>]) -> Result<Records, Error> {
    let mut loader = Loader::new();
    let mut sources = Vec::new();
    let main;
    match base {
        Base::Folder(folder) => {
            main = folder.join("gcn.td");
            loader = loader.include_dir(folder);
            sources.push(Source::Path(&main));
        }
        Base::Embedded(files) => {
            for &(name, path, text) in files {
                match name {
                    Some(name) => loader = loader.provide(name, path, text),
                    None => sources.push(Source::Text(Path::new(path), text)),
                }
            }
        }
    }
    let boundary = format!("def {BOUNDARY};");
    sources.push(Source::Text(Path::new(BOUNDARY), &boundary));
    loader.load_all(&[&sources, added].concat())
}

/// The defs of the files that were appended.
pub fn added(records: &Records) -> impl Iterator<Item = Record<'_>> {
    records.defs().skip_while(|record| record.name() != BOUNDARY).skip(1)
}

/// The texts of those files, and of all that they include.
pub fn added_texts(records: &Records) -> impl Iterator<Item = &str> {
    records.readings().skip_while(|file| file.path != Path::new(BOUNDARY)).skip(1).map(|file| file.text)
}

/// A file of the definitions from the root of the repository, or any other as it was named.
pub fn shown_path(records: &Records, path: &Path) -> String {
    let root = records.readings().next().and_then(|main| main.path.parent()).unwrap_or(Path::new(""));
    let path = path.strip_prefix(root).map_or_else(|_| PathBuf::from(path), |rest| Path::new("defs").join(rest));
    path.to_string_lossy().replace('\\', "/")
}

/// The static `DEFINITION_FILES`.
pub(crate) fn embed(records: &Records) -> TokenStream {
    let files = records.readings().filter(|file| file.path != Path::new(BOUNDARY)).map(|file| {
        let name = crate::emit::tables::option(file.included_as);
        let path = shown_path(records, file.path);
        let place = std::path::absolute(file.path).unwrap_or_else(|_| file.path.into());
        let place = place.to_string_lossy();
        quote!((#name, #path, include_str!(#place)))
    });
    quote! {
        /// The files that this crate was made from: the name by which each is included, its path, and its text.
        pub static DEFINITION_FILES: &[(Option<&str>, &str, &str)] = &[#(#files),*];
    }
}
