//! Adds to a failure the classes, multiclasses and loops through which its record came to be.

use super::Evaluator;
use crate::tablegen::failure::Failure;
use crate::tablegen::store::RecordId;
use crate::tablegen::syntax::Span;

impl Evaluator<'_> {
    /// Adds all that is known about a failure in one of the values of `record`.
    #[cold]
    pub(super) fn while_evaluating(&self, failure: Failure, record: RecordId) -> Failure {
        self.in_record(self.through_parents(failure, record), record, "while evaluating")
    }

    /// Adds to a failure which record it arose in, and how that came to be.
    #[cold]
    pub(super) fn in_record(&self, failure: Failure, record: RecordId, lead: &str) -> Failure {
        let failure = failure.during(self.store[record].span, format!("{lead} {}", self.describe_record(record)));
        self.store.trail(record).fold(failure, |failure, step| failure.note(step.span, self.store.describe_step(step)))
    }

    fn describe_record(&self, record: RecordId) -> String {
        match self.store.as_str(self.store[record].name) {
            Some(name) if !self.store[record].anonymous => format!("`{name}`"),
            _ => "this record".to_owned(),
        }
    }

    /// Adds to a failure that it arose in `class`, named at `span`, and through which parents.
    #[cold]
    pub(super) fn in_class(&self, failure: Failure, class: RecordId, span: Span) -> Failure {
        let message = format!("in this instantiation of class `{}`", self.store.name_of(class));
        self.through_parents(failure, class).during(span, message)
    }

    /// If a failure lies in a superclass of `record`, adds the places where that is handed down.
    #[cold]
    fn through_parents(&self, failure: Failure, record: RecordId) -> Failure {
        let Some(place) = failure.latest_span() else { return failure };
        let holds = |class: &RecordId| self.store.class(*class).extent.contains(place);
        let Some(source) = self.store.superclasses(record).into_iter().find(holds) else { return failure };
        let mut links = Vec::new();
        let mut current = record;
        while let Some(index) = self
            .store
            .parents(current)
            .iter()
            .position(|&parent| self.store.derives(self.store.class(parent).ty, source))
        {
            let parent = self.store.parents(current)[index];
            links.extend(self.store[current].class.as_ref().map(|class| (class.parent_spans[index], parent)));
            current = parent;
        }
        links.into_iter().rev().fold(failure, |failure, (span, class)| {
            failure.note(span, format!("in this instantiation of class `{}`", self.store.name_of(class)))
        })
    }
}
