//! Records in the JSON schema of `llvm-tblgen --dump-json`.

use std::fmt::{self, Write};

use rustc_hash::FxHashMap;

use super::store::{Id, Op, Store};
use super::{Record, Records};

impl Records {
    /// The records in the JSON schema of `llvm-tblgen --dump-json`, on one line.
    pub fn to_json(&self) -> String {
        let mut json = Json { store: &self.store, out: String::new() };
        let defs = self.by_name(&self.store.defs);
        let mut instances: FxHashMap<&str, Vec<&str>> = FxHashMap::default();
        json.out.push_str(r#"{"!tablegen_json_version":1"#);
        for def in defs {
            let lineage: Vec<_> =
                self.store.lineage(def.id).into_iter().map(|class| self.store.name_of(class)).collect();
            for class in &lineage {
                instances.entry(class).or_default().push(def.name());
            }
            json.key(def.name());
            json.record(def, &lineage);
        }
        json.key("!instanceof");
        json.sequence(['{', '}'], self.class_names(), |json, class| {
            json.string(class);
            json.out.push(':');
            json.strings(instances.remove(class).unwrap_or_default());
        });
        json.out + "}\n"
    }
}

struct Json<'r> {
    store: &'r Store,
    out: String,
}

impl Json<'_> {
    fn record(&mut self, record: Record<'_>, lineage: &[&str]) {
        let store = self.store;
        let sources = &record.records.sources;
        self.raw(format_args!(r#"{{"!anonymous":{}"#, record.is_anonymous()));
        self.key("!fields");
        let open_fields = store.fields(record.id).iter().filter(|field| field.may_stay_open);
        self.strings(open_fields.map(|field| &store.symbols[field.name]));
        self.key("!locs");
        let defms = store.trail(record.id).filter(|step| step.value.is_none()).map(|step| sources.locate(step.span));
        self.sequence(['[', ']'], [record.location()].into_iter().chain(defms), |json, place| {
            json.string(&format!("{}:{}", place.path().file_name().unwrap_or_default().display(), place.line()));
        });
        self.key("!name");
        self.string(record.name());
        self.key("!superclasses");
        self.strings(lineage.iter().copied());
        for (name, value) in record.fields() {
            self.key(name);
            self.value(value.id);
        }
        self.out.push('}');
    }

    fn value(&mut self, id: Id) {
        let store = self.store;
        match store.op(id) {
            Op::Unset => self.out.push_str("null"),
            Op::Bit | Op::Int => store.write_value(&mut self.out, id),
            Op::String | Op::Code => self.string(&store.symbols[store.symbol(id)]),
            Op::Bits | Op::List => self.sequence(['[', ']'], store.operands(id), |json, &item| json.value(item)),
            _ => self.object(id),
        }
    }

    fn object(&mut self, id: Id) {
        let store = self.store;
        let text = store.text(id);
        self.out.push_str(r#"{"printable":"#);
        self.string(&text);
        let (source, index) = store.bit_source(id);
        let kind = match store.op(id) {
            op @ (Op::Def | Op::Variable) => {
                let kind = if op == Op::Def { "def" } else { "var" };
                self.member(kind, &text);
                kind
            }
            Op::BitOf if store.op(source) == Op::Variable => {
                self.raw(format_args!(r#","index":{index}"#));
                self.member("var", &store.symbols[store.symbol(source)]);
                "varbit"
            }
            Op::Dag => {
                self.dag(store.operands(id));
                "dag"
            }
            _ => "complex",
        };
        self.member("kind", kind);
        self.out.push('}');
    }

    fn dag(&mut self, operands: &[Id]) {
        self.key("operator");
        self.value(operands[0]);
        if let Some(name) = self.store.as_str(operands[1]) {
            self.member("name", name);
        }
        self.key("args");
        self.sequence(['[', ']'], operands[2..].chunks(2), |json, argument| {
            json.sequence(['[', ']'], argument, |json, &part| json.value(part));
        });
    }

    fn raw(&mut self, text: fmt::Arguments<'_>) {
        self.out.write_fmt(text).expect("a string takes any text");
    }

    /// Starts a member of an object that has one already.
    fn key(&mut self, key: &str) {
        self.out.push(',');
        self.string(key);
        self.out.push(':');
    }

    fn member(&mut self, key: &str, text: &str) {
        self.key(key);
        self.string(text);
    }

    fn sequence<T>(
        &mut self,
        brackets: [char; 2],
        items: impl IntoIterator<Item = T>,
        mut write: impl FnMut(&mut Self, T),
    ) {
        self.out.push(brackets[0]);
        for (index, item) in items.into_iter().enumerate() {
            self.out.push_str(if index == 0 { "" } else { "," });
            write(self, item);
        }
        self.out.push(brackets[1]);
    }

    fn strings<'s>(&mut self, items: impl IntoIterator<Item = &'s str>) {
        self.sequence(['[', ']'], items, Self::string);
    }

    fn string(&mut self, mut text: &str) {
        self.out.push('"');
        while let Some(at) = text.bytes().position(|byte| byte < b' ' || byte == b'"' || byte == b'\\') {
            self.out.push_str(&text[..at]);
            match text.as_bytes()[at] {
                b'\n' => self.out.push_str("\\n"),
                b'\t' => self.out.push_str("\\t"),
                byte @ ..b' ' => self.raw(format_args!("\\u{byte:04x}")),
                byte => self.out.extend(['\\', byte.into()]),
            }
            text = &text[at + 1..];
        }
        self.out.extend([text, "\""]);
    }
}
