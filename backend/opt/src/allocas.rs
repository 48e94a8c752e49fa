//! Finds the allocas that can live in SSA values, and cuts each into *cells*, which become variables.
//!
//! An alloca qualifies if it is only read and written. The cuts are where accesses start and end, so most accesses are
//! of one whole cell in its own type. An access out of bounds simply has cells of its own.

use std::ops::Range;

use cranelift_entity::SecondaryMap;
use gcn_isa::{Opcode, Type};
use gcn_mir::{Block, Function, Inst, Value};
use gcn_simplify::bytes_type;

/// The most bytes that one instruction may move to or from cells.
const MOST_ACCESSED: u64 = 1024;
/// The most bytes of a cell that only copies touch.
const MOST_BLOB: i32 = 16;
/// The limits on an alloca that is indexed by a variable: its bytes, its narrow elements, and the bytes of all such.
const MOST_INDEXED: u64 = 128;
const MOST_NARROW_ELEMENTS: u64 = 16;
const MOST_INDEXED_IN_ALL: u64 = 256;

/// A place in an alloca.
#[derive(Clone, Copy)]
pub struct Pointer {
    pub alloca: u32,
    /// None if it is variable.
    pub offset: Option<i32>,
}

/// Some bytes of an alloca that are one variable.
#[derive(Clone, Copy)]
pub struct Cell {
    pub start: i32,
    pub ty: Type,
}

impl Cell {
    pub fn end(self) -> i32 {
        self.start + (self.ty.bits() / 8) as i32
    }
}

pub struct Alloca {
    pub inst: Inst,
    /// Why it stays in memory.
    pub obstacle: Option<&'static str>,
    /// If it is indexed by a variable, the bytes from one element to the next.
    pub stride: Option<u32>,
    cells: Range<usize>,
    bytes: u64,
    is_read: bool,
}

/// What an access does to its cells.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    Read,
    Write,
    /// It writes some of them, so the others keep what they had.
    Update,
}

/// An access to an alloca.
#[derive(Clone)]
pub struct Touch {
    pub alloca: u32,
    pub block: Block,
    pub effect: Effect,
    /// None if it may be any.
    pub bytes: Option<Range<i32>>,
    /// The type of a load or a store.
    ty: Option<Type>,
}

/// The allocas of a function's entry block.
#[derive(Default)]
pub struct Allocas {
    pub list: Vec<Alloca>,
    pub cells: Vec<Cell>,
    /// In the order of the code.
    pub touches: Vec<Touch>,
    pointers: SecondaryMap<Value, Option<Pointer>>,
}

impl Allocas {
    /// Looks at every use. Unless it `allows_indexing`, an alloca with a variable index stays in memory.
    pub fn new(func: &Function, allows_indexing: bool) -> Self {
        let mut this = Self::default();
        for &inst in func[Block::ENTRY].insts.iter().filter(|&&inst| func.opcode(inst) == Opcode::G_ALLOCA) {
            if let Some(bytes) = func.constant_bits(func.arg(inst, 0)) {
                this.pointers[func.result(inst)] = Some(Pointer { alloca: this.list.len() as u32, offset: Some(0) });
                this.list.push(Alloca { inst, obstacle: None, stride: None, cells: 0..0, bytes, is_read: false });
            }
        }
        if this.list.is_empty() {
            return this;
        }
        for block in func.blocks() {
            for &inst in &func[block].insts[func.phis(block).len()..] {
                for (position, arg) in func.args(inst).enumerate() {
                    if let Some(pointer) = this.pointers[arg]
                        && let Err(obstacle) = this.note_use(func, block, inst, position, pointer)
                    {
                        this.list[pointer.alloca as usize].obstacle.get_or_insert(obstacle);
                    }
                }
            }
        }
        for arg in func.blocks().flat_map(|block| func.phis(block)).flat_map(|&phi| func.args(phi)) {
            if let Some(pointer) = this.pointers[arg] {
                this.list[pointer.alloca as usize].obstacle.get_or_insert("its address goes through a phi");
            }
        }
        this.limit_indexing(if allows_indexing {
            func.stress.limit("indexed bytes", 0, MOST_INDEXED_IN_ALL as u32).into()
        } else {
            0
        });
        this.touches.retain(|touch| this.list[touch.alloca as usize].obstacle.is_none());
        this.cut();
        this
    }

    /// The place that a value points at, if that is in an alloca that is promoted.
    #[inline]
    pub fn pointer(&self, value: Value) -> Option<Pointer> {
        self.pointers[value].filter(|pointer| self.list[pointer.alloca as usize].obstacle.is_none())
    }

    /// Whether any is promoted.
    pub fn has_promoted(&self) -> bool {
        self.list.iter().any(|alloca| alloca.obstacle.is_none())
    }

    /// The cells that overlap some bytes of an alloca, or all.
    pub fn cells_of(&self, alloca: u32, bytes: Option<Range<i32>>) -> Range<usize> {
        let all = self.list[alloca as usize].cells.clone();
        let Some(bytes) = bytes else { return all };
        let cells = &self.cells[all.clone()];
        all.start + cells.partition_point(|cell| cell.end() <= bytes.start)
            ..all.start + cells.partition_point(|cell| cell.start < bytes.end)
    }

    fn note_use(
        &mut self,
        func: &Function,
        block: Block,
        inst: Inst,
        position: usize,
        pointer: Pointer,
    ) -> Result<(), &'static str> {
        let head = &func[inst];
        let (effect, bytes, ty) = match (head.opcode, position) {
            (Opcode::G_PTRADD | Opcode::G_ADDRSPACECAST | Opcode::COPY, 0)
                if matches!(func.ty(func.result(inst)), Type::I32 | Type::I64) =>
            {
                let step =
                    if head.opcode == Opcode::G_PTRADD { func.signed_constant(func.arg(inst, 1)) } else { Some(0) };
                let sum = pointer.offset.zip(step).map(|(offset, step)| step.saturating_add(offset.into()));
                if sum.is_some_and(|sum| sum.unsigned_abs() >= 1 << 30) {
                    return Err("it is accessed far out of its bounds");
                }
                self.pointers[func.result(inst)] = Some(Pointer { offset: sum.map(|sum| sum as i32), ..pointer });
                return Ok(());
            }
            (Opcode::G_LIFETIME_END, _) => return Ok(()),
            (Opcode::G_LIFETIME_START, _) => {
                // A marker that is not of the start of the alloca means nothing here.
                let touch = Touch { alloca: pointer.alloca, block, effect: Effect::Write, bytes: None, ty: None };
                if pointer.offset == Some(0) {
                    self.touches.push(touch);
                }
                return Ok(());
            }
            (Opcode::G_LOAD | Opcode::G_STORE, 0) => {
                let ty = stored_type(head.ty).ok_or("it holds a type that is no whole number of bytes")?;
                (
                    if head.opcode == Opcode::G_LOAD { Effect::Read } else { Effect::Write },
                    u64::from(ty.bits() / 8),
                    Some(ty),
                )
            }
            (Opcode::G_MEMCPY | Opcode::G_MEMMOVE, 0 | 1) | (Opcode::G_MEMSET, 0) => {
                let bytes = func.constant_bits(func.arg(inst, 2)).ok_or("a copy of it has a variable length")?;
                pointer.offset.ok_or("a copy of it has a variable index")?;
                (if position == 0 { Effect::Write } else { Effect::Read }, bytes, None)
            }
            (Opcode::G_CALL | Opcode::G_BY_VALUE, _) => return Err("its address is passed to a call"),
            (Opcode::G_STORE, _) => return Err("its address is stored"),
            _ => return Err("its address is used as a value"),
        };
        if !head.memory.is_simple() {
            return Err("an access to it is volatile or atomic");
        }
        if bytes > MOST_ACCESSED {
            return Err("over 1,024 bytes of it are moved at once");
        }

        let alloca = &mut self.list[pointer.alloca as usize];
        alloca.is_read |= effect == Effect::Read;
        let range = pointer.offset.map(|offset| offset..offset + bytes as i32);
        if range.is_none() {
            let align_log2 = head.memory.align_log2.min(func[alloca.inst].memory.align_log2);
            let stride = 1 << bytes.trailing_zeros().min(align_log2.into());
            alloca.stride = Some(alloca.stride.map_or(stride, |known| known.min(stride)));
        }
        let effect = if range.is_none() && effect == Effect::Write { Effect::Update } else { effect };
        self.touches.push(Touch { alloca: pointer.alloca, block, effect, bytes: range, ty });
        Ok(())
    }

    /// A variable index costs a choice among all elements, and those all take registers.
    fn limit_indexing(&mut self, mut room: u64) {
        for alloca in self.list.iter_mut().filter(|alloca| alloca.obstacle.is_none() && alloca.is_read) {
            let Some(stride) = alloca.stride.map(u64::from) else { continue };
            let is_small = (1..=MOST_INDEXED.min(room)).contains(&alloca.bytes)
                && (stride >= 4 || alloca.bytes <= MOST_NARROW_ELEMENTS * stride);
            if is_small {
                room -= alloca.bytes;
            } else {
                alloca.obstacle = Some("it has a variable index, and is too large for registers");
            }
        }
    }

    fn cut(&mut self) {
        let mut ranges: Vec<(u32, i32, i32, Option<Type>)> = self
            .touches
            .iter()
            .filter_map(|it| it.bytes.as_ref().map(|bytes| (it.alloca, bytes.start, bytes.end, it.ty)))
            .collect();
        ranges.sort_unstable();
        ranges.dedup();
        let mut rest = &ranges[..];
        let mut points = Vec::new();
        for (index, alloca) in (0..).zip(&mut self.list) {
            let own;
            (own, rest) = rest.split_at(rest.iter().take_while(|range| range.0 == index).count());
            let first = self.cells.len();
            match alloca.stride {
                _ if alloca.obstacle.is_some() || !alloca.is_read => {}
                Some(stride) => {
                    let ty = bytes_type(stride.min(4));
                    let starts =
                        (0..alloca.bytes.next_multiple_of(stride.into()) as i32).step_by(stride.min(4) as usize);
                    self.cells.extend(starts.map(|start| Cell { start, ty }));
                }
                None => cut_at_accesses(own, &mut points, &mut self.cells),
            }
            alloca.cells = first..self.cells.len();
        }
    }
}

/// The type in which memory holds one of this type.
pub fn stored_type(ty: Type) -> Option<Type> {
    if ty == Type::I1 { Some(Type::I8) } else { (ty.scalar_bits().is_multiple_of(8) && ty.bits() > 0).then_some(ty) }
}

/// Adds the cells of one alloca, from its accesses in order.
fn cut_at_accesses(ranges: &[(u32, i32, i32, Option<Type>)], points: &mut Vec<i32>, cells: &mut Vec<Cell>) {
    points.clear();
    points.extend(ranges.iter().flat_map(|range| [range.1, range.2]));
    points.sort_unstable();
    points.dedup();

    // A word that is ever used whole stays whole, so that it is not packed anew for each such use.
    let mut passed = 0;
    let mut typed_end = i32::MIN;
    points.retain(|&point| {
        while let Some(&(_, _, end, ty)) = ranges.get(passed).filter(|range| range.1 < point) {
            typed_end = typed_end.max(ty.map_or(i32::MIN, |_| end));
            passed += 1;
        }
        point % 4 == 0 || typed_end <= point
    });

    let mut passed = 0;
    let mut covered_end = i32::MIN;
    for &[start, end] in points.array_windows() {
        let mut own_type = None;
        while let Some(&(_, from, to, ty)) = ranges.get(passed).filter(|range| range.1 < end) {
            covered_end = covered_end.max(to);
            own_type = own_type.or(ty.filter(|_| (from, to) == (start, end)));
            passed += 1;
        }
        match own_type {
            Some(ty) => cells.push(Cell { start, ty }),
            None if covered_end <= start => {}
            None => {
                let blob = |start: i32| Cell { start, ty: bytes_type((end - start).min(MOST_BLOB) as u32) };
                cells.extend((start..end).step_by(MOST_BLOB as usize).map(blob));
            }
        }
    }
}
