//! Metadata as MessagePack, always in the shortest encoding.

use rmp::{Marker, decode, encode};

use super::{MAX_DEPTH, MetadataError, Node};

/// Appends MessagePack values to a buffer. Writing to memory cannot fail, so `rmp`'s results are dropped.
#[derive(Default)]
pub(super) struct Packer(encode::ByteBuf);

impl Packer {
    pub fn with_capacity(bytes: usize) -> Self {
        Self(encode::ByteBuf::with_capacity(bytes))
    }

    pub fn bool(&mut self, value: bool) {
        let _ = encode::write_bool(&mut self.0, value);
    }

    pub fn number(&mut self, value: u64) {
        let _ = encode::write_uint(&mut self.0, value);
    }

    pub fn text(&mut self, text: &str) {
        let _ = encode::write_str(&mut self.0, text);
    }

    pub fn begin_list(&mut self, items: usize) {
        let _ = encode::write_array_len(&mut self.0, items as u32);
    }

    pub fn begin_map(&mut self, entries: usize) {
        let _ = encode::write_map_len(&mut self.0, entries as u32);
    }

    pub fn into_bytes(self) -> Vec<u8> {
        self.0.into_vec()
    }

    fn node(&mut self, node: &Node) {
        match node {
            Node::Nil => drop(encode::write_nil(&mut self.0)),
            Node::Bool(value) => self.bool(*value),
            Node::Int(value @ 0..) => self.number(*value as u64),
            Node::Int(value) => drop(encode::write_sint(&mut self.0, *value as i64)),
            Node::Float(value) => drop(encode::write_f64(&mut self.0, *value)),
            Node::Text(text) => self.text(text),
            Node::List(items) => {
                self.begin_list(items.len());
                for item in items.iter() {
                    self.node(item);
                }
            }
            Node::Map(entries) => {
                self.begin_map(entries.len());
                for (key, value) in entries {
                    self.text(key);
                    self.node(value);
                }
            }
        }
    }
}

impl Node {
    /// The document as MessagePack.
    pub fn to_msgpack(&self) -> Vec<u8> {
        let mut packer = Packer::default();
        packer.node(self);
        packer.into_bytes()
    }

    /// Reads the document that `bytes` start with.
    pub fn from_msgpack(mut bytes: &[u8]) -> Result<Self, MetadataError> {
        unpack(&mut bytes, 0)
    }
}

fn invalid<E>(_: E) -> MetadataError {
    MetadataError::new("the metadata is cut short, or is not MessagePack")
}

fn unpack_text(bytes: &mut &[u8]) -> Result<String, MetadataError> {
    let length = decode::read_str_len(bytes).map_err(invalid)?;
    let text = bytes.split_off(..length as usize).ok_or(()).map_err(invalid)?;
    Ok(String::from_utf8_lossy(text).into_owned())
}

fn unpack(bytes: &mut &[u8], depth: usize) -> Result<Node, MetadataError> {
    if depth > MAX_DEPTH {
        return Err(MetadataError::too_deep());
    }
    Ok(match decode::read_marker(&mut &**bytes).map_err(invalid)? {
        Marker::Null => decode::read_nil(bytes).map(|()| Node::Nil).map_err(invalid)?,
        Marker::True | Marker::False => Node::Bool(decode::read_bool(bytes).map_err(invalid)?),
        Marker::F32 => Node::Float(decode::read_f32(bytes).map_err(invalid)?.into()),
        Marker::F64 => Node::Float(decode::read_f64(bytes).map_err(invalid)?),
        Marker::FixStr(_) | Marker::Str8 | Marker::Str16 | Marker::Str32 => Node::Text(unpack_text(bytes)?),
        Marker::FixArray(_) | Marker::Array16 | Marker::Array32 => {
            let count = decode::read_array_len(bytes).map_err(invalid)?;
            Node::List((0..count).map(|_| unpack(bytes, depth + 1)).collect::<Result<_, _>>()?)
        }
        Marker::FixMap(_) | Marker::Map16 | Marker::Map32 => {
            let count = decode::read_map_len(bytes).map_err(invalid)?;
            let entries = (0..count).map(|_| Ok((unpack_text(bytes)?, unpack(bytes, depth + 1)?)));
            Node::map(entries.collect::<Result<_, _>>()?)?
        }
        _ => Node::Int(decode::read_int(bytes).map_err(invalid)?),
    })
}
