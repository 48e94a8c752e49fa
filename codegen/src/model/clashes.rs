//! Checks that every number fits its field, and that no processor has two instructions with one encoding.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Model;
use super::layout::Layout;
use crate::tablegen::Error;

/// The bits that identify one encoding of an instruction.
struct Pattern<'m, 'r> {
    instruction: usize,
    layout: &'m Layout<'r>,
    bits: u128,
    mask: u128,
}

pub(super) fn check(model: &Model<'_>) -> Result<(), Error> {
    let mut errors = Vec::new();
    let mut blamed = FxHashSet::default();
    for generation in 0..model.generations.all().len() {
        let patterns = patterns(model, generation)?;
        let mut by_key: FxHashMap<(u32, u32), Vec<&Pattern>> = FxHashMap::default();
        for pattern in &patterns {
            let key_mask = pattern.layout.key_mask;
            by_key.entry((key_mask, pattern.bits as u32 & key_mask)).or_default().push(pattern);
        }
        let key_masks: FxHashSet<u32> = by_key.keys().map(|key| key.0).collect();
        for pattern in &patterns {
            // A format with a shorter prefix may have an opcode that spells this one's prefix.
            let shorter = key_masks.iter().filter(|&&mask| mask & !pattern.layout.key_mask == 0);
            for other in shorter.filter_map(|&mask| by_key.get(&(mask, pattern.bits as u32 & mask))).flatten() {
                let pair = (pattern.instruction.min(other.instruction), pattern.instruction.max(other.instruction));
                let [ours, theirs] = [pair.0, pair.1].map(|index| &model.instructions[index].mnemonics[generation]);
                // Of two with one mnemonic, one may be a special case of the other. The decoder prefers that.
                let is_special_case = ours == theirs && pattern.mask != other.mask;
                if pair.0 != pair.1
                    && pattern.overlaps(other)
                    && !is_special_case
                    && !blamed.contains(&pair)
                    && let Some(error) = clash(model, generation, pair)
                {
                    blamed.insert(pair);
                    errors.push(error);
                }
            }
        }
    }
    Error::merge_all(errors)
}

fn patterns<'m, 'r>(model: &'m Model<'r>, generation: usize) -> Result<Vec<Pattern<'m, 'r>>, Error> {
    let mut patterns = Vec::new();
    for (index, instruction) in model.instructions.iter().enumerate() {
        for encoding in &instruction.encodings[generation] {
            let layout = &model.layouts[encoding.layout];
            let number = encoding.number;
            if !layout.opcode.holds(number) {
                let name = instruction.name;
                let width = layout.opcode.width();
                let message = format!("the number {number:#x} of `{name}` does not fit in its {width} opcode bits");
                return Err(instruction.record.error_at(&["Op", &number.to_string()], message));
            }
            let bits = layout.base | layout.opcode.spread(number);
            let mask = layout.mask | layout.opcode.spread(-1);
            patterns.push(Pattern { instruction: index, layout, bits, mask });
        }
    }
    Ok(patterns)
}

impl Pattern<'_, '_> {
    /// Whether some bits match both. One instruction may be the start of a longer one, which the decoder prefers.
    fn overlaps(&self, other: &Self) -> bool {
        (self.bits ^ other.bits) & self.mask & other.mask == 0 && self.layout.words == other.layout.words
    }
}

/// The error for two instructions with one encoding, if a processor has both.
fn clash(model: &Model<'_>, generation: usize, pair: (usize, usize)) -> Option<Error> {
    let first = &model.instructions[pair.0];
    let second = &model.instructions[pair.1];
    let needs = first.needs | second.needs;
    let processor = model.processors.iter().find(|it| it.generation == generation && needs & !it.features == 0)?;
    let message = format!("`{}` has the encoding of `{}` on {}", second.name, first.name, processor.record.name());
    Some(second.record.error_at(&["Op"], message).with_note(first.record, "the other instruction"))
}
