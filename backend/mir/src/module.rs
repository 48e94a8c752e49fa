//! A module: functions, globals and the symbols that name them.

use cranelift_entity::PrimaryMap;

use crate::{Attributes, Error, Function, Parameter, Space, Symbol};

/// Who else may refer to a symbol, or define it.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub enum Linkage {
    /// Other modules may refer to it.
    #[default]
    External,
    /// Another module's definition wins over this one.
    Weak,
    /// Only this module sees it.
    Internal,
}

/// ELF's symbol visibilities.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
#[allow(missing_docs)]
pub enum Visibility {
    #[default]
    Default,
    Hidden,
    Protected,
}

/// A variable in memory.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
pub struct Global {
    /// Where it is.
    pub space: Space,
    /// Its size. An undefined LDS variable of no size is the dynamic LDS.
    pub bytes: u64,
    /// Its alignment, as a power of two.
    pub align_log2: u8,
    /// Whether nothing writes it.
    pub is_constant: bool,
    /// Whether it stands for named barriers, one for each 16 bytes.
    pub is_barrier: bool,
    /// Its first bytes; the rest are zero. `None` if they are `undef`, or if it is defined elsewhere.
    pub contents: Option<Vec<u8>>,
    /// The 64-bit pointers among its contents: their offset, the symbol that they point at, and an addend.
    pub pointers: Vec<(u64, Symbol, i64)>,
}

/// What a symbol names.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
pub enum SymbolKind {
    /// Code.
    #[default]
    Function,
    /// Data.
    Global(Global),
}

/// A named function or global.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
pub struct SymbolData {
    /// Its name in the object file.
    pub name: String,
    /// What it names.
    pub kind: SymbolKind,
    /// Whether this module defines it.
    pub is_defined: bool,
    /// Who else may refer to it.
    pub linkage: Linkage,
    /// Who sees it once it is linked.
    pub visibility: Visibility,
    /// Whether all definitions of a weak symbol mean the same, as those of LLVM's `_odr` linkages do.
    pub is_equivalent: bool,
    /// Whether every module that uses it defines it too, so that one that does not may leave it out.
    pub is_discardable: bool,
    /// Whether its definition is only a copy of one elsewhere, to look into: LLVM's `available_externally`.
    pub is_copy: bool,
    /// Whether it stays even if nothing refers to it: LLVM's `llvm.used`.
    pub is_retained: bool,
    /// The section that it asks for. Empty for the usual one.
    pub section: String,
    /// Why it cannot be compiled. That is an error only if the program turns out to need it.
    pub refusal: Option<Box<Error>>,
    /// The byte offset of its declaration in the input.
    pub source: u32,
}

impl SymbolData {
    /// Each call of an intrinsic that is not supported has a symbol of its own, whose name has this and a number added.
    pub const UNSUPPORTED: &str = ".unsupported.";

    /// Its name without that.
    pub fn name_in_source(&self) -> &str {
        self.name.split_once(Self::UNSUPPORTED).filter(|_| self.refusal.is_some()).map_or(&self.name, |parts| parts.0)
    }

    /// The symbols that its contents point at.
    pub fn pointees(&self) -> impl Iterator<Item = Symbol> {
        let pointers = if let SymbolKind::Global(global) = &self.kind { &global.pointers[..] } else { &[] };
        pointers.iter().map(|&(_, symbol, _)| symbol)
    }

    /// Whether the program is sure to get this definition, or one that means the same.
    pub fn is_final(&self) -> bool {
        self.is_defined && (self.linkage != Linkage::Weak || self.is_equivalent) && self.refusal.is_none()
    }

    /// Whether it may be left out once nothing in the module refers to it.
    pub fn may_be_dropped(&self) -> bool {
        let is_optional = self.linkage == Linkage::Internal || self.is_discardable;
        !self.is_defined || self.is_copy || is_optional && !self.is_retained
    }

    /// Whether a loader may bind it to another object's definition, so that code must find it through the GOT.
    pub fn is_preemptible(&self) -> bool {
        self.linkage != Linkage::Internal && self.visibility == Visibility::Default
    }
}

/// A module's functions and globals.
pub type Symbols = PrimaryMap<Symbol, SymbolData>;

/// A further name for a symbol, which only other modules use.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Alias {
    /// Its name in the object file.
    pub name: String,
    /// What it names.
    pub symbol: Symbol,
    /// How many bytes into that it points.
    pub offset: i32,
    /// Who else may refer to it.
    pub linkage: Linkage,
    /// Who sees it once it is linked.
    pub visibility: Visibility,
}

/// What one input holds.
#[derive(Clone, Debug, Default)]
pub struct Module {
    /// Every function and global, defined or not.
    pub symbols: Symbols,
    /// The functions that it defines.
    pub functions: Vec<Function>,
    /// The further names that it exports.
    pub aliases: Vec<Alias>,
    /// The system of its triple, if it has one.
    pub system: Option<gcn_isa::System>,
    /// The code object version that it asks for: 5 or 6.
    pub code_object_version: Option<u32>,
    /// The features that it asks for where the processor has the choice, such as `+xnack`.
    pub features: Vec<String>,
    /// The version of OpenCL C that it was written in.
    pub opencl_version: Option<(u32, u32)>,
    /// The format strings of OpenCL's `printf`, as the runtime wants them.
    pub printf_formats: Vec<String>,
    /// Where its code is in the user's program.
    pub lines: crate::Lines,
}

impl Module {
    /// The first [refusal](SymbolData::refusal) in the input, as an error.
    pub fn check_supported(&self) -> crate::Result<()> {
        let refusals = self.symbols.values().filter_map(|data| data.refusal.as_ref());
        refusals.min_by_key(|error| error.offset).map_or(Ok(()), |error| Err(error.clone()))
    }

    /// Adds the symbol of a kernel. Gives its empty function, to be built and then added to [`Self::functions`].
    pub fn declare_kernel(&mut self, name: &str, parameters: Vec<Parameter>) -> Function {
        let symbol = self.symbols.push(SymbolData { name: name.into(), is_defined: true, ..SymbolData::default() });
        Function::new(symbol, Attributes { is_kernel: true, parameters, ..Attributes::default() })
    }
}
