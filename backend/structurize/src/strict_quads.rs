//! Marks the instructions that run in all lanes of each quad that has an active one, whatever the control flow says.
//!
//! Those are the loads of attributes, and what is computed for an instruction that reads the other lanes of a quad.
//! They are [whole-wave](crate::whole_wave) code with fewer lanes, so the search may go through loads too. Where it
//! stops, the value is copied to a whole-wave one as soon as it is made, before other lanes can lose it.

use gcn_isa::hazards::Groups;
use gcn_isa::{Bank, Notation, Opcode, Target};
use gcn_mir::{Error, Function, Head, Inst, InstFlags, Result, Rows, Structure, Value};

use crate::whole_wave::{depends_on_exec, ends_search};

const IN_QUADS: InstFlags = InstFlags::WHOLE_WAVE.union(InstFlags::WHOLE_QUADS);

/// Whether a function that is no shader needs [`mark`] for an opcode.
#[inline]
pub fn starts_search(opcode: Opcode) -> bool {
    matches!(opcode, Opcode::STRICT_WQM | Opcode::LDS_PARAM_LOAD | Opcode::LDS_DIRECT_LOAD)
}

/// The sources that an instruction reads in other lanes of the quad too.
fn sources_in_quad(func: &Function, inst: Inst, target: Target) -> &'static [usize] {
    let is_dual_source = || {
        let word = func.uses(inst)[0].as_imm().and_then(|number| Notation::ExportTarget.word(target, number as i32));
        word.is_some_and(|word| word.text() == "dual_src_blend")
    };
    match func.opcode(inst) {
        Opcode::STRICT_WQM => &[0],
        Opcode::EXP if is_dual_source() => &[1, 2, 3, 4],
        opcode if is_in(Groups::READS_ADDEND_FROM_QUAD, opcode, target) => &[0, 2],
        opcode if is_in(Groups::READS_QUAD, opcode, target) => &[0],
        _ => &[],
    }
}

fn is_in(group: Groups, opcode: Opcode, target: Target) -> bool {
    opcode.is_instruction() && target.role(opcode).groups.contains(group)
}

pub fn mark(func: &mut Function, structure: &Structure, target: Target) -> Result<()> {
    let mut pending: Vec<(Inst, usize)> = Vec::new();
    let mut is_seen = func.inst_table(false);
    for inst in func.all_insts().collect::<Vec<_>>() {
        pending.extend(sources_in_quad(func, inst, target).iter().map(|&index| (inst, index)));
        if is_in(Groups::LOADS_ATTRIBUTE, func.opcode(inst), target) {
            if func.attributes.shader.is_none() {
                return Err(Error::unsupported(func[inst].source, "the load of an attribute outside a shader"));
            }
            func[inst].flags |= IN_QUADS;
            is_seen[inst] = true;
        }
    }
    let blocks = func.blocks_of_insts();
    let mut stops = Vec::new();
    while let Some((user, index)) = pending.pop() {
        let Some(value) = func.uses(user)[index].as_value() else { continue };
        let Some(def) = func.def_inst(value).filter(|&def| structure.encloses(blocks[def], blocks[user])) else {
            continue;
        };
        if ends_search(func, def) {
            if func.bank(value) == Some(Bank::Vgpr) && !func.is_whole_wave(value) {
                stops.push((user, index));
            }
        } else if !std::mem::replace(&mut is_seen[def], true) {
            let is_widened = depends_on_exec(func, def, target);
            func[def].flags.set(IN_QUADS, is_widened);
            pending.extend((0..func.uses(def).len()).map(|index| (def, index)));
        }
    }
    if !stops.is_empty() {
        copy_at_once(func, &stops);
    }
    Ok(())
}

/// Replaces some sources with whole-wave copies, which follow their definitions.
fn copy_at_once(func: &mut Function, sources: &[(Inst, usize)]) {
    let mut copy_of = func.value_table(None::<Value>);
    let mut copies = Vec::new();
    for &(user, index) in sources {
        let value = func.arg(user, index);
        let copy = *copy_of[value].get_or_insert_with(|| {
            let def = func.def_inst(value).expect("the search stopped at its definition");
            let copy = func.new_value_in(Bank::Vgpr, func.ty(value));
            let head = Head { flags: InstFlags::WHOLE_WAVE, ..Head::new(Opcode::COPY, func[def].source) };
            copies.push((def.as_u32(), func.new_inst(head, [copy], [value])));
            copy
        });
        func.replace_arg(user, index, copy);
    }
    let after = Rows::new(func.inst_count(), copies.iter().copied());
    let mut placed = Vec::new();
    for block in func.blocks() {
        let phi_count = func.phis(block).len();
        for (place, inst) in func[block].insts.iter().enumerate() {
            placed.extend(after.row(inst.index()).iter().map(|&copy| (phi_count.max(place + 1), copy)));
        }
        func.insert_each(block, &mut placed);
    }
}
