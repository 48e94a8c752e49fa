//! Renders tera templates over records.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use heck::{ToKebabCase, ToLowerCamelCase, ToShoutyKebabCase, ToShoutySnakeCase, ToSnakeCase};
use heck::{ToTitleCase, ToTrainCase, ToUpperCamelCase};
use rustc_hash::FxHashMap;
use tera::{Context, Kwargs, Map, State, Tera, TeraResult};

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
    /// The template sees `defs`, `records` by name, the functions `derived_from` and `error`, and filters for case and for
    /// bits. The templates that it includes are files beside `name`.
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
        add_number_filters(&mut tera);
        // A function can only fail with a text, so what it blames waits here.
        let blamed = Arc::new(Mutex::new(None::<(String, String)>));
        let slot = Arc::clone(&blamed);
        tera.register_function("error", move |arguments: Kwargs, _: &State| -> TeraResult<String> {
            let at: &str = arguments.must_get("at")?;
            let message: &str = arguments.must_get("message")?;
            *slot.lock().expect("nothing panics with it") = Some((at.into(), message.into()));
            Err(tera::Error::message(format!("{message}; and there is no def `{at}`")))
        });
        let mut context = Context::new();
        context.insert_value("defs", defs.into());
        context.insert_value("records", by_name.into());
        let templates = with_included(name, source);
        let added = tera.add_raw_templates(templates.iter().map(|template| (&template.key, &template.text)));
        added.and_then(|()| tera.render(name, &context)).map_err(|error| {
            if let Some((at, message)) = blamed.lock().expect("nothing panics with it").take()
                && let Some(record) = self.get(&at)
            {
                return record.error(message);
            }
            match error.kind() {
                tera::ErrorKind::SyntaxError(report) | tera::ErrorKind::RenderingError(report) => {
                    let template = templates.iter().find(|it| it.key == report.filename()).unwrap_or(&templates[0]);
                    let file = SourceFile::new(template.path.clone(), template.text.clone());
                    Location::new(&file, report.span().range.clone()).error(report.message())
                }
                // The other errors come with their own heading and source line.
                _ => Error::new(error.to_string().trim_start_matches("error: ")),
            }
        })
    }
}

/// The files that a template includes or extends, and those that they do, for the rules of a build.
pub fn included_templates(name: &str, source: &str) -> Vec<PathBuf> {
    with_included(name, source).into_iter().skip(1).map(|template| template.path).collect()
}

struct Template {
    /// What other templates call it.
    key: String,
    path: PathBuf,
    text: String,
}

/// A template and those that it needs. One that cannot be read is left for tera to miss, which knows where it is wanted.
fn with_included(name: &str, source: &str) -> Vec<Template> {
    let folder = Path::new(name).parent().unwrap_or(Path::new(""));
    let mut templates = vec![Template { key: name.into(), path: name.into(), text: source.into() }];
    let mut next = 0;
    while let Some(template) = templates.get(next) {
        let keys: Vec<String> =
            template.text.split("{%").skip(1).filter_map(included_name).map(str::to_owned).collect();
        for key in keys {
            let path = folder.join(&key);
            if templates.iter().all(|known| known.key != key)
                && let Ok(text) = std::fs::read_to_string(&path)
            {
                templates.push(Template { key, path, text });
            }
        }
        next += 1;
    }
    templates
}

/// The file that a tag names, if it is `include` or `extends`.
fn included_name(tag: &str) -> Option<&str> {
    let tag = tag.trim_start_matches('-').trim_start();
    let rest = tag.strip_prefix("include").or_else(|| tag.strip_prefix("extends"))?.trim_start();
    rest.strip_prefix(['"', '\'', '`'])?.split(['"', '\'', '`']).next()
}

/// Numbers are taken as their 128 bits, so that both an `int` and the widest `bits` fit.
fn add_number_filters(tera: &mut Tera) {
    fn bits(value: &tera::Value) -> TeraResult<u128> {
        let signed = || value.as_i128().map(i128::cast_unsigned);
        value.as_u128().or_else(signed).ok_or_else(|| tera::Error::message(format!("`{value}` is not an integer")))
    }

    type Operator = fn(u128, u128) -> u128;
    let operators: [(&str, &str, Operator); 5] = [
        ("bit_and", "with", |a, b| a & b),
        ("bit_or", "with", |a, b| a | b),
        ("bit_xor", "with", |a, b| a ^ b),
        ("shift_left", "by", |a, b| a.unbounded_shl(b.min(128) as u32)),
        ("shift_right", "by", |a, b| a.unbounded_shr(b.min(128) as u32)),
    ];
    for (name, keyword, operator) in operators {
        tera.register_filter(name, move |value: &tera::Value, arguments: Kwargs, _: &State| -> TeraResult<u128> {
            Ok(operator(bits(value)?, bits(arguments.must_get(keyword)?)?))
        });
    }
    tera.register_filter("hex", |value: &tera::Value, arguments: Kwargs, _: &State| -> TeraResult<String> {
        let width = usize::from(arguments.get::<u8>("width")?.unwrap_or(0));
        Ok(match value.as_i128() {
            Some(negative @ ..0) => format!("-{:0width$x}", negative.unsigned_abs()),
            _ => format!("{:0width$x}", bits(value)?),
        })
    });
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
