//! Hazards: for each generation its rules, and the role that each opcode has in them.

mod rule;
#[cfg(test)]
mod tests;

use heck::ToShoutySnakeCase;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use self::rule::{CLOCKS, NEVER, PairRule};
use super::tables::{Pool, array, bit_set, enumeration, int, option, variant};
use crate::model::{Condition, Instruction, Model, Subject, all, name_sets};
use crate::tablegen::{Error, Record};

pub(super) fn emit(model: &Model<'_>) -> Result<TokenStream, Error> {
    let of_class = |class| model.records.derived_from(class).collect::<Vec<_>>();
    let clocks = of_class("Clock");
    let groups = of_class("Group");
    if let Some(extra) = groups.get(u32::BITS as usize) {
        return Err(extra.error(format!("there can be at most {} groups", u32::BITS)));
    }
    let conditions = of_class("Condition");
    if let Some(extra) = clocks.get(CLOCKS) {
        return Err(extra.error(format!("there can be at most {CLOCKS} clocks")));
    }
    let mut facts = Facts {
        model,
        name_sets: name_sets(model.records)?,
        clocks: all(clocks.iter().map(|clock| Condition::new(model, clock.get("Counted")?)))?,
        groups: all(groups.iter().map(|&group| Condition::new(model, group)))?,
        rules: all(of_class("PairRule").into_iter().map(|record| PairRule::new(model, &clocks, record)))?,
        conditions: &conditions,
        is_played: Vec::new(),
    };
    facts.is_played = facts.rules.iter().map(|rule| [false, false, !rule.takes_across()]).collect();
    let tables = all((0..model.generations.all().len()).map(|generation| facts.table(generation)))?;
    let idle = facts.rules.iter().zip(&facts.is_played).filter(|(_, parts)| parts.contains(&false));
    Error::merge_all(
        idle.map(|(rule, _)| rule.record.error("no instruction of the rule's processors plays one of its parts")),
    )?;

    let specials = of_class("SpecialRule");
    let special_rows = all(specials.iter().copied().map(hazard))?;
    let figures = all(of_class("Figure").into_iter().map(|figure| {
        let name = format_ident!("{}", figure.name().to_shouty_snake_case());
        let doc = figure.get::<&str>("Doc")?;
        let value: u32 = figure.get("Value")?;
        Ok(quote!(#[doc = #doc] pub const #name: u32 = #value;))
    }))?;
    let condition_count = int(conditions.len());
    let items = [
        enumeration("Relation", "How the operands of a rule's instructions are related.", of_class("Relation"))?,
        enumeration("Opcodes", "How the opcodes of a rule's instructions are related.", of_class("OpcodeRelation"))?,
        enumeration("Fix", "What the compiler puts before a rule's second instruction.", of_class("Remedy"))?,
        enumeration("Special", "A hazard that is not one between two instructions at a distance.", specials)?,
        bit_set("Conditions", "What a rule may ask of an instruction besides its opcode.", quote!(u16), &conditions)?,
        bit_set("Groups", "Sets of instructions that matter to waits, hazards and hints.", quote!(u32), &groups)?,
        array("SPECIALS", quote!(Hazard), special_rows),
        array("TABLES", quote!(Table), tables),
    ];
    Ok(quote! {
        #(#items)*
        const CONDITION_COUNT: usize = #condition_count;

        /// Sizes and latencies that waits, hazards and hints depend on.
        pub mod figures { #(#figures)* }
    })
}

/// The `hazards::Hazard` of a rule of either kind.
fn hazard(record: Record<'_>) -> Result<TokenStream, Error> {
    let features = record.get::<Vec<Record>>("Needs")?.into_iter().map(variant);
    let without = record.get::<Vec<Record>>("Without")?.into_iter().map(variant);
    let doc: &str = record.get("Doc")?;
    let erratum = option(Some(record.get::<&str>("Erratum")?).filter(|source| !source.is_empty()));
    Ok(
        quote!(Hazard { needs: &[#(Feature::#features),*], without: &[#(Feature::#without),*], doc: #doc, erratum: #erratum }),
    )
}

fn widen(horizon: &mut [u8; CLOCKS], limits: [u8; CLOCKS]) {
    *horizon = std::array::from_fn(|clock| horizon[clock].max(limits[clock]));
}

/// What `hazards::Role` is made from.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Role {
    parts: [u64; 3],
    ticks: [u8; CLOCKS],
    horizon: [u8; CLOCKS],
    groups: u32,
    /// For each rule, the operands of each part.
    operands: Vec<[u16; 3]>,
}

struct Facts<'a, 'r> {
    model: &'a Model<'r>,
    name_sets: Vec<Vec<Record<'r>>>,
    clocks: Vec<Condition<'r>>,
    groups: Vec<Condition<'r>>,
    conditions: &'a [Record<'r>],
    rules: Vec<PairRule<'r>>,
    /// For each rule, whether some instruction has been found for each part.
    is_played: Vec<[bool; 3]>,
}

impl<'r> Facts<'_, 'r> {
    fn table(&mut self, generation: usize) -> Result<TokenStream, Error> {
        let model = self.model;
        let here: Vec<_> =
            (0..self.rules.len()).filter(|&rule| self.rules[rule].generations >> generation & 1 != 0).collect();
        if let Some(&extra) = here.get(u64::BITS as usize) {
            return Err(self.rules[extra].record.error("a generation can have at most 64 rules"));
        }
        let none = Role {
            parts: [0; 3],
            ticks: [0; CLOCKS],
            horizon: [0; CLOCKS],
            groups: 0,
            operands: vec![[0; 3]; here.len()],
        };
        let mut roles = Pool::default();
        let mut horizons = vec![[0; CLOCKS]; here.len()];
        let mut role_of = vec![roles.index(none.clone()); model.operations.len()];
        for (index, instruction) in model.instructions.iter().enumerate() {
            let mut role = none.clone();
            if !instruction.encodings[generation].is_empty() {
                self.fill_role(&mut role, index, generation, &here, &mut horizons)?;
            }
            role_of.push(roles.index(role));
        }

        let rules = all(here.iter().zip(horizons).map(|(&rule, horizon)| self.rules[rule].tokens(horizon)))?;
        let conditional = self.conditions.iter().map(|condition| {
            let sets = [0, 1].map(|part| {
                let asking =
                    here.iter().enumerate().filter(|&(_, &rule)| self.rules[rule].conditions[part].contains(condition));
                asking.fold(0_u64, |set, (number, _)| set | 1 << number)
            });
            quote!([#(#sets),*])
        });
        let operands = roles.items().iter().flat_map(|role| &role.operands).map(|sets| {
            let sets = sets.map(int);
            quote!([#(#sets),*])
        });
        let role_rows = roles.items().iter().enumerate().map(|(index, role)| {
            let parts = role.parts.map(int);
            let ticks = role.ticks.map(int);
            let horizon = role.horizon.map(int);
            let groups = int(role.groups);
            let row = int(index * here.len());
            quote!(Role {
                parts: [#(#parts),*],
                ticks: Clocks([#(#ticks),*]),
                horizon: Clocks([#(#horizon),*]),
                groups: Groups::from_bits_retain(#groups),
                row: #row,
            })
        });
        let role_of = role_of.into_iter().map(int);
        Ok(quote!(Table {
            rules: &[#(#rules),*],
            conditional: [#(#conditional),*],
            role_of: &[#(#role_of),*],
            roles: &[#(#role_rows),*],
            operands: &[#(#operands),*],
        }))
    }

    /// Finds the role of an instruction in the rules `here`, and widens their horizons to cover it.
    fn fill_role(
        &mut self,
        role: &mut Role,
        index: usize,
        generation: usize,
        here: &[usize],
        horizons: &mut [[u8; CLOCKS]],
    ) -> Result<(), Error> {
        let instruction: &Instruction<'r> = &self.model.instructions[index];
        let circumstances = [&self.name_sets[index][..], &self.model.lineages[generation]].concat();
        let subject = Subject {
            traits: &instruction.traits,
            circumstances: &circumstances,
            operands: &instruction.operands,
            number: 0,
        };
        for (tick, clock) in role.ticks.iter_mut().zip(&self.clocks) {
            *tick = clock.holds(&subject).into();
        }
        role.groups = self.groups.iter().rev().fold(0, |bits, group| bits << 1 | u32::from(group.holds(&subject)));
        let most_passes = all(instruction.traits_of("Passes").map(|it| it.get::<u8>("Count")))?.into_iter().max();
        let mut widest = [0; CLOCKS];
        for (number, &rule) in here.iter().enumerate() {
            for part in 0..3 {
                let Some(operands) = self.rules[rule].operands(part, instruction, &subject)? else { continue };
                role.parts[part] |= 1 << number;
                role.operands[number][part] = operands;
                self.is_played[rule][part] = true;
            }
            if role.parts[0] >> number & 1 != 0 {
                let limits = self.rules[rule].limits(most_passes.unwrap_or(0));
                widen(&mut horizons[number], limits);
                widen(&mut widest, limits);
                if self.rules[rule].conditions[0].is_empty() {
                    widen(&mut role.horizon, limits);
                }
            }
        }
        if widest == [NEVER; CLOCKS] {
            return Err(instruction.record.error("the hazards that this instruction opens have no clock in common"));
        }
        Ok(())
    }
}
