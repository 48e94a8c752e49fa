//! The fields of the kernel descriptor.

use heck::ToSnakeCase;
use proc_macro2::TokenStream;
use quote::quote;

use super::tables::{Texts, array, enumeration, int, option, variant};
use crate::model::{Model, all};
use crate::tablegen::{Error, Record};

const DESCRIPTOR_BITS: u32 = 512;

pub(super) fn emit(model: &Model<'_>, texts: &mut Texts) -> Result<TokenStream, Error> {
    let fields = all(model.records.derived_from("DescriptorField").map(|record| Field::new(model, record)))?;
    for (index, field) in fields.iter().enumerate() {
        if let Some(other) = fields[..index].iter().find(|other| field.overlaps(other)) {
            let error = field.record.error(format!("`{}` overlaps `{}`", field.record.name(), other.record.name()));
            return Err(error.with_note(other.record, "this field has some of the same bits"));
        }
    }
    let doc = "A field of the kernel descriptor, or a directive that goes into one.";
    let names = enumeration("DescriptorField", doc, fields.iter().map(|field| field.record))?;
    let table = array("FIELDS", quote!(FieldInfo), all(fields.iter().map(|field| field.row(texts)))?);
    Ok(quote!(#names #table))
}

struct Field<'r> {
    record: Record<'r>,
    bit: Option<u32>,
    width: u32,
    /// The bit of each processor that has it.
    processors: u64,
}

impl<'r> Field<'r> {
    fn new(model: &Model<'r>, record: Record<'r>) -> Result<Self, Error> {
        let bit: Option<u32> = record.get("Bit")?;
        let width: u32 = record.get("Width")?;
        if !(1..=32).contains(&width) || bit.is_some_and(|bit| bit >= DESCRIPTOR_BITS || bit % 32 + width > 32) {
            return Err(record.error("a field must lie within one 32-bit word of the descriptor"));
        }
        let with = model.features.bits(&record.get::<Vec<_>>("With")?);
        let without = model.features.bits(&record.get::<Vec<_>>("Without")?);
        let owners = model.processors.iter().map(|it| it.features & with != 0 && it.features & without == 0);
        let processors = owners.rev().fold(0, |bits, has_it| bits << 1 | u64::from(has_it));
        Ok(Self { record, bit, width, processors })
    }

    fn overlaps(&self, other: &Self) -> bool {
        let share_bits = self.bit.zip(other.bit).is_some_and(|(a, b)| a < b + other.width && b < a + self.width);
        share_bits && self.processors & other.processors != 0
    }

    fn row(&self, texts: &mut Texts) -> Result<TokenStream, Error> {
        let record = self.record;
        let name = record.get::<Option<String>>("Directive")?.unwrap_or_else(|| record.name().to_snake_case());
        let directive = option((!name.is_empty()).then(|| texts.text(&format!(".amdhsa_{name}"))));
        let feature = |field| Ok::<_, Error>(record.get::<Option<Record>>(field)?.map(variant));
        let initial = match (feature("SetWith")?, feature("SetWithout")?, int(record.get::<u32>("Default")?)) {
            _ if record.get("IsRequired")? => quote!(Required),
            (Some(feature), ..) => quote!(SetWith(Feature::#feature)),
            (_, Some(feature), _) => quote!(SetWithout(Feature::#feature)),
            (.., value) => quote!(Value(#value)),
        };
        let bit = option(self.bit.map(int));
        let width = int(self.width);
        let processors = int(self.processors);
        let user_sgprs = int(record.get::<u8>("UserSgprs")?);
        Ok(quote!(FieldInfo {
            directive: #directive,
            bit: #bit,
            width: #width,
            user_sgprs: #user_sgprs,
            initial: Initial::#initial,
            processors: #processors,
        }))
    }
}
