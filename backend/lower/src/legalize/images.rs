//! Packs the data and the address of an operation on an image into the words that its instruction reads.

use gcn_isa::{Dimension, Feature, Flags, ImageShape, ImageSwitches as Switches, MemoryOp, Opcode, Type};
use gcn_mir::{Error, Inst, InstFlags, Result, Value};

use super::pieces::Piece;
use super::{Legalizer, Values};
use gcn_simplify::tuple;

/// The sources that differ between the two forms of the operation, and the words of its result.
struct Packed {
    dmask: u32,
    switches: Switches,
    policy: Value,
    data: Values,
    address: Values,
    result_words: usize,
}

impl Legalizer<'_> {
    pub(super) fn image(&mut self, inst: Inst, instruction: Opcode) -> Result<()> {
        let old = self.old;
        let args: Values = old.args(inst).collect();
        let results: Values = old.results(inst).collect();
        let malformed = || Error::invalid(old[inst].source, format!("{instruction} cannot have these operands"));
        let (Some(shape), &[resource, sampler, dimension, ref rest @ ..]) = (instruction.image_shape(), &args[..])
        else {
            return Err(malformed());
        };
        let descriptors = [("srsrc", resource), ("ssamp", sampler)];
        let fits = |(name, value): (&str, Value)| {
            instruction.operand_index(name).is_none_or(|index| instruction.operands()[index].ty == old.ty(value))
        };
        let geometry = old.constant_bits(dimension).and_then(|value| Dimension::from_value(value as i32));
        let geometry = geometry.filter(|_| descriptors.into_iter().all(fits)).ok_or_else(malformed)?;
        let packed = if shape.is_ray() {
            self.pack_ray(shape, rest, &results)?
        } else {
            self.pack_access(instruction, shape, geometry, rest, &results)?
        };
        let Packed { dmask, switches, policy, data, address, result_words } = packed.ok_or_else(malformed)?;

        let mut new = Values::from_iter([self.whole(resource)?, self.whole(sampler)?, self.whole(dimension)?]);
        new.extend([self.out.word_constant(dmask), self.out.word_constant(switches.bits()), policy]);
        let head = self.with_policy(old[inst], &new)?;
        new.push(if data.is_empty() { self.out.func.undef(Type::I32) } else { self.out.collect(&data) });
        new.extend(address);
        let Some(value) = self.out.effect(head, (result_words > 0).then(|| tuple(result_words)), &new) else {
            return Ok(());
        };

        let undefined = Piece::from(self.out.func.undef(Type::I32));
        let status_words = usize::from(switches.intersects(Switches::TFE | Switches::LWE));
        let mut start = 0;
        let mut end = 32 * (result_words - status_words) as u32;
        for result in results {
            let is_spread = start == 0 && self.is_unpacked(switches);
            let place = |bit: u32| if is_spread { bit / 16 * 32 + bit % 16 } else { start + bit };
            let bit = |bit| if place(bit) < end { Piece { value, offset: place(bit) } } else { undefined };
            self.define_bits(result, bit)?;
            start = if status_words > 0 { end } else { start + old.ty(result).bits() };
            end = 32 * result_words as u32;
        }
        Ok(())
    }

    /// Whether each component has 16 bits, and a word of its own all the same.
    fn is_unpacked(&self, switches: Switches) -> bool {
        switches.contains(Switches::D16) && self.out.target.has(Feature::UnpackedD16)
    }

    /// `args` are the data, `dmask`, the address, `unorm`, the two failure bits and the policy, where it has those.
    fn pack_access(
        &mut self,
        instruction: Opcode,
        shape: &ImageShape,
        geometry: Dimension,
        args: &[Value],
        results: &[Value],
    ) -> Result<Option<Packed>> {
        let old = self.old;
        let flags = instruction.flags();
        let is_swap = instruction.access().is_some_and(|access| access.op == MemoryOp::CompareSwap);
        let is_atomic = flags.contains(Flags::ATOMIC);
        let has_sampler = instruction.operand_index("ssamp").is_some();
        let gradients = if shape.gradient_bits > 0 { usize::from(geometry.gradients) } else { 0 };
        let counts = [
            usize::from(flags.contains(Flags::MAY_STORE)) + usize::from(is_swap),
            usize::from(!is_atomic),
            shape.extras.into(),
            gradients,
            gradients,
            usize::from(u8::from(shape.coordinates) * geometry.coordinates + u8::from(shape.level)),
            usize::from(has_sampler),
        ];
        let mut rest = args;
        let [data, dmask, extras, across, down, coordinates, unorm] =
            counts.map(|count| rest.split_off(..count.min(rest.len())).unwrap_or_default());
        let constant =
            |given: &[Value], default| given.first().map_or(Some(default), |&value| old.constant_bits(value));
        let (&[failure, policy], Some(dmask), Some(unorm)) = (rest, constant(dmask, 0), constant(unorm, 1)) else {
            return Ok(None);
        };
        let (Some(failure @ ..4), Some(&typed)) = (old.constant_bits(failure), data.first().or(results.first())) else {
            return Ok(None);
        };
        let ty = old.ty(typed);
        let is_narrow = |part: &[Value]| part.first().is_some_and(|&it| old.ty(it).bits() == 16);
        let mut switches = Switches::from_bits_retain(failure as u32);
        switches.set(Switches::UNORM, unorm != 0);
        switches.set(Switches::A16, is_narrow(coordinates));
        switches.set(Switches::G16, is_narrow(across));
        switches.set(Switches::D16, !is_atomic && ty.scalar_bits() == 16);

        let is_store = !is_atomic && !data.is_empty();
        let result_count = usize::from(!is_store) + usize::from(failure != 0 && data.is_empty());
        let is_component = |&value: &Value| matches!(old.ty(value).bits(), 16 | 32);
        if results.len() != result_count
            || failure != 0 && (!data.is_empty() || old.ty(results[1]) != Type::I32)
            || ![extras, across, down, coordinates].iter().all(|part| part.iter().all(is_component))
            || !(matches!(ty.scalar_bits(), 16 | 32) || is_atomic && ty.bits() == 64)
            || data.iter().chain(&results[..usize::from(is_atomic)]).any(|&value| old.ty(value) != ty)
        {
            return Ok(None);
        }

        let mut address = extras.iter().map(|&extra| self.whole(extra)).collect::<Result<Values>>()?;
        for part in [across, down, coordinates] {
            let components = part.iter().map(|&component| self.whole(component)).collect::<Result<Values>>()?;
            address.extend(if is_narrow(part) { self.in_pairs(&components) } else { components });
        }
        let mut words = Values::new();
        let is_unpacked = self.is_unpacked(switches);
        for &part in data {
            if is_unpacked {
                for lane in 0..ty.lanes() as usize {
                    words.push(self.element(part, lane)?);
                }
            } else {
                words.extend(self.words(part)?);
            }
        }
        if switches.contains(Switches::D16) && (is_store || shape.gathers) && self.out.target.has(Feature::ImageD16Bug)
        {
            return Err(self.unsupported("a store or a gather of 16-bit components on this processor"));
        }
        let dmask = if is_atomic { (1 << words.len().min(4)) - 1 } else { dmask as u32 & 15 };
        // The hardware always writes one component before the status.
        let dmask = if failure != 0 { dmask.max(1) } else { dmask };
        let components = if shape.gathers { 4 } else { dmask.count_ones().max(1) as usize };
        let size = components.div_ceil(if switches.contains(Switches::D16) && !is_unpacked { 2 } else { 1 })
            + usize::from(failure != 0);
        // What fails is not written, so the result starts as zeros.
        if failure != 0 || is_store {
            words.resize(size, self.out.word_constant(0));
        }
        let policy = self.whole(policy)?;
        let result_words = if is_store { 0 } else { size };
        Ok(Some(Packed { dmask, switches, policy, data: words, address, result_words }))
    }

    /// Two 16-bit components in each word.
    fn in_pairs(&mut self, halves: &[Value]) -> Values {
        let pack = |pair: &[Value]| match pair {
            [_, _] => self.out.op_with(Opcode::G_PACK, Type::I16, Type::I32, pair, InstFlags::empty()),
            _ => pair[0],
        };
        halves.chunks(2).map(pack).collect()
    }

    /// `args` are the node, the extent, and either three vectors or an instance mask, two vectors and the offsets.
    fn pack_ray(&mut self, shape: &ImageShape, args: &[Value], results: &[Value]) -> Result<Option<Packed>> {
        let old = self.old;
        let result_bits: u32 = results.iter().map(|&result| old.ty(result).bits()).sum();
        let mut parts = args.iter().map(|&arg| self.words(arg)).collect::<Result<Vec<Values>>>()?;
        let mut switches = Switches::empty();
        let mut data = Values::new();
        match *args {
            [_, _, _, direction, inverse]
                if [direction, inverse].map(|it| old.ty(it)) == [Type::F16.with_lanes(3); 2] =>
            {
                let is_interleaved = self.out.target.has(Feature::TuplesInAddressLists);
                let place = |index: usize| if is_interleaved { (index % 2, index / 2) } else { (index / 3, index % 3) };
                let halves = (0..6).map(place).map(|(vector, lane)| self.element(args[3 + vector], lane));
                let halves = halves.collect::<Result<Values>>()?;
                parts.splice(3.., [self.in_pairs(&halves)]);
                switches = Switches::A16;
            }
            // The instruction writes the origin and the direction back, so they share the tuple of its result.
            [_, _, mask, ..] if results.len() == 3 && args.len() == 6 && old.ty(mask) == Type::I8 => {
                let mask = parts.remove(2)[0];
                parts[1].push(self.out.zero_extend(mask, 8));
                data.resize(old.ty(results[0]).bits() as usize / 32, self.out.func.undef(Type::I32));
                data.extend(parts[2..4].concat());
            }
            _ => {}
        }
        let sizes = shape.ray[usize::from(switches == Switches::A16)].into_iter().take_while(|&size| size != 0);
        let result_words = if data.is_empty() { 4 } else { 16 };
        if !parts.iter().map(Values::len).eq(sizes.map(usize::from)) || result_bits != 32 * result_words as u32 {
            return Ok(None);
        }
        if !data.is_empty() {
            parts.drain(2..4);
        }
        let policy = self.out.word_constant(0);
        let address = parts.iter().map(|part| self.out.collect(part)).collect();
        Ok(Some(Packed { dmask: 0, switches, policy, data, address, result_words }))
    }
}
