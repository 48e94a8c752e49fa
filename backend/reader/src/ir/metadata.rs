//! The metadata of functions and modules. A reader asks by name whether it matters, and only then reads the node.

use gcn_mir::{OpenClArgument, Result};

use super::{Node, Translator};
use crate::error::{invalid, unsupported};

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
            FunctionNote::ParameterNames => {
                for (parameter, name) in described {
                    parameter.name = name;
                }
            }
            FunctionNote::OpenCl(field) => {
                for (parameter, text) in described {
                    *field(parameter.opencl.get_or_insert_default()) = text;
                }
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
