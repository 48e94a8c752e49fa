//! The metadata that matters. A reader asks by name whether it does, and only then reads the node.

use std::ops::Range;

use gcn_isa::Flags;
use gcn_mir::{Inst, InstFlags, MemoryFlags, OpenClArgument, Result, Space};

use super::Translator;
use crate::error::{invalid, unsupported};

/// A metadata node or one of its operands.
#[derive(Clone, PartialEq, Debug)]
pub enum Node {
    Tuple(Vec<Node>),
    String(String),
    /// The bits of a constant integer or floating-point number.
    Number(u64),
    /// Anything else, and whatever lies deeper than [`Node::DEPTH`].
    Other,
}

impl Node {
    /// How many levels of tuples are looked at.
    pub const DEPTH: u32 = 2;

    pub(super) fn operands(&self) -> &[Self] {
        if let Self::Tuple(operands) = self { operands } else { &[] }
    }

    pub(super) fn as_str(&self) -> Option<&str> {
        if let Self::String(text) = self { Some(text) } else { None }
    }
}

/// What an attachment adds to an instruction.
#[derive(Clone, Copy, Debug, Default)]
pub struct Effect {
    flags: InstFlags,
    memory: MemoryFlags,
}

/// A kind of attachment to an instruction.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum InstructionNote {
    /// Its node does not matter.
    Marker(MemoryFlags),
    Accuracy,
    FencedSpaces,
    ExcludedSpaces,
    /// A list of alias scopes. It means this flag if it has that of Triton's asynchronous copies.
    Scopes(MemoryFlags),
}

impl InstructionNote {
    /// The kind of this name, if it matters.
    #[inline]
    pub fn from_name(name: &[u8]) -> Option<Self> {
        Some(match name {
            b"fpmath" => Self::Accuracy,
            b"mmra" => Self::FencedSpaces,
            b"noalias.addrspace" => Self::ExcludedSpaces,
            b"alias.scope" => Self::Scopes(MemoryFlags::ASYNC_COPY),
            b"noalias" => Self::Scopes(MemoryFlags::APART_FROM_COPIES),
            b"nontemporal" => Self::Marker(MemoryFlags::NONTEMPORAL),
            b"invariant.load" => Self::Marker(MemoryFlags::INVARIANT),
            b"amdgpu.noclobber" => Self::Marker(MemoryFlags::NOT_CLOBBERED),
            b"amdgpu.no.fine.grained.memory" => Self::Marker(MemoryFlags::NOT_FINE_GRAINED),
            b"amdgpu.no.remote.memory" => Self::Marker(MemoryFlags::NOT_REMOTE),
            b"amdgpu.ignore.denormal.mode" | b"atomic.ignore.denormal.mode" => Self::Marker(MemoryFlags::ANY_DENORMALS),
            _ => return None,
        })
    }

    /// What it means with this node.
    pub fn effect(self, node: &Node) -> Effect {
        let mut effect = Effect::default();
        match self {
            Self::Marker(flag) => effect.memory = flag,
            Self::Scopes(flag) => {
                let mut names = node.operands().iter().filter_map(|scope| scope.operands().first()?.as_str());
                effect.memory.set(flag, names.any(|name| name == "amdg.AsyncCopies"));
            }
            Self::Accuracy => {
                let ulps = if let &[Node::Number(bits)] = node.operands() { f32::from_bits(bits as u32) } else { 0.0 };
                effect.flags.set(InstFlags::ULP1, ulps >= 1.0);
                effect.flags.set(InstFlags::ULP2_5, ulps >= 2.5);
            }
            Self::FencedSpaces => {
                // The node is one tag or a list of them.
                let names = |space| {
                    node.operands().iter().chain([node]).any(|tag| match tag.operands() {
                        [key, value] => {
                            matches!(key.as_str(), Some("amdgpu-synchronize-as" | "amdgpu-as"))
                                && value.as_str() == Some(space)
                        }
                        _ => false,
                    })
                };
                let (local, global) = (names("local"), names("global"));
                effect.memory.set(MemoryFlags::SKIPS_GLOBAL, local && !global);
                effect.memory.set(MemoryFlags::SKIPS_LOCAL, global && !local);
            }
            Self::ExcludedSpaces => {
                let has_private = |range: &[Node]| match *range {
                    [Node::Number(from), Node::Number(to)] => (from..to).contains(&(Space::Private as u64)),
                    _ => false,
                };
                effect.memory.set(MemoryFlags::NOT_PRIVATE, node.operands().chunks(2).any(has_private));
            }
        }
        effect
    }
}

/// A kind of attachment to a function.
#[derive(Clone, Copy)]
pub enum FunctionNote {
    RequiredWorkgroupSize,
    ParameterNames,
    /// A list with a string for each parameter, and the field that it goes to.
    OpenCl(fn(&mut OpenClArgument) -> &mut String),
}

impl FunctionNote {
    /// The kind of this name, if it matters.
    pub fn from_name(name: &[u8]) -> Option<Self> {
        Some(match name {
            b"reqd_work_group_size" => Self::RequiredWorkgroupSize,
            b"kernel_arg_name" => Self::ParameterNames,
            b"kernel_arg_type" => Self::OpenCl(|argument| &mut argument.type_name),
            b"kernel_arg_base_type" => Self::OpenCl(|argument| &mut argument.base_type),
            b"kernel_arg_access_qual" => Self::OpenCl(|argument| &mut argument.access),
            b"kernel_arg_type_qual" => Self::OpenCl(|argument| &mut argument.qualifiers),
            _ => return None,
        })
    }
}

/// Refuses the kinds of attachment to a variable that would change where it is.
pub fn check_global_note(name: &[u8]) -> Result<()> {
    if name == b"absolute_symbol" { unsupported("`!absolute_symbol`") } else { Ok(()) }
}

/// A list of named metadata.
#[derive(Clone, Copy)]
pub enum ModuleNote {
    Flags,
    OpenClVersion,
    PrintfFormats,
}

impl ModuleNote {
    /// The list of this name, if it matters.
    pub fn from_name(name: &[u8]) -> Option<Self> {
        Some(match name {
            b"llvm.module.flags" => Self::Flags,
            b"opencl.ocl.version" => Self::OpenClVersion,
            b"llvm.printf.fmts" => Self::PrintfFormats,
            _ => return None,
        })
    }
}

impl Translator {
    /// Applies an attachment to the MIR instructions that one instruction of IR became.
    pub fn attach(&mut self, insts: Range<usize>, effect: Effect) -> Result<()> {
        self.budget.spend(insts.len())?;
        let func = &mut self.body.builder.func;
        if let Some(last) = insts.clone().last() {
            func[Inst::at(last)].flags |= effect.flags;
        }
        for inst in insts.map(Inst::at) {
            let flags = func.opcode(inst).flags();
            if flags.intersects(Flags::MAY_LOAD | Flags::MAY_STORE) {
                func[inst].memory.flags |= effect.memory;
            }
        }
        Ok(())
    }

    /// Applies an attachment to the current function.
    pub fn note_function(&mut self, note: FunctionNote, node: Node) -> Result<()> {
        let attributes = &mut self.body.builder.func.attributes;
        let mut operands = if let Node::Tuple(operands) = node { operands } else { Vec::new() };
        let texts = operands
            .iter_mut()
            .map(|it| if let Node::String(text) = it { std::mem::take(text) } else { String::new() });
        let described = attributes.parameters.iter_mut().zip(texts).filter(|(_, text)| !text.is_empty());
        match note {
            FunctionNote::RequiredWorkgroupSize => match operands[..] {
                [Node::Number(x), Node::Number(y), Node::Number(z)]
                    if [x, y, z].iter().all(|size| (1..=u16::MAX.into()).contains(size)) =>
                {
                    attributes.required_workgroup_size = Some([x, y, z].map(|size| size as u32));
                }
                _ => return invalid("`!reqd_work_group_size` needs three sizes from 1 to 65535"),
            },
            FunctionNote::ParameterNames => described.for_each(|(parameter, name)| parameter.name = name),
            FunctionNote::OpenCl(field) => {
                described.for_each(|(parameter, text)| *field(parameter.opencl.get_or_insert_default()) = text);
            }
        }
        Ok(())
    }

    /// Applies one node of a named list to the module.
    pub fn note_module(&mut self, note: ModuleNote, node: &Node) -> Result<()> {
        match (note, node.operands()) {
            (ModuleNote::Flags, &[_, ref key, Node::Number(version)])
                if matches!(key.as_str(), Some("amdhsa_code_object_version" | "amdgpu_code_object_version")) =>
            {
                if !matches!(version, 500 | 600) {
                    return unsupported(format_args!("code object version {}", version / 100))
                        .map_err(|error| error.with_help("ask the front end for version 5 or 6"));
                }
                self.module.code_object_version = Some(version as u32 / 100);
            }
            (ModuleNote::Flags, &[_, ref key, Node::Number(is_on)])
                if let Some(feature @ ("xnack" | "sramecc")) =
                    key.as_str().and_then(|key| key.strip_prefix("amdgpu.")) =>
            {
                self.module.features.push(format!("{}{feature}", if is_on == 0 { '-' } else { '+' }));
            }
            (ModuleNote::OpenClVersion, &[Node::Number(major), Node::Number(minor)]) => {
                self.module.opencl_version.get_or_insert((major as u32, minor as u32));
            }
            (ModuleNote::PrintfFormats, [Node::String(format), ..]) => self.module.printf_formats.push(format.clone()),
            _ => {}
        }
        Ok(())
    }
}
