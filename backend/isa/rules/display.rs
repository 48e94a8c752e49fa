//! Spells rules as patterns are written, and says why one does not apply.

use std::fmt;

use super::{Node, Patterns, Rule, Stop, Term};
use crate::{Type, TypeKind};

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:#} => {}", self.source(), self.result())?;
        let features = self.needs().filter(|need| matches!(need.node(), Node::Feature(_)));
        for (index, condition) in self.conditions().chain(features).enumerate() {
            write!(f, "{}{condition}", if index == 0 { " when " } else { ", " })?;
        }
        Ok(())
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self} at {}", self.place())
    }
}

impl fmt::Debug for Patterns {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Patterns").field("rules", &self.rows.len()).finish_non_exhaustive()
    }
}

/// The alternate form states the type of the first variable.
impl fmt::Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(f, &mut f.alternate())
    }
}

impl fmt::Debug for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Term {
    fn write(self, f: &mut fmt::Formatter<'_>, states_type: &mut bool) -> fmt::Result {
        if let Some(callee) = self.callee() {
            return write!(f, "{callee:?}");
        }
        let name = self.name();
        match self.node() {
            Node::Variable if std::mem::take(states_type) => return write!(f, "{}:${}", self.ty(), name.unwrap_or("")),
            Node::Variable => return write!(f, "${}", name.unwrap_or("")),
            Node::Feature(feature) => return write!(f, "{feature:?}"),
            Node::Constant(bits) => write_constant(f, self.ty(), bits)?,
            _ => {
                write!(f, "({}", self.operator())?;
                self.write_args(f, " ", states_type)?;
                f.write_str(")")?;
            }
        }
        name.iter().try_for_each(|name| write!(f, ":${name}"))
    }

    fn write_args(self, f: &mut fmt::Formatter<'_>, first: &str, states_type: &mut bool) -> fmt::Result {
        for (index, arg) in self.args().enumerate() {
            if (self.node(), arg.node(), arg.name_id()) == (Node::Seq, Node::Seq, None) && index > 0 {
                return arg.write_args(f, ", ", states_type);
            }
            f.write_str(if index == 0 { first } else { ", " })?;
            arg.write(f, states_type)?;
        }
        Ok(())
    }

    fn operator(self) -> String {
        match self.node() {
            Node::Operation(_) if self.args().next().and_then(Self::callee).is_some() => "call".into(),
            Node::Operation(operator) => {
                let name = operator.opcode.name();
                name.strip_prefix("G_").map_or_else(|| name.to_owned(), str::to_lowercase)
            }
            Node::Instruction(opcode) => opcode.name().to_owned(),
            Node::Modifier(modifier) => format!("{modifier:?}"),
            Node::Register(reg) => reg.to_string().to_uppercase(),
            Node::Query(query) => query.name().to_owned(),
            Node::Function(_, name) => self.table.name(name).to_owned(),
            builtin => snake_case(&format!("{builtin:?}")),
        }
    }
}

fn snake_case(name: &str) -> String {
    let mut words = String::new();
    for letter in name.chars() {
        if letter.is_uppercase() && !words.is_empty() {
            words.push('_');
        }
        words.push(letter.to_ascii_lowercase());
    }
    words
}

fn write_constant(f: &mut fmt::Formatter<'_>, ty: Type, bits: u64) -> fmt::Result {
    let spare = 64u32.saturating_sub(ty.bits());
    match (ty, (bits as i64) << spare >> spare) {
        (Type::F32, _) => write!(f, "\"{:?}\"", f32::from_bits(bits as u32)),
        (Type::F64, _) => write!(f, "\"{:?}\"", f64::from_bits(bits)),
        _ if bits <= 64 => write!(f, "{bits}"),
        (_, small @ -64..0) if ty.kind() == TypeKind::Int => write!(f, "{small}"),
        _ => write!(f, "{bits:#x}"),
    }
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Shape(term) => write!(f, "no operand is {term}"),
            Self::Obstacle(term, why) => write!(f, "{term} {why}"),
            Self::Differs(term) => write!(f, "{term} stands for two different values"),
            Self::NotConstant(term) => write!(f, "{term} is not a constant"),
            Self::False(term) => write!(f, "{term} does not hold"),
            Self::Undefined(term) => write!(f, "{term} has no value"),
            Self::Lacks(term) if let Node::Instruction(opcode) = term.node() => write!(f, "the target has no {opcode}"),
            Self::Lacks(term) => write!(f, "the target lacks {term}"),
            Self::Selectable => f.write_str("the target can select the operation"),
        }
    }
}
