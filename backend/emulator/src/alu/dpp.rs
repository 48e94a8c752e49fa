//! Data-parallel primitives: the first source of a vector instruction comes from another lane.

use gcn_isa::Modifier;
use gcn_isa::encoding::Form;
use gcn_mc::Inst;

use crate::wave::{Lanes, MAX_LANES};

/// The lanes in a row, which most patterns do not leave.
pub const ROW: usize = 16;

/// Which lane each lane reads, and what happens where that is not possible.
#[derive(Clone)]
pub struct Gather {
    pub from: [u8; MAX_LANES],
    /// The lanes that have a lane to read.
    pub in_range: u64,
    /// The lanes that may write their result.
    pub writable: u64,
    /// Whether an inactive lane can be read.
    pub fetches_inactive: bool,
    /// Whether a lane with nothing to read reads zero. Otherwise it writes no result.
    pub reads_zero: bool,
}

impl Gather {
    /// Whether an instruction's form has one.
    pub fn is_in(inst: &Inst) -> bool {
        matches!(inst.form, Some(Form::Dpp | Form::E64Dpp | Form::Dpp8 | Form::E64Dpp8))
    }

    /// The gather of an instruction in a DPP form, unless its pattern is a reserved one.
    pub fn new(inst: &Inst) -> Option<Self> {
        let fetches_inactive = inst.modifier(Modifier::Fi) != 0;
        let mut gather = Self { from: [0; _], in_range: !0, writable: !0, fetches_inactive, reads_zero: true };
        if matches!(inst.form, Some(Form::Dpp8 | Form::E64Dpp8)) {
            let choices = inst.modifier(Modifier::Dpp8) as usize;
            gather.from = std::array::from_fn(|lane| (lane & !7 | choices >> (lane % 8 * 3) & 7) as u8);
            return Some(gather);
        }
        gather.reads_zero = inst.modifier(Modifier::BoundCtrl) != 0;
        let rows = inst.modifier(Modifier::RowMask);
        let banks = inst.modifier(Modifier::BankMask);
        for lane in 0..MAX_LANES {
            match source_lane(inst.modifier(Modifier::DppCtrl) as usize, lane)? {
                Some(from) => gather.from[lane] = from as u8,
                None => gather.in_range &= !(1 << lane),
            }
            if rows >> (lane / ROW) & banks >> (lane % ROW / 4) & 1 == 0 {
                gather.writable &= !(1 << lane);
            }
        }
        Some(gather)
    }

    /// The lanes that can read their source.
    fn supplied(&self, exec: u64) -> u64 {
        if self.fetches_inactive || exec == u64::MAX {
            return self.in_range;
        }
        self.in_range & (0..MAX_LANES).fold(0, |mask, lane| mask | (exec >> self.from[lane] & 1) << lane)
    }

    /// Moves the values of a word, and returns the lanes that write a result.
    pub fn apply(&self, word: &mut Lanes, lanes: usize, exec: u64) -> u64 {
        // The lanes that a wave32 lacks are never read, so they may count as active.
        let supplied = self.supplied(exec | u64::MAX.unbounded_shl(lanes as u32));
        let before = *word;
        for (lane, (value, &from)) in word.iter_mut().zip(&self.from).take(lanes).enumerate() {
            *value = if supplied >> lane & 1 != 0 { before[usize::from(from) % MAX_LANES] } else { 0 };
        }
        exec & self.writable & if self.reads_zero { u64::MAX } else { supplied }
    }
}

/// The lane that a lane reads under a `dpp_ctrl`, if any. The outer `None` is for a value that is reserved.
fn source_lane(control: usize, lane: usize) -> Option<Option<usize>> {
    let row = lane - lane % ROW;
    let column = lane % ROW;
    let amount = control % ROW;
    Some(match control {
        0x000..=0x0ff => Some(lane & !3 | control >> (lane % 4 * 2) & 3), // quad_perm
        0x101..=0x10f => (column + amount < ROW).then_some(lane + amount), // row_shl
        0x111..=0x11f => (column >= amount).then(|| lane - amount),       // row_shr
        0x121..=0x12f => Some(row + (column + ROW - amount) % ROW),       // row_ror
        0x130 => (lane + 1 < MAX_LANES).then_some(lane + 1),              // wave_shl
        0x134 => Some((lane + 1) % MAX_LANES),                            // wave_rol
        0x138 => lane.checked_sub(1),                                     // wave_shr
        0x13c => Some((lane + MAX_LANES - 1) % MAX_LANES),                // wave_ror
        0x140 => Some(lane ^ 15),                                         // row_mirror
        0x141 => Some(lane ^ 7),                                          // row_half_mirror
        0x142 => row.checked_sub(1),                                      // row_bcast:15
        0x143 => (lane >= 32).then_some(31),                              // row_bcast:31
        0x150..=0x15f => Some(row + amount),                              // row_share, row_newbcast
        0x160..=0x16f => Some(lane ^ amount),                             // row_xmask
        _ => return None,
    })
}
