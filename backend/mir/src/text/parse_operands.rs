//! Parses instructions and their operands.

use gcn_isa::{Accepts, Bank, Flags, Modifier, Opcode, OperandInfo, Reg, RegFile, SourceMods, Target, Type};

use super::defaults;
use super::lexer::{self, Cursor};
use super::parse_function::{FunctionParser, is_label};
use super::properties::{Property, Word, flag_from_word, read_flags};
use crate::{Block, Error, Head, Inst, InstFlags, Memory, Operand, Result, Value};

impl FunctionParser<'_, '_> {
    /// Whether the line starts with results.
    fn has_results(&self) -> bool {
        let token = self.cursor.peek();
        token.starts_with(['%', '$']) || matches!(token, "off" | "slot")
    }

    /// Takes flags and an opcode.
    fn operation(&mut self) -> Result<(InstFlags, Opcode)> {
        let flags = std::iter::from_fn(|| self.cursor.take_if(flag_from_word::<InstFlags>)).collect();
        Ok((flags, self.cursor.take("an opcode", Opcode::from_name)?))
    }

    /// Takes the `:bank(type)` of a result. Either part may be missing.
    fn annotation(&mut self) -> Result<(Option<Bank>, Option<Type>)> {
        let cursor = &mut *self.cursor;
        let bank = if cursor.eat(":") && !cursor.eat("_") {
            Some(cursor.take("a bank or `_`", Bank::from_name)?)
        } else {
            None
        };
        let ty = (cursor.peek() == "(").then(|| cursor.in_parentheses(|cursor| cursor.parse("a type"))).transpose()?;
        Ok((bank, ty))
    }

    /// Makes the values that this line defines.
    pub fn declare_results(&mut self) -> Result<()> {
        let mut named = Vec::new();
        let mut index = 0;
        while self.has_results() {
            if self.cursor.peek().starts_with('%') {
                named.push((index, self.cursor.offset(), self.cursor.next(), self.annotation()?));
                self.fixed_register()?;
                self.further_mods()?;
            } else {
                self.source(Type::I32)?;
            }
            index += 1;
            if !self.cursor.eat(",") {
                self.cursor.expect("=")?;
                break;
            }
        }
        let (_, opcode) = self.operation()?;
        for (index, offset, name, (bank, ty)) in named {
            let declared = opcode.operands()[..opcode.def_count()].get(index).map(|info| info.ty);
            let usual = if bank == Some(Bank::Vcc) { Some(Type::I1) } else { declared.filter(|&ty| ty != Type::VOID) };
            let value = self.func.new_value(ty.or(usual).unwrap_or(Type::I32));
            if let Some(bank) = bank {
                self.func.set_bank(value, bank);
            }
            if self.values.insert(name, value).is_some() {
                return Err(Error::invalid(offset, format!("`{name}` is defined twice")));
            }
        }
        Ok(())
    }

    /// Takes an instruction. Also gives the labels of a terminator that takes its targets from its block.
    pub fn instruction(&mut self) -> Result<(Inst, Vec<Block>)> {
        let offset = self.cursor.offset();
        let mut results = Vec::new();
        while self.has_results() {
            results.push(self.source(Type::I32)?);
            if !self.cursor.eat(",") {
                self.cursor.expect("=")?;
                break;
            }
        }
        let (flags, opcode) = self.operation()?;
        let mut head = Head { flags, ..Head::new(opcode, offset) };
        if self.cursor.eat("<") {
            head.ty =
                self.cursor.take("a type", |word| word.parse().ok().or((word == "void").then_some(Type::VOID)))?;
            self.cursor.expect(">")?;
        }
        let mut sources = Vec::new();
        let mut modifiers = Vec::new();
        let mut has_more = !self.cursor.is_at_line_end() && self.cursor.peek() != ":";
        while has_more {
            if let Some(immediate) = self.wait_counts(opcode)? {
                sources.push(immediate);
            } else if let Some(modifier) = self.cursor.take_if(Modifier::from_name) {
                let has_value = self.cursor.peek() == "(";
                let value = if has_value { self.cursor.in_parentheses(Cursor::integer)? } else { 1 };
                modifiers.push(Operand::Modifier(modifier, value));
            } else {
                let index = if opcode == Opcode::PHI { 0 } else { sources.len() };
                sources.push(self.source(defaults::immediate_type(&self.func, opcode, &results, index))?);
            }
            has_more = self.cursor.eat(",");
        }
        if self.cursor.eat(":") {
            self.cursor.expect(":")?;
            head.memory = self.memory()?;
        }

        let mut targets = Vec::new();
        if opcode.is_instruction() {
            self.complete(opcode, &mut results, &mut sources).map_err(|message| Error::invalid(offset, message))?;
        } else if opcode.flags().contains(Flags::TERMINATOR) {
            sources.retain(|&source| {
                if let Operand::Block(target) = source {
                    targets.push(target);
                    false
                } else {
                    true
                }
            });
        }
        Ok((self.func.new_inst(head, results, sources.into_iter().chain(modifiers)), targets))
    }

    /// Adds the last results and sources of a machine instruction, if they were left out.
    fn complete(
        &mut self,
        opcode: Opcode,
        results: &mut Vec<Operand>,
        sources: &mut Vec<Operand>,
    ) -> Result<(), String> {
        let (result_infos, source_infos) = opcode.operands().split_at(opcode.def_count());
        if results.len() > result_infos.len() {
            return Err(format!("`{opcode}` has too many results"));
        }
        let missing = |info: &OperandInfo| format!("`{opcode}` lacks its operand `{}`", info.name());
        for info in &result_infos[results.len()..] {
            let result = match info.fixed {
                // Until registers are assigned, even SCC holds values.
                Some(_) if !self.values.is_empty() => {
                    self.func.new_value_in(if info.is_mask { Bank::Vcc } else { Bank::Sgpr }, info.ty).into()
                }
                _ => self.usual_operand(info).ok_or_else(|| missing(info))?,
            };
            results.push(result);
        }
        for info in source_infos.iter().skip(sources.len()) {
            let tied =
                info.tied.map(|result| results[usize::from(result)]).filter(|result| result.as_value().is_none());
            sources.push(tied.or_else(|| self.usual_operand(info)).ok_or_else(|| missing(info))?);
        }
        Ok(())
    }

    fn usual_operand(&self, info: &OperandInfo) -> Option<Operand> {
        match info.fixed {
            Some(reg) if info.is_mask => Some(reg.part(0, self.target?.wave_size() as u16 / 16).into()),
            Some(reg) => Some(reg.into()),
            None if info.accepts.contains(Accepts::OFF) => Some(Operand::Off),
            None => (info.accepts == Accepts::IMMEDIATE).then(|| Operand::imm(0)),
        }
    }

    /// Takes the like of `vmcnt(1) lgkmcnt(0)`, if it is next.
    fn wait_counts(&mut self, opcode: Opcode) -> Result<Option<Operand>> {
        let is_wait = opcode.flags().contains(Flags::WAIT) || opcode == Opcode::S_WAITCNT_DEPCTR;
        if !is_wait || self.cursor.peek_second() != "(" {
            return Ok(None);
        }
        let target: Target = match self.target {
            Some(target) => target,
            None => return self.cursor.fail("counters need a processor: give `--mcpu`, or the function a `cpu`"),
        };
        let fields = defaults::wait_fields(opcode, target);
        let mut immediate = defaults::no_wait(&fields);
        while self.cursor.peek_second() == "(" {
            let find = |word| fields.iter().find(|field| field.0 == word).map(|field| field.1);
            let field = self.cursor.take("a counter that this instruction waits for", find)?;
            let fits = |text| lexer::integer(text)?.try_into().ok().filter(|&count| count <= field.max());
            immediate = field.insert(immediate, self.cursor.in_parentheses(|it| it.take("a count that fits", fits))?);
        }
        Ok(Some(Operand::imm(immediate)))
    }

    fn memory(&mut self) -> Result<Memory> {
        let mut memory = Memory::default();
        self.cursor.list(["(", ")"], |cursor| {
            if cursor.eat("align") {
                let log2 =
                    |text| u64::try_from(lexer::integer(text)?).ok().filter(|it| it.is_power_of_two()).map(u64::ilog2);
                memory.align_log2 = cursor.take("a power of two", log2)? as u8;
                return Ok(());
            }
            if cursor.eat("type") {
                return cursor.integer().map(|class| memory.type_class.0 = class);
            }
            if cursor.eat("scopes") {
                return cursor.integer().map(|scopes| memory.scopes = scopes);
            }
            cursor.take("an address space, an alignment, an ordering, a scope or a flag", |word| {
                (Word::from_word(word).map(|space| memory.space = space))
                    .or_else(|| Word::from_word(word).map(|ordering| memory.ordering = ordering))
                    .or_else(|| Word::from_word(word).map(|scope| memory.scope = scope))
                    .or_else(|| flag_from_word(word).map(|flag| memory.flags.insert(flag)))
            })
        })?;
        Ok(memory)
    }

    /// Takes an operand that is not a modifier. An immediate has the type `ty`.
    fn source(&mut self, ty: Type) -> Result<Operand> {
        let mut mods = SourceMods::empty();
        mods.set(SourceMods::NEG, self.cursor.eat("-"));
        mods.set(SourceMods::ABS, self.cursor.eat("|"));
        let operand = self.plain_source(ty)?;
        if mods.contains(SourceMods::ABS) {
            self.cursor.expect("|")?;
        }
        Ok(operand.with_mods(mods | self.further_mods()?))
    }

    fn further_mods(&mut self) -> Result<SourceMods> {
        if self.cursor.peek() == "{" { read_flags(self.cursor) } else { Ok(SourceMods::empty()) }
    }

    fn plain_source(&mut self, ty: Type) -> Result<Operand> {
        let offset = self.cursor.offset();
        let token = self.cursor.peek();
        let value = match token.as_bytes() {
            [b'$', ..] => return self.register().map(Operand::from),
            [b'@', ..] => return self.cursor.symbol().map(Operand::Symbol),
            [b'0'..=b'9' | b'-', ..] => {
                // Written in full, an immediate may be wider than its operand's type says.
                let wide = |text| lexer::integer(text).and_then(|bits| u64::try_from(bits).ok());
                let bits = self.cursor.take_if(wide).map_or_else(|| self.number(ty), Ok)?;
                if self.target.is_some_and(|target| target.has(gcn_isa::Feature::WideLiterals)) {
                    return Ok(self.func.imm_or_wide_literal(bits));
                }
                return Operand::wide_imm(bits)
                    .ok_or_else(|| Error::invalid(offset, "no operand can hold this constant"));
            }
            _ if is_label(token) => return self.label().map(Operand::Block),
            _ if self.cursor.eat("off") => return Ok(Operand::Off),
            _ if self.cursor.eat("slot") => {
                return <(RegFile, u32)>::read(self.cursor).map(|(file, index)| Operand::Slot(file, index));
            }
            [b'%', ..] => {
                let value = self.cursor.take("a value that is defined", |name| self.values.get(name).copied())?;
                if self.cursor.peek_second() != ":" {
                    self.annotation()?;
                }
                value
            }
            _ => {
                let ty = self.cursor.parse("an operand")?;
                self.constant(ty)?
            }
        };
        Ok(self.fixed_register()?.map_or(value.into(), |reg| Operand::fixed(value, reg)))
    }

    fn register(&mut self) -> Result<Reg> {
        let exists = |&reg: &Reg| self.target.is_none_or(|target| target.reaches(reg));
        self.cursor.take("a register", |token| token.strip_prefix('$')?.parse().ok().filter(exists))
    }

    fn fixed_register(&mut self) -> Result<Option<Reg>> {
        self.cursor.eat("in").then(|| self.register()).transpose()
    }

    /// Takes the bits of a scalar: an integer, or a decimal fraction for the 32-bit or 64-bit float of its size.
    fn number(&mut self, ty: Type) -> Result<u64> {
        let width = ty.bits().min(64);
        self.cursor.take(&format!("a number of the type `{ty}`"), |text| match lexer::integer(text) {
            Some(value) if value < 0 && ty.bits() > 64 => None,
            Some(value) => {
                (-(1 << (width - 1))..1 << width).contains(&value).then(|| value as u64 & u64::MAX >> (64 - width))
            }
            None if !text.ends_with(|last: char| last.is_ascii_digit()) => None,
            None if ty.bits() == 32 => text.parse::<f32>().ok().map(|number| number.to_bits().into()),
            None if ty.bits() == 64 => text.parse::<f64>().ok().map(f64::to_bits),
            None => None,
        })
    }

    /// Takes a constant without its type.
    fn constant(&mut self, ty: Type) -> Result<Value> {
        if self.cursor.eat("undef") {
            return Ok(self.func.undef(ty));
        }
        if self.cursor.peek().starts_with('@') {
            let symbol = self.cursor.symbol()?;
            let has_offset = self.cursor.eat("+") || self.cursor.peek().starts_with('-');
            return Ok(self.func.address(ty, symbol, if has_offset { self.cursor.integer()? } else { 0 }));
        }
        let (part, count) =
            if ty.is_vector() { (ty.scalar(), ty.lanes()) } else { (Type::I64, ty.bits().div_ceil(64)) };
        if count == 1 || !self.cursor.eat("<") {
            let bits = self.number(ty.scalar())?;
            return Ok(self.func.constant(ty, bits));
        }
        let mut elements = Vec::new();
        for left in (0..count).rev() {
            elements.push(self.constant(part)?);
            self.cursor.expect(if left == 0 { ">" } else { "," })?;
        }
        let new = |(ty, elements): &(Type, Vec<Value>)| self.func.constant_of(*ty, elements);
        Ok(*self.composites.entry((ty, elements)).or_insert_with_key(new))
    }
}
