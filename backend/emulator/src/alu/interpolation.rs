//! The steps of interpolation: P0 + i * P10, and that plus j * P20.
//!
//! Before gfx11 the parameters come from the LDS. From then on they are in the first three lanes of each quad.

use gcn_isa::eval::{F16, Float, Scalar};
use gcn_isa::{Modifier, Opcode as O, Target, Type};
use gcn_mc::Inst;

use super::destination::Destination;
use super::directed;
use super::source::{self, Word};
use crate::wave::{Lanes, MAX_LANES, Mode, Wave};

/// P0, P10 and P20 of one channel, for each quad.
pub type Parameters = [[u32; 3]; MAX_LANES / 4];

const P0: usize = 0;
const P10: usize = 1;
const P20: usize = 2;
/// The bits of MODE that have all types rounded towards zero.
const TOWARDS_ZERO: u32 = 0xf;

/// Where a number comes from.
#[derive(Clone, Copy)]
enum Term {
    /// A source, in the lane itself.
    Own(Word),
    /// A source, in this lane of the quad.
    InQuad(Word, usize),
    /// This parameter in the LDS, shifted right.
    InLds(usize, u32),
}

pub struct Interpolation {
    /// The parameter, its weight and the addend, each with whether it is a `half`. A move has only the first.
    terms: Vec<(Term, bool)>,
    destination: Destination,
    gives_half: bool,
    truncates: bool,
}

impl Interpolation {
    pub fn new(target: Target, inst: &Inst) -> Option<Self> {
        let opcode = inst.opcode;
        let source = |name, lane: Option<usize>| {
            let index = opcode.operand_index(name)?;
            let word = *source::words(target, inst, index)?.first()?;
            Some((
                lane.map_or(Term::Own(word), |lane| Term::InQuad(word, lane)),
                opcode.operands()[index].ty == Type::F16,
            ))
        };
        let own = |name| source(name, None);
        let word = |parameter| (Term::InLds(parameter, 0), false);
        let half = |parameter| (Term::InLds(parameter, 16 * inst.modifier(Modifier::High) as u32), true);
        let terms = match opcode {
            _ if inst.modifier(Modifier::Clamp) != 0 || inst.modifier(Modifier::Omod) != 0 => return None,
            O::V_INTERP_MOV_F32 => vec![word(*[P10, P20, P0].get(inst.operand("k")?.as_imm()? as usize)?)],
            O::V_INTERP_P1_F32 => vec![word(P10), own("b")?, word(P0)],
            O::V_INTERP_P2_F32_GFX9 => vec![word(P20), own("b")?, own("old")?],
            O::V_INTERP_P1LL_F16 => vec![half(P10), own("b")?, half(P0)],
            O::V_INTERP_P2_F16 | O::V_INTERP_P2_LEGACY_F16 => vec![half(P20), own("b")?, own("c")?],
            O::V_INTERP_P10_F32 | O::V_INTERP_P10_F16_F32 | O::V_INTERP_P10_RTZ_F16_F32 => {
                vec![source("a", Some(P10))?, own("b")?, source("c", Some(P0))?]
            }
            O::V_INTERP_P2_F32 | O::V_INTERP_P2_F16_F32 | O::V_INTERP_P2_RTZ_F16_F32 => {
                vec![source("a", Some(P20))?, own("b")?, own("c")?]
            }
            _ => return None,
        };
        Some(Self {
            terms,
            destination: Destination::of_result(target, inst, 0)?.pop()?,
            gives_half: opcode.operands()[0].ty == Type::F16,
            truncates: matches!(opcode, O::V_INTERP_P10_RTZ_F16_F32 | O::V_INTERP_P2_RTZ_F16_F32),
        })
    }

    pub fn execute(&self, wave: &mut Wave, parameters: &Parameters) {
        let read = |&(term, is_half): &(Term, bool)| {
            let bits: Lanes = match term {
                Term::Own(word) => word.read(wave),
                Term::InQuad(word, place) => {
                    let word = word.read(wave);
                    std::array::from_fn(|lane| word[lane / 4 * 4 + place])
                }
                Term::InLds(parameter, shift) => std::array::from_fn(|lane| parameters[lane / 4][parameter] >> shift),
            };
            bits.map(|bits| if is_half { F16::of(bits.into()).wide() as f32 } else { f32::from_bits(bits) })
        };
        let mode = Mode(wave.mode.0 | if self.truncates { TOWARDS_ZERO } else { 0 });
        let sums = match &self.terms.iter().map(read).collect::<Vec<_>>()[..] {
            [parameter, weight, addend] => {
                std::array::from_fn(|lane| directed::fma(mode, parameter[lane], weight[lane], addend[lane]))
            }
            moved => moved[0],
        };
        let bits = |sum: f32| {
            if self.gives_half { directed::fptrunc::<f32, F16>(mode, sum).bits() as u32 } else { sum.to_bits() }
        };
        self.destination.write(wave, &sums.map(bits), wave.exec());
    }
}
