//! Gathers what the tables say about instructions, and renders it with the templates beside this file.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use gcn_isa::encoding::{Encoding, Field};
use gcn_isa::rules::{BUILT_IN, Node, Rule};
use gcn_isa::{Opcode, OperandInfo, Processor, Target};
use gcn_mc::{decode, print};
use tera::{Context, Tera, Value};

use crate::failure::Failure;

const TEMPLATES: [(&str, &str); 2] =
    [("instruction", include_str!("instruction.md.tera")), ("reference", include_str!("reference.md.tera"))];

/// Every pattern of the compiler, those derived from semantics included.
static RULES: LazyLock<Vec<Rule>> =
    LazyLock::new(|| gcn_isel::PATTERNS.into_iter().chain([&BUILT_IN]).flat_map(|it| it.distinct()).collect());

/// A map for a template, from `key => value` pairs.
macro_rules! map {
    ($($key:ident => $value:expr),* $(,)?) => {
        Value::from(BTreeMap::from([$((stringify!($key), Value::from($value))),*]))
    };
}

/// Describes each instruction that one of `targets` calls `mnemonic`.
pub fn explain(mnemonic: &str, targets: &[Target]) -> Result<String, Failure> {
    let name = mnemonic.to_ascii_lowercase();
    let mut opcodes: Vec<_> = targets.iter().flat_map(|&target| named(target, &name)).collect();
    opcodes.sort_unstable();
    opcodes.dedup();
    if opcodes.is_empty() {
        return Err(unknown(&name, targets));
    }
    let pages = opcodes.into_iter().map(|opcode| render("instruction", "instruction", describe(opcode, targets)));
    Ok(pages.collect::<Result<Vec<_>, _>>()?.join("\n"))
}

/// Describes every instruction of a target, grouped by the files of `defs/`.
pub fn reference(target: Target) -> Result<String, Failure> {
    let file = |opcode: &Opcode| opcode.definition().map(|definition| definition.place().file());
    let opcodes: Vec<_> = instructions(target).collect();
    let families = opcodes.chunk_by(|a, b| file(a) == file(b)).map(|family| {
        let instructions: Vec<_> = family.iter().map(|&opcode| describe(opcode, &[target])).collect();
        map! { file => file(&family[0]).unwrap_or_default(), instructions => instructions }
    });
    let families: Vec<_> = families.collect();
    let page =
        map! { name => target.name(), wave_size => target.wave_size(), count => opcodes.len(), families => families };
    render("reference", "target", page)
}

fn render(template: &str, key: &'static str, value: Value) -> Result<String, Failure> {
    let mut tera = Tera::new();
    let mut context = Context::new();
    context.insert_value(key, value);
    tera.add_raw_templates(TEMPLATES).and_then(|()| tera.render(template, &context)).map_err(Failure::input)
}

/// Whether a target has an instruction, be it only as half of a VOPD pair.
fn has(target: Target, opcode: Opcode) -> bool {
    opcode.is_instruction() && target.encodings(opcode).next().is_some()
}

fn instructions(target: Target) -> impl Iterator<Item = Opcode> {
    Opcode::all().filter(move |&opcode| has(target, opcode))
}

/// The instructions that a target spells so, with or without the suffix of a form, or that `defs/` does.
fn named(target: Target, name: &str) -> impl Iterator<Item = Opcode> {
    let is_spelled = move |opcode: Opcode, spelling: &str| {
        let is_suffix = |rest: &str| rest.is_empty() || target.encodings(opcode).any(|it| it.layout.suffix() == rest);
        name.strip_prefix(spelling).is_some_and(is_suffix) || opcode.name().eq_ignore_ascii_case(name)
    };
    let spellings = instructions(target).map(move |opcode| (opcode.mnemonic(target), opcode)).chain(target.aliases());
    spellings.filter(move |&(text, opcode)| has(target, opcode) && is_spelled(opcode, text)).map(|(_, opcode)| opcode)
}

fn unknown(name: &str, targets: &[Target]) -> Failure {
    let others = Processor::all().iter().filter(|processor| named(processor.target(), name).next().is_some());
    let others: Vec<_> = others.map(|processor| processor.name).collect();
    if !others.is_empty() {
        return Failure::input(format_args!("{} has no `{name}`; it is on {}", targets[0], others.join(", ")));
    }
    let shown = &name[..name.floor_char_boundary(80)];
    let spellings = targets.iter().flat_map(|&target| instructions(target).map(move |opcode| opcode.mnemonic(target)));
    Failure::input(format_args!("there is no instruction `{shown}`{}", gcn_isa::spelling::suggestion(shown, spellings)))
}

/// The names of the members of a set of flags.
fn lower_case<T>(names: impl Iterator<Item = (&'static str, T)>) -> Vec<String> {
    names.map(|(name, _)| name.to_ascii_lowercase()).collect()
}

/// What the template `instruction` needs. The encodings are those of `targets`; equal ones are shown together.
fn describe(opcode: Opcode, targets: &[Target]) -> Value {
    let targets: Vec<_> = targets.iter().copied().filter(|&target| has(target, opcode)).collect();
    let everywhere = Processor::all().iter().map(Processor::target).filter(|&target| has(target, opcode));
    let spellings = grouped(everywhere, |target| opcode.mnemonic(target).into());
    let encodings = grouped(targets.iter().copied(), |target| {
        target.encodings(opcode).map(|encoding| describe_encoding(target, opcode, encoding)).collect::<Vec<_>>().into()
    });
    let operands =
        opcode.operands().iter().enumerate().map(|(index, it)| describe_operand(targets[0], opcode, index, it));
    let definition = opcode.definition().expect("an instruction has a record");
    let patterns = RULES.iter().filter(|rule| produces(**rule, opcode, &targets));
    let patterns = patterns.map(|rule| map! { place => rule.place(), text => rule.to_string() });
    map! {
        mnemonic => opcode.mnemonic(targets[targets.len() - 1]),
        record => opcode.name(),
        place => definition.place().to_string(),
        semantics => definition.semantics().unwrap_or_default(),
        flags => lower_case(opcode.flags().iter_names()),
        spellings => spellings,
        operands => operands.collect::<Vec<_>>(),
        encodings => encodings,
        patterns => patterns.collect::<Vec<_>>(),
    }
}

/// Whether a rule builds an instruction on any of the targets.
fn produces(rule: Rule, opcode: Opcode, targets: &[Target]) -> bool {
    rule.needs().any(|need| need.node() == Node::Instruction(opcode))
        && targets.iter().any(|&target| rule.suits(target).is_ok())
}

/// Each distinct value of `of`, with the processors that give it.
fn grouped(targets: impl Iterator<Item = Target>, of: impl Fn(Target) -> Value) -> Vec<Value> {
    let mut groups: Vec<(Value, Vec<&str>)> = Vec::new();
    for target in targets {
        let value = of(target);
        let name = target.processor().name;
        match groups.iter_mut().find(|group| group.0 == value) {
            Some(group) => group.1.push(name),
            None => groups.push((value, vec![name])),
        }
    }
    groups.into_iter().map(|(value, processors)| map! { value => value, processors => processors }).collect()
}

fn describe_operand(target: Target, opcode: Opcode, index: usize, operand: &OperandInfo) -> Value {
    map! {
        name => operand.name(),
        is_result => index < opcode.def_count(),
        ty => operand.type_on(target).to_string(),
        is_mask => operand.is_mask,
        accepts => lower_case(operand.accepts.iter_names()),
        modifiers => lower_case(operand.mods.iter_names()),
        fixed => operand.fixed.map(|reg| reg.to_string()).unwrap_or_default(),
        tied => operand.tied.map_or("", |result| opcode.operands()[usize::from(result)].name()),
        is_early_clobber => operand.early_clobber,
    }
}

fn describe_encoding(target: Target, opcode: Opcode, Encoding { layout, number }: Encoding) -> Value {
    let operands = opcode.operands().iter().zip(layout.slots()).map(|(operand, slot)| (operand.name(), slot.field));
    let modifiers = layout.modifiers().map(|slot| (slot.modifier.name(), slot.field));
    let fields = operands.chain(modifiers).filter(|(_, field)| field.width() > 0);

    // The instruction with every field at rest shows the syntax.
    let mut words = layout.base;
    layout.opcode.write(&mut words, number.into());
    let example = decode(target, words.map(u32::to_le_bytes).as_flattened()).and_then(|(packet, _)| {
        let mut text = String::new();
        let is_this = (packet.first().opcode, packet.first().form) == (opcode, Some(layout.form));
        (is_this && print(target, &packet, &mut text).is_ok()).then_some(text)
    });
    map! {
        form => format!("{:?}", layout.form),
        bytes => 4 * layout.words,
        number => format!("{number:#x}"),
        number_bits => bits(layout.opcode),
        fields => fields.map(|(name, field)| format!("{name} {}", bits(field))).collect::<Vec<_>>(),
        example => example.unwrap_or_default(),
    }
}

/// The bits of a field, the most significant first, as in `[24:17]`.
fn bits(field: Field) -> String {
    let piece =
        |(low, width): (u8, u8)| if width == 1 { low.to_string() } else { format!("{}:{low}", low + width - 1) };
    let mut pieces: Vec<_> = field.pieces().map(piece).collect();
    pieces.reverse();
    format!("[{}]", pieces.join(" "))
}
