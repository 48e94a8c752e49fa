//! The interface of a shader: the registers that it starts with, and those that it leaves to an epilog.
//!
//! Arguments go word by word into SGPRs if they are `inreg`, and otherwise into VGPRs. What is returned goes into VGPRs
//! if it is `float` or `half`, and otherwise into SGPRs.

use gcn_isa::{Convention, Feature, Inputs, Notation, Opcode, Reg, RegFile, Target, Type};
use gcn_mir::{Error, Function, Inst, Operand, Passing, Result, Shader, ShaderRegisters, Space, Stage, Value};

use super::Abi;

/// The most registers for the arguments, and for the results.
const MOST_SGPRS: u16 = 44;
const MOST_VGPRS: u16 = 136;
/// The bits of an argument that count lanes, for `init.exec.from.input`.
const LANE_COUNT_MASK: u64 = 0x7f;

/// Refuses what needs more than a shader is given.
pub(super) fn check(func: &Function, target: Target) -> Result<()> {
    let is_compute = func.attributes.shader.is_some_and(|shader| shader.stage == Stage::Compute);
    let has_ids = is_compute && target.has(Feature::ArchitectedWorkgroupIds);
    let has_flat_scratch = target.has(Feature::ArchitectedFlatScratch);
    for block in func.blocks() {
        for &inst in &func[block].insts {
            let what = match func.opcode(inst) {
                Opcode::G_CALL => "a call".into(),
                Opcode::G_ALLOCA if super::frame::fixed_size(func, inst, block).is_none() => {
                    "a dynamic `alloca`".into()
                }
                Opcode::G_ADDRSPACECAST
                    if !has_flat_scratch && func.constant_bits(func.arg(inst, 1)) == Some(Space::Private as u64) =>
                {
                    "a flat pointer to private memory".into()
                }
                _ if super::queue::loaded_aperture(func, inst, target).is_some() => "an aperture of flat memory".into(),
                Opcode::G_WAVE_ID if !is_compute => "the wave's id".into(),
                opcode => match Inputs::read_by(opcode) {
                    Some(input) if !(has_ids && Inputs::WORKGROUP_IDS.contains(&input)) => opcode.in_llvm().to_string(),
                    _ => continue,
                },
            };
            return Err(Error::unsupported(func[inst].source, format!("{what} in a shader for {target}")));
        }
    }
    if func.attributes.parameters.iter().any(|parameter| parameter.passing == Passing::InMemory) {
        return Err(Error::unsupported(func.source, "a `byval` parameter of a shader"));
    }
    Ok(())
}

/// Hands out registers from the start of each file.
#[derive(Default)]
struct Counts {
    sgprs: u16,
    vgprs: u16,
}

impl Counts {
    /// Those for the words of a value. `None` if too few are left.
    fn take(&mut self, is_scalar: bool, ty: Type) -> Option<Vec<Reg>> {
        let (file, count, most) = match is_scalar {
            true => (RegFile::Scalar, &mut self.sgprs, MOST_SGPRS),
            false => (RegFile::Vector, &mut self.vgprs, MOST_VGPRS),
        };
        let first = *count;
        *count = u16::try_from(usize::from(first) + Convention::word_count(ty)).ok().filter(|&end| end <= most)?;
        Some((first..*count).map(|index| Reg::new(file, index, 1)).collect())
    }

    /// Those for each value that is returned.
    fn take_for_results(&mut self, func: &Function, exit: Inst) -> Option<Vec<Reg>> {
        // LLVM passes these as integers.
        let is_scalar =
            |ty: Type| !ty.is_float() || ty.scalar() == Type::F64 || ty.is_vector() && ty.scalar() == Type::BF16;
        let parts = func.args(exit).map(|part| self.take(is_scalar(func.ty(part)), func.ty(part)));
        Some(parts.collect::<Option<Vec<_>>>()?.concat())
    }
}

impl Abi<'_> {
    /// Takes the arguments from their registers, and chooses the other fixed ones.
    pub(super) fn start_shader(&mut self, shader: Shader, arguments: &[Inst]) -> Result<()> {
        let too_many = format!("a shader that takes or returns over {MOST_SGPRS} SGPRs or {MOST_VGPRS} VGPRs");
        let too_many = Error::unsupported(self.source, too_many);
        let mut registers = ShaderRegisters::default();
        let Some(places) = self.place_arguments(shader, arguments, &mut registers)? else { return Err(too_many) };
        let exit = self.func.terminator(self.func.blocks().next_back().expect("a function has a block"));
        let mut results = Counts::default();
        results.take_for_results(self.func, exit).ok_or(too_many)?;

        // The wave's offset into scratch memory follows the inputs.
        let mut next_sgpr = results.sgprs.max(registers.input_sgprs + 1);
        let mut reserve = |count: u16| {
            next_sgpr = next_sgpr.next_multiple_of(count) + count;
            next_sgpr - count
        };
        let has_quads = self.func.all_insts().any(|inst| self.func.opcode(inst) == Opcode::G_LIVE_AT_START);
        registers.live_sgpr = has_quads.then(|| reserve(self.target.exec().dwords()));
        registers.scratch_sgpr = self.target.convention().scratch_resource().map_or(0, |reg| reserve(reg.dwords()));
        registers.fixed_sgprs = next_sgpr;
        registers.fixed_vgprs = results.vgprs.max(registers.input_vgprs);
        self.func.resources.shader = Some(registers);
        let has_ids = shader.stage == Stage::Compute && self.target.has(Feature::ArchitectedWorkgroupIds);
        self.func.resources.inputs = if has_ids { Inputs::from_iter(Inputs::WORKGROUP_IDS) } else { Inputs::empty() };

        self.answer_questions(shader, arguments, &places)?;
        for (&inst, place) in arguments.iter().zip(places) {
            let ty = self.func.ty(self.func.result(inst));
            let words: Vec<Value> = place.into_iter().map(|reg| self.live_in(reg)).collect();
            let value = if words.is_empty() { self.func.undef(ty) } else { self.of_words(&words, ty) };
            self.func.replace_with_copy(inst, value);
        }
        Ok(())
    }

    /// The registers of each argument, or `None` if they run out. A pixel input that is not read may have none.
    fn place_arguments(
        &self,
        shader: Shader,
        arguments: &[Inst],
        registers: &mut ShaderRegisters,
    ) -> Result<Option<Vec<Vec<Reg>>>> {
        let field = |name| Notation::PixelInputs.subfield(self.target, name).expect("pixel inputs have the field");
        let input_count = if shader.stage == Stage::Pixel { field("all").width() } else { 0 };
        let mut bits = (0..input_count).map(|index| 1u32 << index);
        let use_counts = self.func.use_counts();
        let mut wishes = Vec::new();
        for &inst in arguments {
            let is_scalar = self.func.attributes.parameters[self.parameter_of(inst)?.0].in_register;
            let bit = if is_scalar { None } else { bits.next() };
            registers.enabled_inputs |= bit.filter(|_| use_counts[self.func.result(inst)] > 0).unwrap_or(0);
            let has_place = bit.is_none_or(|bit| (registers.enabled_inputs | shader.placed_inputs) & bit != 0);
            wishes.push(has_place.then_some(is_scalar));
        }

        let mut counts =
            Counts { sgprs: Shader::IMPLICIT_POINTER.dwords() * u16::from(shader.has_implicit_pointer), vgprs: 0 };
        if shader.stage == Stage::Pixel {
            registers.placed_inputs = registers.enabled_inputs | shader.placed_inputs;
            let has = |name| field(name).extract(registers.placed_inputs) != 0;
            if !has("weights") || has("position_w") && !has("perspective") {
                // The first pair of weights is then there, and is not read.
                counts.vgprs = 2;
                registers.placed_inputs |= 1;
                registers.enabled_inputs |= 1;
            }
        }
        let mut place = |inst: Inst, wish: Option<bool>| {
            wish.map_or(Some(Vec::new()), |is_scalar| counts.take(is_scalar, self.func.ty(self.func.result(inst))))
        };
        let places = arguments.iter().zip(wishes).map(|(&inst, wish)| place(inst, wish)).collect();
        registers.input_sgprs = counts.sgprs;
        registers.input_vgprs = counts.vgprs;
        Ok(places)
    }

    /// Replaces the operations that are about the start of the shader, wherever they stand.
    fn answer_questions(&mut self, shader: Shader, arguments: &[Inst], places: &[Vec<Reg>]) -> Result<()> {
        let sets_lanes = |opcode| matches!(opcode, Opcode::G_INIT_EXEC | Opcode::G_INIT_EXEC_FROM_INPUT);
        let first_lanes = self.func.resources.first_lanes(self.target);
        for inst in self.func.all_insts().collect::<Vec<_>>() {
            self.source = self.func[inst].source;
            match (self.func.opcode(inst), first_lanes) {
                (Opcode::G_IMPLICIT_BUFFER_PTR, _) if shader.has_implicit_pointer => {
                    let pointer = self.live_in(Shader::IMPLICIT_POINTER);
                    self.func.replace_with_copy(inst, pointer);
                }
                (Opcode::G_LIVE_AT_START, Some(reg)) => {
                    let mask = self.live_in(reg);
                    let live = self.op(Opcode::G_INVERSE_BALLOT, Type::I1, &[mask]);
                    self.func.replace_with_copy(inst, live);
                }
                (opcode, None) if sets_lanes(opcode) => self.set_lanes(inst, arguments, places)?,
                (opcode, Some(_)) if sets_lanes(opcode) => {
                    return Err(Error::unsupported(self.source, "`init.exec` in a shader that needs whole quads"));
                }
                _ => {}
            }
        }
        self.func.retain_insts(|head| !sets_lanes(head.opcode));
        self.source = self.func.source;
        Ok(())
    }

    fn set_lanes(&mut self, inst: Inst, arguments: &[Inst], places: &[Vec<Reg>]) -> Result<()> {
        let source = self.source;
        let refusal = || Error::unsupported(source, "`init.exec` of anything but constants and an `inreg` argument");
        let number =
            self.func.args(inst).next_back().and_then(|last| self.func.constant_bits(last)).ok_or_else(refusal)?;
        self.push(self.head(Opcode::G_INIT_WHOLE_WAVE, Type::VOID), Type::I1, &[]);
        let stays = if self.func.opcode(inst) == Opcode::G_INIT_EXEC {
            let lanes = self.target.wave_size();
            let mask = self.func.constant(Type::int(lanes), number & u64::MAX >> (64 - lanes));
            self.op(Opcode::G_INVERSE_BALLOT, Type::I1, &[mask])
        } else {
            let input = arguments.iter().position(|&argument| self.func.result(argument) == self.func.arg(inst, 0));
            let reg =
                input.and_then(|input| places[input].first().copied()).filter(|reg| reg.file() == RegFile::Scalar);
            let input = self.live_in(reg.ok_or_else(refusal)?);
            let shifted = self.with_constant(Opcode::G_LSHR, input, number % 32);
            let count = self.with_constant(Opcode::G_AND, shifted, LANE_COUNT_MASK);
            let all = self.func.constant(Type::I32, u32::MAX.into());
            let mut lane = self.func.constant(Type::I32, 0);
            for &half in &[Opcode::G_MBCNT_LO, Opcode::G_MBCNT_HI][..self.target.exec().dwords().into()] {
                lane = self.op(half, Type::I32, &[all, lane]);
            }
            self.op(Opcode::G_ULT, Type::I1, &[lane, count])
        };
        self.insts.push(self.func.new_plain(self.head(Opcode::G_KEEP_LANES, Type::I1), &[], &[stays]));
        Ok(())
    }

    /// A shader that returns nothing ends the wave. Any other goes on with the code that the driver puts after it.
    pub(super) fn return_to_epilog(&mut self, inst: Inst) {
        let parts: Vec<Value> = self.func.args(inst).collect();
        if parts.is_empty() {
            return self.insts.push(inst);
        }
        let registers = Counts::default().take_for_results(self.func, inst).expect("the start has counted them");
        let words: Vec<Value> = parts.into_iter().flat_map(|part| self.words_of(part)).collect();
        let mut sources: Vec<Operand> =
            words.into_iter().zip(registers).map(|(word, reg)| Operand::fixed(word, reg)).collect();
        // The helpers then stay until the results are in their registers.
        let returns_whole_quads = self.func.attributes.shader.is_some_and(|shader| shader.returns_whole_quads);
        if let Some(reg) = self.func.resources.first_lanes(self.target).filter(|_| returns_whole_quads) {
            sources.push(Operand::fixed(self.live_in(reg), reg));
        }
        self.append(Opcode::RETURN, [], sources);
    }
}
