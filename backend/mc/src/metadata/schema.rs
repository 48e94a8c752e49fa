//! The keys of AMDHSA's metadata: typed values to MessagePack, and a document to typed values.
//!
//! Writing is on the compile path, so it builds no tree. Keys are written in sorted order, as a [`Node`] has them.

use super::msgpack::Packer;
use super::{Access, AddressSpace, Argument, Interface, KernelKind, MetadataError, Node, ValueKind};

pub(super) const KERNELS: &str = "amdhsa.kernels";
const PRINTF: &str = "amdhsa.printf";
const MAX_WORKGROUPS: [&str; 3] = [".max_num_workgroups_x", ".max_num_workgroups_y", ".max_num_workgroups_z"];

/// Whether a key's values are text that a user chose, however they are spelled.
pub(super) fn holds_text(key: &str) -> bool {
    matches!(key, ".name" | ".symbol" | ".type_name" | ".vec_type_hint" | ".device_enqueue_symbol" | PRINTF)
}

/// What a kernel takes of the GPU, as the metadata reports it.
#[derive(Default)]
pub(crate) struct Usage {
    pub sgprs: u32,
    pub vgprs: u32,
    /// Only where there are AGPRs.
    pub agprs: Option<u32>,
    pub spilled_sgprs: u32,
    pub spilled_vgprs: u32,
    pub lds_bytes: u32,
    pub scratch_bytes: u32,
    pub dynamic_stack: bool,
    pub wave_size: u32,
    /// Only where there are workgroup processors.
    pub workgroup_processor_mode: Option<u32>,
}

/// One kernel, to be written.
pub(crate) struct KernelEntry<'a> {
    pub name: &'a str,
    pub symbol: &'a str,
    pub interface: &'a Interface,
    pub usage: &'a Usage,
}

#[derive(Clone, Copy)]
enum Value<'a> {
    Bool(bool),
    Number(u32),
    Text(&'a str),
    Numbers(&'a [u32]),
    Texts(&'a [String]),
    Arguments(&'a [Argument]),
    Kernels(&'a [KernelEntry<'a>]),
}

/// Writes a map of the entries that have a value.
fn write_map(out: &mut Packer, entries: &[(&str, Option<Value>)]) {
    debug_assert!(entries.is_sorted_by_key(|entry| entry.0));
    fn write_list<T>(out: &mut Packer, items: &[T], write: impl Fn(&mut Packer, &T)) {
        out.begin_list(items.len());
        for item in items.iter() {
            write(out, item);
        }
    }
    out.begin_map(entries.iter().filter(|entry| entry.1.is_some()).count());
    for &(key, value) in entries {
        let Some(value) = value else { continue };
        out.text(key);
        match value {
            Value::Bool(value) => out.bool(value),
            Value::Number(value) => out.number(value.into()),
            Value::Text(text) => out.text(text),
            Value::Numbers(items) => write_list(out, items, |out, &item| out.number(item.into())),
            Value::Texts(items) => write_list(out, items, |out, item| out.text(item)),
            Value::Arguments(items) => write_list(out, items, write_argument),
            Value::Kernels(items) => write_list(out, items, write_kernel),
        }
    }
}

fn write_argument(out: &mut Packer, argument: &Argument) {
    let flag = |is_set: bool| is_set.then_some(Value::Bool(true));
    let entries = [
        (".access", argument.access.map(|access| Value::Text(access.name()))),
        (".actual_access", argument.actual_access.map(|access| Value::Text(access.name()))),
        (".address_space", argument.address_space.map(|space| Value::Text(space.name()))),
        (".is_const", flag(argument.is_const)),
        (".is_pipe", flag(argument.is_pipe)),
        (".is_restrict", flag(argument.is_restrict)),
        (".is_volatile", flag(argument.is_volatile)),
        (".name", argument.name.as_deref().map(Value::Text)),
        (".offset", Some(Value::Number(argument.offset))),
        (".pointee_align", argument.pointee_align.map(Value::Number)),
        (".size", Some(Value::Number(argument.size))),
        (".type_name", argument.type_name.as_deref().map(Value::Text)),
        (".value_kind", Some(Value::Text(argument.kind.name()))),
    ];
    write_map(out, &entries);
}

fn write_kernel(out: &mut Packer, &KernelEntry { name, symbol, interface, usage }: &KernelEntry) {
    let number = |value| Some(Value::Number(value));
    let entries = [
        (".agpr_count", usage.agprs.map(Value::Number)),
        (".args", Some(Value::Arguments(&interface.arguments))),
        (".cluster_dims", interface.cluster_size.as_ref().map(|size| Value::Numbers(size))),
        (".device_enqueue_symbol", interface.device_enqueue_symbol.as_deref().map(Value::Text)),
        (".group_segment_fixed_size", number(usage.lds_bytes)),
        (".kernarg_segment_align", number(interface.kernarg_align)),
        (".kernarg_segment_size", number(interface.kernarg_size)),
        (".kind", (interface.kind != KernelKind::Normal).then(|| Value::Text(interface.kind.name()))),
        (".language", interface.language.as_deref().map(Value::Text)),
        (".language_version", interface.language_version.as_ref().map(|version| Value::Numbers(version))),
        (".max_flat_workgroup_size", number(interface.max_workgroup_size)),
        (MAX_WORKGROUPS[0], interface.max_workgroups[0].map(Value::Number)),
        (MAX_WORKGROUPS[1], interface.max_workgroups[1].map(Value::Number)),
        (MAX_WORKGROUPS[2], interface.max_workgroups[2].map(Value::Number)),
        (".name", Some(Value::Text(name))),
        (".private_segment_fixed_size", number(usage.scratch_bytes)),
        (".reqd_workgroup_size", interface.required_workgroup_size.as_ref().map(|size| Value::Numbers(size))),
        (".sgpr_count", number(usage.sgprs)),
        (".sgpr_spill_count", number(usage.spilled_sgprs)),
        (".symbol", Some(Value::Text(symbol))),
        (".uniform_work_group_size", interface.uniform_workgroup_size.then_some(Value::Number(1))),
        (".uses_dynamic_stack", Some(Value::Bool(usage.dynamic_stack))),
        (".vec_type_hint", interface.vector_type_hint.as_deref().map(Value::Text)),
        (".vgpr_count", number(usage.vgprs)),
        (".vgpr_spill_count", number(usage.spilled_vgprs)),
        (".wavefront_size", number(usage.wave_size)),
        (".workgroup_processor_mode", usage.workgroup_processor_mode.map(Value::Number)),
        (".workgroup_size_hint", interface.workgroup_size_hint.as_ref().map(|size| Value::Numbers(size))),
    ];
    write_map(out, &entries);
}

/// The whole document of a code object, as MessagePack.
pub(crate) fn write_document(
    target_id: &str,
    version: [u32; 2],
    kernels: &[KernelEntry],
    printf: &[String],
) -> Vec<u8> {
    let estimate = kernels.iter().map(|kernel| 512 + 128 * kernel.interface.arguments.len()).sum::<usize>();
    let mut out = Packer::with_capacity(128 + estimate);
    let entries = [
        (KERNELS, Some(Value::Kernels(kernels))),
        (PRINTF, (!printf.is_empty()).then_some(Value::Texts(printf))),
        ("amdhsa.target", Some(Value::Text(target_id))),
        ("amdhsa.version", Some(Value::Numbers(&version))),
    ];
    write_map(&mut out, &entries);
    out.into_bytes()
}

/// What a document says about launching kernels.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
pub struct Metadata {
    /// The kernels.
    pub kernels: Vec<KernelMetadata>,
    /// The format strings of OpenCL's `printf`.
    pub printf: Vec<String>,
}

/// What a document says about one kernel.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct KernelMetadata {
    /// Its name in the source.
    pub name: String,
    /// The symbol of its descriptor.
    pub symbol: String,
    /// The SGPRs that it uses, with those reserved for VCC and the like.
    pub sgprs: u32,
    /// The VGPRs that it uses, with its AGPRs.
    pub vgprs: u32,
    /// Its arguments, and the launches that it allows.
    pub interface: Interface,
}

type Read<T> = Result<T, MetadataError>;

/// A map of the document, with the words by which errors name it.
struct Fields<'a> {
    node: &'a Node,
    owner: String,
}

/// What a value must be, and how to get at it.
type Shape<'a, T> = (&'static str, fn(&'a Node) -> Option<T>);

fn number<'a>() -> Shape<'a, u32> {
    ("a number", Node::as_u32)
}

fn text<'a>() -> Shape<'a, String> {
    ("a string", |node| node.as_text().map(String::from))
}

fn numbers<const N: usize>(node: &Node) -> Option<[u32; N]> {
    node.as_list()?.iter().map(Node::as_u32).collect::<Option<Vec<_>>>()?.try_into().ok()
}

impl<'a> Fields<'a> {
    fn optional<T>(&self, key: &str, (expected, read): Shape<'a, T>) -> Read<Option<T>> {
        let wrong = || MetadataError::new(format!("`{key}` of {} must be {expected}", self.owner));
        self.node.get(key).map(|node| read(node).ok_or_else(wrong)).transpose()
    }

    fn required<T>(&self, key: &str, shape: Shape<'a, T>) -> Read<T> {
        self.optional(key, shape)?.ok_or_else(|| MetadataError::new(format!("{} has no `{key}`", self.owner)))
    }

    fn number(&self, key: &str) -> Read<u32> {
        self.required(key, number())
    }

    fn flag(&self, key: &str) -> Read<bool> {
        let read = |node: &Node| match *node {
            Node::Bool(value) => Some(value),
            Node::Int(value) => Some(value != 0),
            _ => None,
        };
        Ok(self.optional(key, ("`true` or `false`", read))?.unwrap_or(false))
    }
}

fn read_argument(map: &Fields) -> Read<Argument> {
    let access: Shape<_> = ("`read_only`, `write_only` or `read_write`", |node| Access::from_name(node.as_text()?));
    let space: Shape<_> = ("an address space such as `global`", |node| AddressSpace::from_name(node.as_text()?));
    let kind: Shape<_> = ("a kind such as `by_value` or `global_buffer`", |node| ValueKind::from_name(node.as_text()?));
    Ok(Argument {
        offset: map.number(".offset")?,
        size: map.number(".size")?,
        kind: map.required(".value_kind", kind)?,
        name: map.optional(".name", text())?,
        type_name: map.optional(".type_name", text())?,
        address_space: map.optional(".address_space", space)?,
        pointee_align: map.optional(".pointee_align", number())?,
        access: map.optional(".access", access)?,
        actual_access: map.optional(".actual_access", access)?,
        is_const: map.flag(".is_const")?,
        is_restrict: map.flag(".is_restrict")?,
        is_volatile: map.flag(".is_volatile")?,
        is_pipe: map.flag(".is_pipe")?,
    })
}

fn read_kernel(node: &Node) -> Read<KernelMetadata> {
    let name = Fields { node, owner: "a kernel's metadata".into() }.required(".name", text())?;
    let map = Fields { node, owner: format!("the metadata of `{name:.200}`") };
    for key in [".group_segment_fixed_size", ".private_segment_fixed_size", ".wavefront_size"] {
        map.number(key)?;
    }
    let arguments = map.optional(".args", ("a list", Node::as_list))?.unwrap_or_default().iter().enumerate();
    let argument = |(index, node)| read_argument(&Fields { node, owner: format!("argument {index} of `{name:.200}`") });
    let size: Shape<_> = ("a list of three numbers", numbers);
    let kind: Shape<_> = ("`normal`, `init` or `fini`", |node| KernelKind::from_name(node.as_text()?));
    let [x, y, z] = MAX_WORKGROUPS.map(|key| map.optional(key, number()));
    let interface = Interface {
        arguments: arguments.map(argument).collect::<Read<_>>()?,
        kernarg_size: map.number(".kernarg_segment_size")?,
        kernarg_align: map.number(".kernarg_segment_align")?,
        max_workgroup_size: map.number(".max_flat_workgroup_size")?,
        required_workgroup_size: map.optional(".reqd_workgroup_size", size)?,
        workgroup_size_hint: map.optional(".workgroup_size_hint", size)?,
        max_workgroups: [x?, y?, z?],
        cluster_size: map.optional(".cluster_dims", size)?,
        uniform_workgroup_size: map.flag(".uniform_work_group_size")?,
        language: map.optional(".language", text())?,
        language_version: map.optional(".language_version", ("a list of two numbers", numbers))?,
        vector_type_hint: map.optional(".vec_type_hint", text())?,
        device_enqueue_symbol: map.optional(".device_enqueue_symbol", text())?,
        kind: map.optional(".kind", kind)?.unwrap_or_default(),
    };
    let sgprs = map.number(".sgpr_count")?;
    let vgprs = map.number(".vgpr_count")?;
    Ok(KernelMetadata { symbol: map.required(".symbol", text())?, name, sgprs, vgprs, interface })
}

impl Metadata {
    /// Reads a document, and checks that it has every key that a runtime needs.
    pub fn from_document(node: &Node) -> Result<Self, MetadataError> {
        let map = Fields { node, owner: "the metadata".into() };
        map.required("amdhsa.version", ("a list of two numbers", numbers::<2>))?;
        let kernels = map.required(KERNELS, ("a list", Node::as_list))?.iter().map(read_kernel).collect::<Read<_>>()?;
        let strings = |node: &Node| node.as_list()?.iter().map(text().1).collect();
        Ok(Self { kernels, printf: map.optional(PRINTF, ("a list of strings", strings))?.unwrap_or_default() })
    }
}
