//! Checks that a function keeps the promises of its phase.

use cranelift_entity::packed_option::PackedOption;
use gcn_isa::{Accepts, Convention, Flags, Opcode, RegFile, Target};

use crate::{Block, Constraint, Dominators, Error, Function, Graph, Inst, Operand, Phase, Result, Value, ValueDef};

/// Returns the first broken promise, at the instruction that breaks it.
pub fn verify(func: &Function, target: Target) -> Result<()> {
    for block in func.blocks() {
        check_edges(func, block).map_err(|fault| Error::invalid(func.source, format!("{block} {fault}")))?;
        check_long_jump_pair(func, block).map_err(|fault| Error::invalid(func.source, format!("{block} {fault}")))?;
        let phi_count = func.phis(block).len();
        for (index, &inst) in func[block].insts.iter().enumerate() {
            let place =
                Place { block, is_among_phis: index < phi_count, is_last: index + 1 == func[block].insts.len() };
            (check_place(func, inst, place).and_then(|()| check_operands(func, inst, target))).map_err(|fault| {
                Error::invalid(func[inst].source, format!("{} in {block} {fault}", func.opcode(inst)))
            })?;
        }
    }
    if func.phase < Phase::Assigned { check_dominance(func, &Dominators::new(func, Graph::Lanes)) } else { Ok(()) }
}

type Check = Result<(), &'static str>;

fn require(holds: bool, fault: &'static str) -> Check {
    if holds { Ok(()) } else { Err(fault) }
}

fn check_edges(func: &Function, block: Block) -> Check {
    require(func.phase == Phase::Finalized || !func[block].insts.is_empty(), "has no terminator")?;
    for graph in [Graph::Lanes, Graph::Wave] {
        let edges = func.edges(graph, block);
        require(block != Block::ENTRY || edges.preds.is_empty(), "is the entry, but has a predecessor")?;
        let is_listed = |pred: &Block| func.edges(graph, *pred).succs.contains(&block);
        require(edges.preds.iter().all(is_listed), "is not a successor of its predecessor")?;
        if (Phase::Normalized..Phase::Finalized).contains(&func.phase) {
            let has_one_pred = |succ: &Block| func.edges(graph, *succ).preds[..] == [block] && *succ > block;
            let has_no_critical_edge = match edges.succs[..] {
                [_] => true,
                // A guard may skip to any later block.
                [body, skip] if graph == Graph::Wave && func.opcode(func.terminator(block)) == Opcode::BRANCH_EXEC => {
                    has_one_pred(&body) && skip > block
                }
                _ => edges.succs.iter().all(has_one_pred),
            };
            require(has_no_critical_edge, "has a critical edge")?;
            let back_edges = edges.preds.iter().filter(|&&pred| pred >= block).count();
            let is_header = back_edges == 1 && edges.preds.len() == 2 && edges.preds[0].index() + 1 == block.index();
            require(back_edges == 0 || is_header, "has a back edge, but not just a preheader and a latch")?;
        }
    }
    Ok(())
}

/// A long jump may come before any block, so none may expect something in the registers that it overwrites.
fn check_long_jump_pair(func: &Function, block: Block) -> Check {
    let Some(pair) = func.resources.long_jump_pair() else { return Ok(()) };
    require(
        func.attributes.is_kernel || !Convention::is_preserved(pair),
        "may be reached by a long jump that overwrites a preserved register",
    )?;
    for word in [pair.part(0, 2), pair.part(2, 2)] {
        let names_it =
            |operands: &[Operand]| operands.iter().filter_map(|it| it.as_reg()).any(|reg| reg.overlaps(word));
        let first = func[block].insts.iter().find(|&&inst| names_it(func.operands(inst)));
        require(
            block == Block::ENTRY || first.is_none_or(|&inst| !names_it(func.uses(inst))),
            "reads a register that a long jump overwrites",
        )?;
    }
    Ok(())
}

#[derive(Clone, Copy)]
struct Place {
    block: Block,
    is_among_phis: bool,
    is_last: bool,
}

fn check_place(func: &Function, inst: Inst, place: Place) -> Check {
    let opcode = func.opcode(inst);
    let phase = func.phase;
    let flags = opcode.flags();
    require(phase < Phase::Selected || !flags.contains(Flags::GENERIC), "is generic, after selection")?;
    require(
        phase < Phase::Finalized
            || opcode.is_instruction()
            || opcode == Opcode::INLINE_ASM
            || func.defs(inst).is_empty() && !flags.contains(Flags::TERMINATOR),
        "is not a machine instruction",
    )?;
    if opcode == Opcode::PHI {
        require(place.is_among_phis && phase < Phase::Assigned, "is not where a phi can be")?;
        require(func.results(inst).count() == 1, "needs one result")?;
        let preds = &func.edges(func.graph_of(func.result(inst)), place.block).preds;
        require(func.uses(inst).len() == preds.len(), "needs one source for each predecessor")?;
        require(phase < Phase::Legalized || preds.len() > 1, "has only one source")?;
    }
    if phase == Phase::Finalized {
        return Ok(());
    }
    require(
        flags.contains(Flags::TERMINATOR) == place.is_last,
        "is a terminator within its block, or ends it without being one",
    )?;
    let successors = match opcode {
        Opcode::JUMP => 1,
        Opcode::G_BRANCH | Opcode::BRANCH_LANES | Opcode::BRANCH_SCC | Opcode::BRANCH_EXEC => 2,
        Opcode::G_SWITCH => func.uses(inst).len(),
        _ => 0,
    };
    require(
        phase < Phase::Structurized || opcode != Opcode::BRANCH_LANES,
        "is a divergent branch, after structurizing",
    )?;
    require(
        !place.is_last || func.edges(Graph::Wave, place.block).succs.len() == successors,
        "has other successors than its block",
    )
}

fn check_operands(func: &Function, inst: Inst, target: Target) -> Check {
    let opcode = func.opcode(inst);
    let phase = func.phase;
    for result in func.results(inst) {
        require(func.def(result) == ValueDef::Inst(inst), "defines a value that has another definition")?;
        require(phase < Phase::Banked || func.bank(result).is_some(), "has a result with no bank")?;
        let bits = func.ty(result).bits();
        require(phase < Phase::Legalized || bits <= 32 || bits.is_multiple_of(32), "has a result of part of a word")?;
    }
    let values = || func.results(inst).chain(func.args(inst));
    require(phase < Phase::Assigned || values().next().is_none(), "has a value, after assignment")?;
    require(phase < Phase::Selected || values().all(|value| func.bank(value).is_some()), "has a value with no bank")?;
    require(
        phase < Phase::Selected || values().all(|value| func.class(value, target).is_some()),
        "has a value that fits no register class",
    )?;
    let result_count = func.defs(inst).len();
    let declared = opcode.operands().len();
    require(result_count >= opcode.def_count() && func.operands(inst).len() >= declared, "has too few operands")?;
    if opcode.flags().contains(Flags::GENERIC) {
        return require(values().count() == func.operands(inst).len(), "has an operand that is not a value");
    }
    if !opcode.is_instruction() {
        return Ok(());
    }

    require(target.supports(opcode) || phase == Phase::Finalized, "is not an instruction of this processor")?;
    for (index, (info, &operand)) in opcode.operands().iter().zip(func.operands(inst)).enumerate() {
        let kind_of = |file| match file {
            RegFile::Scalar => Accepts::SGPR,
            RegFile::Vector => Accepts::VGPR,
            RegFile::Accumulator => Accepts::AGPR,
        };
        let kind = match operand {
            Operand::Value { value, .. } => {
                func.footprint(value, target).map_or(Accepts::all(), |class| kind_of(class.file))
            }
            Operand::Reg { reg, .. } => kind_of(reg.file()),
            Operand::Imm { .. } => Accepts::INLINE | Accepts::LITERAL | Accepts::IMMEDIATE | Accepts::LABEL,
            Operand::Symbol(_) | Operand::WideLiteral { .. } => Accepts::LITERAL,
            Operand::Block(_) => Accepts::LABEL,
            // From gfx10 a comparison that writes exec has no other result.
            Operand::Off if index == 0 && opcode.flags().contains(Flags::COMPARE | Flags::WRITES_EXEC) => continue,
            Operand::Off => Accepts::OFF,
            Operand::Slot(..) | Operand::Modifier(..) => Accepts::empty(),
        };
        require(info.accepts.intersects(kind), "has an operand of a kind that it does not take")?;
        let Some(reg) = operand.as_reg() else { continue };
        require(
            reg.first_unit().is_multiple_of(target.alignment(reg.file(), reg.unit_count())) || !reg.is_numbered(),
            "has a misaligned register",
        )?;
        require(
            info.fixed.is_none_or(|fixed| fixed.first_unit() == reg.first_unit()),
            "lacks a register that it always uses",
        )?;
        require(
            info.class.is_none_or(|class| class.contains(reg, target)),
            "has a register outside the class of its operand",
        )?;
        if let Constraint::Tied(result) = func.table_constraint(inst, index, || reg.unit_count(), target) {
            let result = func.operands(inst)[result];
            require(result == Operand::Off || result.as_reg() == Some(reg), "has a tied source apart from its result")?;
        }
    }
    Ok(())
}

/// Checks that every value is defined on every path to each of its uses.
pub fn check_dominance(func: &Function, on_lanes: &Dominators) -> Result<()> {
    // The block of each value that has been passed, and for the others the entry if they need no definition.
    let start =
        |value| (!matches!(func.def(Value::at(value)), ValueDef::Inst(_) | ValueDef::Pending)).then_some(Block::ENTRY);
    let mut homes: crate::Table<Value, PackedOption<Block>> =
        (0..func.value_count()).map(|value| start(value).into()).collect();
    let on_wave = (func.phase >= Phase::Structurized).then(|| Dominators::new(func, Graph::Wave));
    let dominates = |value, home, user| {
        on_wave.as_ref().filter(|_| func.graph_of(value) == Graph::Wave).unwrap_or(on_lanes).dominates(home, user)
    };
    let fault =
        |inst: Inst| Error::invalid(func[inst].source, "this uses a value that is not defined on every path to it");
    // What a phi reads, and what has not been passed when it is read, is looked at afterwards.
    let mut later = Vec::new();
    for block in func.blocks() {
        for &inst in &func[block].insts {
            if func.opcode(inst) == Opcode::PHI {
                let preds = &func.edges(func.graph_of(func.result(inst)), block).preds;
                let sources = func.uses(inst).iter().zip(preds);
                later.extend(sources.filter_map(|(source, &pred)| Some((inst, source.as_value()?, pred))));
            } else {
                for value in func.args(inst) {
                    match homes[value].expand() {
                        Some(home) if home == block || home == Block::ENTRY || dominates(value, home, block) => {}
                        Some(_) => return Err(fault(inst)),
                        None => later.push((inst, value, block)),
                    }
                }
            }
            for result in func.results(inst) {
                homes[result] = block.into();
            }
        }
    }
    later.into_iter().try_for_each(|(inst, value, user)| match homes[value].expand() {
        Some(home) if home == user && func.opcode(inst) == Opcode::PHI => Ok(()),
        Some(home) if home != user && dominates(value, home, user) => Ok(()),
        _ => Err(fault(inst)),
    })
}
