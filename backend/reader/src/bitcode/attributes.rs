//! Groups of attributes, each for one place in a signature, and the lists of groups that functions and calls have.

use std::sync::Arc;

use gcn_mir::{Denormals, Result};
use rustc_hash::FxHashMap;

use super::codes::block;
use super::module::Definition;
use super::{Fields, Reader, lookup};
use crate::error::{invalid, unsupported};
use crate::ir::{FunctionAttributes, Keyword, SignatureAttributes, ValueAttributes, alignment_log2};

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

/// The place of a group that is for the function itself. The result is 0, and the parameters count from 1.
const FUNCTION_PLACE: u64 = u32::MAX as u64;

#[derive(Default)]
struct Group {
    place: u64,
    value: ValueAttributes,
    /// Each key and each value, with a zero after it.
    strings: Vec<u8>,
    denormal_environment: Option<u64>,
    /// The numbers of a function's keywords.
    keywords: Vec<u64>,
}

/// The attributes of a function or a call.
#[derive(Clone, Default)]
pub struct List {
    pub signature: Arc<SignatureAttributes>,
    function: Option<Arc<Group>>,
}

/// A module's groups and lists.
#[derive(Clone, Default)]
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

fn keyword(code: u64) -> Result<(Keyword, &'static [u8])> {
    Keyword::from_code(code).map_or_else(|| unsupported(format_args!("the attribute with the number {code}")), Ok)
}

/// A denormal mode of two bits for results and two for sources.
fn denormals(bits: u64) -> Denormals {
    const PRESERVE_SIGN: u64 = 1;
    const DYNAMIC: u64 = 3;
    let [results, sources] = [bits & 3, bits >> 2 & 3];
    Denormals {
        flush_results: results == PRESERVE_SIGN,
        flush_sources: sources == PRESERVE_SIGN,
        is_dynamic: results == DYNAMIC || sources == DYNAMIC,
    }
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
            for key in group.strings.split(|&byte| byte == 0).step_by(2) {
                group.value.set(key);
            }
            this.attributes.groups.insert(id, Arc::new(group));
            Ok(())
        })
    }

    fn attribute(&self, fields: &mut Fields, group: &mut Group) -> Result<()> {
        let form = fields.next()?;
        let value = &mut group.value;
        if let form::STRING | form::STRING_AND_VALUE = form {
            for is_present in [true, form == form::STRING_AND_VALUE] {
                while is_present && let byte @ 1.. = fields.next()? as u8 {
                    group.strings.push(byte);
                }
                group.strings.push(0);
            }
            return Ok(());
        }
        let code = fields.next()?;
        if group.place == FUNCTION_PLACE {
            // As in text, they are looked at only if the function is compiled.
            group.keywords.push(code);
        } else {
            let (keyword, name) = keyword(code)?;
            value.add(keyword, name)?;
        }
        match (form, Keyword::from_code(code).map(|known| known.0)) {
            (form::NUMBER, Some(Keyword::Align)) => value.align_log2 = Some(alignment_log2(fields.next()?)?),
            (form::NUMBER, Some(Keyword::DenormalEnvironment)) => group.denormal_environment = Some(fields.next()?),
            (form::TYPE, Some(Keyword::ByValue)) => value.by_value = Some(self.ty(fields)?),
            (form::TYPE, Some(Keyword::ByReference)) => value.by_reference = Some(self.ty(fields)?),
            (form::BARE | form::NO_TYPE, _) => {}
            (form::NUMBER | form::TYPE, _) => fields.skip(1)?,
            (form::RANGE | form::RANGES, _) => {
                let count = if form == form::RANGES { fields.next()? } else { 1 };
                let bits = fields.next()?;
                (0..count).try_for_each(|_| skip_range(fields, bits))?;
            }
            _ => return invalid(format!("an attribute has the unknown form {form}")),
        }
        Ok(())
    }

    pub(super) fn attribute_lists(&mut self) -> Result<()> {
        self.records(block::ATTRIBUTE_LISTS, |this, record| {
            let mut signature = SignatureAttributes::default();
            let mut function = None;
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

    /// What a definition says about the function itself.
    pub(super) fn function_attributes(&mut self, definition: Definition) -> Result<FunctionAttributes> {
        let mut attributes = FunctionAttributes::default();
        attributes.align(definition.align_log2.unwrap_or(0))?;
        let Some(group) = &self.attributes.list(definition.attributes.into())?.function else { return Ok(attributes) };
        self.ir.budget.spend((group.strings.len() + group.keywords.len()) / 8)?;
        for &code in &group.keywords {
            let (keyword, name) = keyword(code)?;
            attributes.add(keyword, name)?;
        }
        let mut strings = group.strings.split(|&byte| byte == 0);
        while let Some((key, value)) = strings.next().zip(strings.next()) {
            attributes.set(key, value)?;
        }
        if let Some(modes) = group.denormal_environment {
            // The mode of all types comes first, and then that of `float`.
            attributes.denormals = (denormals(modes), Some(denormals(modes >> 4)));
        }
        Ok(attributes)
    }
}
