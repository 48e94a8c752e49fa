//! Writes generic MIR. The readers use it, and so can a front end that has no LLVM IR.

use std::cmp::Ordering;

use gcn_isa::{Opcode, Type};

use crate::{Block, Error, Function, Head, Inst, InstFlags, Memory, Operand, Result, Value};

const NO_RESULTS: [Value; 0] = [];

impl Function {
    /// An instruction on plain values, which no block lists yet.
    #[inline]
    pub fn new_plain(&mut self, head: Head, results: &[Value], args: &[Value]) -> Inst {
        self.new_inst(head, results.iter().copied(), args.iter().copied())
    }

    /// The same with one new result.
    #[inline]
    pub fn new_operation(&mut self, head: Head, result: Type, args: &[Value]) -> (Inst, Value) {
        let result = self.new_value(result);
        (self.new_plain(head, &[result], args), result)
    }

    /// The head of an operation that works in the type of its first source, or for a select in that of its second.
    #[inline]
    pub fn head_for(&self, opcode: Opcode, args: &[Value], source: u32) -> Head {
        let working = args.get(usize::from(opcode == Opcode::G_SELECT));
        Head::new(opcode, source).typed(working.map_or(Type::VOID, |&arg| self.ty(arg)))
    }

    /// Puts such an operation before the terminator of a block.
    pub fn add_at_end(&mut self, block: Block, opcode: Opcode, result: Type, args: &[Value], source: u32) -> Value {
        let (inst, result) = self.new_operation(self.head_for(opcode, args, source), result, args);
        self.insert_at_end(block, inst);
        result
    }
}

/// Appends instructions to the blocks of a function.
///
/// The operands of each operation are described in `defs/generic/`.
pub struct Builder {
    /// The function so far. Constants, new values and new blocks come from it.
    pub func: Function,
    /// Where instructions go.
    pub block: Block,
    /// The source offset that they get.
    pub source: u32,
    phis: Vec<PendingPhi>,
    incoming: Vec<(Block, Value)>,
}

/// A phi whose sources cannot be ordered until its block has all its predecessors.
struct PendingPhi {
    inst: Inst,
    block: Block,
    incoming: std::ops::Range<usize>,
}

impl Builder {
    /// Starts the entry block of a function that has no blocks.
    pub fn new(mut func: Function) -> Self {
        func.new_block();
        Self::resume(func)
    }

    /// Goes on with a function that has blocks, in its entry.
    pub fn resume(func: Function) -> Self {
        Self { block: Block::ENTRY, source: func.source, func, phis: Vec::new(), incoming: Vec::new() }
    }

    /// The head of an instruction at the current source offset.
    #[inline]
    pub fn head(&self, opcode: Opcode, ty: Type) -> Head {
        Head::new(opcode, self.source).typed(ty)
    }

    /// Appends any instruction. Its results come from [`Function::new_value`], and may have been used already.
    #[inline]
    pub fn push(&mut self, head: Head, results: &[Value], args: &[Value]) -> Inst {
        let inst = self.func.new_plain(head, results, args);
        let insts = &mut self.func[self.block].insts;
        if insts.len() == insts.inline_size() {
            insts.reserve(24);
        }
        insts.push(inst);
        inst
    }

    /// The type that an operation on these sources works in.
    #[inline]
    pub fn working_type(&self, opcode: Opcode, args: &[Value]) -> Type {
        self.func.head_for(opcode, args, self.source).ty
    }

    /// Appends an operation with one result, of type `ty`.
    #[inline]
    pub fn op(&mut self, opcode: Opcode, ty: Type, args: &[Value]) -> Value {
        self.op_with(opcode, InstFlags::empty(), ty, args)
    }

    /// The same, with flags.
    #[inline]
    pub fn op_with(&mut self, opcode: Opcode, flags: InstFlags, ty: Type, args: &[Value]) -> Value {
        let result = self.func.new_value(ty);
        self.push(Head { flags, ..self.head(opcode, self.working_type(opcode, args)) }, &[result], args);
        result
    }

    /// Reads the parameter of this index, or the part of an aggregate that is `offset` bytes into it.
    pub fn argument(&mut self, ty: Type, index: u32, offset: u32) -> Value {
        let args = [index, offset].map(|number| self.func.constant(Type::I32, number.into()));
        self.op(Opcode::G_ARGUMENT, ty, &args)
    }

    /// The address of an element of an array. The index has no sign.
    pub fn element_address(&mut self, array: Value, index: Value, element: Type) -> Value {
        let ty = self.func.ty(array);
        let index = match self.func.ty(index).bits().cmp(&ty.bits()) {
            Ordering::Less => self.op(Opcode::G_ZEXT, ty, &[index]),
            Ordering::Equal => index,
            Ordering::Greater => self.op(Opcode::G_TRUNC, ty, &[index]),
        };
        let size = self.func.constant(ty, element.bits().div_ceil(8).next_power_of_two().into());
        let offset = self.op(Opcode::G_MUL, ty, &[index, size]);
        self.op(Opcode::G_PTRADD, ty, &[array, offset])
    }

    /// Appends a load.
    pub fn load(&mut self, ty: Type, memory: Memory, pointer: Value) -> Value {
        let result = self.func.new_value(ty);
        self.push(Head { memory, ..self.head(Opcode::G_LOAD, ty) }, &[result], &[pointer]);
        result
    }

    /// Appends a store.
    pub fn store(&mut self, memory: Memory, pointer: Value, data: Value) {
        self.push(Head { memory, ..self.head(Opcode::G_STORE, self.func.ty(data)) }, &[], &[pointer, data]);
    }

    /// Appends a phi that defines `result`. The blocks may come in any order, and need not jump here yet.
    pub fn phi(&mut self, result: Value, incoming: impl IntoIterator<Item = (Block, Value)>) {
        let inst = self.push(Head::new(Opcode::PHI, self.source), &[result], &[]);
        let start = self.incoming.len();
        self.incoming.extend(incoming);
        self.phis.push(PendingPhi { inst, block: self.block, incoming: start..self.incoming.len() });
    }

    fn terminate(&mut self, opcode: Opcode, args: &[Value], succs: impl IntoIterator<Item = Block>) {
        self.push(self.head(opcode, self.working_type(opcode, args)), &NO_RESULTS, args);
        for succ in succs {
            self.func.add_edge(self.block, succ);
        }
    }

    /// Ends the block with a jump.
    pub fn jump(&mut self, target: Block) {
        self.terminate(Opcode::JUMP, &[], [target]);
    }

    /// Ends the block with a branch on an `i1`.
    pub fn branch(&mut self, condition: Value, then: Block, otherwise: Block) {
        self.terminate(Opcode::G_BRANCH, &[condition], [then, otherwise]);
    }

    /// Ends the block with a choice among constants.
    pub fn switch(&mut self, selector: Value, default: Block, cases: &[(Value, Block)]) {
        let args: Vec<Value> = [selector].into_iter().chain(cases.iter().map(|case| case.0)).collect();
        self.terminate(Opcode::G_SWITCH, &args, [default].into_iter().chain(cases.iter().map(|case| case.1)));
    }

    /// Ends the block with a return of no value, one value, or the parts of an aggregate.
    pub fn ret(&mut self, values: &[Value]) {
        self.terminate(Opcode::G_RETURN, values, []);
    }

    /// Ends a block whose end is never reached.
    pub fn unreachable(&mut self) {
        self.terminate(Opcode::G_UNREACHABLE, &[], []);
    }

    /// Matches the sources of phis with the edges, and returns the function.
    pub fn finish(self) -> Result<Function> {
        let Self { mut func, phis, mut incoming, .. } = self;
        let mut sources: Vec<Operand> = Vec::new();
        for phi in phis {
            let incoming = &mut incoming[phi.incoming];
            incoming.sort_by_key(|&(block, _)| block);
            let preds = &func[phi.block].lanes.preds;
            let find = |pred: &Block| incoming.binary_search_by_key(pred, |&(block, _)| block).ok();
            sources.extend(preds.iter().filter_map(find).map(|index| Operand::from(incoming[index].1)));
            if sources.len() != preds.len() || incoming.len() != preds.len() {
                let message = "a phi needs one value for each edge into its block, and no other";
                return Err(Error::invalid(func[phi.inst].source, message));
            }
            func.set_uses(phi.inst, sources.drain(..));
        }
        Ok(func)
    }
}
