//! Tells how selection came to each instruction: its input, its bank, and the patterns that were tried.
//!
//! The passes run as they always do, but with a [recording](RuleSet::recording) set of rules, whose journal is told here.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::ops::Range;

use gcn_isa::Target;
use gcn_isa::rules::{Event, Rule, RuleSet, Stop};
use gcn_lower::Linkage;
use gcn_mir::{Block, Function, Inst, Lines, Module};

use crate::compiler::compile_function;
use crate::front::{Front, Program};
use crate::pipeline::{Context, PASSES, Pass};
use crate::{Compiler, Error, Input, Options};

/// The most characters of an input line that are shown.
const LINE_WIDTH: usize = 120;

/// What [`Compiler::explain`] is to show.
#[derive(Clone, Copy, Debug, Default)]
pub struct Question<'a> {
    /// What to call the input.
    pub name: &'a str,
    /// The only function to show, without its `@`.
    pub function: Option<&'a str>,
    /// Whether to show the combines and expansions that were stopped too. There are many.
    pub stopped_rewrites: bool,
}

/// The rules that were tried on an operation, in order, each with what stopped it.
type Attempts = Vec<(Rule, Option<Stop>)>;

/// What the selector did with an operation.
struct Selected {
    /// The indices of the instructions that it built.
    built: Range<usize>,
    attempts: Attempts,
}

impl Compiler {
    /// Selects the instructions of LLVM IR or MIR text, and says for people how each came about.
    pub fn explain(&self, source: &[u8], question: Question<'_>) -> Result<String, Error> {
        let mut front = Front::new(self, &[Input { name: question.name, bytes: source }])?;
        front.has_remarks = true;
        let program = front.read(&|| ()).and_then(|module| front.prepare(module, true));
        let report = Report::new(source, front.lines.as_ref(), question);
        program.and_then(|program| self.explain_program(program, report, question)).map_err(|error| front.place(error))
    }

    fn explain_program(
        &self,
        program: Program,
        mut report: Report<'_>,
        question: Question<'_>,
    ) -> Result<String, Error> {
        let Program { mut module, target: module_target, targets, remarks } = program;
        let linkage = Linkage::new(&mut module, module_target);
        let rules = RuleSet::recording(&[&self.patterns, &gcn_isel::PATTERNS]);
        let is_asked = |func: &Function| question.function.is_none_or(|name| module.symbols[func.symbol].name == name);
        let asked: Vec<usize> =
            (0..module.functions.len()).filter(|&index| is_asked(&module.functions[index])).collect();
        if let Some(name) = question.function.filter(|_| asked.is_empty()) {
            return Err(Error::NoFunction(name.to_owned()));
        }

        let select = Pass::named("select").expect("the pipeline selects instructions");
        for index in asked {
            let target = targets[index];
            let func = &mut module.functions[index];
            let symbols = &module.symbols;
            let run = |func: &mut Function, start_before, last| {
                let options = &Options { start_before, stop_after: Some(last), ..self.options.clone() };
                compile_function(
                    func,
                    &Context {
                        target,
                        symbols,
                        linkage: &linkage,
                        options,
                        rules: Some(&rules),
                        added: &self.passes,
                        has_lines: false,
                        analysis: Default::default(),
                    },
                )
            };
            run(func, None, &PASSES[select.position() - 1])?;
            let banked = func.clone();
            let rewrites = rules.take_journal();
            run(func, Some(select), select)?;
            report.function(&module, [&banked, &module.functions[index]], target, [rewrites, rules.take_journal()]);
            for remark in remarks.iter().filter(|remark| remark.function == module.symbols[banked.symbol].name) {
                report.input(remark.source, Attempts::new());
                report.line(2, format_args!("missed   {}", remark.text));
            }
        }
        Ok(report.text)
    }
}

struct Report<'a> {
    text: String,
    source: &'a [u8],
    /// Where each line of a text starts.
    line_starts: Option<Vec<usize>>,
    lines: Option<&'a Lines>,
    question: Question<'a>,
}

impl<'a> Report<'a> {
    fn new(source: &'a [u8], lines: Option<&'a Lines>, question: Question<'a>) -> Self {
        let starts = || (0..=source.len()).filter(|&at| at == 0 || source[at - 1] == b'\n').collect();
        Self {
            text: String::new(),
            source,
            line_starts: (!gcn_reader::is_bitcode(source)).then(starts),
            lines,
            question,
        }
    }

    fn line(&mut self, indent: usize, text: impl std::fmt::Display) {
        writeln!(self.text, "{:indent$}{text}", "").expect("a string takes any text");
    }

    fn function(&mut self, module: &Module, [banked, func]: [&Function; 2], target: Target, journals: [Vec<Event>; 2]) {
        let mut rewrites = by_source(&journals[0]);
        let selections = by_operation(&journals[1], func);
        let banks = gcn_regbank::explain_banks(banked, target);
        let mut print = gcn_mir::text::instruction_printer(module, func, target);
        let placed = |func: &Function| -> Vec<(Block, Inst)> {
            func.blocks().flat_map(|block| func[block].insts.iter().map(move |&inst| (block, inst))).collect()
        };
        let machine: BTreeMap<usize, (Block, Inst)> = placed(func).into_iter().map(|it| (it.1.index(), it)).collect();

        let gap = if self.text.is_empty() { "" } else { "\n" };
        self.line(0, format_args!("{gap}@{} for {target}", module.symbols[func.symbol].name));
        let mut last_source = None;
        for (block, inst) in placed(banked) {
            let source = banked[inst].source;
            if last_source.replace(source) != Some(source) {
                self.input(source, rewrites.remove(&source).unwrap_or_default());
            }
            self.line(2, print(block, inst));
            if let Some((bank, reason)) = &banks[inst] {
                self.line(4, format_args!("bank     {}: {reason}", format!("{bank:?}").to_lowercase()));
            }
            let Some(Selected { built, attempts }) = selections.get(&inst.index()) else {
                self.line(4, "folded   into the instructions that use it");
                continue;
            };
            self.attempts(4, "pattern", attempts);
            if attempts.is_empty() && !built.is_empty() {
                self.line(4, "pattern  none: the selector has code for this operation");
            }
            for (_, &(block, inst)) in machine.range(built.clone()) {
                self.line(4, format_args!("gives    {}", print(block, inst)));
            }
        }
        for (source, attempts) in rewrites.into_iter().filter(|it| it.1.iter().any(|attempt| attempt.1.is_none())) {
            self.input(source, attempts);
            self.line(2, "no operation is left of it");
        }
    }

    /// Shows a place in the input, and the rewrites of what it became.
    fn input(&mut self, offset: u32, mut rewrites: Attempts) {
        let name = self.question.name;
        let offset = offset as usize;
        let place = match &self.line_starts {
            _ if offset > self.source.len() => "in a library".into(),
            None => format!("{name}, byte {offset}"),
            Some(starts) => {
                let number = starts.partition_point(|&start| start <= offset);
                let line = &self.source[starts[number - 1]..starts.get(number).copied().unwrap_or(self.source.len())];
                let text = String::from_utf8_lossy(&line[..line.len().min(4 * LINE_WIDTH)]);
                format!("{name}:{number}: {}", text.trim().chars().take(LINE_WIDTH).collect::<String>())
            }
        };
        self.line(0, format_args!("\n{place}"));
        if let Some(location) = self.lines.and_then(|lines| lines.at(offset as u32)) {
            self.line(2, format_args!("source   {location}"));
        }
        rewrites.retain(|attempt| self.question.stopped_rewrites || attempt.1.is_none());
        self.attempts(2, "rewrite", &rewrites);
    }

    fn attempts(&mut self, indent: usize, label: &str, attempts: &[(Rule, Option<Stop>)]) {
        // Of the arrangements of one pattern, the one that came nearest says most.
        for arrangements in attempts.chunk_by(|a, b| a.0.is_same_pattern(b.0) && a.1.is_some()) {
            let nearest = arrangements.iter().rev().max_by_key(|attempt| attempt.1.map_or(u8::MAX, Stop::progress));
            let &(rule, stop) = nearest.expect("a chunk is not empty");
            let label = if stop.is_some() { "stopped" } else { label };
            self.line(indent, format_args!("{label}  {rule}  [{}]", rule.place()));
            if let Some(stop) = &stop {
                self.line(indent + 9, format_args!("because {stop}"));
            }
        }
    }
}

fn by_source(journal: &[Event]) -> BTreeMap<u32, Attempts> {
    let mut attempts = BTreeMap::<u32, Attempts>::new();
    for &event in journal {
        if let Event::Tried { source, rule, stop } = event {
            attempts.entry(source).or_default().push((rule, stop));
        }
    }
    attempts
}

fn by_operation(journal: &[Event], func: &Function) -> BTreeMap<usize, Selected> {
    let mut selections = BTreeMap::new();
    let mut attempts = Attempts::new();
    let mut end = func.inst_count();
    for &event in journal.iter().rev() {
        match event {
            Event::Tried { rule, stop, .. } => attempts.push((rule, stop)),
            Event::Selecting { operation, first_built } => {
                let built = first_built..std::mem::replace(&mut end, first_built);
                selections.insert(operation, Selected { built, attempts: attempts.drain(..).rev().collect() });
            }
        }
    }
    selections
}
