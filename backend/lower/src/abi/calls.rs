//! Both sides of a call, in LLVM's convention.

use gcn_isa::{Convention, Opcode, Reg, RegFile, Target, Type};
use gcn_mir::{Error, Function, Inst, MemoryFlags, Operand, Passing, Result, Value, ValueDef};

use super::Abi;
use super::passing::{Location, Locations};

/// The bytes of a `byval` argument that are copied at a time.
const COPY_STEP: u64 = 16;

fn result_register(word: usize) -> Reg {
    Reg::new(RegFile::Vector, word as u16, 1)
}

/// The offset and alignment of each part of a result in memory, and its size, if it is too large for registers.
fn layout_in_memory(func: &Function, parts: impl Iterator<Item = Value> + Clone) -> Option<(Vec<(u64, u8)>, u64)> {
    let words: usize = parts.clone().map(|part| Convention::word_count(func.ty(part))).sum();
    let mut end = 0u64;
    let place = |part: Value| {
        let size = u64::from(func.ty(part).bits().div_ceil(8)).next_power_of_two();
        let offset = end.next_multiple_of(size);
        end = offset + size;
        (offset, size.ilog2().min(2) as u8)
    };
    (words > Convention::RESULT_WORDS).then(|| parts.map(place).collect()).map(|places| (places, end))
}

/// The call that can be a jump: one that is marked so, names its callee and passes only VGPRs, and whose results the
/// function's one return hands on. Lanes that return elsewhere would have to wait for it.
pub(super) fn tail_call(func: &Function, target: Target) -> Option<Inst> {
    let [.., call, exit] = func[func.blocks().next_back()?].insts[..] else { return None };
    let is_marked = func[call].memory.flags.intersects(MemoryFlags::TAIL | MemoryFlags::MUST_TAIL);
    if func.attributes.is_kernel || (func.opcode(call), func.opcode(exit)) != (Opcode::G_CALL, Opcode::G_RETURN) {
        return None;
    }
    let is_plain = |arg| {
        func.def_inst(arg).is_none_or(|def| !matches!(func.opcode(def), Opcode::G_BY_VALUE | Opcode::G_IN_REGISTER))
    };
    let words: usize = func.args(call).skip(1).map(|arg| Convention::word_count(func.ty(arg))).sum();
    let can_jump = matches!(func.def(func.arg(call, 0)), ValueDef::Address(_, 0))
        && func.args(call).all(is_plain)
        && words <= target.convention().argument_vgprs().count()
        && (func.uses(exit).is_empty() || func.args(exit).eq(func.results(call)))
        && layout_in_memory(func, func.results(call)).is_none();
    (is_marked && can_jump && takes_only_vgprs(func, target)).then_some(call)
}

/// A function with arguments on the stack must not give up its frame. The next one would save whole VGPRs there, over
/// the arguments of the lanes that still wait for their turn at a divergent call.
fn takes_only_vgprs(func: &Function, target: Target) -> bool {
    let arguments = func.all_insts().filter(|&inst| func.opcode(inst) == Opcode::G_ARGUMENT);
    let words: usize = arguments.map(|inst| Convention::word_count(func.ty(func.result(inst)))).sum();
    words <= target.convention().argument_vgprs().count()
        && func.attributes.parameters.iter().all(|it| it.passing != Passing::InMemory && !it.in_register)
}

impl Abi<'_> {
    /// Takes the arguments of a callable function from where its caller put them. `used` are those that it reads.
    pub(super) fn receive_arguments(&mut self, used: &[Inst]) -> Result<()> {
        let mut locations = Locations::new(self.target);
        let exit = self.func.terminator(self.func.blocks().next_back().expect("a function has a block"));
        if layout_in_memory(self.func, self.func.args(exit)).is_some() {
            self.result_address = Some(self.receive_word(locations.word(false)));
        }
        for &inst in used {
            let index = self.parameter_of(inst)?.0;
            let ty = self.func.ty(self.func.result(inst));
            let parameter = &self.func.attributes.parameters[index];
            let value = if parameter.passing == Passing::InMemory {
                let offset = locations.memory(parameter.bytes.into(), parameter.align_log2);
                self.frame_address(offset)
            } else {
                let is_scalar = parameter.in_register;
                let words: Vec<Value> =
                    (0..Convention::word_count(ty)).map(|_| self.receive_word(locations.word(is_scalar))).collect();
                self.of_words(&words, ty)
            };
            self.func.replace_with_copy(inst, value);
        }
        self.take_from_frame(locations.stack_bytes, 2).map(drop)
    }

    fn receive_word(&mut self, location: Location) -> Value {
        match location {
            Location::Register(reg) => self.live_in(reg),
            Location::Stack(offset) => {
                let address = self.frame_address(offset);
                self.load_private(Type::I32, address, 2)
            }
        }
    }

    pub(super) fn return_to_caller(&mut self, inst: Inst) {
        let parts: Vec<Value> = self.func.args(inst).collect();
        let mut sources = vec![Operand::fixed(self.live_in(Convention::RETURN_ADDRESS), Convention::RETURN_ADDRESS)];
        if let Some((base, (places, _))) = self.result_address.zip(layout_in_memory(self.func, parts.iter().copied())) {
            for (part, (offset, align_log2)) in parts.into_iter().zip(places) {
                let address = self.offset_from(base, offset);
                self.store_private(address, part, align_log2);
            }
        } else {
            let words: Vec<Value> = parts.into_iter().flat_map(|part| self.words_of(part)).collect();
            sources.extend(
                words.into_iter().enumerate().map(|(index, word)| Operand::fixed(word, result_register(index))),
            );
        }
        self.append(Opcode::RETURN, [], sources);
    }

    /// A return that goes to the callee, with the return address as it came.
    pub(super) fn jump_to_callee(&mut self, call: Inst) -> Result<()> {
        let args: Vec<Value> = self.func.args(call).collect();
        // The epilogue restores the preserved SGPRs first, and this pair is neither that nor an input.
        let spare = Reg::new(RegFile::Scalar, Convention::RETURN_ADDRESS.index() - 2, 2);
        let back = self.live_in(Convention::RETURN_ADDRESS);
        let mut sources = vec![Operand::fixed(args[0], spare), Operand::fixed(back, Convention::RETURN_ADDRESS)];
        sources.extend(self.pass_inputs(self.linkage.inputs_of_call(self.func, call)));
        let mut locations = Locations::new(self.target);
        args[1..].iter().try_for_each(|&arg| self.pass_argument(arg, &mut locations, &mut sources))?;
        self.append(Opcode::RETURN, [], sources);
        Ok(())
    }

    pub(super) fn call(&mut self, inst: Inst) -> Result<()> {
        let args: Vec<Value> = self.func.args(inst).collect();
        let results: Vec<Value> = self.func.results(inst).collect();
        let is_direct = matches!(self.func.def(args[0]), ValueDef::Address(_, 0));
        self.func.resources.has_indirect_calls |= !is_direct;
        let mut sources = vec![Operand::from(args[0])];
        sources.extend(self.pass_inputs(self.linkage.inputs_of_call(self.func, inst)));

        let mut locations = Locations::new(self.target);
        let in_memory = layout_in_memory(self.func, results.iter().copied());
        let result_address = in_memory.as_ref().map(|layout| self.take_from_frame(layout.1, 4)).transpose()?;
        for &arg in result_address.iter().chain(&args[1..]) {
            self.pass_argument(arg, &mut locations, &mut sources)?;
        }

        let mut outputs = vec![Operand::fixed(self.value_in(Convention::RETURN_ADDRESS), Convention::RETURN_ADDRESS)];
        let word_total = if in_memory.is_some() {
            0
        } else {
            results.iter().map(|&result| Convention::word_count(self.func.ty(result))).sum()
        };
        let words: Vec<Value> = (0..word_total).map(|index| self.value_in(result_register(index))).collect();
        outputs.extend(words.iter().enumerate().map(|(index, &word)| Operand::fixed(word, result_register(index))));
        self.append(Opcode::CALL, outputs, sources);

        let mut rest = &words[..];
        for (index, result) in results.into_iter().enumerate() {
            let ty = self.func.ty(result);
            let value = if let Some((base, (places, _))) = result_address.zip(in_memory.as_ref()) {
                let address = self.offset_from(base, places[index].0);
                self.load_private(ty, address, places[index].1)
            } else {
                self.of_words(rest.split_off(..Convention::word_count(ty)).expect("each result has its words"), ty)
            };
            self.copy(result, value);
        }
        Ok(())
    }

    fn pass_argument(&mut self, arg: Value, locations: &mut Locations, sources: &mut Vec<Operand>) -> Result<()> {
        let marker = self.func.def_inst(arg).map(|def| (self.func.opcode(def), def));
        if let Some((Opcode::G_BY_VALUE, def)) = marker {
            let align_log2 = self.func[def].memory.align_log2;
            let most = self.target.max_scratch_bytes().into();
            let Some(bytes) = self.func.constant_bits(self.func.arg(def, 1)).filter(|&bytes| bytes <= most) else {
                return Err(Error::unsupported(self.source, "a `byval` argument that is too large for the stack"));
            };
            let offset = locations.memory(bytes, align_log2);
            let top = self.stack_top();
            for done in (0..bytes).step_by(COPY_STEP as usize) {
                let from = self.offset_from(self.func.arg(def, 0), done);
                let to = self.offset_from(top, offset + done);
                let data = self.load_private(
                    Type::I8.with_lanes((bytes - done).min(COPY_STEP) as u32),
                    from,
                    align_log2.min(2),
                );
                self.store_private(to, data, 2);
            }
            return Ok(());
        }
        for word in self.words_of(arg) {
            match locations.word(matches!(marker, Some((Opcode::G_IN_REGISTER, _)))) {
                Location::Register(reg) => sources.push(Operand::fixed(word, reg)),
                Location::Stack(offset) => {
                    let top = self.stack_top();
                    let address = self.offset_from(top, offset);
                    self.store_private(address, word, 2);
                }
            }
        }
        Ok(())
    }
}
