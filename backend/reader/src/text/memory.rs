//! The syntax of the instructions that address memory.

use gcn_mir::{Result, Space};

use super::{Parser, keywords};
use crate::error::quoted;
use crate::ir::{Access, Synchronization, TypeId, Typed};

impl Parser<'_> {
    pub(super) fn element_address(&mut self) -> Result<Typed> {
        let flags = self.flags();
        let source = self.ty()?;
        let base = self.next_value()?;
        self.spare.values.clear();
        while self.cursor.eat_operand_comma() {
            let index = self.typed_value()?;
            self.spare.values.push(index);
        }
        self.ir.element_address(flags, source, base, &self.spare.values)
    }

    pub(super) fn alloca(&mut self) -> Result<Typed> {
        let ty = self.ty()?;
        let mut count = self.ir.scalar(TypeId::I32, 1);
        let mut align_log2 = None;
        let mut pointer = TypeId::pointer(Space::Flat);
        while self.cursor.eat_operand_comma() {
            if self.cursor.eat_word("align") {
                align_log2 = Some(self.alignment()?);
            } else if self.cursor.word() == b"addrspace" {
                pointer = self.pointer_in_space()?;
            } else {
                count = self.typed_value()?;
            }
        }
        self.ir.alloca(ty, count, align_log2, pointer)
    }

    /// Takes the scope and the ordering of an atomic access, and gives the access so far.
    #[inline]
    fn synchronization(&mut self, is_atomic: bool, is_volatile: bool) -> Result<Access> {
        let mut access = Access { is_volatile, ..Access::default() };
        if is_atomic {
            if self.cursor.eat_word("syncscope") {
                self.cursor.expect(b'(')?;
                access.synchronization = Synchronization::from_name(self.cursor.raw_string()?)?;
                self.cursor.expect(b')')?;
            }
            access.ordering = self.cursor.keyword("an ordering", keywords::ordering)?;
        }
        Ok(access)
    }

    /// Takes the alignment of an access, if it has one.
    #[inline]
    fn aligned(&mut self, mut access: Access) -> Result<Access> {
        if self.cursor.eat_operand_comma() {
            self.cursor.expect_word("align")?;
            access.align_log2 = Some(self.alignment()?);
        }
        Ok(access)
    }

    pub(super) fn load(&mut self) -> Result<Typed> {
        let is_atomic = self.cursor.eat_word("atomic");
        let is_volatile = self.cursor.eat_word("volatile");
        let ty = self.ty()?;
        let pointer = self.next_value()?;
        let access = self.synchronization(is_atomic, is_volatile)?;
        let access = self.aligned(access)?;
        self.ir.load(access, ty, pointer)
    }

    pub(super) fn store(&mut self) -> Result<Typed> {
        let is_atomic = self.cursor.eat_word("atomic");
        let is_volatile = self.cursor.eat_word("volatile");
        let data = self.typed_value()?;
        let pointer = self.next_value()?;
        let access = self.synchronization(is_atomic, is_volatile)?;
        let access = self.aligned(access)?;
        self.ir.store(access, data, pointer)
    }

    pub(super) fn fence(&mut self) -> Result<Typed> {
        let access = self.synchronization(true, false)?;
        self.ir.fence(access)
    }

    pub(super) fn read_modify_write(&mut self) -> Result<Typed> {
        let is_volatile = self.cursor.eat_word("volatile");
        if let word @ (b"elementwise" | b"fmaximumnum" | b"fminimumnum") = self.cursor.word() {
            return self.cursor.refuse(format_args!("{} in an `atomicrmw`", quoted(word)));
        }
        let opcode = self.cursor.keyword("an atomic operation", keywords::memory_operation)?;
        let pointer = self.typed_value()?;
        let data = self.next_value()?;
        let access = self.synchronization(true, is_volatile)?;
        let access = self.aligned(access)?;
        self.ir.read_modify_write(opcode, access, pointer, data)
    }

    pub(super) fn compare_exchange(&mut self) -> Result<Typed> {
        // A weak exchange may fail for no reason, and need not.
        self.cursor.eat_word("weak");
        let is_volatile = self.cursor.eat_word("volatile");
        let operands = self.triple()?;
        let access = self.synchronization(true, is_volatile)?;
        let failure = self.cursor.keyword("an ordering", keywords::ordering)?;
        let access = self.aligned(access)?;
        self.ir.compare_exchange(access, failure, operands)
    }
}
