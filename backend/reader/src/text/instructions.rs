//! The syntax of instructions, apart from calls and accesses to memory.

use gcn_mir::{Block, InstFlags, MemoryFlags, Result};

use super::Parser;
use super::cursor::Cursor;
use super::keywords::{self, Mnemonic};
use crate::error::quoted;
use crate::ir::{TypeId, Typed};

impl Parser<'_> {
    /// Takes the flags of an instruction.
    #[inline]
    pub(super) fn flags(&mut self) -> InstFlags {
        if self.may_be_at_flag() { self.some_flags() } else { InstFlags::empty() }
    }

    /// Most often a type is next, which these letters rule out.
    #[inline]
    fn may_be_at_flag(&self) -> bool {
        matches!(
            self.cursor.rest(),
            [b'n' | b'd' | b'c' | b'e' | b'a' | b'r' | b's', ..] | [b'i', b'n', ..] | [b'f', b'a', ..]
        )
    }

    fn some_flags(&mut self) -> InstFlags {
        let start = self.cursor.rest();
        let mut flags = InstFlags::empty();
        if start.starts_with(self.long_flags.0) {
            self.cursor.advance(self.long_flags.0.len());
            flags = self.long_flags.1;
        }
        while self.may_be_at_flag()
            && let Some(flag) = self.cursor.eat_keyword(keywords::flag)
        {
            flags |= flag;
        }
        if let written @ [.., b' '] = &start[..start.len() - self.cursor.rest().len()]
            && flags.bits().count_ones() > 3
        {
            self.long_flags = (written, flags);
        }
        flags
    }

    /// Takes a type and two values of it.
    #[inline]
    fn pair(&mut self) -> Result<(Typed, Typed)> {
        let left = self.typed_value()?;
        self.cursor.expect(b',')?;
        Ok((left, self.value(left.ty)?))
    }

    #[inline]
    pub(super) fn triple(&mut self) -> Result<[Typed; 3]> {
        Ok([self.typed_value()?, self.next_value()?, self.next_value()?])
    }

    /// Takes the rest of an instruction whose mnemonic is at `start`, and gives its result.
    pub(super) fn instruction(&mut self, mnemonic: Mnemonic, start: Cursor) -> Result<Typed> {
        match mnemonic {
            Mnemonic::Binary(opcode) => {
                let flags = self.flags();
                let (left, right) = self.pair()?;
                self.ir.binary(opcode, flags, left, right)
            }
            Mnemonic::Cast(cast) => {
                let flags = self.flags();
                let value = self.typed_value()?;
                self.cursor.expect_word("to")?;
                let ty = self.ty()?;
                self.ir.cast(cast, flags, value, ty)
            }
            Mnemonic::VariadicArgument => {
                let list = self.typed_value()?;
                self.cursor.expect(b',')?;
                let ty = self.ty()?;
                self.ir.next_variadic_argument(list, ty)
            }
            Mnemonic::Negate => {
                let flags = self.flags();
                let value = self.typed_value()?;
                self.ir.negate(flags, value)
            }
            Mnemonic::IntCompare | Mnemonic::FloatCompare => {
                let flags = self.flags();
                let predicate = match mnemonic {
                    Mnemonic::IntCompare => self.cursor.keyword("a predicate", keywords::int_predicate)?,
                    _ => self.cursor.keyword("a predicate", keywords::float_predicate)?,
                };
                let (left, right) = self.pair()?;
                self.ir.compare(predicate, flags, left, right)
            }
            Mnemonic::Select => {
                let flags = self.flags();
                let [condition, then, otherwise] = self.triple()?;
                self.ir.select(flags, condition, then, otherwise)
            }
            Mnemonic::Freeze => {
                let value = self.typed_value()?;
                self.ir.freeze(value)
            }
            Mnemonic::ExtractElement => {
                let vector = self.typed_value()?;
                let index = self.next_value()?;
                self.ir.extract_element(vector, index)
            }
            Mnemonic::InsertElement => {
                let [vector, element, index] = self.triple()?;
                self.ir.insert_element(vector, element, index)
            }
            Mnemonic::Shuffle => {
                let [first, second, mask] = self.triple()?;
                self.ir.shuffle(first, second, mask)
            }
            Mnemonic::ExtractValue => {
                let whole = self.typed_value()?;
                self.member_indices()?;
                self.ir.extract_value(whole, &self.spare.indices)
            }
            Mnemonic::InsertValue => {
                let whole = self.typed_value()?;
                let member = self.next_value()?;
                self.member_indices()?;
                self.ir.insert_value(whole, member, &self.spare.indices)
            }
            Mnemonic::Phi => self.phi(),
            Mnemonic::ElementAddress => self.element_address(),
            Mnemonic::Alloca => self.alloca(),
            Mnemonic::Load => self.load(),
            Mnemonic::Store => self.store(),
            Mnemonic::Fence => self.fence(),
            Mnemonic::ReadModifyWrite => self.read_modify_write(),
            Mnemonic::CompareExchange => self.compare_exchange(),
            Mnemonic::Call => self.call(MemoryFlags::empty()),
            Mnemonic::NoTail | Mnemonic::Tail | Mnemonic::MustTail => {
                self.cursor.expect_word("call")?;
                self.call(match mnemonic {
                    Mnemonic::Tail => MemoryFlags::TAIL,
                    Mnemonic::MustTail => MemoryFlags::MUST_TAIL,
                    _ => MemoryFlags::empty(),
                })
            }
            Mnemonic::Branch => self.branch(),
            Mnemonic::Switch => self.switch(),
            Mnemonic::Return => {
                let ty = self.ty()?;
                let value = if ty == TypeId::VOID { Typed::VOID } else { self.value(ty)? };
                self.ir.ret(value)
            }
            Mnemonic::Unreachable => self.ir.unreachable(),
            Mnemonic::Unsupported => start.refuse(format_args!("the instruction {}", quoted(start.word()))),
        }
    }

    fn member_indices(&mut self) -> Result<()> {
        self.spare.indices.clear();
        while self.cursor.eat_operand_comma() {
            self.spare.indices.push(self.cursor.number()?);
        }
        Ok(())
    }

    fn phi(&mut self) -> Result<Typed> {
        self.ir.begin_phi()?;
        self.flags();
        let ty = self.ty()?;
        self.spare.incoming.clear();
        let mut has_more = self.cursor.peek() == b'[';
        while has_more {
            self.cursor.expect(b'[')?;
            let value = self.value(ty)?;
            self.cursor.expect(b',')?;
            let block = self.label()?;
            self.cursor.expect(b']')?;
            self.spare.incoming.push((block, value));
            has_more = self.cursor.eat_operand_comma();
        }
        self.ir.phi(ty, &self.spare.incoming)
    }

    /// Takes a comma, `label` and the name of a block.
    fn next_target(&mut self) -> Result<Block> {
        self.cursor.expect(b',')?;
        self.cursor.expect_word("label")?;
        self.label()
    }

    fn branch(&mut self) -> Result<Typed> {
        if self.cursor.eat_word("label") {
            let target = self.label()?;
            return self.ir.jump(target);
        }
        let condition = self.typed_value()?;
        let then = self.next_target()?;
        let otherwise = self.next_target()?;
        self.ir.branch(condition, then, otherwise)
    }

    fn switch(&mut self) -> Result<Typed> {
        let selector = self.typed_value()?;
        let default = self.next_target()?;
        self.cursor.expect(b'[')?;
        let mut cases = Vec::new();
        while !self.cursor.eat(b']') {
            cases.push((self.typed_value()?, self.next_target()?));
        }
        self.ir.switch(selector, default, &cases)
    }
}
