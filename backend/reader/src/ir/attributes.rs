//! The attributes of functions, parameters and results. `keywords` lists those that are dropped or refused.

use gcn_isa::{Inputs, Opcode};
use gcn_mir::{Access, Attributes, Denormals, KernelKind, MemoryFlags, Result, Shader};

use super::keywords::is_string_hint;
use super::{Convention, Keyword, TypeId};
use crate::error::{invalid, quoted, unsupported};

/// The padding before a function is written out, so its alignment has a limit.
const MOST_CODE_ALIGN_LOG2: u8 = 16;

/// The attributes of a parameter, an argument or a result.
#[derive(Clone, Copy, PartialEq, Debug, Default)]
pub struct ValueAttributes {
    pub align_log2: Option<u8>,
    /// The type of `byval`.
    pub by_value: Option<TypeId>,
    /// The type of `byref`.
    pub by_reference: Option<TypeId>,
    /// `G_SEXT` for `signext`, and `G_ZEXT` for `zeroext`.
    pub extension: Option<Opcode>,
    pub in_register: bool,
    pub is_hidden: bool,
    pub no_alias: bool,
    pub access: Access,
}

impl ValueAttributes {
    pub const NONE: Self = Self {
        align_log2: None,
        by_value: None,
        by_reference: None,
        extension: None,
        in_register: false,
        is_hidden: false,
        no_alias: false,
        access: Access::ReadWrite,
    };

    /// Adds a keyword. The reader deals with the arguments of those that have any.
    pub fn add(&mut self, keyword: Keyword, name: &[u8]) -> Result<()> {
        match keyword {
            Keyword::SignExtend => self.extension = Some(Opcode::G_SEXT),
            Keyword::ZeroExtend => self.extension = Some(Opcode::G_ZEXT),
            Keyword::InRegister => self.in_register = true,
            Keyword::NoAlias => self.no_alias = true,
            Keyword::ReadOnly => self.access = Access::ReadOnly,
            Keyword::WriteOnly => self.access = Access::WriteOnly,
            Keyword::ReadNone => self.access = Access::Untouched,
            // `alignstack` would move an argument on the stack.
            Keyword::AlignStack | Keyword::Refused => return refuse_attribute(name),
            _ => {}
        }
        Ok(())
    }

    /// Adds an attribute that is a string.
    pub fn set(&mut self, key: &[u8]) {
        self.is_hidden |= key == b"amdgpu-hidden-argument";
    }
}

/// The attributes of a function's result and parameters.
#[derive(Clone, Debug, Default)]
pub struct SignatureAttributes {
    pub result: ValueAttributes,
    /// The parameters that have any, in order, with their indices.
    pub parameters: Vec<(usize, ValueAttributes)>,
}

impl SignatureAttributes {
    /// The attributes of one parameter.
    #[inline]
    pub fn parameter(&self, index: usize) -> &ValueAttributes {
        let found = self.parameters.binary_search_by_key(&index, |entry| entry.0);
        found.map_or(&ValueAttributes::NONE, |place| &self.parameters[place].1)
    }
}

/// Fails because the attribute of this name is not supported.
pub fn refuse_attribute<T>(name: &[u8]) -> Result<T> {
    unsupported(format_args!("the attribute {}", quoted(name)))
}

/// Checks an alignment in bytes. Past 1 GiB it is too much to ask of memory, and tells nothing more about a pointer.
#[inline]
pub fn alignment_log2(bytes: u64) -> Result<u8> {
    match bytes {
        _ if !bytes.is_power_of_two() => invalid("an alignment must be a power of two"),
        _ => Ok(bytes.ilog2().min(30) as u8),
    }
}

/// The mode that is written as one word, or as one for results and one for sources.
///
/// The hardware flushes only with the sign kept. As in LLVM, it keeps denormals in every other mode.
pub fn denormals(results: &[u8], sources: Option<&[u8]>) -> Result<Denormals> {
    let flushes = |word: &[u8]| match word {
        b"preserve-sign" | b"preservesign" => Ok(true),
        b"" | b"ieee" | b"dynamic" | b"positive-zero" | b"positivezero" => Ok(false),
        _ => invalid(format!("{} is not a denormal mode", quoted(word))),
    };
    let sources = sources.filter(|word| !word.is_empty()).unwrap_or(results);
    let is_dynamic = results == b"dynamic" || sources == b"dynamic";
    Ok(Denormals { flush_results: flushes(results)?, flush_sources: flushes(sources)?, is_dynamic })
}

/// The attributes of a function, gathered one by one.
#[derive(Clone, Default)]
pub struct FunctionAttributes {
    attributes: Attributes,
    /// The denormal mode of all types, and that of `float` if it differs.
    pub denormals: (Denormals, Option<Denormals>),
    splits_workgroups: bool,
    /// Whether IEEE mode is on, if that is stated.
    has_ieee_mode: Option<bool>,
    /// What counts if the function is a shader.
    shader: Shader,
    pub(super) float_atomics: MemoryFlags,
}

/// The one to `N` numbers of an attribute such as `"1,256"`.
fn numbers<const N: usize>(key: &str, value: &str) -> Result<(u32, [Option<u32>; N])> {
    let parse = |field: &str| match field.trim().strip_prefix("0x") {
        Some(digits) => u32::from_str_radix(digits, 16).ok(),
        None => field.trim().parse().ok(),
    };
    let mut fields = value.split(',').map(parse);
    let given = [(); N].map(|()| fields.next());
    match given[0] {
        Some(Some(first)) if !given.contains(&Some(None)) && fields.next().is_none() => {
            Ok((first, given.map(Option::flatten)))
        }
        _ => invalid(format!("{} is not a valid value of the attribute `{key}`", quoted(value.as_bytes()))),
    }
}

impl FunctionAttributes {
    /// Adds a keyword. The reader deals with the arguments of those that have any.
    pub fn add(&mut self, keyword: Keyword, name: &[u8]) -> Result<()> {
        match keyword {
            Keyword::AlwaysInline => self.attributes.always_inline = true,
            Keyword::NoInline => self.attributes.never_inline = true,
            Keyword::Refused => return refuse_attribute(name),
            _ => {}
        }
        Ok(())
    }

    /// Sets the alignment of the function's code.
    pub fn align(&mut self, align_log2: u8) -> Result<()> {
        if align_log2 > MOST_CODE_ALIGN_LOG2 {
            return unsupported(format_args!("a function aligned to over {} bytes", 1 << MOST_CODE_ALIGN_LOG2));
        }
        self.attributes.align_log2 = align_log2;
        Ok(())
    }

    /// Adds an attribute that is a string, with its value or an empty one.
    pub fn set(&mut self, key: &[u8], value: &[u8]) -> Result<()> {
        let Ok(key) = str::from_utf8(key) else { return Ok(()) };
        let attributes = &mut self.attributes;
        if let Some(input) = Inputs::from_attribute(key) {
            attributes.unused_inputs |= input;
            return Ok(());
        }
        let value = &*String::from_utf8_lossy(value);
        let number = || numbers::<1>(key, value).map(|(number, _)| number);
        let mode = || match value.split_once(',') {
            Some((results, sources)) => denormals(results.as_bytes(), Some(sources.as_bytes())),
            None => denormals(value.as_bytes(), None),
        };
        match key {
            "target-cpu" => attributes.cpu = value.into(),
            "target-features" => attributes.features = value.into(),
            "denormal-fp-math" => self.denormals.0 = mode()?,
            "denormal-fp-math-f32" => self.denormals.1 = Some(mode()?),
            // LLVM 22 does not take the bare attribute of later versions for a promise, and no code relies on it.
            "uniform-work-group-size" => attributes.has_uniform_workgroups = value == "true",
            "amdgpu-ieee" => self.has_ieee_mode = Some(value != "false"),
            "InitialPSInputAddr" => self.shader.placed_inputs = number()?,
            "amdgpu-color-export" => self.shader.has_no_color = number()? == 0,
            "amdgpu-depth-export" => self.shader.has_depth = number()? != 0,
            "amdgpu-ps-wqm-outputs" => self.shader.returns_whole_quads = true,
            "amdgpu-dx10-clamp" => attributes.no_dx10_clamp = value == "false",
            "amdgpu-implicitarg-num-bytes" => attributes.hidden_bytes = Some(number()?),
            "amdgpu-num-sgpr" => attributes.max_sgprs = Some(number()?).filter(|&count| count != 0),
            "amdgpu-num-vgpr" => attributes.max_vgprs = Some(number()?).filter(|&count| count != 0),
            "amdgpu-flat-work-group-size" => match numbers(key, value)? {
                (least, [_, Some(most)]) if (1..=most).contains(&least) => {
                    attributes.workgroup_size = Some((least, most));
                }
                // As in LLVM, a range that makes no sense leaves the usual one.
                (_, [_, Some(_)]) => {}
                _ => return invalid(format!("`{key}` needs a least and a greatest size, such as \"1,256\"")),
            },
            "amdgpu-waves-per-eu" => {
                // Only a hint, so a range that makes no sense is dropped. Triton writes "0, 0" for none.
                let (least, [_, most]) = numbers(key, value)?;
                let most = most.unwrap_or(u32::MAX);
                attributes.waves_per_simd = (1..=most).contains(&least).then_some((least, most));
            }
            "amdgpu-max-num-workgroups" => {
                attributes.max_workgroups = Some(numbers::<3>(key, value)?.1.map(|count| count.unwrap_or(u32::MAX)));
            }
            "amdgpu-cluster-dims" => {
                attributes.cluster_size = Some(numbers::<3>(key, value)?.1.map(|count| count.unwrap_or(1)));
            }
            "amdgpu-unsafe-fp-atomics" => {
                let promises = MemoryFlags::NOT_FINE_GRAINED | MemoryFlags::NOT_REMOTE | MemoryFlags::ANY_DENORMALS;
                self.float_atomics.set(promises, value == "true");
            }
            "amdgpu-tg-split" => self.splits_workgroups = value != "false",
            "device-init" => attributes.kind = KernelKind::Init,
            "device-fini" => attributes.kind = KernelKind::Fini,
            "amdgpu-lds-size" => attributes.reserved_lds_bytes = numbers::<2>(key, value)?.0,
            "amdgpu-32bit-address-high-bits" => attributes.upper_address_bits = number()?,
            // The first number is how many the function and its callees need. It may use more.
            "amdgpu-agpr-alloc" => {
                let (least, [_, most]) = numbers(key, value)?;
                attributes.max_agprs = most;
                attributes.callees_need_no_agprs = least == 0;
            }
            "amdgpu-no-agpr" => attributes.callees_need_no_agprs = true,
            "amdgpu-gds-size" | "amdgpu-dynamic-vgpr-block-size" if number()? == 0 => {}
            _ if is_string_hint(key) => {}
            _ => return refuse_attribute(key.as_bytes()),
        }
        Ok(())
    }

    /// How much text they hold.
    pub fn text_bytes(&self) -> usize {
        self.attributes.cpu.len() + self.attributes.features.len()
    }

    pub(super) fn finish(mut self, convention: &Convention) -> Attributes {
        let is_kernel = *convention != Convention::Callable;
        let shader =
            if let Convention::Shader(stage) = *convention { Some(Shader { stage, ..self.shader }) } else { None };
        if self.splits_workgroups {
            self.attributes.features += ",+tgsplit";
        }
        // A kernel has no caller to take its mode from.
        let settled = |mode: Denormals| Denormals { is_dynamic: mode.is_dynamic && !is_kernel, ..mode };
        let (all, float) = self.denormals;
        Attributes {
            is_kernel,
            shader,
            no_ieee_mode: !self.has_ieee_mode.unwrap_or(shader.is_none()),
            denormals_f16_f64: settled(all),
            denormals_f32: settled(float.unwrap_or(all)),
            ..self.attributes
        }
    }
}
