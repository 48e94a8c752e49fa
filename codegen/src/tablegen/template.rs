//! Renders tera templates over records.

use std::collections::HashMap;

use heck::{ToKebabCase, ToLowerCamelCase, ToShoutyKebabCase, ToShoutySnakeCase, ToSnakeCase};
use heck::{ToTitleCase, ToTrainCase, ToUpperCamelCase};
use rustc_hash::FxHashMap;
use tera::{Context, Kwargs, Map, State, Tera};

use super::error::{SourceFile, suggest};
use super::{Bit, Dag, Error, Location, Record, Records, Value, ValueKind};

type Case = fn(&str) -> String;

const CASES: [(&str, Case); 8] = [
    ("snake_case", str::to_snake_case),
    ("shouty_snake_case", str::to_shouty_snake_case),
    ("kebab_case", str::to_kebab_case),
    ("shouty_kebab_case", str::to_shouty_kebab_case),
    ("upper_camel_case", str::to_upper_camel_case),
    ("lower_camel_case", str::to_lower_camel_case),
    ("title_case", str::to_title_case),
    ("train_case", str::to_train_case),
];

impl Records {
    /// Renders the tera template `source`, which errors call `name`. Needs the feature `templates`.
    ///
    /// The template sees `defs`, `records` by name, the function `derived_from(class=..)`, and filters that change
    /// case, such as `snake_case`.
    pub fn render(&self, name: &str, source: &str) -> Result<String, Error> {
        let mut converter = Converter::default();
        let defs: Vec<_> = self.defs().map(|record| converter.record(record)).collect();
        let mut by_name = Map::new();
        let mut by_class: HashMap<_, _> = self.class_names().into_iter().map(|class| (class, Vec::new())).collect();
        for (record, def) in self.defs().zip(&defs) {
            by_name.insert(record.name().to_owned().into(), def.clone());
            for class in record.superclasses() {
                by_class.entry(class).or_default().push(def.clone());
            }
        }
        let by_class: HashMap<String, tera::Value> =
            by_class.into_iter().map(|(class, defs)| (class.to_owned(), defs.into())).collect();

        let mut tera = Tera::new();
        tera.autoescape_on(Vec::<&str>::new());
        for (filter, convert) in CASES {
            tera.register_filter(filter, move |text: &str, _: Kwargs, _: &State| convert(text));
        }
        tera.register_function("derived_from", move |arguments: Kwargs, _: &State| {
            let class: &str = arguments.must_get("class")?;
            by_class.get(class).cloned().ok_or_else(|| {
                let advice = suggest(class, by_class.keys().map(String::as_str)).map(|advice| format!("; {advice}"));
                tera::Error::message(format!("unknown class `{class}`{}", advice.unwrap_or_default()))
            })
        });
        let mut context = Context::new();
        context.insert_value("defs", defs.into());
        context.insert_value("records", by_name.into());
        tera.add_raw_template(name, source).and_then(|()| tera.render(name, &context)).map_err(|error| {
            match error.kind() {
                tera::ErrorKind::SyntaxError(report) | tera::ErrorKind::RenderingError(report) => {
                    let file = SourceFile::new(name.into(), source.to_owned());
                    Location::new(&file, report.span().range.clone()).error(report.message())
                }
                // The other errors come with their own heading and source line.
                _ => Error::new(error.to_string().trim_start_matches("error: ")),
            }
        })
    }
}

/// Converts each value once, so that what records share stays shared.
#[derive(Default)]
struct Converter<'r>(FxHashMap<Value<'r>, tera::Value>);

fn object<const N: usize>(members: [(&'static str, tera::Value); N]) -> Map {
    members.into_iter().map(|(key, value)| (key.into(), value)).collect()
}

impl<'r> Converter<'r> {
    /// The keys that are not fields are words that no field can be called.
    fn record(&mut self, record: Record<'r>) -> tera::Value {
        let mut members = object([("NAME", record.name().into()), ("class", record.superclasses().into())]);
        members.extend(record.fields().map(|(name, value)| (name.to_owned().into(), self.value(value))));
        members.into()
    }

    fn value(&mut self, value: Value<'r>) -> tera::Value {
        if let Some(known) = self.0.get(&value) {
            return known.clone();
        }
        let converted: tera::Value = match value.kind() {
            ValueKind::Unset => ().into(),
            ValueKind::Int(number) => number.into(),
            ValueKind::Str(text) => text.into(),
            ValueKind::Record(record) => record.name().into(),
            ValueKind::Bits(bits) => {
                bits.to_u128().map_or_else(|| Vec::from_iter(bits.iter().map(bit)).into(), Into::into)
            }
            ValueKind::List(list) => Vec::from_iter(list.iter().map(|item| self.value(item))).into(),
            ValueKind::Dag(dag) => self.dag(dag),
            ValueKind::Unresolved => value.to_string().into(),
        };
        self.0.insert(value, converted.clone());
        converted
    }

    fn dag(&mut self, dag: Dag<'r>) -> tera::Value {
        let arguments = dag.args().map(|(value, name)| object([("value", self.value(value)), ("name", name.into())]));
        let arguments = Vec::from_iter(arguments).into();
        object([("operator", self.value(dag.operator())), ("name", dag.name().into()), ("args", arguments)]).into()
    }
}

fn bit(bit: Bit<'_>) -> tera::Value {
    match bit {
        Bit::Known(set) => u8::from(set).into(),
        Bit::Unset => ().into(),
        Bit::Field { name, index } => object([("field", name.into()), ("index", index.into())]).into(),
    }
}
