//! Turns small allocas into SSA values.
//!
//! Requires normal control flow. An alloca qualifies if it is only loaded from and stored to, at constant offsets. It is
//! cut into *cells* of the largest size, up to a word, that divides every access. Each cell is a variable.
//!
//! A load looks for the last store of each cell, going up the blocks. It skips every region that has none, and makes a
//! phi where it meets several edges. Vectors and bitcasts put the cells together; legalization makes those free.

use gcn_isa::{Opcode, Type};
use gcn_mir::{Block, Function, Head, Inst, Structure, Value};
use rustc_hash::FxHashMap;

/// The most cells of one alloca.
const MOST_CELLS: u64 = 256;

struct Alloca {
    bytes: u64,
    cell_bytes: u64,
    first_cell: usize,
    escapes: bool,
}

/// The index of an alloca, and an offset into it.
type Pointer = (usize, u64);

/// Promotes the allocas of a function.
pub fn promote_allocas(func: &mut Function) {
    if !func[Block::ENTRY].insts.iter().any(|&inst| func.opcode(inst) == Opcode::G_ALLOCA) {
        return;
    }
    let (mut allocas, pointers) = find_allocas(func);
    let mut cell_types = Vec::new();
    for alloca in allocas.iter_mut().filter(|alloca| !alloca.escapes) {
        alloca.first_cell = cell_types.len();
        alloca.escapes = alloca.bytes / alloca.cell_bytes > MOST_CELLS;
        let count = if alloca.escapes { 0 } else { (alloca.bytes / alloca.cell_bytes) as usize };
        cell_types.resize(cell_types.len() + count, Type::int(8 * alloca.cell_bytes as u32));
    }
    let promoted =
        |value: Value| pointers.get(value.index()).copied().flatten().filter(|pointer| !allocas[pointer.0].escapes);
    // The cells that an instruction loads or stores.
    let cells = |func: &Function, inst: Inst| {
        let (index, offset) =
            matches!(func.opcode(inst), Opcode::G_LOAD | Opcode::G_STORE).then(|| promoted(func.arg(inst, 0)))??;
        let Alloca { cell_bytes, first_cell, .. } = allocas[index];
        let first = first_cell + (offset / cell_bytes) as usize;
        Some(first..first + (bytes_of(func[inst].ty) / cell_bytes) as usize)
    };

    let mut writers = vec![Vec::new(); cell_types.len()];
    for block in func.blocks() {
        let stores = func[block].insts.iter().filter(|&&inst| func.opcode(inst) == Opcode::G_STORE);
        stores.filter_map(|&store| cells(func, store)).flatten().for_each(|cell| writers[cell].push(block));
    }
    let mut ssa = Promotion {
        structure: Structure::new(func),
        current: FxHashMap::default(),
        open_phis: Vec::new(),
        cell_types,
        writers,
        func,
    };
    for block in ssa.func.blocks() {
        for inst in std::mem::take(&mut ssa.func[block].insts) {
            match (ssa.func.opcode(inst), cells(ssa.func, inst)) {
                (Opcode::G_LOAD, Some(cells)) => ssa.load(block, inst, cells),
                (_, Some(cells)) => ssa.store(block, inst, cells),
                _ if ssa.func.results(inst).any(|result| promoted(result).is_some()) => {}
                _ => ssa.func[block].insts.push(inst),
            }
        }
    }
    ssa.complete_phis();
}

fn bytes_of(ty: Type) -> u64 {
    ty.bits().div_ceil(8).into()
}

/// The allocas of the entry block, and for each value the place in one that it points at.
fn find_allocas(func: &Function) -> (Vec<Alloca>, Vec<Option<Pointer>>) {
    let (mut allocas, mut pointers) = (Vec::new(), vec![None::<Pointer>; func.value_count()]);
    for block in func.blocks() {
        for &inst in &func[block].insts {
            let pointer = func.args(inst).next().and_then(|first| pointers[first.index()]);
            let derived = match func.opcode(inst) {
                Opcode::G_ALLOCA if block == Block::ENTRY => func.constant_bits(func.arg(inst, 0)).map(|bytes| {
                    allocas.push(Alloca { bytes, cell_bytes: 4, first_cell: 0, escapes: false });
                    (allocas.len() - 1, 0)
                }),
                Opcode::G_PTRADD => pointer.and_then(|(index, offset)| {
                    Some((index, offset.checked_add(func.constant_bits(func.arg(inst, 1))?)?))
                }),
                Opcode::G_ADDRSPACECAST | Opcode::COPY => pointer,
                _ => continue,
            };
            pointers[func.result(inst).index()] = derived;
        }
    }
    for inst in func.all_insts() {
        let Head { opcode, ty, memory, .. } = func[inst];
        let is_derivation = func.results(inst).any(|result| pointers[result.index()].is_some());
        let is_access = matches!(opcode, Opcode::G_LOAD | Opcode::G_STORE)
            && memory.is_simple()
            && ty.scalar_bits().is_multiple_of(8);
        for (position, (index, offset)) in
            func.args(inst).enumerate().filter_map(|(position, arg)| Some((position, pointers[arg.index()]?)))
        {
            let alloca = &mut allocas[index];
            alloca.escapes |=
                position > 0 || !(is_derivation || is_access && offset.saturating_add(bytes_of(ty)) <= alloca.bytes);
            if is_access {
                alloca.cell_bytes = 1 << (alloca.cell_bytes | offset | bytes_of(ty)).trailing_zeros();
            }
        }
    }
    (allocas, pointers)
}

struct Promotion<'a> {
    func: &'a mut Function,
    structure: Structure,
    cell_types: Vec<Type>,
    /// The blocks that store to each cell, in order.
    writers: Vec<Vec<Block>>,
    /// What a cell holds at the end of a block, or so far in the current one.
    current: FxHashMap<(Block, usize), Value>,
    open_phis: Vec<(Block, usize, Value)>,
}

impl Promotion<'_> {
    fn push(&mut self, block: Block, head: Head, result: Value, args: &[Value]) -> Value {
        let inst = self.func.new_inst(head, [result], args.iter().copied());
        self.func[block].insts.push(inst);
        result
    }

    fn store(&mut self, block: Block, store: Inst, cells: std::ops::Range<usize>) {
        let (data, head) = (self.func.arg(store, 1), Head::new(Opcode::G_EXTRACT_BITS, self.func[store].source));
        for (index, cell) in (0..).zip(cells) {
            let ty = self.cell_types[cell];
            let (part, first) = (self.func.new_value(ty), self.func.constant(Type::I32, (index * ty.bits()).into()));
            self.push(block, head.typed(self.func.ty(data)), part, &[data, first]);
            self.current.insert((block, cell), part);
        }
    }

    fn load(&mut self, block: Block, load: Inst, cells: std::ops::Range<usize>) {
        let (source, vector) = (self.func[load].source, self.cell_types[cells.start].with_lanes(cells.len() as u32));
        let mut whole = self.func.undef(vector);
        for (lane, cell) in (0..).zip(cells) {
            let (part, lane) = (self.read(block, cell), self.func.constant(Type::I32, lane));
            whole = if vector.is_vector() {
                let more = self.func.new_value(vector);
                self.push(block, Head::new(Opcode::G_INSERT_ELEMENT, source).typed(vector), more, &[whole, part, lane])
            } else {
                part
            };
        }
        self.push(block, Head::new(Opcode::G_BITCAST, source).typed(vector), self.func.result(load), &[whole]);
    }

    fn is_written_within(&self, cell: usize, blocks: std::ops::Range<usize>) -> bool {
        let writers = &self.writers[cell];
        writers
            .get(writers.partition_point(|writer| writer.index() < blocks.start))
            .is_some_and(|writer| writer.index() < blocks.end)
    }

    fn read(&mut self, mut block: Block, cell: usize) -> Value {
        let mut path = Vec::new();
        let value = loop {
            if let Some(&value) = self.current.get(&(block, cell)) {
                break value;
            }
            path.push(block);
            let parent = self.structure.parent(block);
            let end = if self.structure.loop_of(block) == Some(block) {
                self.structure.region(block).end
            } else {
                block.index()
            };
            block = match self.func[block].lanes.preds[..] {
                [] => break self.func.undef(self.cell_types[cell]),
                [only] => only,
                _ if !self.is_written_within(cell, parent.index() + 1..end) => parent,
                _ => {
                    let phi = self.func.new_value(self.cell_types[cell]);
                    self.open_phis.push((block, cell, phi));
                    break phi;
                }
            };
        };
        self.current.extend(path.into_iter().map(|block| ((block, cell), value)));
        value
    }

    /// Once every block's last stores are known.
    fn complete_phis(&mut self) {
        while let Some((block, cell, result)) = self.open_phis.pop() {
            let sources: Vec<Value> =
                self.func[block].lanes.preds.clone().into_iter().map(|pred| self.read(pred, cell)).collect();
            let phi = self.func.new_inst(
                Head::new(Opcode::PHI, self.func[self.func.terminator(block)].source),
                [result],
                sources,
            );
            self.func[block].insts.insert(0, phi);
        }
    }
}
