//! The accesses to allocas that are promoted, as reads and writes of their [cells](crate::allocas).

use std::ops::Range;

use gcn_isa::{Opcode, Type};
use gcn_mir::{Head, Inst, Memory, Space, Value};
use gcn_simplify::{Values, bytes_type};

use super::{Frame, Walk};
use crate::allocas::{Allocas, Pointer, stored_type};
use crate::plan::Variable;

fn variable(cell: usize) -> Variable {
    Variable::from_u32(cell as u32)
}

fn bytes_of(ty: Type) -> i32 {
    (ty.bits() / 8) as i32
}

impl Walk<'_> {
    /// Copies an instruction if it is about an alloca that is promoted, and says whether it is.
    #[inline]
    pub(super) fn copy_to_cells(&mut self, frame: &mut Frame<'_>, inst: Inst, head: Head) -> bool {
        let old = frame.old;
        let allocas = &frame.plan.allocas;
        let pointer = |index: usize| allocas.pointer(old.arg(inst, index));
        match head.opcode {
            Opcode::G_ALLOCA | Opcode::G_PTRADD | Opcode::G_ADDRSPACECAST | Opcode::COPY
                if let Some(derived) = allocas.pointer(old.result(inst)) =>
            {
                if derived.offset.is_none() {
                    self.derive_offset(frame, inst);
                }
            }
            Opcode::G_LOAD if let Some(from) = pointer(0) => {
                let ty = stored_type(head.ty).expect("the analysis has checked it");
                let stored = match from.offset {
                    Some(start) => self.read_cells(allocas, from.alloca, start, ty),
                    None => self.read_indexed(frame, inst, from.alloca, ty),
                };
                let value = if ty == head.ty { stored } else { self.out.build(Opcode::G_TRUNC, head.ty, &[stored]) };
                self.define(frame, old.result(inst), value);
            }
            Opcode::G_STORE if let Some(to) = pointer(0) => {
                let data = self.value(frame, old.arg(inst, 1));
                let data = if head.ty == Type::I1 { self.out.build(Opcode::G_ZEXT, Type::I8, &[data]) } else { data };
                match to.offset {
                    Some(start) => self.write_cells(allocas, to.alloca, start, data),
                    None => self.write_indexed(frame, inst, to.alloca, data),
                }
            }
            Opcode::G_LIFETIME_START if let Some(start) = pointer(0) => {
                for cell in allocas.cells_of(start.alloca, None).filter(|_| start.offset == Some(0)) {
                    let nothing = self.out.func.undef(allocas.cells[cell].ty);
                    self.variables.write(variable(cell), nothing);
                }
            }
            Opcode::G_LIFETIME_END if pointer(0).is_some() => {}
            Opcode::G_MEMSET if pointer(0).is_some() => self.transfer(frame, inst, head, pointer(0), None),
            Opcode::G_MEMCPY | Opcode::G_MEMMOVE if pointer(0).or(pointer(1)).is_some() => {
                self.transfer(frame, inst, head, pointer(0), pointer(1));
            }
            _ => return false,
        }
        true
    }

    fn read_cells(&mut self, allocas: &Allocas, alloca: u32, start: i32, ty: Type) -> Value {
        let end = start + bytes_of(ty);
        let mut parts = Values::new();
        let mut done = start;
        for index in allocas.cells_of(alloca, Some(start..end)) {
            let cell = allocas.cells[index];
            let contents = self.variables.read(variable(index), self.out.func);
            if cell.start <= start && end <= cell.end() {
                return self.out.extract_bits(contents, 8 * (start - cell.start) as u32, ty);
            }
            if done < cell.start {
                parts.push(self.out.func.undef(bytes_type((cell.start - done) as u32)));
            }
            done = end.min(cell.end());
            parts.push(self.bytes_within(contents, cell.start, start.max(cell.start)..done));
        }
        if done < end {
            parts.push(self.out.func.undef(bytes_type((end - done) as u32)));
        }
        self.out.concat(&parts, ty)
    }

    fn write_cells(&mut self, allocas: &Allocas, alloca: u32, start: i32, data: Value) {
        let end = start + bytes_of(self.out.func.ty(data));
        for index in allocas.cells_of(alloca, Some(start..end)) {
            let cell = allocas.cells[index];
            let contents = if start <= cell.start && cell.end() <= end {
                self.out.extract_bits(data, 8 * (cell.start - start) as u32, cell.ty)
            } else {
                let before = self.variables.read(variable(index), self.out.func);
                let from = start.max(cell.start);
                let to = end.min(cell.end());
                let runs = [
                    (before, cell.start, cell.start..from),
                    (data, start, from..to),
                    (before, cell.start, to..cell.end()),
                ];
                let parts: Values = runs
                    .into_iter()
                    .filter(|run| !run.2.is_empty())
                    .map(|(value, at, bytes)| self.bytes_within(value, at, bytes))
                    .collect();
                self.out.concat(&parts, cell.ty)
            };
            self.variables.write(variable(index), contents);
        }
    }

    /// Some bytes of a value whose first byte has the number `start`.
    fn bytes_within(&mut self, value: Value, start: i32, bytes: Range<i32>) -> Value {
        let own = self.out.func.ty(value);
        let ty = if bytes.len() as i32 == bytes_of(own) { own } else { bytes_type(bytes.len() as u32) };
        self.out.extract_bits(value, 8 * (bytes.start - start) as u32, ty)
    }

    /// A `memset`, or a copy with cells at one end at least. It goes cell by cell, and reads all before it writes.
    fn transfer(&mut self, frame: &mut Frame<'_>, inst: Inst, head: Head, to: Option<Pointer>, from: Option<Pointer>) {
        let old = frame.old;
        let allocas = &frame.plan.allocas;
        let length = old.constant_bits(old.arg(inst, 2)).expect("the analysis has checked it") as i32;
        let start_of = |pointer: Pointer| pointer.offset.expect("the analysis has checked it");
        let guide = to.or(from).expect("one end has cells");
        let first = start_of(guide);
        // The pieces by their offsets in the copy. What has no cell is never read, or never written.
        let piece = |index: usize| {
            let cell = allocas.cells[index];
            let start = cell.start.max(first);
            let end = cell.end().min(first + length);
            (start - first, if end - start == bytes_of(cell.ty) { cell.ty } else { bytes_type((end - start) as u32) })
        };
        let pieces: Vec<(i32, Type)> =
            allocas.cells_of(guide.alloca, Some(first..first + length)).filter(|_| length > 0).map(piece).collect();
        let access = |opcode, space: usize, offset: i32, ty| {
            let memory = Memory { space: old.space_arg(inst, space).unwrap_or(Space::Flat), ..head.memory };
            Head {
                memory: Memory { type_class: Default::default(), ..memory.offset_by(offset as u32) },
                ..Head::new(opcode, head.source).typed(ty)
            }
        };

        let mut data = Vec::with_capacity(pieces.len());
        for &(offset, ty) in &pieces {
            data.push(if let Some(from) = from {
                self.read_cells(allocas, from.alloca, start_of(from) + offset, ty)
            } else if head.opcode == Opcode::G_MEMSET {
                let byte = self.value(frame, old.arg(inst, 1));
                self.out.concat(&vec![byte; bytes_of(ty) as usize], ty)
            } else {
                let source = self.value(frame, old.arg(inst, 1));
                let address = self.out.pointer_plus(source, offset.into());
                self.load(access(Opcode::G_LOAD, 4, offset, ty), address)
            });
        }
        for ((offset, ty), data) in pieces.into_iter().zip(data) {
            if let Some(to) = to {
                self.write_cells(allocas, to.alloca, start_of(to) + offset, data);
            } else {
                let target = self.value(frame, old.arg(inst, 0));
                let address = self.out.pointer_plus(target, offset.into());
                self.store(access(Opcode::G_STORE, 3, offset, ty), address, data);
            }
        }
    }

    /// A pointer with a variable index stands for its offset into the alloca.
    fn derive_offset(&mut self, frame: &mut Frame<'_>, inst: Inst) {
        let old = frame.old;
        let ty = frame.old.ty(frame.old.result(inst));
        let mut offset = match frame.plan.allocas.pointer(old.arg(inst, 0)).and_then(|base| base.offset) {
            Some(bytes) => self.out.func.constant(ty, bytes as u64),
            None => self.value(frame, old.arg(inst, 0)),
        };
        offset = self.out.resize(offset, ty, Opcode::G_SEXT);
        if old.opcode(inst) == Opcode::G_PTRADD {
            let step = self.value(frame, old.arg(inst, 1));
            let step = self.out.resize(step, ty, Opcode::G_SEXT);
            offset = self.out.build(Opcode::G_ADD, ty, &[offset, step]);
        }
        self.define(frame, old.result(inst), offset);
    }

    /// For each cell that an access with a variable index takes: the cells that it may be, and which of those it is.
    fn columns(&mut self, frame: &mut Frame<'_>, inst: Inst, alloca: u32, ty: Type) -> Vec<(Vec<usize>, Value)> {
        let allocas = &frame.plan.allocas;
        let stride = allocas.list[alloca as usize].stride.expect("the alloca is indexed");
        let cells = allocas.cells_of(alloca, None);
        let per_element = stride.div_ceil(4) as usize;
        let offset = self.value(frame, frame.old.arg(inst, 0));
        let offset = self.out.resize(offset, Type::I32, Opcode::G_SEXT);
        let shift = self.out.func.constant(Type::I32, stride.ilog2().into());
        let first = self.out.build(Opcode::G_LSHR, Type::I32, &[offset, shift]);
        let column = |part: usize| {
            let further = self.out.func.constant(Type::I32, (part / per_element) as u64);
            let index = self.out.build(Opcode::G_ADD, Type::I32, &[first, further]);
            (cells.clone().skip(part % per_element).step_by(per_element).collect(), index)
        };
        (0..(ty.bits() / 8 / stride.min(4)) as usize).filter(|_| !cells.is_empty()).map(column).collect()
    }

    fn vector_of(&mut self, cells: &[usize]) -> Value {
        let elements: Values = cells.iter().map(|&cell| self.variables.read(variable(cell), self.out.func)).collect();
        self.out.concat(&elements, self.out.func.ty(elements[0]).with_lanes(cells.len() as u32))
    }

    fn read_indexed(&mut self, frame: &mut Frame<'_>, inst: Inst, alloca: u32, ty: Type) -> Value {
        let mut parts = Values::new();
        for (cells, index) in self.columns(frame, inst, alloca, ty) {
            let vector = self.vector_of(&cells);
            let element = self.out.func.ty(vector).scalar();
            parts.push(if cells.len() == 1 {
                vector
            } else {
                self.out.build(Opcode::G_EXTRACT_ELEMENT, element, &[vector, index])
            });
        }
        self.out.concat(&parts, ty)
    }

    fn write_indexed(&mut self, frame: &mut Frame<'_>, inst: Inst, alloca: u32, data: Value) {
        for (part, (cells, index)) in (0..).zip(self.columns(frame, inst, alloca, self.out.func.ty(data))) {
            let before = self.vector_of(&cells);
            let ty = self.out.func.ty(before);
            let element = self.out.func.ty(before).scalar();
            let new = self.out.extract_bits(data, part * element.bits(), element);
            let after = if cells.len() == 1 {
                new
            } else {
                self.out.build(Opcode::G_INSERT_ELEMENT, ty, &[before, new, index])
            };
            for (lane, cell) in (0..).zip(cells) {
                let contents = self.out.extract_bits(after, lane * element.bits(), element);
                self.variables.write(variable(cell), contents);
            }
        }
    }
}
