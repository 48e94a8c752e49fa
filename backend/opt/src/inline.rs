//! Decides which calls to inline. The [walk](crate::rebuild) does it.
//!
//! A call costs much on a GPU, and keeps the allocas that it is given in scratch memory. So most are inlined.

use gcn_isa::{Opcode, Type};
use gcn_mir::{Block, Function, MemoryFlags, Symbol, Value};
use gcn_simplify::{Aliasing, Object};

use crate::plan::Plan;
use crate::{Context, Level, cost};

/// The most that a callee may cost: any, and one that is given an alloca.
const MOST_COST: u32 = 600;
const MOST_COST_WITH_ALLOCA: u32 = 2400;
/// A callee of this many instructions is no larger than its call.
const AS_SMALL_AS_A_CALL: u32 = 8;

/// A function that has been simplified, and is ready to be copied.
pub struct Callee {
    pub func: Function,
    pub plan: Plan,
    pub insts: u32,
    cost: u32,
    parameters: Vec<Type>,
    /// None if it never returns.
    results: Option<Vec<Type>>,
    /// Whether it goes away once its one call is inlined.
    has_one_use: bool,
    obstacle: Option<&'static str>,
}

impl Callee {
    pub fn new(mut func: Function, has_one_use: bool, is_recursive: bool) -> Self {
        func.shrink_to_fit();
        let mut obstacle = is_recursive.then_some("it is recursive");
        let mut parameters = Vec::new();
        let mut results = None::<Vec<Type>>;
        for block in func.blocks() {
            for &inst in &func[block].insts {
                match func.opcode(inst) {
                    Opcode::G_ARGUMENT if block == Block::ENTRY => parameters.push(func.ty(func.result(inst))),
                    Opcode::G_RETURN => {
                        let types: Vec<Type> = func.args(inst).map(|value| func.ty(value)).collect();
                        if *results.get_or_insert_with(|| types.clone()) != types {
                            obstacle = Some("its returns differ in their types");
                        }
                    }
                    Opcode::G_ALLOCA if block == Block::ENTRY && func.constant_bits(func.arg(inst, 0)).is_some() => {}
                    Opcode::G_ALLOCA | Opcode::G_RETURNADDRESS | Opcode::G_KERNARG_SEGMENT_PTR | Opcode::G_ARGUMENT => {
                        obstacle = Some("it needs a frame of its own");
                    }
                    Opcode::G_CALL if func[inst].memory.flags.contains(MemoryFlags::MUST_TAIL) => {
                        obstacle = Some("it needs a frame of its own");
                    }
                    _ => {}
                }
            }
        }
        Self {
            plan: Plan::new(&func),
            insts: (func.listed_inst_count() - parameters.len()) as u32,
            cost: func.blocks().fold(0, |sum, block| sum.saturating_add(cost::of_block(&func, block))),
            func,
            parameters,
            results,
            has_one_use,
            obstacle,
        }
    }
}

/// A call.
pub struct Site<'a> {
    /// That of the caller.
    pub aliasing: Aliasing<'a>,
    pub arguments: &'a [Value],
    pub results: &'a [Type],
    /// How many instructions the caller may still grow by.
    pub room: u32,
}

impl<'a> Context<'a> {
    /// The body to put in the place of a call, or the reason for none.
    pub fn callee_to_inline(&self, symbol: Symbol, site: &Site<'_>) -> Result<&'a Callee, &'static str> {
        let data = &self.symbols[symbol];
        if !data.is_final() {
            return Err(if data.is_defined {
                "another definition may take its place"
            } else {
                "it is defined elsewhere"
            });
        }
        let callee = self.callees[symbol].as_deref().ok_or("it is recursive")?;
        let caller = site.aliasing.func;
        let attributes = &callee.func.attributes;
        if attributes.never_inline {
            return Err("it is `noinline` or `optnone`");
        }
        if !attributes.always_inline && self.settings.level < Level::Full {
            return Err("only -O3 inlines what is not `alwaysinline`");
        }
        callee.obstacle.map_or(Ok(()), Err)?;
        check_fit(callee, site)?;

        if callee.insts > site.room.max(AS_SMALL_AS_A_CALL) {
            return Err("its caller has grown too much already");
        }
        let has_alloca =
            || site.arguments.iter().any(|&argument| matches!(site.aliasing.object(argument), Object::Alloca(_)));
        let is_worthwhile = callee.cost <= caller.stress.limit("inlined cost", 0, MOST_COST)
            || callee.has_one_use
            || callee.cost <= MOST_COST_WITH_ALLOCA && has_alloca();
        if is_worthwhile || attributes.always_inline { Ok(callee) } else { Err("it is too large") }
    }
}

/// Checks that the callee's types are the call's, and that its operations mean the same in the caller.
fn check_fit(callee: &Callee, site: &Site<'_>) -> Result<(), &'static str> {
    let func = site.aliasing.func;
    let is_copied_plainly = |&argument: &Value| {
        let copy = func.def_if(argument, Opcode::G_BY_VALUE);
        copy.is_none_or(|copy| func.ty(argument) == Type::I32 && func.constant_bits(func.arg(copy, 1)).is_some())
    };
    let has_types = site.arguments.iter().map(|&argument| func.ty(argument)).eq(callee.parameters.iter().copied())
        && callee.results.as_ref().is_none_or(|results| results == site.results)
        && site.arguments.iter().all(is_copied_plainly);
    if !has_types {
        return Err("the call has other types than it has");
    }
    let own = &func.attributes;
    let other = &callee.func.attributes;
    let has_modes = (own.no_ieee_mode, own.no_dx10_clamp, own.upper_address_bits)
        == (other.no_ieee_mode, other.no_dx10_clamp, other.upper_address_bits)
        && other.denormals_f32.suits(own.denormals_f32)
        && other.denormals_f16_f64.suits(own.denormals_f16_f64);
    if has_modes { Ok(()) } else { Err("it has other modes than its caller") }
}
