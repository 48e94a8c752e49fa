//! Numbers the named barriers that a function uses, and replaces their addresses with what stands for those numbers.
//!
//! A kernel that calls nothing numbers its own. Any other function takes the numbers of all in the module.

use gcn_isa::hazards::figures::{BARRIER_ADDRESS_BIT, BARRIER_ADDRESSES, NAMED_BARRIERS};
use gcn_isa::{DescriptorField, Target, Type};
use gcn_mir::{Error, Function, Result, Symbol, SymbolKind, Symbols, ValueDef};

pub fn number_barriers(func: &mut Function, symbols: &Symbols, target: Target) -> Result<()> {
    if !DescriptorField::NamedBarrierCount.exists_on(target) {
        return Ok(());
    }
    let is_alone = func.attributes.is_kernel && !func.resources.has_calls && !func.resources.has_tail_call;
    let mut concerned: Vec<Symbol> = if is_alone { func.symbols().collect() } else { symbols.keys().collect() };
    let count = |symbol: Symbol| match &symbols[symbol].kind {
        SymbolKind::Global(global) if global.is_barrier => global.bytes >> BARRIER_ADDRESS_BIT,
        _ => 0,
    };
    concerned.retain(|&symbol| count(symbol) > 0);
    concerned.sort_unstable();
    concerned.dedup();
    let total = concerned.iter().fold(0, |total: u64, &symbol| total.saturating_add(count(symbol)));
    if total == 0 {
        return Ok(());
    }
    if total > NAMED_BARRIERS.into() {
        return Err(Error::unsupported(
            func.source,
            format!("{total} named barriers, where {target} has {NAMED_BARRIERS}"),
        ));
    }
    func.resources.named_barriers = total as u8;
    for inst in func.find_insts(|_| true) {
        for index in 0..func.uses(inst).len() {
            if let Some(ValueDef::Address(symbol, offset)) = func.uses(inst)[index].as_value().map(|it| func.def(it))
                && let Some(place) = concerned.iter().position(|&other| other == symbol)
            {
                let number = 1 + concerned[..place].iter().copied().map(count).sum::<u64>();
                let address = u64::from(BARRIER_ADDRESSES) | number << BARRIER_ADDRESS_BIT;
                let address = func.constant(Type::I32, address.wrapping_add_signed(offset.into()));
                func.replace_arg(inst, index, address);
            }
        }
    }
    Ok(())
}
