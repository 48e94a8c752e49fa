//! Finds the encodings that an instruction's words can have.
//!
//! The top bits of the first word tell which formats it can have, and each format has a table by opcode. The index is
//! made when a processor first needs it. It is dense, because decoding is bound by cache misses.

use std::cmp::Reverse;
use std::sync::OnceLock;

use gcn_isa::encoding::{Field, Layout};
use gcn_isa::{Opcode, Processor, Target};

/// One encoding.
#[derive(Clone, Copy)]
pub(super) struct Row {
    pub layout: &'static Layout,
    pub mnemonic: &'static str,
    pub opcode: Opcode,
    format: u8,
    number: u16,
}

/// The encodings with one prefix and one opcode field.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Format {
    prefix_mask: u32,
    prefix: u32,
    opcode: Field,
}

/// The encodings of one processor.
pub(super) struct Index {
    /// Each with the position in `starts` of its opcode 0. Longer prefixes come first.
    formats: Vec<(Format, usize)>,
    /// For each value of the top bits, the bit of each format that can apply.
    formats_by_top: [u32; 1 << (32 - Self::TOP_SHIFT)],
    /// For each opcode of each format, its first row. The next entry is its end.
    starts: Vec<u16>,
    rows: Vec<Row>,
}

impl Index {
    /// Nearly every prefix ends at this bit or above it.
    const TOP_SHIFT: u32 = 23;

    #[inline]
    pub fn of(target: Target) -> &'static Self {
        static INDICES: [OnceLock<Index>; Processor::COUNT] = [const { OnceLock::new() }; Processor::COUNT];
        INDICES[target.processor().index()].get_or_init(|| Self::new(target))
    }

    #[cold]
    fn new(target: Target) -> Self {
        let format_of = |layout: &Layout| {
            let prefix_mask = layout.key_mask & layout.mask[0];
            Format { prefix_mask, prefix: layout.base[0] & prefix_mask, opcode: layout.opcode }
        };
        let encodings = Opcode::all().flat_map(|opcode| target.encodings(opcode).map(move |it| (opcode, it)));
        let mut formats = Vec::new();
        for format in encodings.clone().map(|(_, encoding)| format_of(encoding.layout)) {
            if !formats.contains(&format) {
                formats.push(format);
            }
        }
        assert!(formats.len() <= u32::BITS as usize, "a processor has more formats than the decoder tells apart");
        formats.sort_by_key(|format| Reverse(format.prefix_mask.count_ones()));

        let mut rows: Vec<_> = encodings
            .map(|(opcode, encoding)| Row {
                layout: encoding.layout,
                mnemonic: opcode.mnemonic(target),
                opcode,
                format: formats.iter().position(|&format| format == format_of(encoding.layout)).unwrap_or(0) as u8,
                number: encoding.number,
            })
            .collect();
        let fixed_bits = |row: &Row| row.layout.mask.map(u32::count_ones).iter().sum::<u32>();
        rows.sort_by_cached_key(|row| (row.format, row.number, Reverse(fixed_bits(row))));

        let mut starts = Vec::new();
        let mut row = 0;
        let mut placed = Vec::new();
        for (index, &format) in (0..).zip(&formats) {
            placed.push((format, starts.len()));
            for number in 0..=format.opcode.max() as u16 {
                starts.push(row as u16);
                row += rows[row..].iter().take_while(|it| (it.format, it.number) == (index, number)).count();
            }
        }
        starts.push(row as u16);

        let formats_by_top = std::array::from_fn(|top| {
            let applies =
                |it: &Format| ((top as u32) << Self::TOP_SHIFT ^ it.prefix) & it.prefix_mask < 1 << Self::TOP_SHIFT;
            formats.iter().rev().fold(0, |bits, format| bits << 1 | u32::from(applies(format)))
        });
        Self { formats: placed, formats_by_top, starts, rows }
    }

    /// The formats that the top bits of a first word allow.
    #[inline]
    pub fn formats(&self, word: u32) -> impl Iterator<Item = &(Format, usize)> {
        let mut bits = self.formats_by_top[(word >> Self::TOP_SHIFT) as usize];
        std::iter::from_fn(move || {
            let format = self.formats.get(bits.trailing_zeros() as usize)?;
            bits &= bits - 1;
            Some(format)
        })
    }

    /// The encodings of a format that have the opcode in these words, the one with the most fixed bits first.
    #[inline]
    pub fn rows(&self, &(format, first): &(Format, usize), words: &[u32]) -> &[Row] {
        let at = first + format.opcode.read(words) as usize;
        &self.rows[self.starts[at].into()..self.starts[at + 1].into()]
    }
}
