//! What an instruction says about each of its operands.

use crate::reg::Reg;
use crate::table::{Text, generated};
use crate::target::{Feature, Target};
use crate::types::Type;

generated!("operand_kinds");

/// One result or source of an opcode, in its most general form.
#[derive(Clone, Copy, Debug)]
pub struct OperandInfo {
    /// Its type: `i1` for SCC and for lane masks, and [`Type::VOID`] if each use decides. If it depends on the wave
    /// size this is for wave32; see [`Self::type_on`].
    pub ty: Type,
    /// What may stand there. Empty for an operation that is no instruction.
    pub accepts: Accepts,
    /// The modifiers that some form has for it.
    pub mods: SourceMods,
    /// The register that it always is. For a lane mask that is the pair, of which wave32 uses the low half.
    pub fixed: Option<Reg>,
    /// Its class, if that has only some of the registers of its kind and size.
    pub class: Option<crate::RegClass>,
    /// For a source, the result that is in the same register.
    pub tied: Option<u8>,
    /// For a result, whether it is written before all sources are read.
    pub early_clobber: bool,
    /// Whether it has one bit for each lane.
    pub is_mask: bool,
    /// Whether it is half of a register: it has 16 bits, or only its lowest bits count.
    pub is_half: bool,
    pub(crate) wave64_ty: Type,
    pub(crate) name: Text,
}

impl OperandInfo {
    /// An operand of an operation that is no instruction.
    pub(crate) const fn generic(name: Text, ty: Type) -> Self {
        let accepts = Accepts::empty();
        let mods = SourceMods::empty();
        Self {
            ty,
            accepts,
            mods,
            fixed: None,
            class: None,
            tied: None,
            early_clobber: false,
            is_mask: false,
            is_half: false,
            wave64_ty: ty,
            name,
        }
    }

    /// Its name in `defs/`, without the `$`.
    #[inline]
    pub fn name(&self) -> &'static str {
        self.name.get()
    }

    /// Its type with the target's wave size.
    #[inline]
    pub fn type_on(&self, target: Target) -> Type {
        if target.has(Feature::Wave64) { self.wave64_ty } else { self.ty }
    }
}

impl SourceMods {
    /// The constant is in a literal of 64 bits, even if one of 32 would do.
    pub const WIDE_LITERAL: Self = Self::LITERAL.union(Self::SEXT);
}
