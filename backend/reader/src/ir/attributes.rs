//! The attributes of functions, parameters and results. Those not named here are promises or hints, and are dropped.

use gcn_isa::{Inputs, Opcode};
use gcn_mir::{Access, Attributes, Denormals, MemoryFlags, Result};

use super::TypeId;
use crate::error::{invalid, quoted, unsupported};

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

/// Checks an alignment in bytes.
#[inline]
pub fn alignment_log2(bytes: u64) -> Result<u8> {
    match bytes {
        _ if !bytes.is_power_of_two() => invalid("an alignment must be a power of two"),
        0x8000_0000.. => unsupported("an alignment of 2 GiB or more"),
        _ => Ok(bytes.ilog2() as u8),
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
    Ok(Denormals { flush_results: flushes(results)?, flush_sources: flushes(sources.unwrap_or(results))? })
}

/// The attributes of a function, gathered one by one.
#[derive(Clone, Default)]
pub struct FunctionAttributes {
    attributes: Attributes,
    /// The denormal mode of all types, and that of `float` if it differs.
    pub denormals: (Denormals, Option<Denormals>),
    pub always_inline: bool,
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
    /// Adds an attribute that is a string, with its value or an empty one.
    pub fn set(&mut self, key: &[u8], value: &[u8]) -> Result<()> {
        let (Ok(key), value) = (str::from_utf8(key), &*String::from_utf8_lossy(value)) else { return Ok(()) };
        let attributes = &mut self.attributes;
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
            "amdgpu-ieee" => attributes.no_ieee_mode = value == "false",
            "amdgpu-dx10-clamp" => attributes.no_dx10_clamp = value == "false",
            "amdgpu-implicitarg-num-bytes" => attributes.hidden_bytes = Some(number()?),
            "amdgpu-num-sgpr" => attributes.max_sgprs = Some(number()?).filter(|&count| count != 0),
            "amdgpu-num-vgpr" => attributes.max_vgprs = Some(number()?).filter(|&count| count != 0),
            "amdgpu-flat-work-group-size" => match numbers(key, value)? {
                (least, [_, Some(most)]) if (1..=most).contains(&least) => {
                    attributes.workgroup_size = Some((least, most));
                }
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
            "amdgpu-unsafe-fp-atomics" if value == "true" => {
                self.float_atomics =
                    MemoryFlags::NOT_FINE_GRAINED | MemoryFlags::NOT_REMOTE | MemoryFlags::ANY_DENORMALS;
            }
            "amdgpu-lds-size" => attributes.reserved_lds_bytes = numbers::<2>(key, value)?.0,
            "amdgpu-32bit-address-high-bits" => attributes.upper_address_bits = number()?,
            // The first number is a wish to have that many, and limits nothing unless it is zero.
            "amdgpu-agpr-alloc" => {
                let (least, [_, most]) = numbers(key, value)?;
                attributes.max_agprs = most.or((least == 0).then_some(0));
            }
            "amdgpu-no-agpr" => attributes.max_agprs = Some(0),
            "amdgpu-gds-size" | "amdgpu-dynamic-vgpr-block-size" if number()? != 0 => {
                return unsupported(format_args!("the attribute `{key}`"));
            }
            _ => attributes.unused_inputs |= Inputs::from_attribute(key).unwrap_or_default(),
        }
        Ok(())
    }

    /// How much text they hold.
    pub fn text_bytes(&self) -> usize {
        self.attributes.cpu.len() + self.attributes.features.len()
    }

    pub(super) fn finish(self) -> Attributes {
        let (all, float) = self.denormals;
        Attributes {
            denormals_f16_f64: all,
            denormals_f32: float.unwrap_or(all),
            always_inline: self.always_inline,
            ..self.attributes
        }
    }
}
