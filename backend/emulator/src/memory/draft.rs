//! Global memory for work-groups that run ahead of their turn.
//!
//! They leave it as it is, and note which bytes they read and what they would write. That counts later, unless an
//! earlier group has meanwhile written a byte that they read.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::spaces::{Direction, Global};

/// The bytes of a line. Each has a bit in a `u64`.
const LINE: usize = 64;

/// What has happened to the bytes at a multiple of [`LINE`].
struct Line {
    address: u64,
    /// Those that were read before they were written.
    read: u64,
    written: u64,
    bytes: [u8; LINE],
}

/// Global memory, with changes that nobody else sees yet.
pub struct Draft<'a> {
    global: &'a Global,
    lines: Vec<Line>,
    /// The index of the line at each address.
    indices: FxHashMap<u64, usize>,
    /// That of the last access. Neighbouring lanes nearly always share it.
    recent: usize,
}

impl<'a> Draft<'a> {
    pub fn new(global: &'a Global) -> Self {
        Self { global, lines: Vec::new(), indices: FxHashMap::default(), recent: 0 }
    }

    /// Calls `each` with the bytes of an access, if it is allowed. Those of a write start as zeros.
    #[inline]
    pub fn visit<const SIZE: usize>(
        &mut self,
        address: u64,
        direction: Direction,
        each: impl FnOnce(&mut [u8]),
    ) -> Option<()> {
        let mut bytes = [0; SIZE];
        if direction != Direction::Write {
            self.load(address, &mut bytes)?;
        }
        self.change(address, &mut bytes, direction, each)
    }

    /// Fills `bytes` from an address, if that is allowed.
    #[inline]
    pub fn load(&mut self, address: u64, bytes: &mut [u8]) -> Option<()> {
        let (original, is_output) = self.global.peek(address, bytes.len(), Direction::Read)?;
        bytes.copy_from_slice(original);
        if !is_output {
            return Some(());
        }
        for (line_address, in_line, in_bytes) in parts(address, bytes.len()) {
            let line = self.line(line_address);
            line.read |= mask(&in_line) & !line.written;
            if line.written & mask(&in_line) != 0 {
                copy_marked(&mut bytes[in_bytes], &line.bytes[in_line.clone()], line.written >> in_line.start);
            }
        }
        Some(())
    }

    /// Calls `each` with some bytes, and stores them unless the access only reads.
    ///
    /// Besides what memory forbids, it fails on an allocation that nothing has written yet, as no read of that is noted.
    #[inline]
    pub fn change(
        &mut self,
        address: u64,
        bytes: &mut [u8],
        direction: Direction,
        each: impl FnOnce(&mut [u8]),
    ) -> Option<()> {
        if direction == Direction::Read {
            each(bytes);
            return Some(());
        }
        let (_, true) = self.global.peek(address, bytes.len(), direction)? else { return None };
        each(bytes);
        for (line_address, in_line, in_bytes) in parts(address, bytes.len()) {
            let line = self.line(line_address);
            line.written |= mask(&in_line);
            line.bytes[in_line].copy_from_slice(&bytes[in_bytes]);
        }
        Some(())
    }

    #[inline]
    fn line(&mut self, address: u64) -> &mut Line {
        if self.lines.get(self.recent).is_none_or(|line| line.address != address) {
            self.recent = *self.indices.entry(address).or_insert_with(|| {
                self.lines.push(Line { address, read: 0, written: 0, bytes: [0; LINE] });
                self.lines.len() - 1
            });
        }
        &mut self.lines[self.recent]
    }

    pub fn into_accesses(self) -> Accesses {
        Accesses(self.lines)
    }
}

/// What a draft has read and written.
pub struct Accesses(Vec<Line>);

/// Applies, in order, drafts that all began with the same memory.
pub struct Merger<'a> {
    global: &'a mut Global,
    /// The bytes that the drafts so far have written, in the line at each address.
    written: FxHashMap<u64, u64>,
}

impl<'a> Merger<'a> {
    pub fn new(global: &'a mut Global) -> Self {
        Self { global, written: FxHashMap::default() }
    }

    /// Applies the next draft and says so, unless it has read what an earlier one wrote.
    pub fn merge(&mut self, Accesses(lines): &Accesses) -> bool {
        let is_stale = |line: &Line| self.written.get(&line.address).is_some_and(|written| written & line.read != 0);
        if lines.iter().filter(|line| line.read != 0).any(is_stale) {
            return false;
        }
        for line in lines.iter().filter(|line| line.written != 0) {
            *self.written.entry(line.address).or_default() |= line.written;
            let mut window = self.global.window(line.address, Direction::Read);
            let target = window.get(line.address, LINE).expect("allocations are made of whole lines");
            copy_marked(target, &line.bytes, line.written);
        }
        true
    }
}

/// Splits an access by lines. Gives the address of each, and the bytes concerned within it and within the access.
#[inline]
fn parts(address: u64, size: usize) -> impl Iterator<Item = (u64, Range<usize>, Range<usize>)> {
    let mut done = 0;
    std::iter::from_fn(move || {
        if done == size {
            return None;
        }
        let next = address + done as u64;
        let first = next as usize % LINE;
        let count = (size - done).min(LINE - first);
        done += count;
        Some((next - first as u64, first..first + count, done - count..done))
    })
}

/// A bit for each of some bytes of a line, of which there is at least one.
#[inline]
fn mask(bytes: &Range<usize>) -> u64 {
    u64::MAX >> (LINE - bytes.len()) << bytes.start
}

/// Copies each byte whose bit is set.
fn copy_marked(target: &mut [u8], source: &[u8], marks: u64) {
    if marks == u64::MAX {
        return target.copy_from_slice(source);
    }
    for (index, byte) in target.iter_mut().enumerate() {
        if marks >> index & 1 != 0 {
            *byte = source[index];
        }
    }
}
