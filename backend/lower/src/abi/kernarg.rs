//! The kernarg segment: where each argument is in it, and the loads that fetch them.

use gcn_isa::{Feature, HiddenArgument, Inputs, Opcode, Reg, RegFile, Type};
use gcn_mir::{Attributes, Error, Head, Inst, Memory, Parameter, Passing, Result, Space, Value};

use super::Abi;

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
        let mut end = 0u32;
        let mut alignment = 4;
        let place = |end: &mut u32, parameter: &Parameter| {
            let offset = end.checked_next_multiple_of(1 << parameter.align_log2.min(31)).unwrap_or(u32::MAX);
            *end = offset.saturating_add(parameter.bytes).min(i32::MAX as u32);
            offset
        };
        let explicit = attributes.parameters.iter().take_while(|parameter| !parameter.is_hidden);
        let mut offsets: Vec<u32> = explicit.clone().map(|parameter| place(&mut end, parameter)).collect();
        alignment = explicit.fold(alignment, |most, parameter| most.max(1 << parameter.align_log2.min(31)));
        let hidden_offset = end.next_multiple_of(HiddenArgument::ALIGNMENT);
        // Those that stand for hidden arguments come last, and are the first of them.
        let mut hidden_end = hidden_offset;
        offsets.extend(attributes.parameters[offsets.len()..].iter().map(|hidden| place(&mut hidden_end, hidden)));
        let has_hidden = !attributes.unused_inputs.contains(Inputs::IMPLICITARG_PTR) || hidden_end > hidden_offset;
        let hidden_bytes = if has_hidden { attributes.hidden_bytes.unwrap_or(HiddenArgument::BYTES) } else { 0 };
        if hidden_bytes > 0 {
            end = hidden_offset.saturating_add(hidden_bytes);
            alignment = alignment.max(HiddenArgument::ALIGNMENT);
        }
        Self { offsets, hidden_offset, hidden_bytes, bytes: end.saturating_add(3) & !3, alignment }
    }
}

impl Abi<'_> {
    /// Replaces each `G_ARGUMENT` with the bits that a few wide loads bring.
    pub(super) fn load_kernel_arguments(&mut self, arguments: &[Inst]) -> Result<()> {
        let layout = KernargLayout::new(&self.func.attributes);
        let preloaded = self.preloaded_words(&layout, arguments);
        self.func.resources.preloaded_words = preloaded as u16;
        let mut places = Vec::with_capacity(arguments.len());
        for &inst in arguments {
            let (index, part) = self.parameter_of(inst)?;
            let ty = self.func.ty(self.func.result(inst));
            let offset = layout.offsets[index].saturating_add(part);
            if self.func.attributes.parameters[index].passing == Passing::InMemory {
                let address = self.kernarg_address(offset);
                self.func.replace_with_copy(inst, address);
            } else if u64::from(offset) + u64::from(ty.bits().div_ceil(8)) > u64::from(layout.bytes.min(u32::MAX / 16))
            {
                return Err(Error::invalid(self.func[inst].source, "this reads past the kernel's arguments"));
            } else if offset + ty.bits().div_ceil(8) <= 4 * preloaded {
                let first = u32::from(self.func.resources.inputs.user_sgpr_count(self.target));
                let words = offset / 4..(8 * offset + ty.bits()).div_ceil(32);
                let words: Vec<Value> =
                    words.map(|word| self.live_in(Reg::new(RegFile::Scalar, (first + word) as u16, 1))).collect();
                let whole = self.of_words(&words, Type::I32.with_lanes(words.len() as u32));
                let value = self.extract_bits(whole, offset % 4 * 8, ty);
                self.func.replace_with_copy(inst, value);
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
            let reach = 1 << WIDEST_LOAD.min(layout.bytes / 4 - start).ilog2();
            let count = rest.iter().take_while(|place| words_of(place).end <= start + reach).count().max(1);
            let (group, later) = rest.split_at(count);
            let needed = group.iter().map(|place| words_of(place).end).max().unwrap_or(start) - start;
            let ty = Type::I32.with_lanes(if needed <= reach {
                needed.next_power_of_two()
            } else {
                needed.min(Type::LIMIT)
            });

            let address = self.kernarg_address(4 * start);
            let loaded = self.push(
                Head { memory: Memory::plain(Space::Constant, 2), ..self.head(Opcode::G_LOAD, ty) },
                ty,
                &[address],
            );
            for &(offset, ty, inst) in group {
                let value = self.extract_bits(loaded, 8 * offset - 32 * start, ty);
                self.func.replace_with_copy(inst, value);
            }
            rest = later;
        }
        Ok(())
    }

    /// The first parameters that are `inreg` come in the user SGPRs that are left, up to the last that is read.
    fn preloaded_words(&self, layout: &KernargLayout, arguments: &[Inst]) -> u32 {
        if !self.target.has(Feature::KernargPreload) {
            return 0;
        }
        let taken = u32::from(self.func.resources.inputs.user_sgpr_count(self.target));
        let room = self.target.processor().max_user_sgprs - taken;
        let parameters = &self.func.attributes.parameters;
        let count = parameters.iter().take_while(|parameter| parameter.in_register).count();
        let read = arguments.iter().filter_map(|&inst| self.parameter_of(inst).ok()).filter(|read| read.0 < count);
        let ends = read.map(|(index, _)| layout.offsets[index].saturating_add(parameters[index].bytes).div_ceil(4));
        ends.filter(|&end| end <= room && 4 * end <= layout.bytes).max().unwrap_or(0)
    }

    fn kernarg_address(&mut self, offset: u32) -> Value {
        let base = self.input(Inputs::KERNARG_PTR);
        self.with_constant(Opcode::G_PTRADD, base, offset.into())
    }

    /// The index of the parameter that a `G_ARGUMENT` reads, and the offset into it.
    pub(super) fn parameter_of(&self, argument: Inst) -> Result<(usize, u32)> {
        match [0, 1].map(|source| self.func.constant_bits(self.func.arg(argument, source))) {
            [Some(index), Some(part)] if index < self.func.attributes.parameters.len() as u64 => {
                Ok((index as usize, part as u32))
            }
            _ => Err(Error::invalid(self.func[argument].source, "the function has no such parameter")),
        }
    }
}
