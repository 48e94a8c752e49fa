//! The metadata that tells a runtime how to launch each kernel.
//!
//! It is a MessagePack document in a code object, and YAML in assembly. [`Node`] is any such document, with every key
//! kept. [`Metadata`] is the typed view of the keys that a launch depends on.

mod interface;
mod msgpack;
mod schema;
#[cfg(test)]
mod tests;
mod yaml;

pub use interface::{Access, AddressSpace, Argument, Interface, KernelKind, ValueKind};
pub(crate) use schema::{KernelEntry, Usage, write_document};
pub use schema::{KernelMetadata, Metadata};

/// How deep lists and maps may be nested.
const MAX_DEPTH: usize = 64;

/// A value of a metadata document.
#[derive(Clone, PartialEq, Debug)]
pub enum Node {
    /// No value.
    Nil,
    /// `true` or `false`.
    Bool(bool),
    /// An integer from `i64::MIN` to `u64::MAX`.
    Int(i128),
    /// A floating-point number.
    Float(f64),
    /// A string.
    Text(String),
    /// A sequence.
    List(Vec<Node>),
    /// Keys with their values, sorted by key.
    Map(Vec<(String, Node)>),
}

/// What is wrong with a metadata document.
#[derive(Clone, PartialEq, Eq, Debug, thiserror::Error)]
#[error("{message}")]
pub struct MetadataError {
    /// The cause.
    pub message: String,
    /// In YAML, the line counted from 0 and the column in characters.
    pub place: Option<(usize, usize)>,
}

impl MetadataError {
    fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), place: None }
    }

    fn too_deep() -> Self {
        Self::new(format!("the metadata is nested more than {MAX_DEPTH} deep"))
    }
}

impl Node {
    /// A map of these entries, which must have different keys.
    fn map(mut entries: Vec<(String, Node)>) -> Result<Self, MetadataError> {
        entries.sort_by(|a, b| a.0.cmp(&b.0));
        match entries.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            Some(pair) => Err(MetadataError::new(format!("the metadata has the key `{}` twice", pair[0].0))),
            None => Ok(Self::Map(entries)),
        }
    }

    /// The value of a key, if this is a map that has it.
    pub fn get(&self, key: &str) -> Option<&Node> {
        let Self::Map(entries) = self else { return None };
        entries.binary_search_by(|entry| entry.0.as_str().cmp(key)).ok().map(|index| &entries[index].1)
    }

    /// The items, if this is a list.
    pub fn as_list(&self) -> Option<&[Node]> {
        if let Self::List(items) = self { Some(items) } else { None }
    }

    /// The string, if this is one.
    pub fn as_text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// The number, if this is an integer of 32 bits that is not negative.
    pub fn as_u32(&self) -> Option<u32> {
        if let Self::Int(value) = *self { value.try_into().ok() } else { None }
    }

    /// Adds the kernels of another document to this one's.
    pub(crate) fn append_kernels(&mut self, other: Node) {
        let Self::Map(entries) = self else { return };
        let more = other.get(schema::KERNELS).and_then(Node::as_list).unwrap_or_default();
        if let Some((_, Self::List(kernels))) = entries.iter_mut().find(|(key, _)| key == schema::KERNELS) {
            kernels.extend_from_slice(more);
        }
    }
}
