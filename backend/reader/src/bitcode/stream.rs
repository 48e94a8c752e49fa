//! The container: nested blocks of records, which are lists of numbers packed into bits. It knows nothing of IR.

use std::sync::Arc;

use gcn_mir::Result;
use rustc_hash::FxHashMap;

use crate::error::invalid;

/// The most fields that an abbreviation may describe. It bounds how much a record of a few bits can hold.
const LONGEST_ABBREVIATION: u64 = 64;

/// How a field is written.
#[derive(Clone, Copy)]
enum Encoding {
    Literal(u64),
    Fixed(u8),
    /// In chunks of this width, whose top bit says that another follows.
    Variable(u8),
    Char6,
}

/// What follows the single fields of an abbreviated record.
#[derive(Clone, Copy)]
enum Tail {
    Nothing,
    Array(Encoding),
    Blob,
}

/// The layout of records of one kind.
#[derive(Clone)]
struct Abbreviation {
    code: Encoding,
    fields: Vec<Encoding>,
    tail: Tail,
}

/// The state of a block that has been entered.
pub struct Block {
    /// The width of the number that starts each entry.
    width: u8,
    /// Where it ends, in bits.
    end: usize,
    /// The abbreviations that all blocks of its kind start with.
    shared: Option<Arc<Vec<Abbreviation>>>,
    own: Vec<Abbreviation>,
}

/// What comes next in a block.
pub enum Entry {
    End,
    /// A block of this kind, which must be entered or skipped.
    Block(u64),
    Record,
}

/// A record. One is reused for all those of a block.
#[derive(Default)]
pub struct Record<'a> {
    pub code: u64,
    fields: Vec<u64>,
    pub blob: &'a [u8],
}

impl Record<'_> {
    /// Its fields.
    #[inline]
    pub fn fields(&self) -> Fields<'_> {
        Fields(&self.fields)
    }
}

/// The fields of a record that are yet to be read.
#[derive(Clone, Copy)]
pub struct Fields<'a>(pub &'a [u64]);

impl Fields<'_> {
    /// Takes a field.
    #[inline]
    pub fn next(&mut self) -> Result<u64> {
        self.optional().map_or_else(too_short, Ok)
    }

    /// Takes `N` fields.
    #[inline]
    pub fn take<const N: usize>(&mut self) -> Result<[u64; N]> {
        let Some((taken, rest)) = self.0.split_first_chunk() else { return too_short() };
        self.0 = rest;
        Ok(*taken)
    }

    /// Takes up to `N` fields, with zeros for those that an older format lacks.
    #[inline]
    pub fn take_or_zeros<const N: usize>(&mut self) -> [u64; N] {
        let (taken, rest) = self.0.split_at(N.min(self.0.len()));
        self.0 = rest;
        taken.try_into().unwrap_or_else(|_| std::array::from_fn(|index| taken.get(index).copied().unwrap_or(0)))
    }

    /// Takes a field, if there is one.
    #[inline]
    pub fn optional(&mut self) -> Option<u64> {
        self.0.split_off_first().copied()
    }

    /// Passes over some fields.
    pub fn skip(&mut self, count: u64) -> Result<()> {
        (0..count).try_for_each(|_| self.next().map(drop))
    }

    /// Whether all have been taken.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The rest, which are the bytes of a string.
    pub fn text(self) -> Vec<u8> {
        self.0.iter().map(|&byte| byte as u8).collect()
    }
}

/// A place in a string of bits. Beyond the end there are zeros.
#[derive(Clone, Copy)]
pub struct Bits<'a> {
    bytes: &'a [u8],
    at: usize,
}

impl<'a> Bits<'a> {
    /// The start of some bytes.
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, at: 0 }
    }

    /// The next 57 bits, at least.
    #[inline(always)]
    fn peek(&self) -> u64 {
        let rest = self.bytes.get(self.at / 8..).unwrap_or_default();
        rest.first_chunk().map_or_else(|| last_word(rest), |&word| u64::from_le_bytes(word)) >> (self.at % 8)
    }

    /// Takes at most 32 bits.
    #[inline(always)]
    fn fixed(&mut self, width: u8) -> u64 {
        let bits = self.peek() & ((1 << width) - 1);
        self.at += usize::from(width);
        bits
    }

    /// Appends so many numbers, which are in chunks of six bits. It reads nine chunks at a time.
    fn append_numbers(&mut self, count: usize, numbers: &mut Vec<u64>) {
        const WINDOW: u32 = 6 * 9;
        // A one above the chunks that are left tells how many those are.
        let fetch = |bits: &Self| bits.peek() & ((1 << WINDOW) - 1) | 1 << WINDOW;
        let mut bits = *self;
        let mut window = fetch(&bits);
        let mut next_chunk = || {
            if window == 1 {
                bits.at += WINDOW as usize;
                window = fetch(&bits);
            }
            let chunk = window & 63;
            window >>= 6;
            chunk
        };
        numbers.extend((0..count).map(|_| {
            let mut chunk = next_chunk();
            let mut number = chunk & 31;
            let mut shift = 0u32;
            while chunk > 31 {
                chunk = next_chunk();
                shift = shift.saturating_add(5);
                number |= (chunk & 31).unbounded_shl(shift);
            }
            number
        }));
        self.at = bits.at + (WINDOW - window.ilog2()) as usize;
    }

    /// Takes a number in chunks of 2 to 32 bits. Bits beyond the 64th are dropped.
    #[inline(always)]
    pub fn variable(&mut self, width: u8) -> u64 {
        let more = 1 << (width - 1);
        let mut number = 0;
        let mut shift = 0u32;
        loop {
            let chunk = self.fixed(width);
            number |= (chunk & (more - 1)).unbounded_shl(shift);
            if chunk & more == 0 {
                return number;
            }
            shift = shift.saturating_add(u32::from(width) - 1);
        }
    }

    #[inline(always)]
    fn field(&mut self, encoding: Encoding) -> u64 {
        const CHAR6: &[u8; 64] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";
        match encoding {
            Encoding::Literal(value) => value,
            Encoding::Fixed(width) => self.fixed(width),
            Encoding::Variable(width) => self.variable(width),
            Encoding::Char6 => CHAR6[self.fixed(6) as usize].into(),
        }
    }

    fn align(&mut self) {
        self.at = self.at.next_multiple_of(32);
    }

    /// Takes the length of a list whose items have this many bits at least, and checks that they fit before `end`.
    #[inline(always)]
    fn length(&mut self, item_bits: u64, end: usize) -> Result<usize> {
        let length = self.variable(6);
        if length.saturating_mul(item_bits) > end.saturating_sub(self.at) as u64 {
            overrun()
        } else {
            Ok(length as usize)
        }
    }
}

#[cold]
fn last_word(bytes: &[u8]) -> u64 {
    bytes.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte))
}

#[cold]
fn too_short<T>() -> Result<T> {
    invalid("a record of the bitcode is too short")
}

#[cold]
fn overrun<T>() -> Result<T> {
    invalid("the bitcode is cut short or damaged: something runs past the end of its block")
}

/// Reads blocks and records.
#[derive(Clone)]
pub struct Stream<'a> {
    bits: Bits<'a>,
    /// The abbreviations for each kind of block.
    shared: FxHashMap<u64, Arc<Vec<Abbreviation>>>,
}

impl<'a> Stream<'a> {
    /// The stream that starts at a byte offset.
    pub fn new(bytes: &'a [u8], start: usize) -> Self {
        Self { bits: Bits { bytes, at: 8 * start }, shared: FxHashMap::default() }
    }

    /// The place in bits, to come back to.
    pub fn position(&self) -> usize {
        self.bits.at
    }

    /// Goes to a place.
    pub fn jump(&mut self, position: usize) {
        self.bits.at = position;
    }

    /// The place in bytes.
    #[inline]
    pub fn byte_offset(&self) -> usize {
        (self.bits.at / 8).min(self.bits.bytes.len())
    }

    /// How many bits a block has left.
    pub fn bits_left(&self, block: &Block) -> usize {
        block.end.saturating_sub(self.bits.at)
    }

    /// The kind of the next block outside all others, if there is one.
    pub fn next_outer_block(&mut self) -> Option<u64> {
        (self.bits.fixed(2) == 1).then(|| self.bits.variable(8))
    }

    /// Enters the block that was just announced.
    pub fn enter(&mut self, id: u64) -> Result<Block> {
        let (width, end) = self.block_header()?;
        Ok(Block { width, end, shared: self.shared.get(&id).cloned(), own: Vec::new() })
    }

    /// Passes over the block that was just announced.
    pub fn skip_block(&mut self) -> Result<()> {
        self.bits.at = self.block_header()?.1;
        Ok(())
    }

    /// Starts to fetch the bytes further on. Each block's length leads to the next, so to skip thousands of small ones
    /// would otherwise wait for memory each time.
    #[inline]
    pub fn look_ahead(&self) {
        const DISTANCE: usize = 2048;
        let ahead = self.bits.bytes.get(self.bits.at / 8 + DISTANCE..).and_then(<[u8]>::first_chunk::<256>);
        std::hint::black_box(ahead.map(|bytes| bytes[0] | bytes[64] | bytes[128] | bytes[192]));
    }

    #[inline]
    fn block_header(&mut self) -> Result<(u8, usize)> {
        let width = self.bits.variable(4);
        self.bits.align();
        let end = 32 * self.bits.fixed(32) as usize + self.bits.at;
        match width {
            _ if end > 8 * self.bits.bytes.len() => overrun(),
            2..=32 => Ok((width as u8, end)),
            _ => invalid("a block of the bitcode has a damaged header"),
        }
    }

    /// The next entry of a block. If it is a record, that is put into `record`.
    #[inline]
    pub fn next(&mut self, block: &mut Block, record: &mut Record<'a>) -> Result<Entry> {
        loop {
            match self.entry(block, record)? {
                Some(entry) => return Ok(entry),
                None => block.own.push(self.abbreviation()?),
            }
        }
    }

    /// `None` if the definition of an abbreviation follows.
    #[inline]
    fn entry(&mut self, block: &Block, record: &mut Record<'a>) -> Result<Option<Entry>> {
        let mut bits = self.bits;
        record.fields.clear();
        let entry = match bits.fixed(block.width) as usize {
            0 => {
                bits.align();
                if bits.at != block.end {
                    return invalid("the bitcode is damaged: a block does not end where its header says");
                }
                Some(Entry::End)
            }
            1 => Some(Entry::Block(bits.variable(8))),
            2 => None,
            3 => {
                record.code = bits.variable(6);
                let length = bits.length(6, block.end)?;
                bits.append_numbers(length, &mut record.fields);
                Some(Entry::Record)
            }
            id => {
                let shared = block.shared.as_deref().map_or(&[][..], Vec::as_slice);
                let Some(layout) = shared.get(id - 4).or_else(|| block.own.get(id - 4 - shared.len())) else {
                    return invalid("the bitcode is damaged: a record has an undefined abbreviation");
                };
                record.code = bits.field(layout.code);
                record.fields.extend(layout.fields.iter().map(|&encoding| bits.field(encoding)));
                match layout.tail {
                    Tail::Nothing => {}
                    Tail::Array(encoding) => {
                        let length = bits.length(1, block.end)?;
                        record.fields.extend((0..length).map(|_| bits.field(encoding)));
                    }
                    Tail::Blob => {
                        let length = bits.length(8, block.end)?;
                        bits.align();
                        let Some(blob) = bits.bytes.get(bits.at / 8..bits.at / 8 + length) else { return overrun() };
                        (record.blob, bits.at) = (blob, (bits.at + 8 * length).next_multiple_of(32));
                    }
                }
                Some(Entry::Record)
            }
        };
        self.bits = bits;
        if bits.at > block.end { overrun() } else { Ok(entry) }
    }

    fn abbreviation(&mut self) -> Result<Abbreviation> {
        let malformed = || invalid("the bitcode is damaged: an abbreviation is malformed");
        let count @ 1..=LONGEST_ABBREVIATION = self.bits.variable(5) else { return malformed() };
        let mut fields = Vec::with_capacity(count as usize);
        let mut tail = Tail::Nothing;
        let mut is_array = false;
        for left in (0..count).rev() {
            let bits = &mut self.bits;
            let encoding = match (bits.fixed(1) == 0).then(|| bits.fixed(3)) {
                None => Encoding::Literal(bits.variable(8)),
                Some(kind @ (1 | 2)) => match (kind, bits.variable(5)) {
                    (_, 0) => Encoding::Literal(0),
                    (1, width @ ..=32) => Encoding::Fixed(width as u8),
                    (_, width @ 2..=32) => Encoding::Variable(width as u8),
                    _ => return malformed(),
                },
                Some(4) => Encoding::Char6,
                Some(3) if left == 1 => {
                    is_array = true;
                    continue;
                }
                Some(5) if left == 0 && !is_array => {
                    tail = Tail::Blob;
                    continue;
                }
                Some(_) => return malformed(),
            };
            match encoding {
                Encoding::Literal(_) if is_array => return malformed(),
                _ if is_array => tail = Tail::Array(encoding),
                _ => fields.push(encoding),
            }
        }
        if fields.is_empty() { malformed() } else { Ok(Abbreviation { code: fields.remove(0), fields, tail }) }
    }

    /// Reads the block that was just announced, which defines abbreviations for other kinds of block.
    pub fn read_shared_abbreviations(&mut self) -> Result<()> {
        const SET_KIND: u64 = 1;
        let (width, end) = self.block_header()?;
        let block = Block { width, end, shared: None, own: Vec::new() };
        let mut record = Record::default();
        let mut kind = None;
        loop {
            match (self.entry(&block, &mut record)?, kind) {
                (Some(Entry::End), _) => return Ok(()),
                (Some(Entry::Block(_)), _) => self.skip_block()?,
                (Some(Entry::Record), _) if record.code == SET_KIND => kind = record.fields().optional(),
                (Some(Entry::Record), _) => {}
                (None, Some(kind)) => {
                    let abbreviation = self.abbreviation()?;
                    Arc::make_mut(self.shared.entry(kind).or_default()).push(abbreviation);
                }
                (None, None) => return invalid("the bitcode is damaged: an abbreviation is for no kind of block"),
            }
        }
    }
}
