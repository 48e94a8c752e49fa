//! Opcodes, with their flags, operands and names.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::processors::features;
use super::registers::register;
use super::tables::{Pool, Runs, Texts, array, bit_set, int, option};
use crate::Type;
use crate::model::{Instruction, Model, Operand, Operation};
use crate::tablegen::{Error, Record};

pub(super) fn emit_operand_kinds(model: &Model<'_>) -> Result<TokenStream, Error> {
    let accepts = bit_set("Accepts", "What may stand in an operand's place.", quote!(u8), model.operand_kinds.all())?;
    let doc = "What is done to an operand on the way. With none it has its plain meaning.";
    let mods = bit_set("SourceMods", doc, quote!(u8), model.source_modifiers.all())?;
    Ok(quote!(#accepts #mods))
}

/// An `OperandInfo`.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Info<'r> {
    Generic(&'r str, Option<Type>),
    /// With the modifiers that some form has.
    Machine(Operand<'r>, u8),
}

/// An `OpcodeRow`, and what else each opcode has.
struct Row<'a, 'r> {
    name: &'a str,
    flags: u64,
    operands: Vec<Info<'r>>,
    def_count: usize,
    generations: crate::model::Generations,
    needs: u128,
    passes: Vec<u8>,
    swapped: Option<usize>,
    mnemonics: Vec<&'a str>,
}

pub(super) fn emit(model: &Model<'_>, texts: &mut Texts) -> Result<TokenStream, Error> {
    let mut rows: Vec<_> = model.operations.iter().enumerate().map(|(index, it)| operation(model, index, it)).collect();
    for it in &model.instructions {
        rows.push(instruction(model, it)?);
    }

    let names = rows.iter().map(|row| format_ident!("{}", row.name));
    let indices = (0..rows.len()).map(int);
    let first_instruction = int(model.operations.len());
    let max_operands = int(rows[model.operations.len()..].iter().map(|row| row.operands.len()).max().unwrap_or(0));
    let mnemonics = rows.iter().flat_map(|row| &row.mnemonics).map(|mnemonic| texts.index(mnemonic));
    let mnemonics = array("MNEMONICS", quote!(u16), mnemonics);
    let flags = bit_set("Flags", "What passes need to know about an opcode.", quote!(u64), model.flags.all())?;
    let aliases = aliases(model, texts);
    let table = table(&rows, texts);
    Ok(quote! {
        #flags

        #[allow(missing_docs)]
        impl Opcode {
            /// The most operands that an instruction has.
            pub const MAX_OPERANDS: usize = #max_operands;
            #(pub const #names: Self = Self(#indices);)*
        }

        const FIRST_INSTRUCTION: usize = #first_instruction;
        #table #mnemonics #aliases
    })
}

fn operation<'a, 'r>(model: &Model<'r>, index: usize, operation: &'a Operation<'r>) -> Row<'a, 'r> {
    let is_commutative =
        |(bit, flag): (usize, &Record)| flag.name() == "Commutative" && operation.flags >> bit & 1 != 0;
    Row {
        name: &operation.name,
        flags: operation.flags,
        operands: operation.operands.iter().map(|&(name, ty)| Info::Generic(name, ty)).collect(),
        def_count: operation.result_count,
        generations: 0,
        needs: 0,
        passes: vec![0; model.processors.len()],
        swapped: model.flags.all().iter().enumerate().any(is_commutative).then_some(index),
        mnemonics: vec![&operation.name; model.generations.all().len()],
    }
}

fn instruction<'a, 'r>(model: &Model<'r>, instruction: &'a Instruction<'r>) -> Result<Row<'a, 'r>, Error> {
    let layouts = instruction.encodings.iter().flatten().map(|encoding| &model.layouts[encoding.layout]);
    let mods = |index: usize| layouts.clone().fold(0, |mods, layout| mods | layout.slots[index].mods);
    let mut passes = vec![0; model.processors.len()];
    for rule in instruction.traits_of("Passes") {
        let needs = model.features.bits(&rule.get::<Vec<_>>("Features")?);
        let count = rule.get("Count")?;
        for (passes, processor) in passes.iter_mut().zip(&model.processors) {
            if needs & !processor.features == 0 {
                *passes = count;
            } else if needs & !(processor.features | processor.member_features) == 0 {
                // A generic processor waits for its slowest member.
                *passes = std::cmp::max(*passes, count);
            }
        }
    }
    Ok(Row {
        name: instruction.name,
        flags: instruction.flags,
        operands: instruction.operands.iter().enumerate().map(|(at, it)| Info::Machine(it.clone(), mods(at))).collect(),
        def_count: instruction.result_count,
        generations: instruction.generations,
        needs: instruction.needs,
        passes,
        swapped: instruction.swapped.map(|other| model.opcode_of(other)),
        mnemonics: instruction.mnemonics.iter().map(String::as_str).collect(),
    })
}

fn table(rows: &[Row<'_, '_>], texts: &mut Texts) -> TokenStream {
    let mut operands = Runs::default();
    let mut needs = Pool::default();
    let mut passes = Pool::default();
    let rows = rows.iter().map(|row| {
        let flags = int(row.flags);
        let name = texts.text(row.name);
        let operands = operands.span(row.operands.clone());
        let def_count = int(row.def_count);
        let generations = int(row.generations);
        let needs = int(needs.index(row.needs));
        let passes = int(passes.index(&row.passes));
        let swapped = option(row.swapped.map(int).map(|index| quote!(Opcode(#index))));
        quote!(OpcodeRow {
            flags: #flags, name: #name, operands: #operands, def_count: #def_count, generations: #generations,
            needs: #needs, passes: #passes, swapped: #swapped
        })
    });
    let rows = array("OPCODES", quote!(OpcodeRow), rows);
    let operands = array("OPERANDS", quote!(OperandInfo), operands.items().iter().map(|it| info(it, texts)));
    let needs = array("NEEDS", quote!(Features), needs.items().iter().map(|&bits| features(bits)));
    let passes = passes.items().iter().map(|passes| passes.iter().copied().map(int)).map(|it| quote!([#(#it),*]));
    let passes = array("PASSES", quote!([u8; crate::target::PROCESSOR_COUNT]), passes);
    quote!(#rows #operands #needs #passes)
}

fn info(info: &Info<'_>, texts: &mut Texts) -> TokenStream {
    match info {
        Info::Generic(name, ty) => {
            let name = texts.text(name);
            let ty = ty.map_or_else(|| quote!(Type::VOID), |ty| quote!(#ty));
            quote!(OperandInfo::generic(#name, #ty))
        }
        Info::Machine(operand, mods) => {
            let Operand { ty, wave64_ty, is_early_clobber, is_mask, is_half, .. } = operand;
            let name = texts.text(operand.name);
            let accepts = int(operand.accepts);
            let mods = int(*mods);
            let fixed = option(operand.fixed.map(register));
            let tied = option(operand.tied.map(int));
            let class = option(
                operand.class.map(|class| format_ident!("{}", class.name())).map(|it| quote!(crate::RegClass::#it)),
            );
            quote!(OperandInfo {
                ty: #ty, accepts: Accepts::from_bits_retain(#accepts), mods: SourceMods::from_bits_retain(#mods),
                fixed: #fixed, tied: #tied, early_clobber: #is_early_clobber, is_mask: #is_mask, is_half: #is_half,
                class: #class, wave64_ty: #wave64_ty,
                name: #name
            })
        }
    }
}

fn aliases(model: &Model<'_>, texts: &mut Texts) -> TokenStream {
    let mut rows = Vec::new();
    for (index, instruction) in model.instructions.iter().enumerate() {
        for (text, generations) in &instruction.aliases {
            let text = texts.index(text);
            let opcode = int(model.opcode_of(index));
            let generations = int(*generations);
            rows.push(quote!((#text, #opcode, #generations)));
        }
    }
    array("ALIASES", quote!((u16, u16, crate::target::Generations)), rows)
}
