//! The bitcode form of LLVM IR.
//!
//! The first pass reads the module's block and jumps over the functions in it; the second reads those. Values are
//! numbered through the module and then through a function. Globals and constants have the same numbers among the
//! translator's constants, and become MIR values when a function uses them.

mod attributes;
mod codes;
mod constants;
mod function;
mod instructions;
mod metadata;
mod module;
mod stream;
mod types;

use gcn_mir::Result;
use rustc_hash::FxHashMap;

use crate::bodies::{self, BodyReader};
use crate::error::invalid;
use crate::ir::{HeaderId, Obstacle, Span, Translator, TypeId};
use crate::{Reading, Source};
use stream::{Block, Entry, Fields, Record, Stream};

const MAGIC: &[u8] = b"BC\xc0\xde";
/// Starts a header of five words, of which the third is the offset of the bitcode and the fourth its size.
const WRAPPER_MAGIC: &[u8] = b"\xde\xc0\x17\x0b";

/// About how much longer a module is as text.
const TEXT_BYTES_PER_BYTE: usize = 4;

/// Whether an input is bitcode, and not text.
pub fn is_bitcode(input: &[u8]) -> bool {
    input.starts_with(MAGIC) || input.starts_with(WRAPPER_MAGIC)
}

/// The target that bitcode names. Nothing else of it is read.
pub fn triple(input: &[u8]) -> Option<Vec<u8>> {
    let mut stream = stream(input).ok()?;
    while stream.next_outer_block()? != codes::block::MODULE {
        stream.skip_block().ok()?;
    }
    let mut block = stream.enter(codes::block::MODULE).ok()?;
    let mut record = Record::default();
    loop {
        match stream.next(&mut block, &mut record).ok()? {
            Entry::End => return None,
            Entry::Block(_) => stream.skip_block().ok()?,
            Entry::Record if record.code == module::TRIPLE => return Some(record.fields().text()),
            Entry::Record => {}
        }
    }
}

/// The bits after the magic number, within any wrapper.
fn stream(input: &[u8]) -> Result<Stream<'_>> {
    let word = |index: usize| input.as_chunks().0.get(index).map_or(0, |&word| u32::from_le_bytes(word) as usize);
    let (start, size) = if input.starts_with(WRAPPER_MAGIC) { (word(2), word(3)) } else { (0, input.len()) };
    match input.get(start..) {
        Some(bitcode) if bitcode.starts_with(MAGIC) && start % 4 == 0 => {
            Ok(Stream::new(&input[..input.len().min(start + size)], start + MAGIC.len()))
        }
        _ => Err(gcn_mir::Error::invalid(0, "the wrapper holds no bitcode")),
    }
}

struct Reader<'a> {
    stream: Stream<'a>,
    ir: Translator,
    /// The names of the globals.
    strings: &'a [u8],
    types: Vec<TypeId>,
    sections: Vec<Span>,
    /// By the fields that they are made of.
    headers: FxHashMap<[u64; 4], HeaderId>,
    scope_names: Vec<Vec<u8>>,
    /// What the operand bundle with each tag means for its call.
    bundles: Vec<Option<Obstacle>>,
    attributes: attributes::Tables,
    metadata: metadata::Tables<'a>,
    function: function::State,
}

impl<'a> Reader<'a> {
    /// Enters the block that was just announced, and hands each of its records to `visit`.
    fn records(&mut self, id: u64, mut visit: impl FnMut(&mut Self, &Record<'a>) -> Result<()>) -> Result<()> {
        let mut block = self.stream.enter(id)?;
        let mut record = Record::default();
        loop {
            match self.next(&mut block, &mut record)? {
                Entry::End => return Ok(()),
                Entry::Block(_) => self.stream.skip_block()?,
                Entry::Record => visit(self, &record)?,
            }
        }
    }

    /// The next entry of a block, which errors and instructions are then said to come from.
    #[inline]
    fn next(&mut self, block: &mut Block, record: &mut Record<'a>) -> Result<Entry> {
        self.ir.set_source(self.stream.byte_offset());
        self.stream.next(block, record)
    }

    /// Takes the number of a type.
    #[inline]
    fn ty(&self, fields: &mut Fields) -> Result<TypeId> {
        lookup(&self.types, fields.next()?, "type").copied()
    }
}

impl BodyReader for Reader<'_> {
    type Definition = module::Definition;

    fn size(definition: &module::Definition) -> usize {
        TEXT_BYTES_PER_BYTE * definition.bits / 8
    }

    fn read(&mut self, definition: &module::Definition) -> Result<()> {
        self.function_body(*definition)
    }

    fn fork(&self) -> Self {
        Self {
            stream: self.stream.clone(),
            ir: self.ir.fork(),
            strings: self.strings,
            types: self.types.clone(),
            sections: Vec::new(),
            headers: FxHashMap::default(),
            scope_names: self.scope_names.clone(),
            bundles: self.bundles.clone(),
            attributes: self.attributes.clone(),
            metadata: self.metadata.clone(),
            function: function::State::default(),
        }
    }

    fn into_translator(self) -> Translator {
        self.ir
    }

    fn translator(&mut self) -> &mut Translator {
        &mut self.ir
    }
}

/// The entry of a table that a record refers to.
#[inline]
fn lookup<'a, T>(table: &'a [T], index: u64, what: &str) -> Result<&'a T> {
    table.get(index as usize).map_or_else(|| invalid(format!("the bitcode refers to a {what} that it lacks")), Ok)
}

/// The signed number that is written with its sign in the lowest bit.
fn unrotate(field: u64) -> u64 {
    match field {
        1 => 1 << 63,
        _ if field & 1 == 1 => (field >> 1).wrapping_neg(),
        _ => field >> 1,
    }
}

/// Bitcode whose declarations have been read.
pub struct Bitcode<'a> {
    reader: Reader<'a>,
    definitions: Vec<module::Definition>,
}

impl Source for Bitcode<'_> {
    fn translator(&mut self) -> &mut Translator {
        &mut self.reader.ir
    }

    fn read_body(&mut self, body: usize) -> Result<()> {
        self.reader.function_body(self.definitions[body])
    }

    fn read_rest(&mut self, reading: Reading<'_>) -> Result<()> {
        self.reader.apply_module_notes()?;
        bodies::read_all(&mut self.reader, &self.definitions, reading)
    }
}

impl<'a> Bitcode<'a> {
    /// Reads the declarations.
    pub fn open(input: &'a [u8]) -> Result<Self> {
        let mut reader = Reader {
            stream: stream(input)?,
            ir: Translator::new(TEXT_BYTES_PER_BYTE * input.len()),
            strings: &[],
            types: Vec::new(),
            sections: Vec::new(),
            headers: FxHashMap::default(),
            scope_names: Vec::new(),
            bundles: Vec::new(),
            attributes: attributes::Tables::default(),
            metadata: metadata::Tables::default(),
            function: function::State::default(),
        };
        Ok(Self { definitions: reader.file().map_err(|error| reader.ir.placed(error))?, reader })
    }
}
