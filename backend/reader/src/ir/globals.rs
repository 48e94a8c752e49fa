//! Variables, functions and aliases, as the module declares them. A library has thousands, so each takes few bytes.

use std::sync::Arc;

use gcn_isa::Intrinsic;
use gcn_mir::{Result, Stage, Symbol, Visibility};

use super::{ConstantId, Signature, SignatureAttributes, Span, Translator, TypeId};
use crate::error::{invalid, quoted, unsupported};

/// A variable, a function or an alias. It may be used before it is declared.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct GlobalId(pub(super) u32);

/// A [`Header`], which many functions may share.
#[derive(Clone, Copy, Debug)]
pub struct HeaderId(u32);

/// LLVM's linkages, as far as they differ in a code object.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Linking {
    External,
    Internal,
    /// `weak`, or if it `is_discardable`, `linkonce`. Their `_odr` forms are equivalent.
    Weak {
        is_equivalent: bool,
        is_discardable: bool,
    },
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
    Shader(Stage),
    /// Another one, by its name or its number.
    Other(Box<str>),
}

impl Convention {
    /// The convention that LLVM gives this number.
    pub fn from_number(number: u64) -> Self {
        match number {
            0 | 8 | 9 | 75 => Self::Callable,
            76 | 91 => Self::Kernel,
            87 => Self::Shader(Stage::Vertex),
            89 => Self::Shader(Stage::Pixel),
            90 => Self::Shader(Stage::Compute),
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
#[derive(Clone, Copy, Debug)]
pub struct Variable {
    pub ty: TypeId,
    pub initializer: Option<ConstantId>,
    pub align_log2: Option<u8>,
    /// Whether neither the device nor the host writes it.
    pub is_constant: bool,
    pub is_thread_local: bool,
}

/// What a global is.
#[derive(Clone, Copy, Debug)]
pub enum Entity {
    Variable(Variable),
    /// With the number by which the reader finds its body, if it has one.
    Function(HeaderId, u32),
    Alias(ConstantId),
}

/// A global as the module declares or defines it.
#[derive(Clone, Copy, Debug)]
pub struct Declaration {
    pub entity: Entity,
    /// The type of its address.
    pub pointer: TypeId,
    pub linking: Linking,
    pub visibility: Visibility,
    /// Empty for the usual one.
    pub section: Span,
}

/// What a use of a global stands for.
#[derive(Clone, Copy)]
pub(super) enum Meaning {
    /// Nothing has asked yet.
    Unknown,
    /// A list of LLVM's that is dropped.
    Nothing,
    Symbol(Symbol),
    Alias(ConstantId),
    /// `None` if it is not supported.
    Intrinsic(Option<Intrinsic>),
}

#[derive(Clone)]
pub(super) struct Entry {
    /// Empty if it has only a number.
    name: Span,
    pub source: u32,
    pub declaration: Option<Declaration>,
    pub meaning: Meaning,
}

/// The globals of a module.
#[derive(Clone, Default)]
pub(super) struct Globals {
    entries: Vec<Entry>,
    /// The names of globals and of sections.
    names: Vec<u8>,
    headers: Vec<Arc<Header>>,
    /// In the order of their declarations.
    pub declared: Vec<GlobalId>,
    /// The global that each symbol came from.
    pub origins: Vec<GlobalId>,
    /// The processor that the triple names, if it names one.
    pub triple_cpu: String,
}

impl std::ops::Index<GlobalId> for Globals {
    type Output = Entry;

    #[inline]
    fn index(&self, id: GlobalId) -> &Entry {
        &self.entries[id.0 as usize]
    }
}

impl std::ops::IndexMut<GlobalId> for Globals {
    fn index_mut(&mut self, id: GlobalId) -> &mut Entry {
        &mut self.entries[id.0 as usize]
    }
}

impl Globals {
    pub fn text(&self, span: Span) -> &[u8] {
        &self.names[span.range()]
    }

    pub fn name(&self, id: GlobalId) -> &[u8] {
        self.text(self[id].name)
    }

    /// The header of a global that is a function.
    pub fn header(&self, id: GlobalId) -> Option<&Arc<Header>> {
        match self[id].declaration?.entity {
            Entity::Function(header, _) => Some(&self.headers[header.0 as usize]),
            _ => None,
        }
    }

    /// The symbol and the header of a function that has a body.
    pub fn definition(&self, id: GlobalId) -> Result<(Symbol, Arc<Header>)> {
        match (self[id].meaning, self.header(id)) {
            (Meaning::Symbol(symbol), Some(header)) => Ok((symbol, header.clone())),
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
        let architecture = text.split('-').next().unwrap_or("");
        self.module.system = gcn_isa::System::of_triple(&text);
        let version = architecture.strip_prefix("amdgpu");
        let is_gcn = matches!(architecture, "" | "amdgcn") || version.is_some();
        if !is_gcn || self.module.system.is_none() {
            return unsupported(format_args!("the target {}", quoted(triple))).map_err(|error| {
                error.with_help("gcn compiles for `amdgcn-amd-amdhsa`, and shaders for `amdgcn-mesa-mesa3d`")
            });
        }
        if let Some((major, rest)) = version.and_then(|version| version.split_once('.'))
            && rest.len() == 2
        {
            self.globals.triple_cpu = format!("gfx{major}{rest}");
        }
        Ok(())
    }

    /// A global that has not been mentioned before. An intrinsic needs no declaration, and all others do.
    #[inline]
    pub fn new_global(&mut self, name: &[u8]) -> GlobalId {
        let meaning = if name.starts_with(b"llvm.") { intrinsic(name) } else { Meaning::Unknown };
        let name = self.keep_name(name);
        self.globals.entries.push(Entry { name, source: self.body.builder.source, declaration: None, meaning });
        GlobalId(self.globals.entries.len() as u32 - 1)
    }

    /// Makes room for about this many globals, whose names have this many bytes.
    pub fn reserve_globals(&mut self, count: usize, bytes: usize) {
        self.globals.entries.reserve(count);
        self.globals.declared.reserve(count);
        self.globals.names.reserve(bytes);
        self.constants.reserve(2 * count);
    }

    /// Keeps the name of a global or of a section.
    pub fn keep_name(&mut self, name: &[u8]) -> Span {
        Span::push(&mut self.globals.names, name.iter().copied())
    }

    /// Keeps a header for declarations.
    pub fn keep_header(&mut self, header: Header) -> HeaderId {
        self.globals.headers.push(Arc::new(header));
        HeaderId(self.globals.headers.len() as u32 - 1)
    }

    /// The name of a global.
    pub fn global_name(&self, id: GlobalId) -> &[u8] {
        self.globals.name(id)
    }

    /// Declares or defines a global.
    #[inline]
    pub fn declare(&mut self, id: GlobalId, declaration: Declaration) -> Result<()> {
        let entry = &mut self.globals[id];
        if entry.declaration.replace(declaration).is_some() {
            return invalid(format!("the global {} is defined twice", quoted(self.globals.name(id))));
        }
        // A variable is no intrinsic, whatever its name is.
        if matches!(declaration.entity, Entity::Variable(_)) {
            entry.meaning = Meaning::Unknown;
        }
        entry.source = self.body.builder.source;
        self.globals.declared.push(id);
        Ok(())
    }
}
