//! Instructions on many small elements within each lane: conversions, and the products and sums that go with them.

use gcn_isa::eval::{self, power_of_two};
use gcn_isa::{Feature, Modifier, SourceMods, Target};
use gcn_mc::Inst;

use super::format::FloatFormat;
use super::{Prepared, field, insert, modified, plain, prepared, read, write};
use crate::alu::destination::{Destination, Rest};
use crate::alu::dpp::{Gather, ROW};
use crate::alu::kernel::ElementFormat;
use crate::alu::source::{self, Field, Word};
use crate::wave::{Lanes, Wave, lanes_in};

/// The sources of an instruction that treats each lane by itself, and where its result goes.
struct PerLane {
    sources: Vec<Vec<Word>>,
    gather: Option<Gather>,
    results: Vec<Destination>,
}

impl PerLane {
    fn new(inst: &Inst, sources: Vec<Vec<Word>>, results: Vec<Destination>) -> Option<Self> {
        let gather = if Gather::is_in(inst) { Some(Gather::new(inst)?) } else { None };
        Some(Self { sources, gather, results })
    }

    /// Prepares the instruction. `compute` sets a lane's bits in a result that starts as zero.
    fn with(self, compute: impl Fn(&Wave, &[Vec<Lanes>], usize, &mut [Lanes]) + Send + Sync + 'static) -> Prepared {
        prepared(move |wave| {
            let mut sources: Vec<_> = self.sources.iter().map(|words| read(words, wave)).collect();
            let enabled = match &self.gather {
                Some(gather) => gather.apply(&mut sources[0][0], wave.lanes(), wave.exec()),
                None => wave.exec(),
            };
            let mut result = vec![[0; _]; self.results.len()];
            for lane in lanes_in(enabled) {
                compute(wave, &sources, lane, &mut result);
            }
            write(&self.results, wave, &result, enabled);
        })
    }
}

/// The power of two that an 8-bit exponent stands for.
pub fn scale_of(exponent: u32) -> f64 {
    if exponent == 0xff { f64::NAN } else { power_of_two(exponent as i32 - 127) }
}

/// The scale in the last of these sources.
fn scale(scaled: bool, sources: &[Vec<Lanes>], lane: usize) -> f64 {
    sources.last().filter(|_| scaled).map_or(1.0, |words| scale_of(field(words, lane, 23, 8)))
}

/// The bit of `op_sel` that goes with an operand.
fn op_sel(inst: &Inst, index: usize) -> u32 {
    inst.operands.get(index).is_some_and(|operand| operand.is_high()).into()
}

/// The places of a result of this many bits. Less than a word goes to the part of the register that is chosen.
fn results(target: Target, inst: &Inst, width: u32) -> Option<Vec<Destination>> {
    let shift = match width {
        8 => 8 * (inst.modifier(Modifier::ByteSel) as u32 | op_sel(inst, 3) | op_sel(inst, 0) << 1),
        16 => 16 * op_sel(inst, 0),
        _ => return Destination::of_result(target, inst, 0),
    };
    Some(vec![Destination::Part(Wave::row(inst.operands[0].as_reg()?), Field { shift, width }, Rest::Kept)])
}

/// The format that an instruction means. `clamp` makes E5M3 of fp8.
fn format(target: Target, inst: &Inst, name: ElementFormat) -> Option<FloatFormat> {
    let is_scale = name == ElementFormat::Fp8 && target.has(Feature::Rdna) && inst.modifiers.has(Modifier::Clamp);
    if is_scale { Some(FloatFormat::E5M3) } else { FloatFormat::new(target, name) }
}

pub fn widen(
    target: Target,
    inst: &Inst,
    to: ElementFormat,
    from: ElementFormat,
    count: u32,
    scaled: bool,
) -> Prepared {
    let to = format(target, inst, to)?;
    let from = format(target, inst, from)?;
    let first = match (source::sdwa_field(inst, 1)?, count * from.width) {
        (Some(field), _) => field.shift,
        (None, 8) => 8 * (inst.modifier(Modifier::ByteSel) as u32 | op_sel(inst, 1) | op_sel(inst, 2) << 1),
        (None, 16) => 16 * op_sel(inst, 1),
        (None, _) => 0,
    };
    let names = if scaled { &["a", "b"][..] } else { &["a"] };
    let sources = names.iter().map(|name| plain(target, inst, name)).collect::<Option<_>>()?;
    PerLane::new(inst, sources, results(target, inst, count * to.width)?)?.with(move |wave, sources, lane, result| {
        for index in 0..count {
            let value = from.decode(field(&sources[0], lane, first + index * from.width, from.width));
            let saturates = to.width == 16 && wave.mode.clamps_f16_overflow();
            insert(result, lane, index * to.width, to.encode(value * scale(scaled, sources, lane), None, saturates));
        }
    })
}

pub fn narrow(
    target: Target,
    inst: &Inst,
    to: ElementFormat,
    from: ElementFormat,
    count: u32,
    scaled: bool,
    stochastic: bool,
) -> Prepared {
    let to = format(target, inst, to)?;
    let from = format(target, inst, from)?;
    let sources: Vec<_> = ["a", "b", "c"].iter().map_while(|name| modified(target, inst, name)).collect();
    let streams = sources.len().checked_sub(usize::from(scaled) + usize::from(stochastic))? as u32;
    PerLane::new(inst, sources, results(target, inst, count * to.width)?)?.with(move |wave, sources, lane, result| {
        let mut random = stochastic.then(|| sources[1][0][lane]);
        for index in 0..count {
            let mut bits = field(&sources[(index % streams) as usize], lane, index / streams * from.width, from.width);
            if from.width == 32 && wave.mode.flushes_sources(32) && f32::from_bits(bits).is_subnormal() {
                bits &= 1 << 31;
            }
            let value = from.decode(bits) / scale(scaled, sources, lane);
            insert(result, lane, index * to.width, to.encode(value, random, wave.mode.clamps_f16_overflow()));
            random = random.map(eval::prng_b32);
        }
    })
}

pub fn widen_blocks(target: Target, inst: &Inst, to: ElementFormat, from: ElementFormat, count: u32) -> Prepared {
    let to = format(target, inst, to)?;
    let from = format(target, inst, from)?;
    let [row, second, third, fourth] = [0, 1, 2, 3].map(|bit| inst.modifier(Modifier::ScaleSel) as u32 >> bit & 1);
    // The byte for the first 16 lanes, and how much further on that for the others is.
    let (byte, step) = match (from.width, third, fourth) {
        (8, _, 0) => (2 * second + third, 0),
        (8, ..) => return None,
        (_, 0, _) => (2 * second, 1),
        _ => (second, 2),
    };
    let sources = ["a", "b"].iter().map(|name| plain(target, inst, name)).collect::<Option<_>>()?;
    PerLane::new(inst, sources, results(target, inst, count * to.width)?)?.with(move |wave, sources, lane, result| {
        let byte = byte + step * (lane / ROW) as u32;
        let scale = scale_of(field(&sources[1], row as usize * ROW + lane % ROW, 8 * byte, 8));
        let saturates = to.width == 16 && wave.mode.clamps_f16_overflow();
        for index in 0..count {
            let value = from.decode(field(&sources[0], lane, index * from.width, from.width));
            insert(result, lane, index * to.width, to.encode(value * scale, None, saturates));
        }
    })
}

pub fn dither(target: Target, inst: &Inst, to: ElementFormat) -> Prepared {
    let truncates = to == ElementFormat::Bf16;
    let to = format(target, inst, to)?;
    let sources = ["a", "b", "c"].iter().map(|name| modified(target, inst, name)).collect::<Option<_>>()?;
    PerLane::new(inst, sources, results(target, inst, 32)?)?.with(move |wave, sources, lane, result| {
        for half in 0..2 {
            let bits = sources[half as usize][0][lane].wrapping_add(field(&sources[2], lane, 16 * half, 16));
            let rounded = || to.encode(f32::from_bits(bits).into(), None, wave.mode.clamps_f16_overflow());
            insert(result, lane, 16 * half, if truncates { bits >> 16 } else { rounded() });
        }
    })
}

pub fn saturate_nibbles(target: Target, inst: &Inst, signed: bool) -> Prepared {
    let sources = vec![plain(target, inst, "a")?];
    PerLane::new(inst, sources, results(target, inst, 16)?)?.with(move |_, sources, lane, result| {
        for (byte, index) in sources[0][0][lane].to_le_bytes().into_iter().zip(0..) {
            let nibble = if signed { (byte as i8).clamp(-8, 7) as u8 & 15 } else { byte.min(15) };
            insert(result, lane, 4 * index, nibble.into());
        }
    })
}

pub fn look_up(target: Target, inst: &Inst, width: u32) -> Prepared {
    let table = [plain(target, inst, "b")?, plain(target, inst, "a")?].concat();
    let sources = vec![table, plain(target, inst, "c")?];
    PerLane::new(inst, sources, results(target, inst, 16 * width)?)?.with(move |_, sources, lane, result| {
        for index in 0..16 {
            let entry = field(&sources[1], lane, 4 * index, 4);
            insert(result, lane, index * width, field(&sources[0], lane, entry * width, width));
        }
    })
}

pub fn dot_f8(target: Target, inst: &Inst, a: ElementFormat, b: ElementFormat) -> Prepared {
    let formats = [FloatFormat::new(target, a)?, FloatFormat::new(target, b)?];
    let sources = ["a", "b", "c"].iter().map(|name| plain(target, inst, name)).collect::<Option<_>>()?;
    let mods = inst.operand("c")?.mods;
    PerLane::new(inst, sources, results(target, inst, 32)?)?.with(move |_, sources, lane, result| {
        let element = |source: usize, index: u32| formats[source].decode(field(&sources[source], lane, 8 * index, 8));
        let product: f64 = (0..4).map(|index| element(0, index) * element(1, index)).sum();
        let addend = signed_addend(f32::from_bits(sources[2][0][lane]).into(), mods);
        result[0][lane] = ((product + addend) as f32).to_bits();
    })
}

/// An addend of a dot or matrix product, for which `neg_hi` takes the absolute value.
pub fn signed_addend(value: f64, mods: SourceMods) -> f64 {
    let value = if mods.intersects(SourceMods::NEG_HI.union(SourceMods::ABS)) { value.abs() } else { value };
    if mods.contains(SourceMods::NEG) { -value } else { value }
}

pub fn sliding_sad(target: Target, inst: &Inst, masked: bool) -> Prepared {
    let width = inst.opcode.operands()[0].ty.bits() / 4;
    let sources = ["a", "b", "c"].iter().map(|name| plain(target, inst, name)).collect::<Option<_>>()?;
    let sum = if masked { eval::msad_u8 } else { eval::sad_u8 };
    let clamps = inst.modifier(Modifier::Clamp) != 0;
    PerLane::new(inst, sources, results(target, inst, 4 * width)?)?.with(move |_, sources, lane, result| {
        let most = u64::from(u32::MAX >> (32 - width));
        for index in 0..4 {
            let distance = sum(field(&sources[0], lane, 8 * index, 32), sources[1][0][lane], 0);
            let total = u64::from(distance) + u64::from(field(&sources[2], lane, index * width, width));
            insert(result, lane, index * width, if clamps { total.min(most) } else { total & most } as u32);
        }
    })
}
