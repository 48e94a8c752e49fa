//! Chooses the AGPR bank for the sums of matrix multiplications, in a function that has too few VGPRs or on a
//! processor that has them nowhere else.
//!
//! The words of such a sum stay there through phis and tuples on their way to the next multiplication. Whatever else
//! reads or makes one gets a copy.

use gcn_isa::{Bank, Flags, Opcode};
use gcn_mir::{Block, Error, Function, Head, Inst, InstFlags, Result, Structure, Table, Value};
use rustc_hash::FxHashMap;

use crate::cost::{Cost, frequencies};

/// Room for one sum that is not made in place.
const SPARE_AGPRS: u16 = 32;

fn is_matrix(func: &Function, inst: Inst) -> bool {
    func.opcode(inst).flags().contains(Flags::MFMA)
        && func.results(inst).next().is_some()
        && !func[inst].flags.contains(InstFlags::WHOLE_WAVE)
}

/// Whether a function has any such sum.
pub fn has_sums(func: &Function) -> bool {
    func.all_insts().any(|inst| func.opcode(inst).flags().contains(Flags::MFMA))
}

/// The index among the sources of a multiplication of the matrix that it adds to.
fn addend(func: &Function, inst: Inst) -> Option<usize> {
    let opcode = func.opcode(inst);
    let tied = opcode.operands().iter().position(|info| info.tied.is_some());
    Some(tied.or_else(|| opcode.operand_index("c")).filter(|_| is_matrix(func, inst))? - opcode.def_count())
}

/// Multiplications that hand a sum on to each other, with the tuples and the phis between them.
struct Chain {
    products: Vec<Inst>,
    words: u32,
    /// Of the copies that it needs if it is in AGPRs.
    cost: Cost,
}

fn passes_words_on(func: &Function, inst: Inst) -> bool {
    matches!(func.opcode(inst), Opcode::COLLECT | Opcode::SPLIT | Opcode::PHI)
}

/// The sources that are in the same bank as the results.
fn carried(func: &Function, inst: Inst) -> impl Iterator<Item = (usize, Value)> {
    let is_plain = passes_words_on(func, inst);
    let addend = addend(func, inst);
    let sources = func.uses(inst).iter().enumerate().filter(move |&(index, _)| is_plain || Some(index) == addend);
    sources.filter_map(|(index, source)| Some((index, source.as_value()?)))
}

/// The chains, and the number of each instruction's. Each is found by going back from an addend to what has made it.
fn chains(func: &Function) -> (Vec<Chain>, FxHashMap<Inst, usize>) {
    let mut neighbours: FxHashMap<Inst, Vec<Inst>> = FxHashMap::default();
    let products: Vec<Inst> = func.all_insts().filter(|&inst| is_matrix(func, inst)).collect();
    neighbours.extend(products.iter().map(|&product| (product, Vec::new())));
    let mut pending = products.clone();
    while let Some(user) = pending.pop() {
        let defs = carried(func, user).filter_map(|(_, value)| func.def_inst(value));
        for def in defs.filter(|&def| passes_words_on(func, def) || is_matrix(func, def)) {
            if !neighbours.contains_key(&def) {
                pending.push(def);
            }
            neighbours.entry(def).or_default().push(user);
            neighbours.entry(user).or_default().push(def);
        }
    }

    let mut chains = Vec::new();
    let mut numbers = FxHashMap::default();
    for &product in &products {
        if !numbers.contains_key(&product) {
            pending.push(product);
            while let Some(inst) = pending.pop() {
                if numbers.insert(inst, chains.len()).is_none() {
                    pending.extend(&neighbours[&inst]);
                }
            }
            let words = func.ty(func.result(product)).bits().div_ceil(32);
            chains.push(Chain { products: Vec::new(), words, cost: Cost::FREE });
        }
        chains[numbers[&product]].products.push(product);
    }
    (chains, numbers)
}

/// Charges each chain for the values that enter it and leave it.
fn add_costs(func: &Function, chains: &mut [Chain], numbers: &FxHashMap<Inst, usize>) {
    let frequencies = frequencies(func, &Structure::new(func));
    for block in func.blocks() {
        for &inst in &func[block].insts {
            let own = numbers.get(&inst).copied();
            for (index, source) in func.uses(inst).iter().enumerate() {
                let Some(value) = source.as_value() else { continue };
                let from = func.def_inst(value).and_then(|def| numbers.get(&def).copied());
                let to = own.filter(|_| passes_words_on(func, inst) || addend(func, inst) == Some(index));
                let place =
                    if func.opcode(inst) == Opcode::PHI { func[block].lanes.preds.get(index).copied() } else { None };
                let times =
                    frequencies[place.unwrap_or(block)].saturating_mul(func.ty(value).bits().div_ceil(32).into());
                let copies = [(from, Bank::Agpr.copy_cost(Bank::Vgpr)), (to, Bank::Vgpr.copy_cost(Bank::Agpr))];
                for (chain, cost) in copies.into_iter().filter(|_| from != to) {
                    if let Some(chain) = chain.map(|number| &mut chains[number]) {
                        chain.cost = chain.cost + Cost::from(cost).times(times);
                    }
                }
            }
        }
    }
}

/// Marks the multiplications whose sums move: whole chains, from the cheapest for its size, as long as there are AGPRs.
fn choose(func: &Function, agprs: u16) -> Table<Inst, bool> {
    let (mut chains, numbers) = chains(func);
    add_costs(func, &mut chains, &numbers);
    chains.retain(|chain| chain.cost != Cost::Impossible);
    chains.sort_by_key(|chain| match chain.cost {
        Cost::Finite(cost) => cost / u64::from(chain.words),
        _ => u64::MAX,
    });
    let mut is_chosen = func.inst_table(false);
    let mut left = u32::from(agprs.saturating_sub(SPARE_AGPRS));
    for chain in chains {
        if let Some(rest) = left.checked_sub(chain.words) {
            left = rest;
            for &product in chain.products.iter() {
                is_chosen[product] = true;
            }
        }
    }
    is_chosen
}

/// Puts sums in the AGPR bank, as far as so many AGPRs hold them. The function's instructions must be selected.
pub fn select_accumulators(func: &mut Function, agprs: u16) {
    move_sums(func, &choose(func, agprs));
}

/// Puts all sums in the AGPR bank, however many they are.
pub fn require_accumulators(func: &mut Function) -> Result<()> {
    let mut is_chosen = func.inst_table(false);
    for inst in func.all_insts().filter(|&inst| func.opcode(inst).flags().contains(Flags::MFMA)) {
        if !is_matrix(func, inst) {
            return Err(Error::unsupported(
                func[inst].source,
                "a matrix multiplication in whole-wave code on this processor",
            ));
        }
        is_chosen[inst] = true;
    }
    move_sums(func, &is_chosen);
    Ok(())
}

fn move_sums(func: &mut Function, is_chosen: &Table<Inst, bool>) {
    let addend = |func: &Function, inst: Inst| addend(func, inst).filter(|_| is_chosen[inst]);
    let insts: Vec<Inst> = func.all_insts().collect();
    let mut pending: Vec<Value> =
        insts.iter().filter_map(|&inst| func.uses(inst)[addend(func, inst)?].as_value()).collect();
    while let Some(value) = pending.pop() {
        let joins = |def: &Inst| matches!(func.opcode(*def), Opcode::COLLECT | Opcode::PHI | Opcode::COPY);
        if let Some(def) = func.def_inst(value).filter(joins)
            && func.bank(value) == Some(Bank::Vgpr)
            && !func.is_whole_wave(value)
        {
            func.set_bank(value, Bank::Agpr);
            pending.extend(func.args(def).filter(|_| func.opcode(def) != Opcode::COPY));
        }
    }
    for inst in insts {
        let is_sum = |value| func.bank(value) == Some(Bank::Agpr);
        let follows = match func.opcode(inst) {
            Opcode::SPLIT | Opcode::PHI => func.args(inst).any(is_sum),
            _ => is_chosen[inst],
        };
        for result in func.results(inst).filter(|_| follows).collect::<Vec<_>>() {
            func.set_bank(result, Bank::Agpr);
        }
    }

    for block in func.blocks() {
        for inst in std::mem::take(&mut func[block].insts) {
            if func.opcode(inst) != Opcode::PHI {
                let mut copies = Vec::new();
                for index in 0..func.uses(inst).len() {
                    repair(func, inst, index, &mut copies);
                }
                func[block].insts.extend(copies);
            }
            func[block].insts.push(inst);
        }
    }
    for block in func.blocks() {
        repair_phis(func, block);
    }
}

fn repair_phis(func: &mut Function, block: Block) {
    for phi in func.phis(block).to_vec() {
        for index in 0..func.uses(phi).len() {
            let mut copies = Vec::new();
            repair(func, phi, index, &mut copies);
            for copy in copies {
                func.insert_at_end(func[block].lanes.preds[index], copy);
            }
        }
    }
}

/// Has a source come from the right one of the two files, through one of the instruction's `copies` or a new one.
fn repair(func: &mut Function, inst: Inst, index: usize, copies: &mut Vec<Inst>) {
    let Some(source) = func.uses(inst)[index].as_value() else { return };
    let wanted = match func.opcode(inst) {
        Opcode::COPY => return,
        Opcode::COLLECT | Opcode::SPLIT | Opcode::PHI => func.bank(func.result(inst)),
        _ if addend(func, inst) == Some(index) => func.bank(func.result(inst)),
        _ => Some(Bank::Vgpr),
    };
    let wanted = match (func.bank(source), wanted) {
        (Some(Bank::Agpr), Some(Bank::Vgpr)) => Bank::Vgpr,
        (Some(Bank::Vgpr), Some(Bank::Agpr)) => Bank::Agpr,
        _ => return,
    };
    // `v_div_scale` must name one register twice. Each word of a tuple needs a register of its own.
    let is_same = |copy: &Inst| func.arg(*copy, 0) == source;
    let earlier = if func.opcode(inst).is_instruction() { copies.iter().copied().find(is_same) } else { None };
    let copy = earlier.unwrap_or_else(|| {
        let result = func.new_value_in(wanted, func.ty(source));
        let copy = func.new_inst(Head::new(Opcode::COPY, func[inst].source), [result], [source]);
        copies.push(copy);
        copy
    });
    func.replace_arg(inst, index, func.result(copy));
}
