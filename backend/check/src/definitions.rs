//! Every check of the definitions, with no build.

use std::path::Path;
use std::sync::LazyLock;

use gcn_codegen::definitions::{self, Base};
use gcn_codegen::model::Model;
use gcn_codegen::patterns::PatternSet;
use gcn_codegen::semantics::Semantics;
use gcn_codegen::tablegen::{Dag, Error, Record, Records, Source};
use gcn_isa::rules::{Patterns, Rule, RuleSet};
use gcn_isa::{DEFINITION_FILES, Opcode};

use crate::load::look_up;
use crate::report::Verdict;
use crate::{Check, Report, claims, endless};

/// What a check of the definitions that passed has covered.
#[derive(Clone, Debug, Default)]
pub struct Findings {
    /// How many instructions there are.
    pub instructions: usize,
    /// How many claims of traits were tried.
    pub claims: usize,
    /// The patterns.
    pub patterns: Report,
    /// The place of each pattern that this build cannot evaluate, and why.
    pub beyond_build: Vec<String>,
}

/// Those of the definitions that this build was made from.
pub fn built_in_semantics() -> &'static Semantics {
    static SEMANTICS: LazyLock<Semantics> = LazyLock::new(|| {
        let read = || Semantics::new(&Model::new(&definitions::load(Base::Embedded(DEFINITION_FILES), &[])?)?);
        read().expect("the build has checked the same files")
    });
    &SEMANTICS
}

impl Check {
    /// Checks the definitions of this build, or those in `folder`, with some files appended.
    ///
    /// If there are files, only their own patterns are evaluated and proved.
    pub fn definitions(&self, folder: Option<&Path>, files: &[Source<'_>]) -> Result<Findings, Error> {
        let records = definitions::load(folder.map_or(Base::Embedded(DEFINITION_FILES), Base::Folder), files)?;
        let model = Model::new(&records)?;
        let semantics = Semantics::new(&model)?;
        let set = PatternSet::of_all(&records, &semantics)?;
        let mut findings = Findings { instructions: model.instructions.len(), ..Findings::default() };
        let mut errors: Vec<Error> = set.check(&model).err().into_iter().collect();
        errors.extend(gcn_codegen::emit::check(&model, &semantics).err());
        errors.extend(claims::check(&model, &semantics).map(|count| findings.claims = count).err());

        let added: rustc_hash::FxHashSet<Record<'_>> = definitions::added(&records).collect();
        let mut rules = Vec::new();
        let mut tables = Vec::new();
        for (number, &record) in set.records().iter().enumerate() {
            let is_asked = files.is_empty() || added.contains(&record);
            if !is_asked && folder.is_none() {
                continue;
            }
            // Its faults are among those of the set.
            let Ok(table) = set.table_of(number) else { continue };
            let is_built = set.instructions_of(number).all(|name| is_as_built(&records, name));
            let table = if is_built { Some(table) } else { set.spelled_out(number, &semantics) };
            match table.ok_or("one of its instructions is new, and needs a build".into()).and_then(|it| look_up(&it)) {
                Ok(patterns) => {
                    tables.extend(is_built.then_some(patterns));
                    rules.extend(is_asked.then(|| (patterns.distinct()[0], record)));
                }
                Err(why) => findings.beyond_build.extend(is_asked.then(|| format!("{}: {why}", record.location()))),
            }
        }
        // This build has its own rules anyway, and quicker.
        if folder.is_none() && files.is_empty() {
            tables.clear();
        }
        errors.extend(
            self.judge_records(&rules, &tables, Some(&semantics)).map(|report| findings.patterns = report).err(),
        );
        Error::merge_all(errors).map(|()| findings)
    }

    /// Judges some rules, and tries each beside the built-in ones and `others` for rewrites without end.
    pub(crate) fn judge_records(
        &self,
        rules: &[(Rule, Record<'_>)],
        others: &[&'static Patterns],
        semantics: Option<&Semantics>,
    ) -> Result<Report, Error> {
        let verdicts = self.judge_all(&rules.iter().map(|rule| rule.0).collect::<Vec<_>>(), semantics);
        let mut report = Report::default();
        let mut errors = Vec::new();
        let plain = RuleSet::new(&[others]);
        let recording = RuleSet::recording(&[others]);
        for (&(rule, record), verdict) in rules.iter().zip(verdicts) {
            let fault = if matches!(verdict, Verdict::Unfinished(_)) { "not proved" } else { "wrong" };
            if let Some(cause) = report.add(rule, verdict) {
                let error = record.error_at(&[&rule.result().to_string()], format!("the pattern is {fault}: {rule}"));
                errors.push(error.with_help(cause));
            } else if let Some(cycle) = endless::cycle(rule, &self.targets, &plain, &recording) {
                let others: Vec<String> = cycle.iter().map(|other| format!("{}: {other}", other.place())).collect();
                let error = record
                    .error_at(&[&rule.result().to_string()], "the result of this pattern is rewritten without end");
                errors.push(error.with_help(format!("these follow each other:\n{}", others.join("\n"))));
            }
        }
        Error::merge_all(errors).map(|()| report)
    }
}

/// Whether the emulator of this build runs an instruction as the records say.
fn is_as_built(records: &Records, name: &str) -> bool {
    let built = Opcode::from_name(name).and_then(Opcode::definition).map(|it| it.semantics().unwrap_or("(opaque)"));
    let written = records.get(name).and_then(|record| record.get::<Dag<'_>>("Semantics").ok());
    built.is_some_and(|built| written.is_some_and(|written| gcn_codegen::emit::spell(written) == built))
}
