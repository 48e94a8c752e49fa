//! Groups of attributes, each for one place in a signature, and the lists of groups that functions and calls have.

use std::sync::Arc;

use gcn_isa::Opcode;
use gcn_mir::{Access, Denormals, Result};
use rustc_hash::FxHashMap;

use super::codes::block;
use super::{Fields, Reader, lookup};
use crate::error::{invalid, unsupported};
use crate::ir::{FunctionAttributes, SignatureAttributes, ValueAttributes, alignment_log2};

/// How an attribute is written.
mod form {
    pub const BARE: u64 = 0;
    pub const NUMBER: u64 = 1;
    pub const STRING: u64 = 3;
    pub const STRING_AND_VALUE: u64 = 4;
    pub const NO_TYPE: u64 = 5;
    pub const TYPE: u64 = 6;
    pub const RANGE: u64 = 7;
    pub const RANGES: u64 = 8;
}

const ALIGN: u64 = 1;
const ALWAYS_INLINE: u64 = 2;
const BYVAL: u64 = 3;
const INREG: u64 = 5;
const NAKED: u64 = 7;
const NOALIAS: u64 = 9;
const READNONE: u64 = 20;
const READONLY: u64 = 21;
const SIGNEXT: u64 = 24;
const ZEROEXT: u64 = 34;
const INALLOCA: u64 = 38;
const SWIFTSELF: u64 = 46;
const SWIFTERROR: u64 = 47;
const WRITEONLY: u64 = 52;
const PREALLOCATED: u64 = 65;
const BYREF: u64 = 69;
const SWIFTASYNC: u64 = 75;
const DENORMAL_FPENV: u64 = 106;

/// The place of a group that is for the function itself. The result is 0, and the parameters count from 1.
const FUNCTION_PLACE: u64 = u32::MAX as u64;

#[derive(Default)]
struct Group {
    place: u64,
    value: ValueAttributes,
    /// Each key and each value, with a zero after it.
    strings: Vec<u8>,
    denormal_environment: Option<u64>,
    always_inline: bool,
}

/// The attributes of a function or a call.
#[derive(Clone, Default)]
pub struct List {
    pub signature: Arc<SignatureAttributes>,
    function: Option<Arc<Group>>,
}

/// A module's groups and lists.
#[derive(Default)]
pub struct Tables {
    groups: FxHashMap<u64, Arc<Group>>,
    lists: Vec<List>,
    empty: List,
}

impl Tables {
    /// The list that a record refers to.
    #[inline]
    pub fn list(&self, field: u64) -> Result<&List> {
        field.checked_sub(1).map_or(Ok(&self.empty), |index| lookup(&self.lists, index, "list of attributes"))
    }
}

/// Passes over a range of integers of this width.
pub fn skip_range(fields: &mut Fields, bits: u64) -> Result<()> {
    let count = if bits > 64 { fields.next().map(|words| (words >> 32) + (words & 0xffff_ffff))? } else { 2 };
    fields.skip(count)
}

impl Reader<'_> {
    pub(super) fn attribute_groups(&mut self) -> Result<()> {
        self.records(block::ATTRIBUTE_GROUPS, |this, record| {
            let mut fields = record.fields();
            let [id, place] = fields.take()?;
            let mut group = Group { place, ..Group::default() };
            while !fields.is_empty() {
                this.attribute(&mut fields, &mut group)?;
            }
            group.strings.split(|&byte| byte == 0).step_by(2).for_each(|key| group.value.set(key));
            this.attributes.groups.insert(id, Arc::new(group));
            Ok(())
        })
    }

    fn attribute(&self, fields: &mut Fields, group: &mut Group) -> Result<()> {
        let (form, value) = (fields.next()?, &mut group.value);
        if let form::STRING | form::STRING_AND_VALUE = form {
            for is_present in [true, form == form::STRING_AND_VALUE] {
                while is_present && let byte @ 1.. = fields.next()? as u8 {
                    group.strings.push(byte);
                }
                group.strings.push(0);
            }
            return Ok(());
        }
        match (form, fields.next()?) {
            (_, NAKED) => return unsupported("`naked` on a function"),
            (_, INALLOCA | PREALLOCATED) => return unsupported("the attribute `inalloca` or `preallocated`"),
            (_, SWIFTSELF | SWIFTERROR | SWIFTASYNC) => return unsupported("an attribute of Swift's"),
            (form::BARE, ALWAYS_INLINE) => group.always_inline = true,
            (form::BARE, INREG) => value.in_register = true,
            (form::BARE, NOALIAS) => value.no_alias = true,
            (form::BARE, READNONE) => value.access = Access::Untouched,
            (form::BARE, READONLY) => value.access = Access::ReadOnly,
            (form::BARE, WRITEONLY) => value.access = Access::WriteOnly,
            (form::BARE, SIGNEXT) => value.extension = Some(Opcode::G_SEXT),
            (form::BARE, ZEROEXT) => value.extension = Some(Opcode::G_ZEXT),
            (form::NUMBER, ALIGN) => value.align_log2 = Some(alignment_log2(fields.next()?)?),
            (form::NUMBER, DENORMAL_FPENV) => group.denormal_environment = Some(fields.next()?),
            (form::TYPE, BYVAL) => value.by_value = Some(self.ty(fields)?),
            (form::TYPE, BYREF) => value.by_reference = Some(self.ty(fields)?),
            (form::BARE | form::NO_TYPE, _) => {}
            (form::NUMBER | form::TYPE, _) => fields.skip(1)?,
            (form::RANGE | form::RANGES, _) => {
                let (count, bits) = (if form == form::RANGES { fields.next()? } else { 1 }, fields.next()?);
                (0..count).try_for_each(|_| skip_range(fields, bits))?;
            }
            _ => return invalid(format!("an attribute has the unknown form {form}")),
        }
        Ok(())
    }

    pub(super) fn attribute_lists(&mut self) -> Result<()> {
        self.records(block::ATTRIBUTE_LISTS, |this, record| {
            let (mut signature, mut function) = (SignatureAttributes::default(), None);
            for id in record.fields().0 {
                let Some(group) = this.attributes.groups.get(id) else {
                    return invalid("the bitcode refers to a group of attributes that it lacks");
                };
                match group.place {
                    FUNCTION_PLACE => function = Some(group.clone()),
                    0 => signature.result = group.value,
                    _ if group.value == ValueAttributes::NONE => {}
                    place => signature.parameters.push((place as usize - 1, group.value)),
                }
            }
            signature.parameters.sort_by_key(|entry| entry.0);
            this.attributes.lists.push(List { signature: Arc::new(signature), function });
            Ok(())
        })
    }

    /// What a list says about the function itself.
    pub(super) fn function_attributes(&mut self, list: &List) -> Result<FunctionAttributes> {
        let mut attributes = FunctionAttributes::default();
        let Some(group) = &list.function else { return Ok(attributes) };
        self.ir.budget.spend(group.strings.len() / 8)?;
        attributes.always_inline = group.always_inline;
        let mut strings = group.strings.split(|&byte| byte == 0);
        while let Some((key, value)) = strings.next().zip(strings.next()) {
            attributes.set(key, value)?;
        }
        if let Some(modes) = group.denormal_environment {
            // Two bits each for results and sources, first of all types and then of `float`.
            const PRESERVE_SIGN: u64 = 1;
            let [results, sources, float_results, float_sources] =
                [0, 2, 4, 6].map(|at| modes >> at & 3 == PRESERVE_SIGN);
            let float = Denormals { flush_results: float_results, flush_sources: float_sources };
            attributes.denormals = (Denormals { flush_results: results, flush_sources: sources }, Some(float));
        }
        Ok(attributes)
    }
}
