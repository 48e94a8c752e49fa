//! The sizes of an image instruction's data and address, which follow from its modifiers.

use std::ops::RangeInclusive;

use gcn_isa::{Dimension, Feature, ImageShape, Modifier, Target};

use super::Inst;
use super::error::{Fault, Problem};

fn is_set(inst: &Inst, modifier: Modifier) -> bool {
    inst.modifiers.has(modifier)
}

pub(super) fn data_dwords(target: Target, inst: &Inst) -> u16 {
    let gathers = inst.opcode.image_shape().is_some_and(|shape| shape.gathers);
    let components = if gathers { 4 } else { (inst.modifier(Modifier::Dmask) & 15).count_ones().max(1) as u16 };
    let is_packed = is_set(inst, Modifier::D16) && !target.has(Feature::UnpackedD16);
    let data = if is_packed { components.div_ceil(2) } else { components };
    data + u16::from(is_set(inst, Modifier::Tfe))
}

fn ray_parts(inst: &Inst, shape: &ImageShape) -> impl Iterator<Item = u16> + Clone + use<> {
    shape.ray[usize::from(is_set(inst, Modifier::A16))].into_iter().take_while(|&part| part != 0).map(u16::from)
}

fn address_dwords(shape: &ImageShape, dimension: Dimension, a16: bool, half_gradients: bool) -> u16 {
    let components = u8::from(shape.coordinates) * dimension.coordinates + u8::from(shape.level);
    // There are gradients in two directions, and those of one direction are packed among themselves.
    let gradients = match shape.gradient_bits {
        0 => 0,
        _ if half_gradients => dimension.gradients.div_ceil(2),
        _ => dimension.gradients,
    };
    (shape.extras + 2 * gradients + if a16 { components.div_ceil(2) } else { components }).into()
}

/// The dwords of the address, in an encoding that has `dim`. 0 if the modifiers make no sense.
fn total_dwords(inst: &Inst) -> u16 {
    match (inst.opcode.image_shape(), Dimension::from_value(inst.modifier(Modifier::Dim))) {
        (Some(shape), _) if shape.is_ray() => ray_parts(inst, shape).sum(),
        (Some(shape), Some(dimension)) => {
            address_dwords(shape, dimension, is_set(inst, Modifier::A16), shape.gradient_bits == 16)
        }
        _ => 0,
    }
}

/// The size of the tuple that holds the address. There is none between 12 and 16 dwords.
pub(super) fn tuple_dwords(inst: &Inst) -> u16 {
    match total_dwords(inst) {
        13.. => 16,
        dwords => dwords,
    }
}

/// The sizes that an address can have in an encoding without `dim`, where `a16` packs the gradients too.
pub(super) fn any_address_dwords(inst: &Inst) -> RangeInclusive<u16> {
    let Some(shape) = inst.opcode.image_shape() else { return 0..=0 };
    let dimensions = (0..).map_while(Dimension::from_value);
    let least = u16::from(shape.extras) + u16::from(shape.gradient_bits != 0) + 1;
    let most = dimensions.map(|it| address_dwords(shape, it, false, false)).max().unwrap_or(0);
    least..=most.next_power_of_two()
}

/// The dwords of each register of an address list with room for `places`, or `None` if the address is not for it.
pub(super) fn list_dwords(
    target: Target,
    inst: &Inst,
    places: usize,
) -> Option<impl Iterator<Item = u16> + Clone + use<>> {
    let shape = inst.opcode.image_shape()?;
    let total = usize::from(total_dwords(inst));
    let has_tuples = target.has(Feature::TuplesInAddressLists);
    // Without tuples the list grows by words of four places, and has no more words than it needs.
    if total < 2 || !has_tuples && !(places.saturating_sub(3)..=places).contains(&total) {
        return None;
    }
    let is_grouped = has_tuples && shape.is_ray();
    let count = if is_grouped { 0 } else { total.min(places) };
    let plain = (1..=count).map(move |place| if place == count { (total - count + 1) as u16 } else { 1 });
    Some(plain.chain(ray_parts(inst, shape).filter(move |_| is_grouped)))
}

/// Checks `dmask` and `dim` against what the instruction does.
pub(super) fn check(inst: &Inst, shape: &ImageShape) -> Result<(), Fault> {
    let dmask = inst.modifier(Modifier::Dmask);
    let is_bad_mask = match inst.opcode.access().map(|access| access.op) {
        Some(gcn_isa::MemoryOp::CompareSwap) => !matches!(dmask, 3 | 15),
        Some(_) => !matches!(dmask, 1 | 3),
        None => shape.gathers && !shape.multisampled && dmask.count_ones() != 1,
    };
    let is_multisampled = Dimension::from_value(inst.modifier(Modifier::Dim)).is_some_and(|it| it.multisampled);
    match () {
        () if is_bad_mask => Err(Fault::modifier(Modifier::Dmask, Problem::Value)),
        () if shape.multisampled && !is_multisampled => Err(Fault::modifier(Modifier::Dim, Problem::Value)),
        () => Ok(()),
    }
}
