//! What a kernel's descriptor and metadata say.

use gcn_isa::{Feature, HiddenArgument, Inputs, Target};
use gcn_lower::KernargLayout;
use gcn_mc::emit::{self, Denormals, FloatModes, Kernel};
use gcn_mc::metadata::{Access, AddressSpace, Argument, Interface, KernelKind, ValueKind};
use gcn_mir::{Function, Module, Parameter, Passing, Space};

use super::call_graph::Usage;

pub(super) fn describe(func: &Function, module: &Module, total: Usage, target: Target) -> Kernel {
    let attributes = &func.attributes;
    let used = &func.resources;
    let [foreign_vgprs, foreign_agprs] = if total.has_foreign { attributes.foreign_registers(target) } else { [0, 0] };
    Kernel {
        interface: interface(func, module, target),
        resources: emit::Resources {
            sgprs: total.sgprs.into(),
            vgprs: foreign_vgprs.max(total.vgprs.into()),
            agprs: foreign_agprs.max(total.agprs.into()),
            uses_vcc: total.uses_vcc,
            uses_flat_scratch: used.inputs.contains(Inputs::SCRATCH_OFFSET | Inputs::FLAT_SCRATCH_INIT),
            lds_bytes: used.lds_bytes,
            named_barriers: used.named_barriers.into(),
            scratch_bytes: total.stack,
            dynamic_stack: total.is_unbounded,
            spilled_sgprs: used.sgpr_spills,
            spilled_vgprs: used.vgpr_spills,
        },
        inputs: emit::Inputs { preload_dwords: used.preloaded_words.into(), ..inputs(used.inputs, target) },
        modes: FloatModes {
            f32_denormals: denormals(attributes.denormals_f32),
            f16_f64_denormals: denormals(attributes.denormals_f16_f64),
            ieee: !attributes.no_ieee_mode,
            dx10_clamp: !attributes.no_dx10_clamp,
        },
    }
}

fn denormals(mode: gcn_mir::Denormals) -> Denormals {
    match (mode.flush_sources, mode.flush_results) {
        (true, true) => Denormals::Flush,
        (true, false) => Denormals::FlushSources,
        (false, true) => Denormals::FlushResults,
        (false, false) => Denormals::Keep,
    }
}

fn inputs(inputs: Inputs, target: Target) -> emit::Inputs {
    emit::Inputs {
        private_segment_buffer: inputs.contains(Inputs::SCRATCH_RESOURCE),
        private_segment: inputs.contains(Inputs::SCRATCH_OFFSET),
        dispatch_ptr: inputs.contains(Inputs::DISPATCH_PTR),
        queue_ptr: inputs.contains(Inputs::QUEUE_PTR),
        kernarg_segment_ptr: inputs.contains(Inputs::KERNARG_PTR),
        dispatch_id: inputs.contains(Inputs::DISPATCH_ID),
        flat_scratch_init: inputs.contains(Inputs::FLAT_SCRATCH_INIT),
        user_sgpr_count: target.has(Feature::UserSgprInit16Bug).then(|| inputs.user_sgpr_count(target).into()),
        workgroup_ids: Inputs::WORKGROUP_IDS.map(|id| inputs.contains(id)),
        last_work_item_id: Inputs::WORKITEM_IDS.iter().rposition(|&id| inputs.contains(id)).unwrap_or(0) as u32,
        ..Default::default()
    }
}

fn interface(func: &Function, module: &Module, target: Target) -> Interface {
    let attributes = &func.attributes;
    let layout = KernargLayout::new(attributes);
    let mut available = !attributes.unused_inputs;
    available.set(Inputs::APERTURES, target.has(Feature::AperturesInMemory));
    available.set(Inputs::PRINTF_BUFFER, !module.printf_formats.is_empty());
    available.set(
        Inputs::DYNAMIC_LDS_SIZE,
        func.resources.has_dynamic_lds || attributes.parameters.iter().any(is_lds_pointer),
    );
    let hidden =
        HiddenArgument::ALL.iter().filter(|hidden| layout.hidden_bytes > 0 && available.contains(hidden.needs));
    let hidden = hidden.map(|hidden| Argument {
        offset: layout.hidden_offset + hidden.offset,
        size: hidden.bytes,
        kind: ValueKind::from_name(hidden.kind).unwrap_or(ValueKind::HiddenNone),
        ..Default::default()
    });
    Interface {
        arguments: attributes
            .parameters
            .iter()
            .zip(layout.offsets.iter().copied())
            .filter(|(parameter, _)| !parameter.is_hidden)
            .map(argument)
            .chain(hidden)
            .collect(),
        kernarg_size: layout.bytes,
        kernarg_align: layout.alignment,
        max_workgroup_size: attributes.max_workgroup_size(target),
        required_workgroup_size: attributes.required_workgroup_size,
        max_workgroups: attributes
            .max_workgroups
            .map_or([None; 3], |most| most.map(|count| Some(count).filter(|&count| count != u32::MAX))),
        cluster_size: attributes.fixed_cluster_size().filter(|_| target.has(gcn_isa::Feature::Clusters)),
        uniform_workgroup_size: attributes.has_uniform_workgroups,
        language: module.opencl_version.map(|_| "OpenCL C".to_owned()),
        language_version: module.opencl_version.map(Into::into),
        kind: match attributes.kind {
            gcn_mir::KernelKind::Normal => KernelKind::Normal,
            gcn_mir::KernelKind::Init => KernelKind::Init,
            gcn_mir::KernelKind::Fini => KernelKind::Fini,
        },
        ..Default::default()
    }
}

fn is_lds_pointer(parameter: &Parameter) -> bool {
    parameter.passing == Passing::Pointer(Space::Local)
}

fn argument((parameter, offset): (&Parameter, u32)) -> Argument {
    let opencl = parameter.opencl.as_deref();
    let base_type = opencl.map_or("", |opencl| &opencl.base_type);
    let qualifiers = opencl.map_or("", |opencl| &opencl.qualifiers);
    let is_qualified = |word| qualifiers.split_ascii_whitespace().any(|own| own == word);
    let kind = match parameter.passing {
        _ if is_qualified("pipe") => ValueKind::Pipe,
        _ if base_type.starts_with("image") && base_type.ends_with("_t") => ValueKind::Image,
        _ if base_type == "sampler_t" => ValueKind::Sampler,
        _ if base_type == "queue_t" => ValueKind::Queue,
        Passing::Pointer(Space::Local) => ValueKind::DynamicSharedPointer,
        Passing::Pointer(_) => ValueKind::GlobalBuffer,
        Passing::Value | Passing::InMemory => ValueKind::ByValue,
    };
    let address_space = match (kind, parameter.passing) {
        (ValueKind::GlobalBuffer | ValueKind::DynamicSharedPointer, Passing::Pointer(space)) => address_space(space),
        _ => None,
    };
    let actual_access = match parameter.access {
        gcn_mir::Access::ReadOnly | gcn_mir::Access::Untouched => Some(Access::ReadOnly),
        gcn_mir::Access::WriteOnly => Some(Access::WriteOnly),
        gcn_mir::Access::ReadWrite => None,
    };
    let stated = |text: &String| Some(text.clone()).filter(|text| !text.is_empty());
    Argument {
        offset,
        size: parameter.bytes,
        kind,
        name: stated(&parameter.name),
        type_name: opencl.and_then(|opencl| stated(&opencl.type_name)),
        address_space,
        pointee_align: is_lds_pointer(parameter).then(|| 1 << parameter.pointee_align_log2.min(31)),
        access: opencl.and_then(|opencl| Access::from_name(&opencl.access)),
        actual_access: actual_access.filter(|_| parameter.no_alias),
        is_const: is_qualified("const"),
        is_restrict: is_qualified("restrict"),
        is_volatile: is_qualified("volatile"),
        is_pipe: is_qualified("pipe"),
    }
}

fn address_space(space: Space) -> Option<AddressSpace> {
    Some(match space {
        Space::Flat => AddressSpace::Generic,
        Space::Global => AddressSpace::Global,
        Space::Region => AddressSpace::Region,
        Space::Local => AddressSpace::Local,
        Space::Constant => AddressSpace::Constant,
        Space::Private => AddressSpace::Private,
        _ => return None,
    })
}
