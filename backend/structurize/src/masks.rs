//! Scalar instructions on lane masks, in the wave's width. Each goes at the end of a block.

use gcn_isa::{Bank, MaskOpcodes, Opcode, Reg, Target, Type};
use gcn_mir::{Block, Function, Head, Inst, Operand, Value};

#[derive(Clone, Copy)]
pub struct MaskOps {
    opcodes: MaskOpcodes,
    exec: Reg,
}

impl MaskOps {
    pub fn new(target: Target) -> Self {
        Self { opcodes: target.mask_opcodes(), exec: target.exec() }
    }

    pub fn new_mask(self, func: &mut Function) -> Value {
        func.new_value_in(Bank::Vcc, Type::I1)
    }

    fn append(self, func: &mut Function, block: Block, opcode: Opcode, result: Operand, sources: &[Operand]) -> Inst {
        let scc = (opcode.def_count() > 1).then_some(Reg::SCC.into());
        let head = Head::new(opcode, func[func.terminator(block)].source);
        let inst = func.new_inst(head, [result].into_iter().chain(scc), sources.iter().copied());
        func.insert_at_end(block, inst);
        inst
    }

    fn compute(self, func: &mut Function, block: Block, opcode: Opcode, sources: &[Operand]) -> Value {
        let result = self.new_mask(func);
        self.append(func, block, opcode, result.into(), sources);
        result
    }

    pub fn save_exec(self, func: &mut Function, block: Block) -> Value {
        self.compute(func, block, self.opcodes.mov, &[self.exec.into()])
    }

    pub fn set_exec(self, func: &mut Function, block: Block, lanes: Operand) -> Inst {
        self.append(func, block, self.opcodes.mov, self.exec.into(), &[lanes])
    }

    /// Activates those of `lanes` whose bit of `condition` is `wanted`.
    pub fn restrict_exec(self, func: &mut Function, block: Block, lanes: Operand, condition: Operand, wanted: bool) {
        let opcode = if wanted { self.opcodes.and } else { self.opcodes.and_not };
        self.append(func, block, opcode, self.exec.into(), &[lanes, condition]);
    }

    /// The active lanes whose bit of `condition` is `wanted`, and an SCC that says whether there are any.
    pub fn select_lanes(self, func: &mut Function, block: Block, condition: Operand, wanted: bool) -> (Value, Value) {
        let opcode = if wanted { self.opcodes.and } else { self.opcodes.and_not };
        let lanes = self.new_mask(func);
        let inst = self.append(func, block, opcode, lanes.into(), &[self.exec.into(), condition]);
        let has_any = func.new_value_in(Bank::Sgpr, Type::I1);
        func.set_result(inst, 1, has_any);
        (lanes, has_any)
    }

    /// `gathered`, and the active lanes that `filter` has.
    pub fn add_active(
        self,
        func: &mut Function,
        block: Block,
        gathered: Option<Value>,
        filter: Option<Value>,
    ) -> Value {
        let exec = self.exec.into();
        let filtered = filter.map(|filter| self.compute(func, block, self.opcodes.and, &[filter.into(), exec]));
        match (gathered, filtered) {
            (Some(old), new) => self.compute(func, block, self.opcodes.or, &[old.into(), new.map_or(exec, Into::into)]),
            (None, Some(new)) => new,
            (None, None) => self.save_exec(func, block),
        }
    }
}
