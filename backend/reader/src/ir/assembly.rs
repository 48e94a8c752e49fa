//! Inline assembly: turns constraints into operands and their bindings, and writes constants into the text.

use std::collections::BTreeSet;
use std::fmt::Write;

use gcn_isa::{Opcode, Reg, RegFile, Type};
use gcn_mir::{Assembly, Binding, Function, Operand, Result, Value};
use smallvec::SmallVec;

use super::{Call, Translator, TypeId, Typed};
use crate::error::{invalid, unsupported};

/// The bits of the largest tuple of registers.
const MOST_BITS: u32 = 1024;
/// The constraints that ask for a constant. Its range is left for the assembler to check.
const CONSTANT_CODES: [&str; 9] = ["i", "n", "I", "J", "A", "B", "C", "DA", "DB"];

/// Where a constraint puts its operand.
#[derive(Clone, Copy)]
enum Place {
    Anywhere(RegFile),
    Named(Reg),
    /// With the output of this index.
    Tied(usize),
    Constant(u64),
}

/// The operands of a statement so far.
#[derive(Default)]
struct Statement {
    results: Vec<(Operand, Binding)>,
    sources: Vec<(Operand, Binding)>,
    /// The constant of each input, if it is one.
    constants: Vec<Option<String>>,
    /// The 32-bit registers that it overwrites.
    clobbers: BTreeSet<Reg>,
    /// The first AGPR beyond those that it names or has been given.
    next_agpr: u16,
}

impl Translator {
    /// A call of `asm`. Whatever its flags say, it is never removed, and nothing moves across it.
    pub(super) fn call_assembly(&mut self, text: &[u8], constraints: &[u8], call: &Call) -> Result<Typed> {
        let (Ok(text), Ok(constraints)) = (str::from_utf8(text), str::from_utf8(constraints)) else {
            return invalid("inline assembly must be UTF-8");
        };
        let mut outputs = Vec::new();
        let mut result = Typed::VOID;
        if call.result != TypeId::VOID {
            result = self.build_by_parts(call.result, |this, ty, _| Ok(this.body.builder.func.new_value(ty)))?;
            self.append_parts(result, &mut outputs)?;
        }
        if call.arguments.iter().any(|(value, _)| !self.types[value.ty].is_single()) {
            return unsupported("an aggregate as an input of inline assembly");
        }
        let inputs: Vec<Value> = call.arguments.iter().map(|(value, _)| value.value()).collect();

        let builder = &mut self.body.builder;
        let mut statement = Statement::default();
        statement.bind(&mut builder.func, constraints, &outputs, &inputs)?;
        statement.add_clobbers(&mut builder.func);
        let head = builder.head(Opcode::INLINE_ASM, Type::VOID);
        let func = &mut builder.func;
        let text = statement.renumber(text, outputs.len())?;
        let Statement { results, sources, .. } = statement;
        let index = Operand::imm(func.attributes.assembly.len() as u32);
        let inst = func.new_inst(head, results.iter().map(|it| it.0), sources.iter().map(|it| it.0).chain([index]));
        func.attributes
            .assembly
            .push(Assembly { text, bindings: results.iter().chain(&sources).map(|it| it.1).collect() });
        func[builder.block].insts.push(inst);
        Ok(result)
    }
}

/// The register that a constraint such as `{v[2:3]}` names.
fn named(code: &str) -> Option<Reg> {
    code.strip_prefix('{')?.strip_suffix('}')?.to_ascii_lowercase().parse().ok().map(Reg::whole)
}

fn words(reg: Reg) -> impl Iterator<Item = Reg> {
    (0..reg.dwords()).map(move |word| reg.part(2 * word, 2))
}

/// Whether values can be in a register.
fn is_allocated(reg: Reg) -> bool {
    reg.is_numbered() || reg.overlaps(Reg::VCC) || reg == Reg::M0
}

/// The place that some codes allow. Of several, a constant is best, and then the first.
fn place(codes: &str, constant: Option<u64>) -> Option<Place> {
    if let Some(place) = named(codes).map(Place::Named).or(codes.parse().ok().map(Place::Tied)) {
        return Some(place);
    }
    let mut rest = codes;
    let mut first = None;
    while !rest.is_empty() {
        let code;
        (code, rest) = rest.strip_prefix('^').map_or(rest.split_at_checked(1), |long| long.split_at_checked(2))?;
        match code {
            "v" | "VA" => first = first.or(Some(RegFile::Vector)),
            "s" | "r" => first = first.or(Some(RegFile::Scalar)),
            "a" => first = first.or(Some(RegFile::Accumulator)),
            _ if CONSTANT_CODES.contains(&code) && constant.is_some() => return constant.map(Place::Constant),
            _ if CONSTANT_CODES.contains(&code) || code == "|" => {}
            _ => return None,
        }
    }
    first.map(Place::Anywhere)
}

/// A constant as the assembler reads it: with its sign if it is small, and otherwise as its bits.
fn spell(bits: u64, ty: Type) -> String {
    let spare = 64 - ty.bits().clamp(2, 64);
    let signed = (bits << spare) as i64 >> spare;
    if ty.is_float() || !(i16::MIN.into()..=64).contains(&signed) { format!("{bits:#x}") } else { signed.to_string() }
}

impl Statement {
    fn bind(&mut self, func: &mut Function, constraints: &str, outputs: &[Value], inputs: &[Value]) -> Result<()> {
        let constraints = constraints.split(',').filter(|constraint| !constraint.is_empty());
        let all_named = constraints.clone().filter_map(|it| named(it.trim_start_matches(['~', '=', '&'])));
        let agprs = all_named.filter(|reg| reg.file() == RegFile::Accumulator);
        self.next_agpr = agprs.map(|reg| reg.index() + reg.dwords()).max().unwrap_or(0);

        let mut outputs = outputs.iter();
        let mut inputs = inputs.iter();
        for constraint in constraints {
            // Memory always counts as clobbered, and a statement must restore the registers that hold no values.
            if let Some(code) = constraint.strip_prefix('~') {
                self.clobbers.extend(
                    named(code).filter(|&reg| is_allocated(reg) || reg == Reg::SCC).into_iter().flat_map(words),
                );
                continue;
            }
            let is_output = constraint.starts_with('=');
            let Some(&value) = (if is_output && self.constants.is_empty() { outputs.next() } else { inputs.next() })
            else {
                return match constraint.contains('*') {
                    true => unsupported("an operand of inline assembly in memory"),
                    false => invalid("inline assembly has more constraints than operands"),
                };
            };
            let constant = func.constant_bits(value).filter(|_| !func.ty(value).is_vector());
            let Some(place) = place(constraint.trim_start_matches(['=', '&', '%']), constant) else {
                return unsupported(format_args!("the constraint `{constraint}` of inline assembly on this operand"));
            };
            if let Place::Constant(bits) = place {
                self.constants.push(Some(spell(bits, func.ty(value))));
                continue;
            }
            let (operand, binding) = self.operand(func, value, place, constraint)?;
            match (is_output, place) {
                (true, Place::Tied(_)) => return invalid("an output of inline assembly cannot be tied"),
                (true, _) if !self.constants.is_empty() => return invalid("outputs must come before inputs"),
                (true, _) => {
                    func.set_bank(value, binding.bank());
                    self.results.push((operand, Binding { is_early: constraint.contains('&'), ..binding }));
                }
                (false, _) => {
                    self.sources.push((operand, binding));
                    self.constants.push(None);
                }
            }
        }
        if outputs.len() + inputs.len() > 0 {
            return invalid("inline assembly has fewer constraints than operands");
        }
        for side in [&self.results, &self.sources] {
            let mut taken = BTreeSet::new();
            if let Some(reg) = side.iter().flat_map(|it| fixed_words(func, it.0)).find(|&reg| !taken.insert(reg)) {
                return unsupported(format_args!("inline assembly with two inputs or two outputs in {reg}"));
            }
        }
        Ok(())
    }

    fn operand(&mut self, func: &Function, value: Value, place: Place, constraint: &str) -> Result<(Operand, Binding)> {
        let ty = func.ty(value);
        if ty.scalar_bits() < 8 || ty.bits() > MOST_BITS {
            return unsupported(format_args!("{ty} as an operand of inline assembly"));
        }
        let dwords = ty.bits().div_ceil(32) as u16;
        let plain =
            |file| Binding { is_scalar: file == RegFile::Scalar, is_half: ty.bits() == 16, ..Binding::default() };
        let reg = match place {
            Place::Anywhere(RegFile::Accumulator) => {
                Reg::new(RegFile::Accumulator, self.next_agpr.next_multiple_of(dwords.min(2)), dwords)
            }
            Place::Anywhere(file) => return Ok((value.into(), plain(file))),
            // As in LLVM, one register may stand for the tuple that starts with it.
            Place::Named(reg) if reg.dwords() == dwords || reg.dwords() == 1 && reg.is_numbered() => {
                Reg::new(reg.file(), reg.index(), dwords)
            }
            Place::Tied(index)
                if let Some(&(Operand::Value { value: result, fixed, mods }, binding)) = self.results.get(index)
                    && func.ty(result).bits().div_ceil(32) == dwords.into()
                    && self.sources.iter().all(|source| source.1.tied != Some(index as u32)) =>
            {
                let binding = Binding { tied: Some(index as u32), is_early: false, ..binding };
                return Ok((Operand::Value { value, fixed, mods }, binding));
            }
            _ => return invalid(format!("{ty} does not fit the constraint `{constraint}`")),
        };
        if reg.index() + dwords > reg.file().dwords() || !words(reg).all(is_allocated) {
            return unsupported(format_args!("{ty} under the constraint `{constraint}` of inline assembly"));
        }
        if reg.file() != RegFile::Accumulator {
            return Ok((Operand::fixed(value, reg), Binding { is_half: false, ..plain(reg.file()) }));
        }
        self.next_agpr = self.next_agpr.max(reg.index() + dwords);
        self.clobbers.extend(words(reg));
        Ok((value.into(), Binding { agpr: Some(reg.index()), ..Binding::default() }))
    }

    /// Each clobber is a result that nothing reads. No value is ever in an AGPR, so those stay registers.
    fn add_clobbers(&mut self, func: &mut Function) {
        let mut clobbers = std::mem::take(&mut self.clobbers);
        for reg in self.results.iter().flat_map(|result| fixed_words(func, result.0)) {
            _ = clobbers.remove(&reg);
        }
        for reg in clobbers {
            let binding = Binding { is_scalar: reg.file() == RegFile::Scalar, is_early: true, ..Binding::default() };
            let operand = match reg.file() {
                RegFile::Accumulator => reg.into(),
                _ => Operand::fixed(
                    func.new_value_in(binding.bank(), if reg == Reg::SCC { Type::I1 } else { Type::I32 }),
                    reg,
                ),
            };
            self.results.push((operand, binding));
        }
    }

    /// The text with its constants, and with the numbers that the other operands have in the instruction.
    fn renumber(&self, mut rest: &str, output_count: usize) -> Result<String> {
        enum Shown<'a> {
            Operand(usize),
            Constant(&'a str),
        }
        let mut operands: SmallVec<[Shown<'_>; 8]> = (0..output_count).map(Shown::Operand).collect();
        let mut next_source = self.results.len();
        for constant in &self.constants {
            operands.push(constant.as_deref().map_or(Shown::Operand(next_source), Shown::Constant));
            next_source += usize::from(constant.is_none());
        }

        let mut text = String::with_capacity(rest.len() + 2 * operands.len());
        while let Some((before, after)) = rest.split_once('$') {
            text.push_str(before);
            let reference;
            (reference, rest) = match after.strip_prefix('{').and_then(|inner| inner.split_once('}')) {
                Some(parts) => parts,
                None if after.starts_with('$') => after.split_at(1),
                None => after.split_at(after.find(|it: char| !it.is_ascii_digit()).unwrap_or(after.len())),
            };
            let (number, modifier) = reference.split_once(':').unwrap_or((reference, ""));
            match (number, modifier, number.parse().ok().and_then(|index: usize| operands.get(index))) {
                ("$", ..) => text.push_str("$$"),
                // Each statement is assembled alone, so its labels are its own anyway.
                ("", "uid", _) => text.push('0'),
                ("", "comment", _) => text.push(';'),
                (_, "" | "r" | "c", Some(Shown::Operand(index))) => _ = write!(text, "${{{index}}}"),
                (_, "" | "r" | "c", Some(Shown::Constant(constant))) => text.push_str(constant),
                (_, "n", Some(Shown::Constant(constant))) => _ = write!(text, "-({constant})"),
                (_, _, Some(_)) => return unsupported(format_args!("the modifier `{modifier}` in inline assembly")),
                _ => return invalid(format!("`${reference}` is not an operand of this inline assembly")),
            }
        }
        Ok(text + rest)
    }
}

/// The 32-bit registers that an operand is fixed to.
fn fixed_words(func: &Function, operand: Operand) -> impl Iterator<Item = Reg> + use<> {
    func.fixed_register(operand).into_iter().flat_map(words)
}
