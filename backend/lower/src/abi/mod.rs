//! Gives a function its arguments, its inputs and its memory, and makes its calls and returns follow the convention.
//!
//! The entry block gets a prologue that takes values from their registers and loads the rest. Each operation that asked
//! for one of them becomes a copy. LDS variables and allocas get their addresses.

mod barriers;
mod calls;
mod clusters;
mod frame;
mod inputs;
mod kernarg;
mod lds;
mod limits;
mod passing;
mod queue;
mod shader;

use gcn_isa::{Bank, Feature, Inputs, Opcode, Reg, RegFile, Target, Type};
use gcn_mir::{
    Block, CallGraph, Error, Function, Head, Inst, MemoryFlags, Module, Operand, Phase, Result, Space, Symbol, Symbols,
    Value, ValueDef,
};
use rustc_hash::FxHashMap;

pub use self::kernarg::KernargLayout;
use self::lds::SharedLds;

/// What the lowering of one function must know of the others.
#[derive(Default)]
pub struct Linkage {
    /// The inputs that each function of the module does without.
    unused_inputs: FxHashMap<Symbol, Inputs>,
    shared_lds: SharedLds,
    /// The places in the module of the functions whose addresses are taken.
    pub indirect_callees: Vec<usize>,
}

impl Linkage {
    /// Looks over a module before its functions are compiled, and fits their limits to the kernels that call them.
    pub fn new(module: &mut Module, target: Target) -> Self {
        let mut linkage = Self::default();
        let is_declared = |data: &gcn_mir::SymbolData| data.kind == gcn_mir::SymbolKind::Function && !data.is_defined;
        if module.functions.iter().all(|func| func.attributes.is_kernel) && !module.symbols.values().any(is_declared) {
            return linkage;
        }
        let graph = CallGraph::new(module);
        linkage.indirect_callees = graph.indirect_callees().collect();
        let mut roots = Vec::new();
        for (index, func) in module.functions.iter().enumerate() {
            if func.attributes.is_kernel || module.symbols[func.symbol].linkage != gcn_mir::Linkage::Internal {
                roots.push(graph.reach(index));
            }
        }
        queue::hand_down_queue(module, &roots, target);
        for func in &module.functions {
            // Another object's definition of a weak function may need more.
            if !func.attributes.is_kernel && module.symbols[func.symbol].linkage != gcn_mir::Linkage::Weak {
                linkage.unused_inputs.insert(func.symbol, func.attributes.unused_inputs);
            }
        }
        limits::hand_down(module, &roots, target);
        roots.retain(|reach| module.functions[reach.functions[0]].attributes.is_kernel);
        linkage.shared_lds = SharedLds::new(module, &roots);
        linkage
    }

    /// The inputs that a call passes on.
    fn inputs_of_call(&self, func: &Function, call: Inst) -> Inputs {
        let unused = match func.def(func.arg(call, 0)) {
            ValueDef::Address(callee, 0) => self.unused_inputs.get(&callee).copied().unwrap_or_default(),
            _ => Inputs::empty(),
        };
        // Front ends use the ids in X even where their attributes deny it.
        !(unused | func.attributes.unused_inputs) | Inputs::WORKITEM_ID_X | Inputs::WORKGROUP_ID_X
    }
}

/// Lowers the interface of a function. Requires normal control flow.
pub fn lower_abi(func: &mut Function, symbols: &Symbols, linkage: &Linkage, target: Target) -> Result<()> {
    let shader = func.attributes.shader;
    if shader.is_some() {
        func.remove_dead_code();
        shader::check(func, target)?;
    } else if func.attributes.is_kernel {
        // Its arguments have their places whether or not they are read, so the unread ones may go.
        func.remove_dead_code_if(|head| head.opcode == Opcode::G_ARGUMENT || !head.has_effect());
    }
    let mut wanted = Inputs::empty();
    let mut arguments = Vec::with_capacity(func.attributes.parameters.len());
    let mut activations = Vec::new();
    let mut sizes = Vec::new();
    let tail_call = calls::tail_call(func, target);
    let mut resources = func.resources;
    let concerned = find_concerned(func, target);
    for &(block, inst) in &concerned {
        if queue::loaded_aperture(func, inst, target).is_some() {
            wanted |= queue::source_of_apertures(func);
        }
        match func.opcode(inst) {
            Opcode::G_ARGUMENT => arguments.push(inst),
            Opcode::G_GROUPSTATICSIZE => sizes.push(inst),
            Opcode::G_ALLOCA => resources.has_dynamic_stack |= frame::fixed_size(func, inst, block).is_none(),
            Opcode::G_INIT_WHOLE_WAVE if !func.attributes.is_kernel => {
                return Err(Error::unsupported(func[inst].source, "`init.whole.wave` outside a kernel"));
            }
            Opcode::G_INIT_WHOLE_WAVE => activations.push(inst),
            Opcode::G_CALL if Some(inst) == tail_call => {
                resources.has_tail_call = true;
                wanted |= linkage.inputs_of_call(func, inst);
            }
            Opcode::G_CALL if func[inst].memory.flags.contains(MemoryFlags::MUST_TAIL) => {
                return Err(Error::unsupported(func[inst].source, "a `musttail` call that cannot be a jump")
                    .with_help(
                        "it must name its callee, take and pass only VGPRs, and lead to the function's one return",
                    ));
            }
            Opcode::G_CALL => {
                resources.has_calls = true;
                wanted |= linkage.inputs_of_call(func, inst);
            }
            Opcode::G_ADDRSPACECAST if func.constant_bits(func.arg(inst, 1)) == Some(Space::Private as u64) => {
                wanted |= Inputs::FLAT_SCRATCH_INIT;
            }
            Opcode::G_TRAP => wanted |= Inputs::QUEUE_PTR,
            opcode => wanted |= Inputs::read_by(opcode).unwrap_or_default(),
        }
    }
    if !arguments.is_empty() || wanted.contains(Inputs::IMPLICITARG_PTR) {
        wanted |= Inputs::KERNARG_PTR;
    }
    func.resources = resources;
    barriers::number_barriers(func, symbols, target)?;
    lds::place_variables(func, symbols, &linkage.shared_lds, &sizes, target)?;

    let mut abi = Abi {
        source: func.source,
        insts: Vec::with_capacity(func.inst_count() + 32),
        live_ins: Vec::new(),
        frame_end: 0,
        result_address: None,
        tail_call,
        func,
        linkage,
        target,
    };
    abi.enable_inputs(wanted);
    // All lanes must be there before anything is computed for them.
    if !activations.is_empty() {
        let was_active = abi.push(abi.head(Opcode::G_INIT_WHOLE_WAVE, Type::VOID), Type::I1, &[]);
        for inst in activations {
            abi.func.replace_with_copy(inst, was_active);
        }
    }
    if let Some(shader) = shader {
        abi.start_shader(shader, &arguments)?;
    } else if abi.func.attributes.is_kernel {
        abi.load_kernel_arguments(&arguments)?;
    } else {
        abi.receive_arguments(&arguments)?;
    }
    abi.lower_block(Block::ENTRY)?;
    for insts in concerned.chunk_by(|a, b| a.0 == b.0).filter(|insts| insts[0].0 != Block::ENTRY) {
        abi.lower_block(insts[0].0)?;
    }
    abi.finish();
    Ok(())
}

/// The instructions that have to do with the interface, with their blocks.
fn find_concerned(func: &Function, target: Target) -> Vec<(Block, Inst)> {
    use Opcode as O;
    let mut concerned = Vec::with_capacity(func.attributes.parameters.len() + 16);
    for block in func.blocks() {
        for &inst in &func[block].insts {
            let is_concerned = match func.opcode(inst) {
                O::G_ARGUMENT | O::G_CALL | O::G_RETURN | O::G_UNREACHABLE | O::G_RETURNADDRESS => true,
                O::G_ALLOCA | O::G_STACKSAVE | O::G_STACKRESTORE | O::G_ADDRSPACECAST => true,
                O::G_GROUPSTATICSIZE | O::G_INIT_WHOLE_WAVE | O::G_WAVE_ID => true,
                O::G_LOCAL_BASE | O::G_PRIVATE_BASE => target.has(Feature::AperturesInMemory),
                O::G_TRAP => queue::traps_with_queue(func, target),
                opcode => Inputs::read_by(opcode).is_some() || clusters::is_question(opcode),
            };
            if is_concerned {
                concerned.push((block, inst));
            }
        }
    }
    concerned
}

struct Abi<'a> {
    func: &'a mut Function,
    linkage: &'a Linkage,
    target: Target,
    /// The current block so far.
    insts: Vec<Inst>,
    source: u32,
    /// What the function finds in registers when it starts.
    live_ins: Vec<(Reg, Value)>,
    /// The bytes of the frame that are taken.
    frame_end: u64,
    /// Where a result goes that is too large for registers.
    result_address: Option<Value>,
    /// The call that takes the place of the return.
    tail_call: Option<Inst>,
}

impl Abi<'_> {
    fn lower_block(&mut self, block: Block) -> Result<()> {
        let old = std::mem::take(&mut self.func[block].insts);
        for &inst in &old {
            self.source = self.func[inst].source;
            match self.func.opcode(inst) {
                Opcode::G_CALL if Some(inst) == self.tail_call => {
                    self.jump_to_callee(inst)?;
                    break;
                }
                Opcode::G_CALL => self.call(inst)?,
                Opcode::G_RETURN | Opcode::G_UNREACHABLE if !self.func.attributes.is_kernel => {
                    self.return_to_caller(inst)
                }
                Opcode::G_RETURN if self.func.attributes.shader.is_some() => self.return_to_epilog(inst),
                Opcode::G_ALLOCA => self.alloca(inst, block)?,
                Opcode::G_STACKSAVE | Opcode::G_STACKRESTORE => self.save_or_restore_stack(inst),
                Opcode::G_WAVE_ID => self.wave_id(inst)?,
                Opcode::G_RETURNADDRESS => self.return_address(inst),
                Opcode::G_TRAP if queue::traps_with_queue(self.func, self.target) => self.trap_with_queue(inst),
                _ if let Some(space) = queue::loaded_aperture(self.func, inst, self.target) => {
                    self.load_aperture(inst, space)?
                }
                opcode if clusters::is_question(opcode) => self.ask_cluster(inst)?,
                opcode if let Some(input) = Inputs::read_by(opcode) => {
                    let value = self.input(input);
                    let value = self.across_cluster(input, value);
                    self.copy(self.func.result(inst), value);
                }
                _ => self.insts.push(inst),
            }
        }
        self.func[block].insts = old;
        self.func.put_insts(block, &mut self.insts);
        Ok(())
    }

    fn finish(self) {
        let results = self.live_ins.iter().map(|&(reg, value)| Operand::fixed(value, reg));
        let live_in = self.func.new_inst::<_, Operand>(Head::new(Opcode::LIVE_IN, self.func.source), results, []);
        self.func[Block::ENTRY].insts.insert(0, live_in);
        self.func.resources.scratch_bytes = self.frame_end.next_multiple_of(4) as u32;
        self.func.phase = Phase::Lowered;
    }

    /// A new value of the bank and the size of a register.
    fn value_in(&mut self, reg: Reg) -> Value {
        let bank = if reg.file() == RegFile::Scalar { Bank::Sgpr } else { Bank::Vgpr };
        self.func.new_value_in(bank, Type::int(32 * u32::from(reg.dwords())))
    }

    /// What a register held on entry.
    fn live_in(&mut self, reg: Reg) -> Value {
        if !reg.is_numbered() {
            return self.read_register(reg);
        }
        self.live_ins.iter().find(|known| known.0 == reg).map(|known| known.1).unwrap_or_else(|| {
            let value = self.value_in(reg);
            self.live_ins.push((reg, value));
            value
        })
    }

    fn read_register(&mut self, reg: Reg) -> Value {
        let value = self.value_in(reg);
        self.append(Opcode::GET_REGISTER, [value.into()], [reg.into()]);
        value
    }

    fn append(
        &mut self,
        opcode: Opcode,
        results: impl IntoIterator<Item = Operand>,
        sources: impl IntoIterator<Item = Operand>,
    ) {
        self.insts.push(self.func.new_inst(Head::new(opcode, self.source), results, sources));
    }

    fn copy(&mut self, result: Value, value: Value) {
        self.append(Opcode::COPY, [result.into()], [value.into()]);
    }

    fn head(&self, opcode: Opcode, ty: Type) -> Head {
        Head::new(opcode, self.source).typed(ty)
    }

    fn push(&mut self, head: Head, ty: Type, args: &[Value]) -> Value {
        let (inst, result) = self.func.new_operation(head, ty, args);
        self.insts.push(inst);
        result
    }

    /// An operation that works in the type of its last source.
    fn op(&mut self, opcode: Opcode, result: Type, args: &[Value]) -> Value {
        self.push(self.head(opcode, self.func.ty(args[args.len() - 1])), result, args)
    }

    /// An operation on a value and a constant of its type.
    fn with_constant(&mut self, opcode: Opcode, value: Value, constant: u64) -> Value {
        let ty = self.func.ty(value);
        let constant = self.func.constant(ty, constant);
        self.op(opcode, ty, &[value, constant])
    }

    fn extract_bits(&mut self, value: Value, first: u32, ty: Type) -> Value {
        let first = self.func.constant(Type::I32, first.into());
        self.push(self.head(Opcode::G_EXTRACT_BITS, self.func.ty(value)), ty, &[value, first])
    }
}
