//! Matrix multiplications: MFMA, WMMA and their sparse forms.
//!
//! Every operand is first widened to doubles, item by item. A row of D is then a sum of rows of B, each times one
//! element of A. Products of 16 bits and fewer are exact, and their sum is rounded once at the end. The hardware
//! rounds more often than that, in an order that is not documented.

use gcn_isa::eval::{Bf16, F16, Float, Scalar, power_of_two};
use gcn_isa::{Feature, Flags, Modifier, RegFile, SourceMods, Target};
use gcn_mc::Inst;

use super::convert::{scale_of, signed_addend};
use super::format::FloatFormat;
use super::layout::{self, Line, Lines, WMMA_SIZE};
use super::{Prepared, field, plain, prepared, read};
use crate::alu::kernel::{ElementFormat, for_lanes, get, set};
use crate::alu::simd;
use crate::alu::source::Word;
use crate::wave::{MAX_LANES, Wave};

/// One item of every lane.
type Items = [f64; MAX_LANES];

/// How an item is read.
#[derive(Clone, Copy, PartialEq)]
enum Element {
    F64,
    F32,
    Xf32,
    F16,
    Bf16,
    Small(FloatFormat),
    /// An integer of this width, signed or not.
    Int(u32, bool),
}

impl Element {
    fn width(self) -> usize {
        match self {
            Self::F64 => 64,
            Self::F32 | Self::Xf32 => 32,
            Self::F16 | Self::Bf16 => 16,
            Self::Small(FloatFormat { width, .. }) | Self::Int(width, _) => width as usize,
        }
    }

    /// Makes zero of what would be a denormal of this kind.
    fn flush(self, items: &mut [Items]) {
        let least = power_of_two(1 - if self == Self::F16 { F16::BIAS } else { f32::BIAS });
        for value in items.as_flattened_mut().iter_mut().filter(|value| value.abs() < least) {
            *value = 0f64.copysign(*value);
        }
    }
}

/// A source that holds a matrix.
struct Matrix {
    words: Vec<Word>,
    element: Element,
    lines: Lines,
    /// Whether the even items are negated, and whether the odd ones are.
    negates: [bool; 2],
    /// The lane that each lane's items really come from.
    broadcast: Option<[u8; MAX_LANES]>,
    /// A word with a scale for each 32 lines, and the first bit of the byte that counts.
    scales: Option<(Word, u32)>,
    block_scales: Option<BlockScales>,
}

/// The scales of a factor of WMMA. One lane has those of all lines for one place in them, a byte for each block.
struct BlockScales {
    words: Vec<Word>,
    first_lane: usize,
    /// How many lines share a byte.
    block: usize,
    /// `None` for a power of two.
    format: Option<FloatFormat>,
}

impl BlockScales {
    /// A scalar has one byte for all lines, and a constant 0 scales nothing.
    fn new(target: Target, inst: &Inst, name: &str, row: i32, format: Modifier) -> Option<Self> {
        let operand = inst.operand(name).filter(|operand| operand.as_imm() != Some(0))?;
        let words = plain(target, inst, name)?;
        let is_vector = operand.as_reg().is_some_and(|reg| reg.file() != RegFile::Scalar);
        let format = match inst.modifier(format) {
            0 => None,
            1 => Some(FloatFormat::E5M3),
            _ => FloatFormat::new(target, ElementFormat::Fp8),
        };
        let block = if is_vector { 32 / words.len() } else { usize::MAX };
        Some(Self { words, first_lane: row as usize * WMMA_SIZE, block, format })
    }

    fn apply(&self, wave: &Wave, lines: &[Line], items: &mut [Items]) {
        let words = read(&self.words, wave);
        for (index, line) in lines.iter().enumerate() {
            for offset in 0..WMMA_SIZE {
                let byte = field(&words, self.first_lane + offset, 8 * (index / self.block) as u32, 8);
                items[line.item][line.lane + offset] *= self.format.map_or(scale_of(byte), |it| it.decode(byte).abs());
            }
        }
    }
}

impl Matrix {
    /// The source with this name. Its lines are still to be given.
    fn new(target: Target, inst: &Inst, name: &str, format: ElementFormat) -> Option<Self> {
        let mods = inst.operand(name)?.mods;
        let is_signed = mods.contains(SourceMods::NEG);
        let element = match format {
            ElementFormat::F64 => Element::F64,
            ElementFormat::F32 => Element::F32,
            ElementFormat::Xf32 => Element::Xf32,
            ElementFormat::F16 => Element::F16,
            ElementFormat::Bf16 => Element::Bf16,
            ElementFormat::I32 => Element::Int(32, true),
            ElementFormat::I8 => Element::Int(8, true),
            ElementFormat::Iu8 => Element::Int(8, is_signed),
            ElementFormat::Iu4 => Element::Int(4, is_signed),
            small => Element::Small(FloatFormat::new(target, small)?),
        };
        let has_signs = name != "c" && element.width() == 16;
        let negates = [SourceMods::NEG, SourceMods::NEG_HI].map(|sign| has_signs && mods.contains(sign));
        Some(Self {
            words: plain(target, inst, name)?,
            element,
            lines: Vec::new(),
            negates,
            broadcast: None,
            scales: None,
            block_scales: None,
        })
    }

    fn with_lines(self, lines: impl FnOnce(usize) -> Lines) -> Self {
        Self { lines: lines(self.element.width()), ..self }
    }

    #[inline(always)]
    fn read(&self, wave: &Wave, size: usize) -> Vec<Items> {
        let words = read(&self.words, wave);
        let lanes = wave.lanes();
        let width = self.element.width();
        let mut items = vec![[0.0; MAX_LANES]; self.lines.iter().map(|line| line.item + 1).max().unwrap_or(0)];
        for (index, item) in items.iter_mut().enumerate().filter(|(index, _)| (index + 1) * width <= 32 * words.len()) {
            let from = &words[index * width / 32..];
            let first = (index * width % 32) as u32;
            let word = &from[0];
            match self.element {
                Element::F64 => for_lanes(lanes, |lane| item[lane] = get(from, 0, lane)),
                Element::F32 => for_lanes(lanes, |lane| item[lane] = f32::from_bits(word[lane]).into()),
                Element::Xf32 => for_lanes(lanes, |lane| item[lane] = f32::from_bits(word[lane] & !0x1fff).into()),
                Element::F16 => for_lanes(lanes, |lane| item[lane] = F16::of((word[lane] >> first).into()).wide()),
                Element::Bf16 => for_lanes(lanes, |lane| item[lane] = Bf16::of((word[lane] >> first).into()).wide()),
                Element::Small(format) => {
                    for (lane, element) in item[..lanes].iter_mut().enumerate() {
                        *element = format.decode(field(from, lane, first, format.width));
                    }
                }
                Element::Int(width, is_signed) => {
                    let kept = if is_signed { -1 } else { (1 << width) - 1 };
                    let value = |bits: u32| (bits << (32 - first - width)) as i32 >> (32 - width) & kept;
                    for_lanes(lanes, |lane| item[lane] = value(word[lane]).into());
                }
            }
            if self.negates[index % 2] {
                *item = item.map(|value| -value);
            }
            if let Some(broadcast) = &self.broadcast {
                *item = broadcast.map(|from| item[usize::from(from)]);
            }
        }
        if let Some((word, first)) = &self.scales {
            let exponents = word.read(wave);
            for (index, line) in self.lines.iter().enumerate() {
                for offset in 0..size {
                    items[line.item][line.lane + offset] *=
                        scale_of(exponents[index / 32 * size + offset] >> first & 0xff);
                }
            }
        }
        if let Some(scales) = &self.block_scales {
            scales.apply(wave, &self.lines, &mut items);
        }
        items
    }
}

/// A prepared multiplication.
struct Product {
    /// M and N.
    size: usize,
    a: Matrix,
    b: Matrix,
    c: Matrix,
    c_mods: SourceMods,
    /// The row of D's first register. D has the layout of C.
    result: usize,
    d: Element,
    /// For a sparse A, the words with two bits for each of its items, and the first of those bits.
    places: Option<(Vec<Word>, usize)>,
    /// Whether each group of lanes reads its own copy of A and B.
    has_copies: bool,
    clamps: bool,
    /// Whether the mode's FP16_OVFL makes the result saturate.
    follows_overflow_mode: bool,
    /// Whether it drops all denormals, whatever the mode.
    always_flushes: bool,
}

impl Product {
    fn new(target: Target, inst: &Inst, size: usize, [a, b, c]: [Matrix; 3]) -> Option<Self> {
        let result = Wave::row(inst.operands[0].as_reg()?);
        let c_mods = inst.operand("c")?.mods;
        let clamps = inst.modifier(Modifier::Clamp) != 0;
        let follows_overflow_mode = inst.opcode.flags().contains(Flags::MFMA) && c.element != Element::F64;
        let always_flushes = a.element.width() == 16 && target.has(Feature::FlushesFactors);
        let places = None;
        let has_copies = false;
        let d = c.element;
        Some(Self {
            size,
            a,
            b,
            c,
            c_mods,
            result,
            d,
            places,
            has_copies,
            clamps,
            follows_overflow_mode,
            always_flushes,
        })
    }

    /// Makes A sparse. Its index register holds as many sets of places as fit, and `key` chooses one.
    fn sparse(mut self, target: Target, inst: &Inst, key: i32) -> Option<Self> {
        let bits = 2 * self.a.lines.iter().map(|line| line.item + 1).max()?;
        self.places = Some((plain(target, inst, "index")?, key as usize * bits % 32));
        Some(self)
    }

    fn prepare(self) -> Prepared {
        prepared(move |wave| {
            simd::wide(
                &self,
                wave,
                #[inline(always)]
                |product, wave| product.execute(wave),
            )
        })
    }

    #[inline(always)]
    fn execute(&self, wave: &mut Wave) {
        let mut a = self.a.read(wave, self.size);
        let mut b = self.b.read(wave, self.size);
        if self.always_flushes || (self.a.element == Element::F32 && wave.mode.flushes_sources(32)) {
            self.a.element.flush(&mut a);
            self.b.element.flush(&mut b);
        }
        let mut sums = self.c.read(wave, self.size);
        if !self.c_mods.is_empty() && !matches!(self.c.element, Element::Int(..)) {
            for sum in sums.as_flattened_mut() {
                *sum = signed_addend(*sum, self.c_mods);
            }
        }
        let places = self.places.as_ref().map(|(words, first)| {
            let words = read(words, wave);
            std::array::from_fn(|lane| {
                (u64::from(field(&words, lane, 32, 32)) << 32 | u64::from(words[0][lane])) >> first
            })
        });
        let factors = (a.as_slice(), b.as_slice(), places.as_ref());
        let single = |a: f64, b: f64, sum: f64| (a as f32).mul_add(b as f32, sum as f32).into();
        match (self.size, self.a.element == Element::F32) {
            (4, false) => self.accumulate::<4>(factors, &mut sums, f64::mul_add),
            (16, false) => self.accumulate::<16>(factors, &mut sums, f64::mul_add),
            (_, false) => self.accumulate::<32>(factors, &mut sums, f64::mul_add),
            (4, true) => self.accumulate::<4>(factors, &mut sums, single),
            (16, true) => self.accumulate::<16>(factors, &mut sums, single),
            (_, true) => self.accumulate::<32>(factors, &mut sums, single),
        }
        if self.always_flushes {
            self.c.element.flush(&mut sums);
        }
        if self.clamps || (self.follows_overflow_mode && wave.mode.clamps_f16_overflow()) {
            let (least, most) = match self.d {
                Element::F32 => (f32::MIN.into(), f32::MAX.into()),
                Element::F16 => (F16::of(0xfbff).wide(), F16::of(0x7bff).wide()),
                Element::Bf16 => (Bf16::of(0xff7f).wide(), Bf16::of(0x7f7f).wide()),
                _ => (i32::MIN.into(), i32::MAX.into()),
            };
            for sum in sums.as_flattened_mut().iter_mut().filter(|sum| sum.is_finite()) {
                *sum = sum.clamp(least, most);
            }
        }
        self.write(wave, &sums);
    }

    #[inline(always)]
    fn accumulate<const SIZE: usize>(
        &self,
        (a, b, places): (&[Items], &[Items], Option<&[u64; MAX_LANES]>),
        sums: &mut [Items],
        fused: impl Fn(f64, f64, f64) -> f64,
    ) {
        let blocks = self.c.lines.len() / SIZE;
        let a_blocks = self.a.lines.chunks(self.a.lines.len() / blocks);
        let b_blocks = self.b.lines.chunks(self.b.lines.len() / blocks);
        for ((rows, columns), b_rows) in self.c.lines.chunks(SIZE).zip(a_blocks).zip(b_blocks) {
            for (row, &Line { item, lane }) in rows.iter().enumerate() {
                let copy = if self.has_copies { lane } else { 0 };
                let mut sum = [0.0; SIZE];
                sum.copy_from_slice(&sums[item][lane..][..SIZE]);
                for (index, column) in columns.iter().enumerate() {
                    let a_lane = column.lane + copy + row;
                    let depth = places
                        .map_or(index, |places| index / 2 * 4 + (places[a_lane] >> (2 * column.item) & 3) as usize);
                    let factor = a[column.item][a_lane];
                    let b_row = &b[b_rows[depth].item][b_rows[depth].lane + copy..][..SIZE];
                    for position in 0..SIZE {
                        sum[position] = fused(factor, b_row[position], sum[position]);
                    }
                }
                sums[item][lane..][..SIZE].copy_from_slice(&sum);
            }
        }
    }

    #[inline(always)]
    fn write(&self, wave: &mut Wave, sums: &[Items]) {
        let lanes = wave.lanes();
        let width = self.d.width();
        for (index, item) in sums.iter().enumerate() {
            // On gfx11 a 16-bit result leaves every other item alone.
            if self.has_copies && !self.c.lines.iter().any(|line| line.item == index) {
                continue;
            }
            let words = &mut wave.vectors[self.result + index * width / 32..];
            let shift = index * width % 32;
            let half = |word: &mut u32, bits: u64| *word = *word & !(0xffff << shift) | (bits as u32) << shift;
            match self.d {
                Element::F64 => for_lanes(lanes, |lane| set(words, 0, lane, item[lane])),
                Element::F16 => for_lanes(lanes, |lane| half(&mut words[0][lane], F16::nearest(item[lane]).bits())),
                Element::Bf16 => for_lanes(lanes, |lane| half(&mut words[0][lane], Bf16::nearest(item[lane]).bits())),
                Element::Int(..) => for_lanes(lanes, |lane| words[0][lane] = item[lane] as i64 as u32),
                _ => for_lanes(lanes, |lane| words[0][lane] = (item[lane] as f32).to_bits()),
            }
        }
    }
}

/// The formats that a modifier chooses from.
const MIXED_FORMATS: [ElementFormat; 5] =
    [ElementFormat::Fp8, ElementFormat::Bf8, ElementFormat::Fp6, ElementFormat::Bf6, ElementFormat::Fp4];

/// The sources A, B and C with these formats.
fn matrices(target: Target, inst: &Inst, [d, a, b]: [ElementFormat; 3]) -> Option<[Matrix; 3]> {
    let matrix = |name, format| Matrix::new(target, inst, name, format);
    Some([matrix("a", a)?, matrix("b", b)?, matrix("c", d)?])
}

/// The most lines of a factor that a lane of MFMA has in a row: 128 bits, or all 32 if that would split an element.
fn mfma_run(width: usize) -> usize {
    if 128 % width == 0 { 128 / width } else { 32 }
}

/// How many rows of C and D a lane of MFMA has in a row.
fn mfma_sum_run(width: usize) -> usize {
    if width == 64 { 1 } else { 4 }
}

#[allow(clippy::too_many_arguments, reason = "they are the routine's arguments in defs/")]
pub fn mfma(
    target: Target,
    inst: &Inst,
    size: usize,
    depth: usize,
    blocks: usize,
    d: ElementFormat,
    a: ElementFormat,
    b: ElementFormat,
) -> Prepared {
    let [cbsz, abid, blgp] =
        [Modifier::Cbsz, Modifier::Abid, Modifier::Blgp].map(|field| inst.modifier(field) as usize);
    let is_mixed = a == ElementFormat::F8F6F4;
    let formats = if is_mixed { [d, *MIXED_FORMATS.get(cbsz)?, *MIXED_FORMATS.get(blgp)?] } else { [d, a, b] };
    let [a, b, c] = matrices(target, inst, formats)?;
    let [mut a, mut b] =
        [a, b].map(|it| it.with_lines(|width| layout::mfma_factor(size, depth, blocks, mfma_run(width))));
    let mut c = c.with_lines(|width| layout::mfma_sum(size, blocks, mfma_sum_run(width)));
    if d == ElementFormat::F64 {
        for (bit, matrix) in [&mut a, &mut b, &mut c].into_iter().enumerate() {
            matrix.negates = [blgp >> bit & 1 != 0; 2];
        }
    } else if is_mixed {
        (a.scales, b.scales) = (scales(target, inst, "scale_a"), scales(target, inst, "scale_b"));
    } else {
        let span = MAX_LANES >> cbsz.min(4);
        a.broadcast = (cbsz != 0).then(|| std::array::from_fn(|lane| ((lane % span + span * abid) % MAX_LANES) as u8));
        b.broadcast = (blgp != 0).then(|| std::array::from_fn(|lane| lane_of_b(blgp, lane) as u8));
    }
    Product::new(target, inst, size, [a, b, c])?.prepare()
}

/// The lane whose part of B a lane uses.
fn lane_of_b(blgp: usize, lane: usize) -> usize {
    match blgp {
        1 | 2 => lane % 32 + 32 * (blgp - 1),
        3 => (lane + 16) % MAX_LANES,
        _ => lane % 16 + 16 * (blgp % 4),
    }
}

/// The source that scales a factor, if there is one. `op_sel` and `op_sel_hi` choose its byte.
fn scales(target: Target, inst: &Inst, name: &str) -> Option<(Word, u32)> {
    let operand = inst.operand(name)?;
    let byte = u32::from(operand.is_high()) + 2 * u32::from(operand.mods.contains(SourceMods::HALF));
    Some((plain(target, inst, name)?.pop()?, 8 * byte))
}

pub fn smfmac(
    target: Target,
    inst: &Inst,
    size: usize,
    depth: usize,
    d: ElementFormat,
    a: ElementFormat,
    b: ElementFormat,
) -> Prepared {
    let [a, b, c] = matrices(target, inst, [d, a, b])?;
    let a = a.with_lines(|width| layout::mfma_factor(size, depth / 2, 1, mfma_run(width)));
    let b = b.with_lines(|width| layout::mfma_factor(size, depth, 1, mfma_run(width)));
    let c = c.with_lines(|width| layout::mfma_sum(size, 1, mfma_sum_run(width)));
    let key = if inst.modifier(Modifier::Cbsz) % 4 == 0 { inst.modifier(Modifier::Abid) } else { 0 };
    Product::new(target, inst, size, [a, b, c])?.sparse(target, inst, key)?.prepare()
}

pub fn wmma_gfx11(target: Target, inst: &Inst, d: ElementFormat, a: ElementFormat, b: ElementFormat) -> Prepared {
    let [a, b, c] = matrices(target, inst, [d, a, b])?;
    let [a, b] = [a, b].map(|factor| factor.with_lines(|_| layout::gfx11_factor()));
    let half = usize::from(inst.operand("c")?.is_high());
    let c = c.with_lines(|width| layout::gfx11_sum(target.wave_size() as usize, 32 / width, half % (32 / width)));
    Product { has_copies: true, ..Product::new(target, inst, WMMA_SIZE, [a, b, c])? }.prepare()
}

/// A product of gfx12 whose A has this many columns, and whose B has one or two rows for each.
fn gfx12_product(
    target: Target,
    inst: &Inst,
    columns: usize,
    rows: usize,
    formats: [ElementFormat; 3],
) -> Option<Product> {
    let is_halved = |name| {
        let info = inst.opcode.operands().iter().find(|info| info.name() == name);
        info.is_some_and(|info| info.type_on(target) != info.ty)
    };
    let [a, b, c] = matrices(target, inst, formats)?;
    let a = a.with_lines(|width| layout::gfx12(columns, 64 / width, is_halved("a")));
    let b = b.with_lines(|width| layout::gfx12(rows, rows / columns * 64 / width, is_halved("b")));
    Product::new(target, inst, WMMA_SIZE, [a, b, c.with_lines(|_| layout::gfx12(WMMA_SIZE, 8, is_halved("c")))])
}

pub fn wmma(
    target: Target,
    inst: &Inst,
    depth: usize,
    d: ElementFormat,
    a: ElementFormat,
    b: ElementFormat,
) -> Prepared {
    gfx12_product(target, inst, depth, depth, [d, a, b])?.prepare()
}

pub fn swmmac(
    target: Target,
    inst: &Inst,
    depth: usize,
    d: ElementFormat,
    a: ElementFormat,
    b: ElementFormat,
) -> Prepared {
    let key = inst.modifier(Modifier::IndexKey);
    gfx12_product(target, inst, depth / 2, depth, [d, a, b])?.sparse(target, inst, key)?.prepare()
}

/// A product of gfx1250 with 16 rows. `runs` gives how many lines of A and of B a lane has in a row, for a width.
fn deep_product(
    target: Target,
    inst: &Inst,
    [columns, rows]: [usize; 2],
    runs: impl Fn(usize) -> [usize; 2],
    [d, c, a, b]: [ElementFormat; 4],
) -> Option<Product> {
    let [mut a, mut b, c] = matrices(target, inst, [c, a, b])?;
    a.lines = layout::gfx12(columns, runs(a.element.width())[0], false);
    b.lines = layout::gfx12(rows, runs(b.element.width())[1], false);
    for (factor, name) in [(&mut a, "a"), (&mut b, "b")].into_iter().filter(|it| it.0.element == Element::F32) {
        factor.negates = [inst.operand(name)?.mods.contains(SourceMods::NEG); 2];
    }
    let d = Matrix::new(target, inst, "c", d)?.element;
    let product = Product::new(target, inst, WMMA_SIZE, [a, b, c.with_lines(|_| layout::gfx12(WMMA_SIZE, 8, false))])?;
    Some(Product { d, follows_overflow_mode: d != Element::F32, ..product })
}

#[allow(clippy::too_many_arguments, reason = "they are the routine's arguments in defs/")]
pub fn deep_wmma(
    target: Target,
    inst: &Inst,
    rows: usize,
    depth: usize,
    d: ElementFormat,
    c: ElementFormat,
    a: ElementFormat,
    b: ElementFormat,
) -> Prepared {
    let is_mixed = a == ElementFormat::F8F6F4;
    let chosen = |modifier| MIXED_FORMATS.get(inst.modifier(modifier) as usize).copied();
    let [a, b] = if is_mixed { [chosen(Modifier::MatrixAFmt)?, chosen(Modifier::MatrixBFmt)?] } else { [a, b] };
    let run = |width| match width {
        32 => 2,
        8 if is_mixed => 16,
        8 | 16 => 8,
        _ => 32,
    };
    // With 32 rows, the second half of the registers of A, C and D is another product.
    let parts = rows / WMMA_SIZE;
    let part = |part: usize| {
        let mut product = deep_product(target, inst, [depth; 2], |width| [run(width); 2], [d, c, a, b])?;
        product.result += part * product.c.words.len() / parts;
        for words in [&mut product.a.words, &mut product.c.words] {
            *words = words.chunks(words.len() / parts).nth(part)?.to_vec();
        }
        let row = if parts > 1 { part as i32 } else { inst.modifier(Modifier::MatrixAScale) };
        product.a.block_scales = BlockScales::new(target, inst, "scale_a", row, Modifier::MatrixAScaleFmt);
        let row = inst.modifier(Modifier::MatrixBScale);
        product.b.block_scales = BlockScales::new(target, inst, "scale_b", row, Modifier::MatrixBScaleFmt);
        product.prepare()
    };
    let products: Vec<_> = (0..parts).map(part).collect::<Option<_>>()?;
    prepared(move |wave| {
        for product in &products {
            product.execute(wave);
        }
    })
}

pub fn deep_swmmac(
    target: Target,
    inst: &Inst,
    depth: usize,
    d: ElementFormat,
    c: ElementFormat,
    a: ElementFormat,
    b: ElementFormat,
) -> Prepared {
    // One register has one set of places, so the manual gives the key no meaning.
    let product = deep_product(target, inst, [depth / 2, depth], |_| [8, 16], [d, c, a, b]);
    product.filter(|_| !inst.modifiers.has(Modifier::IndexKey))?.sparse(target, inst, 0)?.prepare()
}
