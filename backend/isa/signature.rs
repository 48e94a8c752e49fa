//! Whether operands have the types that an operation takes.

use crate::opcode::{Flags, Opcode};
use crate::table::{Span, generated};
use crate::types::Type;

generated!("signatures");

/// What a type variable may stand for.
#[derive(Clone, Copy)]
enum Kind {
    Any,
    Int,
    Float,
}

impl Opcode {
    /// Whether it is an operation that has just these results and sources. Variadic sources may have any type.
    ///
    /// Unless it takes vectors whole, all its operands have as many elements, but for sources of a fixed scalar type,
    /// which may also be one scalar for all of them.
    pub fn takes(self, result_count: usize, types: &[Type]) -> bool {
        let Some(&(variables, is_variadic)) = SIGNATURES.get(self.index()) else { return false };
        let variables = variables.of(&VARIABLES);
        let has_enough = types.len() == variables.len() || is_variadic && types.len() > variables.len();
        if result_count != self.def_count() || !has_enough {
            return false;
        }
        let first_variable = variables.iter().position(Option::is_some);
        let lanes = first_variable.filter(|_| !self.flags().contains(Flags::WHOLE)).map(|index| types[index].lanes());
        types.iter().zip(variables).zip(self.operands()).enumerate().all(|(index, ((&ty, variable), info))| {
            match variable {
                Some((kind, first)) => {
                    let is_of_kind = match kind {
                        Kind::Any => true,
                        Kind::Int => !ty.is_float(),
                        Kind::Float => ty.is_float(),
                    };
                    is_of_kind && ty == types[usize::from(*first)] && lanes.is_none_or(|lanes| ty.lanes() == lanes)
                }
                None if info.ty == Type::VOID => true,
                None if info.ty.is_vector() => ty == info.ty,
                None => ty == info.ty.with_lanes(lanes.unwrap_or(1)) || ty == info.ty && index >= result_count,
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use crate::{Opcode, Type};

    fn takes(opcode: Opcode, types: &str) -> bool {
        opcode.takes(1, &types.split(' ').map(|ty| ty.parse().unwrap()).collect::<Vec<Type>>())
    }

    #[test]
    fn a_variable_is_one_type_of_its_kind() {
        assert!(takes(Opcode::G_FMA, "v2f16 v2f16 v2f16 v2f16"));
        assert!(!takes(Opcode::G_FMA, "f32 f32 f64 f32"));
        assert!(!takes(Opcode::G_FMA, "i32 i32 i32 i32"));
        assert!(!takes(Opcode::G_FMA, "f32 f32 f32"));
    }

    #[test]
    fn variadic_sources_are_free() {
        assert!(takes(Opcode::COLLECT, "i64 i32 f32"));
    }

    #[test]
    fn fixed_types_follow_the_elements() {
        assert!(takes(Opcode::G_FCLASS, "v2i1 v2f32 i32"));
        assert!(takes(Opcode::G_LDEXP, "v2f32 v2f32 v2i32"));
        assert!(!takes(Opcode::G_FCLASS, "i1 v2f32 i32"));
        assert!(!takes(Opcode::G_PERM, "v2i32 v2i32 v2i32 v2i32"));
    }
}
