//! A module's `target datalayout`. Its alignments are followed, and what the hardware fixes must agree with it.

use std::collections::BTreeMap;

use gcn_mir::{Result, Space};
use smallvec::SmallVec;

use super::Shape;
use crate::error::{invalid, quoted, unsupported};

/// The alignments of a kind of type, as powers of two.
#[derive(Clone, Copy, Debug, Default)]
pub struct Alignment {
    /// That of a field, an element or an argument.
    pub required: u8,
    /// That of a variable which states none.
    pub preferred: u8,
}

impl Alignment {
    /// The size itself, rounded up to a power of two.
    fn natural(bits: u32) -> Self {
        let align_log2 = bits.div_ceil(8).next_power_of_two().ilog2() as u8;
        Self { required: align_log2, preferred: align_log2 }
    }
}

/// The entries that a module states. For any other, the target's own holds.
#[derive(Clone, Debug)]
pub struct DataLayout {
    /// These three are by width.
    integers: BTreeMap<u32, Alignment>,
    floats: BTreeMap<u32, Alignment>,
    vectors: BTreeMap<u32, Alignment>,
    pointers: [Option<Alignment>; Space::ALL.len()],
    /// The least alignment of a struct that is not packed.
    pub aggregates: Alignment,
    /// The address space of allocas, if it is stated.
    pub alloca_space: Option<u64>,
    /// The address space of global variables.
    pub global_space: u64,
}

impl Default for DataLayout {
    fn default() -> Self {
        Self {
            integers: [8, 16, 32, 64].map(|bits| (bits, Alignment::natural(bits))).into(),
            floats: BTreeMap::new(),
            vectors: BTreeMap::new(),
            pointers: Default::default(),
            aggregates: Alignment { required: 0, preferred: 3 },
            alloca_space: None,
            global_space: Space::Global as u64,
        }
    }
}

/// What is wrong with an entry.
enum Fault {
    Malformed,
    Unsupported,
}

impl DataLayout {
    /// Reads the like of `e-p:64:64-i64:64-A5`.
    pub fn parse(text: &[u8]) -> Result<Self> {
        let mut layout = Self::default();
        for entry in text.split(|&byte| byte == b'-').filter(|entry| !entry.is_empty()) {
            let shown = || quoted(entry);
            match layout.add(entry) {
                Ok(()) => {}
                Err(Fault::Malformed) => return invalid(format!("{} is not an entry of a data layout", shown())),
                Err(Fault::Unsupported) => {
                    return unsupported(format_args!("{} in the data layout", shown()))
                        .map_err(|error| error.with_help("ask the front end for the target `amdgcn-amd-amdhsa`"));
                }
            }
        }
        Ok(layout)
    }

    fn add(&mut self, entry: &[u8]) -> Result<(), Fault> {
        // Native widths and non-integral pointers concern an optimizer. The stack is as aligned as its allocas need.
        if matches!(entry, b"e" | b"m:e" | [b'n' | b'S' | b's', ..]) {
            return Ok(());
        }
        let mut fields = entry.split(|&byte| byte == b':');
        let (kind, first) = fields.next().and_then(<[u8]>::split_first).ok_or(Fault::Malformed)?;
        let rest: SmallVec<[&[u8]; 4]> = fields.collect();
        match kind {
            b'i' => drop(self.integers.insert(number(first)?, alignment(&rest)?)),
            b'f' => drop(self.floats.insert(number(first)?, alignment(&rest)?)),
            b'v' if first != b"e" => drop(self.vectors.insert(number(first)?, alignment(&rest)?)),
            b'a' => self.aggregates = alignment(&rest)?,
            b'p' => self.add_pointer(first, &rest)?,
            b'A' => self.alloca_space = Some(number(first)?.into()),
            b'G' => self.global_space = number(first)?.into(),
            b'P' if number(first)? == 0 => {}
            // Every function starts on a word.
            b'F' if number(first.get(1..).unwrap_or_default())? <= 32 => {}
            _ => return Err(Fault::Unsupported),
        }
        Ok(())
    }

    /// `head` is the address space with its flags and its name. `fields` are the size, two alignments and the index size.
    fn add_pointer(&mut self, head: &[u8], fields: &[&[u8]]) -> Result<(), Fault> {
        let flags = head.iter().take_while(|byte| matches!(byte, b'u' | b'e')).count();
        let digits = head[flags..].split(|&byte| byte == b'(').next().unwrap_or_default();
        let index = if digits.is_empty() { 0 } else { number(digits)? as usize };
        // A pointer into any other space is refused where it is used.
        let Some(&space) = Space::ALL.get(index) else { return Ok(()) };
        let [size, alignments @ ..] = &fields[..fields.len().min(3)] else { return Err(Fault::Malformed) };
        let offset_bits = number(fields.get(3).unwrap_or(size))?;
        if number(size)? != space.pointer_bits() || space.offset_bits().is_some_and(|bits| bits != offset_bits) {
            return Err(Fault::Unsupported);
        }
        self.pointers[index] = Some(alignment(alignments)?);
        Ok(())
    }

    /// The alignment of a scalar or a vector of this many bits.
    pub fn alignment(&self, shape: Shape, bits: u32) -> Alignment {
        let stated = match shape {
            Shape::Number(ty) if ty.is_float() => self.floats.get(&bits),
            // An integer with no entry goes by the next wider one, or else by the widest.
            Shape::Number(_) => self.integers.range(bits..).next().or(self.integers.last_key_value()).map(|it| it.1),
            Shape::Pointer(space) => self.pointers[space as usize].as_ref(),
            _ => self.vectors.get(&bits),
        };
        stated.copied().unwrap_or(Alignment::natural(bits))
    }
}

fn number(field: &[u8]) -> Result<u32, Fault> {
    let append = |number: u32, &digit: &u8| number.checked_mul(10)?.checked_add(char::from(digit).to_digit(10)?);
    field.iter().try_fold(0, append).filter(|_| !field.is_empty()).ok_or(Fault::Malformed)
}

/// The required alignment in bits, and perhaps the preferred one.
fn alignment(fields: &[&[u8]]) -> Result<Alignment, Fault> {
    let align_log2 = |field: Option<&&[u8]>| match number(field.ok_or(Fault::Malformed)?)? {
        0 => Ok(0),
        bits @ 8..0x1_0000 if bits.is_power_of_two() => Ok(bits.ilog2() as u8 - 3),
        _ => Err(Fault::Malformed),
    };
    Ok(Alignment { required: align_log2(fields.first())?, preferred: align_log2(fields.last())? })
}
