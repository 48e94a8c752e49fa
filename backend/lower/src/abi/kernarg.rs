//! The kernarg segment: where each argument is in it, and the loads that fetch them.

use gcn_isa::{HiddenArgument, Inputs, Opcode, Type};
use gcn_mir::{Attributes, Error, Head, Inst, Memory, Passing, Result, Space, Value};

use super::Prologue;

/// The most words that one load fetches. More would crowd the SGPRs for no gain.
const WIDEST_LOAD: u32 = 8;

/// The layout of a kernel's arguments, which is the one that LLVM gives them.
pub struct KernargLayout {
    /// The offset of each parameter.
    pub offsets: Vec<u32>,
    /// The offset of the first hidden argument.
    pub hidden_offset: u32,
    /// The size of the hidden arguments: zero if the kernel has none.
    pub hidden_bytes: u32,
    /// The size of the segment.
    pub bytes: u32,
    /// Its alignment.
    pub alignment: u32,
}

impl KernargLayout {
    /// Lays out a kernel's arguments.
    pub fn new(attributes: &Attributes) -> Self {
        let (mut end, mut alignment) = (0u32, 4);
        let place = |parameter: &gcn_mir::Parameter| {
            let aligned_to = 1 << parameter.align_log2.min(31);
            alignment = alignment.max(aligned_to);
            let offset = end.checked_next_multiple_of(aligned_to).unwrap_or(u32::MAX);
            end = offset.saturating_add(parameter.bytes).min(i32::MAX as u32);
            offset
        };
        let offsets = attributes.parameters.iter().map(place).collect();
        let hidden_offset = end.next_multiple_of(HiddenArgument::ALIGNMENT);
        let has_hidden = !attributes.unused_inputs.contains(Inputs::IMPLICITARG_PTR);
        let hidden_bytes = if has_hidden { attributes.hidden_bytes.unwrap_or(HiddenArgument::BYTES) } else { 0 };
        if hidden_bytes > 0 {
            (end, alignment) = (hidden_offset.saturating_add(hidden_bytes), alignment.max(HiddenArgument::ALIGNMENT));
        }
        Self { offsets, hidden_offset, hidden_bytes, bytes: end.saturating_add(3) & !3, alignment }
    }

    /// Replaces each `G_ARGUMENT` with the bits that a few wide loads bring.
    pub(super) fn load(&self, prologue: &mut Prologue, base: Value, arguments: &[Inst]) -> Result<()> {
        let mut places = Vec::with_capacity(arguments.len());
        for &inst in arguments {
            let func = &*prologue.func;
            let [index, part] = [0, 1].map(|source| func.constant_bits(func.arg(inst, source)).unwrap_or(u64::MAX));
            let ty = func.ty(func.result(inst));
            let Some(parameter) = func.attributes.parameters.get(index as usize) else {
                return Err(Error::invalid(func[inst].source, "the function has no such parameter"));
            };
            let offset = self.offsets[index as usize].saturating_add(part as u32);
            if parameter.passing == Passing::InMemory {
                let address = prologue.with_constant(Opcode::G_PTRADD, base, offset.into());
                prologue.replace(inst, address);
            } else if offset.saturating_add(ty.bits().div_ceil(8)) > self.bytes {
                return Err(Error::invalid(func[inst].source, "this reads past the kernel's arguments"));
            } else {
                places.push((offset, ty, inst));
            }
        }
        places.sort_by_key(|place| place.0);

        let words_of = |&(offset, ty, _): &(u32, Type, Inst)| offset / 4..(8 * offset + ty.bits()).div_ceil(32);
        let mut rest = &places[..];
        while let Some(first) = rest.first() {
            // An even start keeps pairs aligned.
            let start = words_of(first).start & !1;
            let count = rest.iter().take_while(|place| words_of(place).end <= start + WIDEST_LOAD).count().max(1);
            let (group, later) = rest.split_at(count);
            let needed = group.iter().map(|place| words_of(place).end).max().unwrap_or(start) - start;
            let words =
                Some(needed.next_power_of_two()).filter(|words| 4 * (start + words) <= self.bytes).unwrap_or(needed);

            let address = prologue.with_constant(Opcode::G_PTRADD, base, (4 * start).into());
            let loaded_type = Type::I32.with_lanes(words);
            let head = Head { memory: Memory::plain(Space::Constant, 2), ..prologue.head(Opcode::G_LOAD, loaded_type) };
            let loaded = prologue.push(head, loaded_type, &[address]);
            for &(offset, ty, inst) in group {
                let first_bit = prologue.func.constant(Type::I32, (8 * offset - 32 * start).into());
                let value = prologue.push(prologue.head(Opcode::G_EXTRACT_BITS, loaded_type), ty, &[loaded, first_bit]);
                prologue.replace(inst, value);
            }
            rest = later;
        }
        Ok(())
    }
}
