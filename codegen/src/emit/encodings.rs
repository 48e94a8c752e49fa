//! The layouts of instructions, and each opcode's encodings in each generation.

use proc_macro2::TokenStream;
use quote::quote;

use super::registers::register;
use super::tables::{Pool, Runs, Texts, array, bit_set, enumeration, int, option, variant};
use crate::model::{Layout, Model, ModifierSlot, Slot};
use crate::tablegen::{Error, Record};

/// The tables that layouts point into.
#[derive(Default)]
struct Shared<'m, 'r> {
    slots: Pool<&'m Slot<'r>>,
    slot_lists: Runs<usize>,
    modifiers: Pool<&'m ModifierSlot<'r>>,
    modifier_lists: Runs<usize>,
    bytes: Runs<u8>,
    refused: Runs<Record<'r>>,
}

pub(super) fn emit(model: &Model<'_>, texts: &mut Texts) -> Result<TokenStream, Error> {
    let mut shared = Shared::default();
    let layouts =
        array("LAYOUTS", quote!(Layout), model.layouts.iter().map(|it| layout(model, it, &mut shared, texts)));
    let slots = array("SLOTS", quote!(Slot), shared.slots.items().iter().map(|it| slot(it, &mut shared.refused)));
    let modifiers = shared.modifiers.items().iter().map(|it| modifier_slot(model, it, &mut shared.bytes));
    let modifiers = array("MODIFIER_SLOTS", quote!(ModifierSlot), modifiers);
    let slot_lists = array("SLOT_LISTS", quote!(u16), shared.slot_lists.items().iter().copied().map(int));
    let modifier_lists = array("MODIFIER_LISTS", quote!(u16), shared.modifier_lists.items().iter().copied().map(int));
    let bytes = array("BYTES", quote!(u8), shared.bytes.items().iter().copied().map(int));
    let refused = array("REFUSED", quote!(Reg), shared.refused.items().iter().copied().map(register));
    let vocabulary = vocabulary(model)?;
    let encodings = encodings(model);
    Ok(quote!(#vocabulary #encodings #layouts #slots #slot_lists #modifiers #modifier_lists #bytes #refused))
}

fn is_shown(codec: Record<'_>) -> bool {
    codec.get("IsShown").unwrap_or(true)
}

fn vocabulary(model: &Model<'_>) -> Result<TokenStream, Error> {
    let records = model.records;
    let forms = enumeration("Form", "Which of its encodings an instruction has.", model.forms.all().iter().copied())?;
    let codecs = enumeration("Codec", "How an operand becomes bits.", records.derived_from("Codec"))?;
    let sizings = enumeration("Sizing", "What decides the size of a register.", records.derived_from("Sizing"))?;
    let rules = bit_set("Rules", "What the operands of a layout must obey.", quote!(u8), model.rules.all())?;
    let hidden = records.derived_from("Codec").filter(|&codec| !is_shown(codec));
    let hidden = hidden.map(variant);
    let codes = records.require("OperandCodes")?;
    let literal: u32 = codes.get("Literal")?;
    let first_vgpr: u32 = codes.get("FirstVgpr")?;
    let wide_literal: u32 = codes.get("WideLiteral")?;
    Ok(quote! {
        #forms #codecs #sizings #rules

        impl Codec {
            /// Whether assembly text has the operand.
            #[inline]
            pub fn is_shown(self) -> bool {
                !matches!(self, #(Self::#hidden)|*)
            }
        }

        /// The operand code of a literal.
        pub const LITERAL_CODE: u32 = #literal;
        /// The operand code of a literal of 64 bits.
        pub const WIDE_LITERAL_CODE: u32 = #wide_literal;
        /// The operand code of v0.
        pub const FIRST_VGPR_CODE: u32 = #first_vgpr;
    })
}

/// Each encoding as its layout's index above its number, and where those of each generation and opcode start. What one
/// generation has lies together, for the cache.
fn encodings(model: &Model<'_>) -> TokenStream {
    let mut rows = Vec::new();
    let mut starts = vec![0];
    for generation in 0..model.generations.all().len() {
        starts.extend(std::iter::repeat_n(rows.len(), model.operations.len()));
        for encodings in model.instructions.iter().map(|instruction| &instruction.encodings[generation]) {
            rows.extend(encodings.iter().map(|encoding| int((encoding.layout as i64) << 16 | encoding.number)));
            starts.push(rows.len());
        }
    }
    let starts = array("ENCODING_STARTS", quote!(u32), starts.into_iter().map(int));
    let rows = array("ENCODINGS", quote!(u32), rows);
    quote!(#rows #starts)
}

fn layout<'m, 'r>(
    model: &Model<'r>,
    layout: &'m Layout<'r>,
    shared: &mut Shared<'m, 'r>,
    texts: &mut Texts,
) -> TokenStream {
    let [base, mask] = [layout.base, layout.mask].map(|bits| [0, 32, 64, 96].map(|low| int((bits >> low) as u32)));
    let slots = shared.slot_lists.span(layout.slots.iter().map(|slot| shared.slots.index(slot)).collect());
    let modifiers = shared.modifier_lists.span(layout.modifiers.iter().map(|it| shared.modifiers.index(it)).collect());
    let default = |slot: &ModifierSlot| model.modifiers.all()[slot.modifier].get::<i64>("Default").unwrap_or(0);
    let set = |is_in: &dyn Fn(&ModifierSlot) -> bool| {
        let bits = layout.modifiers.iter().filter(|slot| is_in(slot)).fold(0, |set, slot| set | 1 << slot.modifier);
        proc_macro2::Literal::u128_unsuffixed(bits)
    };
    let modifier_set = set(&|_| true);
    let required = set(&|slot| default(slot) < 0);
    let defaulted = set(&|slot| slot.implied != 0 || default(slot) > 0);
    let shown = int(layout.slots.iter().filter(|slot| is_shown(slot.codec)).count());
    let listed = int(layout.modifiers.iter().fold(0, |listed, slot| listed | slot.listed));
    let form = variant(layout.form);
    let words = int(layout.words);
    let key_mask = int(layout.key_mask);
    let opcode = layout.opcode;
    let rules = int(layout.rules);
    let suffix = texts.text(layout.suffix);
    let addresses = shared.bytes.span(layout.addresses.clone());
    quote!(Layout {
        form: Form::#form, words: #words, base: [#(#base),*], mask: [#(#mask),*], key_mask: #key_mask, opcode: #opcode,
        modifier_set: #modifier_set, listed: SourceMods::from_bits_retain(#listed), rules: Rules::from_bits_retain(#rules),
        defaulted: #defaulted, required: #required, shown: #shown,
        suffix: #suffix, slots: #slots, modifiers: #modifiers, addresses: #addresses
    })
}

fn slot<'r>(slot: &Slot<'r>, refused: &mut Runs<Record<'r>>) -> TokenStream {
    let Slot { field, ty, is_half, half_in_field, .. } = slot;
    let [codec, sizing, notation] = [slot.codec, slot.sizing, slot.notation].map(variant);
    let [accepts, mods, same_as] = [slot.accepts, slot.mods, slot.same_as].map(int);
    let dwords = slot.dwords.map(int);
    let mod_bits = slot.mod_bits.map(int);
    let extra_bit = option(slot.extra_bit.map(int));
    let refused = refused.span(slot.refused.clone());
    quote!(Slot {
        codec: Codec::#codec, field: #field, ty: #ty, accepts: Accepts::from_bits_retain(#accepts),
        sizing: Sizing::#sizing, dwords: [#(#dwords),*], mods: SourceMods::from_bits_retain(#mods),
        mod_bits: [#(#mod_bits),*], extra_bit: #extra_bit, same_as: #same_as, notation: Notation::#notation,
        is_half: #is_half, half_in_field: #half_in_field, refused: #refused
    })
}

fn modifier_slot(model: &Model<'_>, slot: &ModifierSlot<'_>, bytes: &mut Runs<u8>) -> TokenStream {
    let ModifierSlot { field, is_signed, is_always_shown, .. } = slot;
    let [modifier, notation] = [model.modifiers.all()[slot.modifier], slot.notation].map(variant);
    let implied = int(slot.implied);
    let listed = int(slot.listed);
    let list = bytes.span(slot.operands.clone());
    quote!(ModifierSlot {
        modifier: Modifier::#modifier, field: #field, notation: Notation::#notation, is_signed: #is_signed,
        is_always_shown: #is_always_shown, implied: #implied, listed: SourceMods::from_bits_retain(#listed), list: #list
    })
}
