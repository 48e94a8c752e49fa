//! What a check has found.

use std::collections::BTreeMap;
use std::fmt;

use gcn_isa::rules::Rule;

/// How it stands with one rule. The numbers count samples.
pub enum Verdict {
    Proved(u64),
    /// With why a solver did not prove it, if one was asked.
    Sampled(u64, Option<String>),
    Wrong(String),
    /// The solver had to finish, and did not.
    Unfinished(String),
    Undefined(String),
    Skipped(String),
    Unmet,
}

/// What a check that passed has covered. It displays as counts, with the reasons.
#[derive(Clone, Debug, Default)]
pub struct Report {
    /// The rules whose two sides agree.
    pub checked: Vec<Rule>,
    /// Those of them that are proved to.
    pub proved: Vec<Rule>,
    /// Those of them that the solver did not prove, each with the reason.
    pub unproved: Vec<(Rule, String)>,
    /// The rules whose source has no meaning here, each with the part that has none: an access to memory, a call, or an
    /// intrinsic that only its instruction defines.
    pub undefined: Vec<(Rule, String)>,
    /// The rules whose conditions no sample met.
    pub unmet: Vec<Rule>,
    /// The other rules that were not checked, each with the reason.
    pub skipped: Vec<(Rule, String)>,
    /// How many results were compared.
    pub samples: u64,
}

impl Report {
    pub(crate) const UNMET: &str = "no values were found for which it matches and has a meaning";

    /// Notes a verdict, unless that is the cause of a failure.
    pub(crate) fn add(&mut self, rule: Rule, verdict: Verdict) -> Option<String> {
        if let Verdict::Proved(samples) | Verdict::Sampled(samples, _) = verdict {
            self.checked.push(rule);
            self.samples += samples;
        }
        match verdict {
            Verdict::Proved(_) => self.proved.push(rule),
            Verdict::Sampled(_, why) => self.unproved.extend(why.map(|why| (rule, why))),
            Verdict::Wrong(cause) | Verdict::Unfinished(cause) => return Some(cause),
            Verdict::Undefined(what) => self.undefined.push((rule, what)),
            Verdict::Skipped(why) => self.skipped.push((rule, why)),
            Verdict::Unmet => self.unmet.push(rule),
        }
        None
    }

    /// Each rule that was not checked, with the reason.
    pub fn unchecked(&self) -> impl Iterator<Item = (Rule, &str)> {
        let undefined = self.undefined.iter().map(|it| (it.0, "its source has no meaning apart from its result"));
        let skipped = self.skipped.iter().map(|(rule, why)| (*rule, why.as_str()));
        undefined.chain(skipped).chain(self.unmet.iter().map(|&rule| (rule, Self::UNMET)))
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let unproved: Vec<(Rule, &str)> = self.unproved.iter().map(|(rule, why)| (*rule, why.as_str())).collect();
        let unchecked: Vec<(Rule, &str)> = self.unchecked().collect();
        for (count, heading, reasons) in [
            (self.proved.len(), "proved", &[][..]),
            (self.checked.len() - self.proved.len(), "only sampled", &unproved),
            (unchecked.len(), "unchecked", &unchecked),
        ] {
            writeln!(f, "{count:5} {heading}")?;
            let mut groups: BTreeMap<&str, Vec<Rule>> = BTreeMap::new();
            for &(rule, why) in reasons.iter() {
                groups.entry(why).or_default().push(rule);
            }
            for (why, rules) in groups {
                writeln!(f, "{:11} {why}", rules.len())?;
                // The alternate form lists them.
                for rule in rules.iter().filter(|_| f.alternate()).collect::<Vec<_>>() {
                    writeln!(f, "{:13} {}: {:#}", "", rule.place(), rule.source())?;
                }
            }
        }
        Ok(())
    }
}

/// The rules that are wrong, each with what shows it. `Debug` is the same as `Display`, so that `unwrap` reads well.
#[derive(Clone)]
pub struct Failures(pub Vec<(Rule, String)>);

impl fmt::Display for Failures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|(rule, cause)| write!(f, "\n{}: {rule}\n  {cause}\n", rule.place()))
    }
}

impl fmt::Debug for Failures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Failures {}
