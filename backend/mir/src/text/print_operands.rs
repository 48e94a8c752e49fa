//! Prints instructions and their operands.

use gcn_isa::{Accepts, Flags, Opcode, Reg, SourceMods, Target, Type};

use super::defaults;
use super::properties::{Output, Property, Word, flag_words, write_flags};
use crate::{Block, Function, Inst, Memory, Operand, Ordering, Scope, Table, Value, ValueDef};

/// Integers from here on, of either sign, are printed in hexadecimal.
const LARGE: i64 = 1 << 16;

/// Prints the instructions of one function.
pub struct InstPrinter<'a> {
    func: &'a Function,
    target: Target,
    /// The number that each value has in the text.
    numbers: Table<Value, Option<u32>>,
    next_number: u32,
}

impl<'a> InstPrinter<'a> {
    /// Numbers the function's results in order.
    pub fn new(func: &'a Function, target: Target) -> Self {
        let mut printer = Self { func, target, numbers: func.value_table(None), next_number: 0 };
        for value in func.all_insts().flat_map(|inst| func.results(inst)) {
            _ = printer.number(value);
        }
        printer
    }

    fn number(&mut self, value: Value) -> u32 {
        *self.numbers[value].get_or_insert_with(|| {
            self.next_number += 1;
            self.next_number - 1
        })
    }

    /// Appends the line of an instruction.
    pub fn instruction(&mut self, out: &mut Output, block: Block, inst: Inst) {
        let func = self.func;
        let head = self.func[inst];
        let results = func.defs(inst);
        let uses = func.uses(inst);
        let shown = without_trailing_off(head.opcode, 0, results);
        out.put("  ");
        out.join(shown, ", ", |out, &result| self.operand(out, result, None));
        out.put(if shown.is_empty() { "" } else { " = " });
        for word in flag_words(head.flags) {
            out.put(format_args!("{word} "));
        }
        out.put(head.opcode);
        if head.opcode.flags().contains(Flags::GENERIC) && head.ty != defaults::working_type(func, inst) {
            out.put(format_args!("<{}>", head.ty));
        }

        let source_count = uses.iter().rposition(|it| !matches!(it, Operand::Modifier(..))).map_or(0, |last| last + 1);
        let (sources, modifiers) = uses.split_at(source_count);
        let sources = without_trailing_off(head.opcode, results.len(), sources);
        let preds = match head.opcode {
            Opcode::PHI => &func.edges(defaults::graph_of_phi(func, inst), block).preds[..],
            _ => &[],
        };
        out.join(sources.iter().chain(modifiers).enumerate(), ",", |out, (index, &source)| {
            out.put(" ");
            let is_last = results.len() + index + 1 == head.opcode.operands().len();
            match source.as_imm().filter(|_| is_last).and_then(|bits| self.wait_text(head.opcode, bits)) {
                Some(text) => out.put(text),
                None => self.operand(out, source, Some(defaults::immediate_type(func, head.opcode, results, index))),
            }
            if let Some(pred) = preds.get(index) {
                out.put(format_args!(", {pred}"));
            }
        });
        if head.memory != Memory::default() {
            memory(out, head.memory);
        }
        out.put("\n");
    }

    /// The immediate of a wait instruction by its counters, if they say all of it.
    fn wait_text(&self, opcode: Opcode, bits: u64) -> Option<String> {
        let fields = defaults::wait_fields(opcode, self.target);
        let waits = fields.iter().filter(|(_, field)| field.extract(bits as u32) != field.max());
        let words: Vec<_> = waits.map(|(name, field)| format!("{name}({})", field.extract(bits as u32))).collect();
        (!words.is_empty() && bits & !u64::from(defaults::no_wait(&fields)) == 0).then(|| words.join(" "))
    }

    /// Appends a source, in which an immediate has the type `source_type`, or else a result.
    fn operand(&mut self, out: &mut Output, operand: Operand, source_type: Option<Type>) {
        let mut mods = operand.mods();
        let is_named = operand.as_imm().is_none() && source_type.is_some();
        let [is_negated, is_absolute] = [SourceMods::NEG, SourceMods::ABS].map(|flag| is_named && mods.contains(flag));
        if is_named {
            mods.remove(SourceMods::NEG | SourceMods::ABS);
        }
        let bar = if is_absolute { "|" } else { "" };
        out.put(format_args!("{}{bar}", if is_negated { "-" } else { "" }));
        match operand {
            Operand::Value { value, fixed, .. } => self.value(out, value, fixed, source_type.is_none()),
            Operand::Reg { reg, .. } => out.put(format_args!("${reg}")),
            Operand::Imm { .. } | Operand::WideLiteral { .. } => {
                number(out, self.func.operand_bits(operand).unwrap_or(0), source_type.unwrap_or(Type::I32));
            }
            Operand::Block(block) => out.put(block),
            Operand::Slot(file, index) => out.put(format_args!("slot({}, {index})", file.word())),
            Operand::Symbol(symbol) => symbol.write(out),
            Operand::Modifier(modifier, value) => out.put(format_args!("{}({value})", modifier.name())),
            Operand::Off => out.put("off"),
        }
        out.put(bar);
        if !mods.is_empty() {
            write_flags(mods, out);
        }
    }

    fn value(&mut self, out: &mut Output, value: Value, fixed: u16, is_result: bool) {
        let func = self.func;
        if matches!(func.def(value), ValueDef::Inst(_) | ValueDef::Pending) {
            out.put(format_args!("%{}", self.number(value)));
        } else {
            out.put(format_args!("{} ", func.ty(value)));
            self.constant(out, value);
        }
        if is_result {
            out.put(format_args!(":{}({})", func.bank(value).map_or("_", |bank| bank.name()), func.ty(value)));
        }
        if fixed != Operand::ANYWHERE {
            // Only the first unit is kept, so any register that starts there will do.
            let whole = Reg::from_units(fixed, func.footprint(value, self.target).map_or(2, |it| it.units));
            let has_name = whole.to_string().parse() == Ok(whole);
            out.put(format_args!(" in ${}", if has_name { whole } else { Reg::from_units(fixed, 2 - fixed % 2) }));
        }
    }

    /// Appends a constant without its type.
    fn constant(&mut self, out: &mut Output, value: Value) {
        match self.func.def(value) {
            ValueDef::Constant(bits) => number(out, bits, self.func.ty(value).scalar()),
            ValueDef::Undef => out.put("undef"),
            ValueDef::Address(symbol, offset) => {
                symbol.write(out);
                if offset != 0 {
                    out.put(format_args!("{offset:+}"));
                }
            }
            ValueDef::Elements(_) => {
                out.put("<");
                out.join(self.func.elements(value), ", ", |out, &element| self.constant(out, element));
                out.put(">");
            }
            ValueDef::Inst(_) | ValueDef::Pending => out.put(format_args!("%{}", self.number(value))),
        }
    }
}

/// Operands without the last ones that are off, if the parser would put those back. They start at index `first`.
fn without_trailing_off(opcode: Opcode, first: usize, mut operands: &[Operand]) -> &[Operand] {
    let end = if first < opcode.def_count() { opcode.def_count() } else { opcode.operands().len() };
    let is_optional = |index: usize| {
        let info = &opcode.operands()[index];
        info.accepts.contains(Accepts::OFF) && info.fixed.is_none() && info.tied.is_none()
    };
    if first + operands.len() == end {
        while let [rest @ .., Operand::Off] = operands
            && is_optional(first + rest.len())
        {
            operands = rest;
        }
    }
    operands
}

/// Appends the bits of a scalar in the way that is easiest to read.
fn number(out: &mut Output, bits: u64, ty: Type) {
    let spare = 64u32.saturating_sub(ty.bits()).min(63);
    let signed = (bits << spare) as i64 >> spare;
    match ty {
        _ if bits << spare >> spare != bits => out.put(format_args!("{bits:#x}")),
        Type::F32 if f32::from_bits(bits as u32).is_normal() => {
            out.put(format_args!("{:?}", f32::from_bits(bits as u32)))
        }
        Type::F64 if f64::from_bits(bits).is_normal() => out.put(format_args!("{:?}", f64::from_bits(bits))),
        _ if ty.is_float() && bits > 9 => out.put(format_args!("{bits:#x}")),
        _ if (2..=64).contains(&ty.bits()) && (1 - LARGE..0).contains(&signed) => out.put(signed),
        _ if bits < LARGE as u64 => out.put(bits),
        _ => out.put(format_args!("{bits:#x}")),
    }
}

fn memory(out: &mut Output, memory: Memory) {
    let Memory { space, align_log2, ordering, scope, flags, type_class, scopes } = memory;
    let words = [
        Some(space.word().to_owned()),
        (align_log2 != 0).then(|| format!("align {}", 1u64.unbounded_shl(align_log2.into()))),
        (ordering != Ordering::default()).then(|| ordering.word().to_owned()),
        (scope != Scope::default()).then(|| scope.word().to_owned()),
        (type_class.0 != 0).then(|| format!("type {}", type_class.0)),
        (scopes != 0).then(|| format!("scopes {scopes}")),
    ];
    out.put(" :: (");
    out.join(words.into_iter().flatten().chain(flag_words(flags)), ", ", |out, word| out.put(word));
    out.put(")");
}
