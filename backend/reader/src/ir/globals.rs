//! Variables, functions and aliases, and the symbols that they become.

use std::sync::Arc;

use gcn_isa::{Intrinsic, Type};
use gcn_mir::{Alias, Global, Linkage, Result, Space, Symbol, SymbolData, SymbolKind, ValueDef, Visibility};

use super::{ConstantId, Signature, SignatureAttributes, Translator, TypeId, Typed};
use crate::error::{invalid, quoted, unsupported};
use crate::limits;

/// A variable, a function or an alias. It may be used before it is declared.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct GlobalId(u32);

/// LLVM's linkages, as far as they differ in a code object.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Linking {
    Plain(Linkage),
    /// `available_externally`: the definition is only a copy of one elsewhere.
    Copy,
    /// `appending`, which only LLVM's own lists have.
    List,
}

/// A calling convention.
#[derive(Clone, PartialEq, Eq, Debug)]
pub enum Convention {
    Callable,
    Kernel,
    /// Another one, by its name or its number.
    Other(Box<str>),
}

impl Convention {
    /// The convention that LLVM gives this number.
    pub fn from_number(number: u64) -> Self {
        match number {
            0 | 8 | 9 | 75 => Self::Callable,
            76 | 91 => Self::Kernel,
            _ => Self::Other(format!("cc {number}").into()),
        }
    }

    pub(super) fn check(&self) -> Result<Self> {
        match self {
            Self::Other(name) => unsupported(format_args!("the calling convention {}", quoted(name.as_bytes()))),
            known => Ok(known.clone()),
        }
    }
}

/// What callers need to know of a function.
#[derive(Debug)]
pub struct Header {
    pub signature: Arc<Signature>,
    pub attributes: Arc<SignatureAttributes>,
    pub convention: Convention,
    pub has_body: bool,
}

/// A variable.
#[derive(Clone, Debug)]
pub struct Variable {
    pub ty: TypeId,
    pub initializer: Option<ConstantId>,
    pub align_log2: Option<u8>,
    /// Whether neither the device nor the host writes it.
    pub is_constant: bool,
    pub is_thread_local: bool,
}

/// What a global is.
#[derive(Clone, Debug)]
pub enum Entity {
    Variable(Variable),
    Function(Arc<Header>),
    Alias(ConstantId),
}

/// A global as the module declares or defines it.
#[derive(Clone, Debug)]
pub struct Declaration {
    pub entity: Entity,
    /// The type of its address.
    pub pointer: TypeId,
    pub linking: Linking,
    pub visibility: Visibility,
    /// Empty for the usual one.
    pub section: Vec<u8>,
}

/// What a use of a global stands for.
#[derive(Clone, Copy)]
pub(super) enum Meaning {
    /// Not linked yet, or a list of LLVM's that is dropped.
    Nothing,
    Symbol(Symbol),
    Alias(ConstantId),
    /// `None` if it is not supported.
    Intrinsic(Option<Intrinsic>),
}

#[derive(Clone)]
struct Entry {
    /// Empty if it has only a number.
    name: Vec<u8>,
    source: u32,
    declaration: Option<Declaration>,
    meaning: Meaning,
}

/// The globals of a module.
#[derive(Clone, Default)]
pub(super) struct Globals {
    entries: Vec<Entry>,
    /// In the order of their declarations.
    declared: Vec<GlobalId>,
    /// The global that each symbol came from.
    origins: Vec<GlobalId>,
    /// The processor that the triple names, if it names one.
    pub triple_cpu: String,
}

impl Globals {
    pub fn name(&self, id: GlobalId) -> &[u8] {
        &self.entries[id.0 as usize].name
    }

    #[inline]
    pub fn meaning(&self, id: GlobalId) -> Meaning {
        self.entries[id.0 as usize].meaning
    }

    fn declaration(&self, id: GlobalId) -> Option<&Declaration> {
        self.entries[id.0 as usize].declaration.as_ref()
    }

    /// The header of the function that a symbol names.
    pub fn header(&self, symbol: Symbol) -> Option<Arc<Header>> {
        match &self.declaration(self.origins[symbol.index()])?.entity {
            Entity::Function(header) => Some(header.clone()),
            _ => None,
        }
    }

    /// The symbol and the header of a function that has a body.
    pub fn definition(&self, id: GlobalId) -> Result<(Symbol, Arc<Header>)> {
        match self.meaning(id) {
            Meaning::Symbol(symbol) if let Some(header) = self.header(symbol) => Ok((symbol, header)),
            _ => invalid(format!("{} cannot have a body", quoted(self.name(id)))),
        }
    }
}

fn intrinsic(name: &[u8]) -> Meaning {
    if name.starts_with(b"llvm.dbg.") {
        return Meaning::Intrinsic(Some(Intrinsic::Ignored));
    }
    Meaning::Intrinsic(str::from_utf8(name).ok().and_then(Intrinsic::find))
}

impl Translator {
    /// Checks the target triple, and notes the processor that one such as `amdgpu9.42-amd-amdhsa` names.
    pub fn set_triple(&mut self, triple: &[u8]) -> Result<()> {
        let text = String::from_utf8_lossy(triple);
        let mut fields = text.split('-');
        let (architecture, system) = (fields.next().unwrap_or(""), fields.nth(1).unwrap_or(""));
        let version = architecture.strip_prefix("amdgpu");
        let is_gcn = matches!(architecture, "" | "amdgcn") || version.is_some();
        if !is_gcn || !matches!(system, "" | "unknown" | "amdhsa") {
            return unsupported(format_args!("the target {}", quoted(triple)))
                .map_err(|error| error.with_help("gcn compiles for `amdgcn-amd-amdhsa`"));
        }
        if let Some((major, rest)) = version.and_then(|version| version.split_once('.'))
            && rest.len() == 2
        {
            self.globals.triple_cpu = format!("gfx{major}{rest}");
        }
        Ok(())
    }

    /// A global that has not been mentioned before. An intrinsic needs no declaration, and all others do.
    pub fn new_global(&mut self, name: Vec<u8>) -> GlobalId {
        let meaning = if name.starts_with(b"llvm.") { intrinsic(&name) } else { Meaning::Nothing };
        self.globals.entries.push(Entry { name, source: self.body.builder.source, declaration: None, meaning });
        GlobalId(self.globals.entries.len() as u32 - 1)
    }

    /// The name of a global.
    pub fn global_name(&self, id: GlobalId) -> &[u8] {
        self.globals.name(id)
    }

    /// Declares or defines a global.
    pub fn declare(&mut self, id: GlobalId, declaration: Declaration) -> Result<()> {
        let entry = &mut self.globals.entries[id.0 as usize];
        if entry.declaration.replace(declaration).is_some() {
            return invalid(format!("the global {} is defined twice", quoted(&entry.name)));
        }
        entry.source = self.body.builder.source;
        self.globals.declared.push(id);
        Ok(())
    }

    /// Whether a function's body is compiled. A copy of a definition that is elsewhere is not.
    pub fn needs_body(&self, id: GlobalId) -> bool {
        self.globals.declaration(id).is_some_and(|declaration| declaration.linking != Linking::Copy)
    }

    /// Makes the symbols, once all globals, named types and initializers are known: first the variables and then the
    /// functions, each in the order of the input.
    pub fn link(&mut self) -> Result<()> {
        let mut declared = std::mem::take(&mut self.globals.declared);
        declared.sort_by_key(|&id| self.globals.declaration(id).map(|it| !matches!(it.entity, Entity::Variable(_))));
        for &id in &declared {
            self.body.builder.source = self.globals.entries[id.0 as usize].source;
            self.globals.entries[id.0 as usize].meaning = self.make_symbol(id)?;
        }
        let mut room = limits::INITIALIZER_BYTES;
        for &id in &declared {
            self.body.builder.source = self.globals.entries[id.0 as usize].source;
            match (self.globals.meaning(id), self.globals.declaration(id).map(|it| &it.entity)) {
                (Meaning::Symbol(symbol), Some(&Entity::Variable(Variable { ty, initializer: Some(value), .. })))
                    if self.module.symbols[symbol].is_defined =>
                {
                    let mut kind = std::mem::take(&mut self.module.symbols[symbol].kind);
                    if let SymbolKind::Global(global) = &mut kind {
                        self.initialize(global, ty, value, &mut room)?;
                    }
                    self.module.symbols[symbol].kind = kind;
                }
                (Meaning::Alias(_), _) => self.export_alias(id)?,
                _ => {}
            }
        }
        Ok(())
    }

    fn make_symbol(&mut self, id: GlobalId) -> Result<Meaning> {
        let entry = &self.globals.entries[id.0 as usize];
        let Some(declaration) = &entry.declaration else { return Ok(Meaning::Nothing) };
        let (kind, has_definition) = match &declaration.entity {
            Entity::Alias(target) => return Ok(Meaning::Alias(*target)),
            Entity::Function(_) if let Meaning::Intrinsic(_) = entry.meaning => return Ok(entry.meaning),
            Entity::Variable(_)
                if declaration.section == b"llvm.metadata"
                    || matches!(&entry.name[..], b"llvm.used" | b"llvm.compiler.used") =>
            {
                return Ok(Meaning::Nothing);
            }
            _ if declaration.linking == Linking::List => {
                return unsupported(format_args!("the appending global {}", quoted(&entry.name)));
            }
            _ if !declaration.section.is_empty() => {
                return unsupported(format_args!("the section {}", quoted(&declaration.section)));
            }
            Entity::Variable(variable) if variable.is_thread_local => return unsupported("`thread_local`"),
            Entity::Function(header) => (SymbolKind::Function, header.has_body),
            Entity::Variable(variable) => {
                let is_opaque =
                    variable.initializer.is_none() && self.types[variable.ty].class == super::Class::Nothing;
                let layout = if is_opaque { Default::default() } else { self.types.layout(variable.ty)? };
                let space = self.types.space(declaration.pointer).unwrap_or(Space::Flat);
                // An optimizer takes this much for granted of a definition that states no alignment.
                let usual_align_log2 = match layout.bytes {
                    _ if variable.initializer.is_none() || space == Space::Local => layout.align_log2,
                    ..=16 => layout.preferred_align_log2,
                    _ => layout.preferred_align_log2.max(4),
                };
                let global = Global {
                    space,
                    bytes: layout.bytes,
                    align_log2: variable.align_log2.unwrap_or(usual_align_log2),
                    is_constant: variable.is_constant,
                    ..Global::default()
                };
                (SymbolKind::Global(global), variable.initializer.is_some())
            }
        };
        self.globals.origins.push(id);
        Ok(Meaning::Symbol(self.module.symbols.push(SymbolData {
            name: symbol_name(&entry.name, self.module.symbols.len())?,
            kind,
            is_defined: has_definition && declaration.linking != Linking::Copy,
            linkage: if let Linking::Plain(linkage) = declaration.linking { linkage } else { Linkage::External },
            visibility: declaration.visibility,
            source: entry.source,
        })))
    }

    /// The symbol with a name that the intrinsic `user` gives. The module need not declare it.
    pub(super) fn linker_symbol(&mut self, user: GlobalId, name: &str) -> Result<Symbol> {
        self.budget.spend(self.module.symbols.len())?;
        if let Some((symbol, _)) = self.module.symbols.iter().find(|(_, data)| data.name == name) {
            return Ok(symbol);
        }
        let (name, kind) = (symbol_name(name.as_bytes(), 0)?, SymbolKind::Global(Global::default()));
        self.globals.origins.push(user);
        Ok(self.module.symbols.push(SymbolData {
            name,
            kind,
            source: self.body.builder.source,
            ..SymbolData::default()
        }))
    }

    /// Uses of an alias go straight to its target, so only other modules need its name.
    fn export_alias(&mut self, id: GlobalId) -> Result<()> {
        let target = self.global_address(id, 0)?.value();
        let ValueDef::Address(symbol, offset) = self.body.builder.func.def(target) else {
            return unsupported("an alias of something other than a global");
        };
        if let Some(&Declaration { linking: Linking::Plain(linkage), visibility, .. }) = self.globals.declaration(id)
            && linkage != Linkage::Internal
        {
            let name = symbol_name(self.globals.name(id), self.module.symbols.len() + self.module.aliases.len())?;
            self.module.aliases.push(Alias { name, symbol, offset, linkage, visibility });
        }
        Ok(())
    }

    /// The address of a global, as a value of the current function.
    pub(super) fn global_address(&mut self, id: GlobalId, depth: u32) -> Result<Typed> {
        let name = || quoted(self.globals.name(id));
        match (self.globals.meaning(id), self.globals.declaration(id)) {
            (Meaning::Alias(target), _) => self.constant_within(target, depth),
            (Meaning::Symbol(symbol), Some(&Declaration { pointer, .. })) => {
                let ty: Type = self.types[pointer].mir;
                Ok(Typed::single(pointer, self.body.builder.func.address(ty, symbol, 0)))
            }
            (Meaning::Nothing, None) => invalid(format!("the global {} is not defined", name())),
            _ => invalid(format!("{} has no address", name())),
        }
    }
}

/// The name in the object file of the global with this name in IR, and this place among the symbols.
fn symbol_name(name: &[u8], place: usize) -> Result<String> {
    // A first byte of 1 asks for the rest as it is.
    match str::from_utf8(name.strip_prefix(b"\x01").unwrap_or(name)) {
        Ok("") => Ok(format!("__unnamed_{}", place + 1)),
        Ok(name) if !name.contains('\0') => Ok(name.to_owned()),
        _ => unsupported(format_args!("the name {}, which has a zero byte or is not UTF-8", quoted(name))),
    }
}
