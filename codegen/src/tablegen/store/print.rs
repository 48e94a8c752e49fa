//! Types, values and records as text, spelt as `llvm-tblgen` spells them.

use std::fmt::Write;

use super::{Id, Op, RecordId, Store, Ty, Type};
use crate::tablegen::limits;

/// Open values share their parts, so their text can be far larger than they are. What is over the limit becomes `...`.
struct Printer<'a> {
    store: &'a Store,
    out: &'a mut String,
    /// The length of `out` at which to stop.
    end: usize,
    depth: usize,
}

impl Store {
    pub fn type_text(&self, ty: Ty) -> String {
        match self.kind(ty) {
            Type::None => "?".into(),
            Type::Bit => "bit".into(),
            Type::Int => "int".into(),
            Type::String => "string".into(),
            Type::Dag => "dag".into(),
            Type::Bits(width) => format!("bits<{width}>"),
            Type::List(element) => format!("list<{}>", self.type_text(element)),
            Type::Record => {
                let mut names: Vec<_> = self.classes_of(ty).iter().map(|&class| self.name_of(class)).collect();
                names.sort_unstable();
                if let [name] = names[..] { name.into() } else { format!("{{{}}}", names.join(", ")) }
            }
        }
    }

    pub fn write_value(&self, out: &mut String, id: Id) {
        let most = if id.is_open() { 1 << 20 } else { 16 * limits::VALUE_SIZE };
        Printer { store: self, end: out.len() + most, out, depth: 0 }.value(id);
    }

    pub fn text(&self, id: Id) -> String {
        let mut text = String::new();
        self.write_value(&mut text, id);
        text
    }

    /// A string's own text, or any other value as it is written.
    pub fn unquoted(&self, id: Id) -> String {
        self.as_str(id).map_or_else(|| self.text(id), str::to_owned)
    }

    /// The value for a message: in backticks, and shortened.
    pub fn brief(&self, id: Id) -> String {
        const LONGEST: usize = 72;
        let mut text = String::new();
        Printer { store: self, out: &mut text, end: LONGEST, depth: 0 }.value(id);
        let cut = text.find('\n').unwrap_or(text.len()).min(text.floor_char_boundary(LONGEST));
        format!("`{}{}`", &text[..cut], if cut < text.len() { "..." } else { "" })
    }

    /// The value and its type, for a message.
    pub fn describe(&self, id: Id) -> String {
        match self.ty(id) {
            Ty::NONE => self.brief(id),
            Ty::RECORD => format!("the record {}", self.brief(id)),
            ty => format!("{} of type `{}`", self.brief(id), self.type_text(ty)),
        }
    }

    /// A class or def as `--print-records` shows it, without the keyword.
    pub fn write_record(&self, out: &mut String, record: RecordId) {
        out.push_str(self.name_of(record));
        let parameters = self[record].class.as_ref().map_or(&[][..], |class| &class.template.parameters);
        for (index, parameter) in parameters.iter().enumerate() {
            out.push_str(if index == 0 { "<" } else { ", " });
            let name = &self.symbols[self.symbol(parameter.variable)];
            self.write_declaration(out, self.ty(parameter.variable), name, parameter.default);
        }
        out.push_str(if parameters.is_empty() { " {" } else { "> {" });
        for (index, class) in self.lineage(record).into_iter().enumerate() {
            out.push_str(if index == 0 { "\t// " } else { " " });
            out.push_str(self.name_of(class));
        }
        out.push('\n');
        for (prefix, open) in [("  field ", true), ("  ", false)] {
            for (field, &value) in self.fields(record).iter().zip(&self[record].values) {
                if field.may_stay_open == open {
                    out.push_str(prefix);
                    self.write_declaration(out, field.ty, &self.symbols[field.name], value);
                    out.push_str(";\n");
                }
            }
        }
        out.push_str("}\n");
    }

    fn write_declaration(&self, out: &mut String, ty: Ty, name: &str, value: Id) {
        let ty = if self.op(value) == Op::Code { "code".into() } else { self.type_text(ty) };
        out.extend([&ty, " ", name, " = "]);
        self.write_value(out, value);
    }
}

impl Printer<'_> {
    fn value(&mut self, id: Id) {
        if self.out.len() > self.end || self.depth > limits::NESTING + 1 {
            return self.out.push_str("...");
        }
        self.depth += 1;
        let store = self.store;
        let operands = store.operands(id);
        let symbol = || &store.symbols[store.symbol(id)];
        match store.op(id) {
            Op::Unset | Op::Absent => self.out.push('?'),
            Op::Bit | Op::Int => drop(write!(self.out, "{}", store.number(id))),
            Op::AnonymousName => drop(write!(self.out, "anonymous_{}", store.number(id))),
            Op::String => self.out.extend(["\"", symbol(), "\""]),
            Op::Code => self.out.extend(["[{", symbol(), "}]"]),
            Op::Variable => self.out.push_str(symbol()),
            Op::Def => self.out.extend(store.as_def(id).map(|record| store.name_of(record))),
            Op::Bits => self.sequence("{ ", operands.iter().rev(), " }"),
            Op::List => self.sequence("[", operands, "]"),
            Op::Dag => self.dag(operands),
            Op::BitOf => self.pair(operands, "{", "}"),
            Op::Element | Op::Slice => self.pair(operands, "[", "]"),
            Op::Through => self.pair(operands, "...", ""),
            Op::Member => {
                self.value(operands[0]);
                self.out.extend([".", store.as_str(operands[1]).unwrap_or_default()]);
            }
            Op::Instance => {
                self.out.extend([&store.type_text(store.ty(id)), "<"]);
                let given = operands.iter().enumerate().filter(|(_, argument)| **argument != Id::ABSENT);
                for (count, (index, &argument)) in given.enumerate() {
                    let _ = write!(self.out, "{}{index}: ", if count == 0 { "" } else { ", " });
                    self.value(argument);
                }
                self.out.push('>');
            }
            Op::Cond => {
                for (index, case) in operands.chunks(2).enumerate() {
                    self.out.push_str(if index == 0 { "!cond(" } else { ", " });
                    self.pair(case, ": ", "");
                }
                self.out.push(')');
            }
            op => self.operation(op, store.ty(id), operands),
        }
        self.depth -= 1;
    }

    fn operation(&mut self, op: Op, ty: Ty, operands: &[Id]) {
        let (stated, operands) = match op {
            Op::Cast | Op::GetDagArg => (Some(ty), operands),
            Op::Instances => (self.store.element_type(ty), operands),
            Op::IsA | Op::Exists => (Some(self.store.ty(operands[1])), &operands[..1]),
            _ => (None, operands),
        };
        self.out.extend(["!", op.spelling()]);
        if let Some(ty) = stated {
            self.out.extend(["<", &self.store.type_text(ty), ">"]);
        }
        self.sequence("(", operands, ")");
    }

    fn pair(&mut self, operands: &[Id], between: &str, after: &str) {
        self.value(operands[0]);
        self.out.push_str(between);
        self.value(operands[1]);
        self.out.push_str(after);
    }

    fn sequence<'v>(&mut self, open: &str, items: impl IntoIterator<Item = &'v Id>, close: &str) {
        self.out.push_str(open);
        for (index, &item) in items.into_iter().enumerate() {
            self.out.push_str(if index == 0 { "" } else { ", " });
            self.value(item);
        }
        self.out.push_str(close);
    }

    fn dag(&mut self, operands: &[Id]) {
        for (index, pair) in operands.chunks(2).enumerate() {
            self.out.push_str(["(", " ", ", "][index.min(2)]);
            self.value(pair[0]);
            if let Some(name) = self.store.as_str(pair[1]) {
                self.out.extend([":$", name]);
            }
        }
        self.out.push(')');
    }
}
