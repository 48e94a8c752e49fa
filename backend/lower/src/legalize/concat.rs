//! `G_CONCAT`, which like a shuffle emits nothing where the pieces of its result are there already.

use gcn_isa::{Opcode, Type};
use gcn_mir::{Error, Inst, Result, Value};
use smallvec::SmallVec;

use super::Legalizer;
use super::pieces::Piece;

/// Some bits of a piece, from its lowest.
#[derive(Clone, Copy)]
struct Fragment {
    piece: Piece,
    bits: u32,
}

impl Legalizer<'_> {
    pub(super) fn concat(&mut self, inst: Inst) -> Result<()> {
        let old = self.old;
        let result = self.old.result(inst);
        let ty = old.ty(result);
        self.check_size(ty)?;
        let are_bytes = old.args(inst).chain([result]).all(|value| old.ty(value).scalar_bits().is_multiple_of(8));
        if !are_bytes || old.args(inst).map(|part| u64::from(old.ty(part).bits())).sum::<u64>() != ty.bits().into() {
            return Err(Error::invalid(self.out.source, format!("these are not the bytes of {ty}")));
        }

        let mut fragments = Vec::new();
        for part in old.args(inst) {
            let span = self.span(part)?;
            let pieces = self.pieces[span].iter().zip(piece_sizes(old.ty(part)));
            fragments.extend(pieces.map(|(&piece, bits)| Fragment { piece, bits }));
        }
        fragments.reverse();

        let start = self.pieces.len();
        for mut missing in piece_sizes(ty) {
            let mut taken: SmallVec<[Fragment; 4]> = SmallVec::new();
            while missing > 0 {
                let next = fragments.pop().expect("the sizes agree");
                let bits = next.bits.min(missing);
                if bits < next.bits {
                    fragments.push(Fragment {
                        piece: Piece { offset: next.piece.offset + bits, ..next.piece },
                        bits: next.bits - bits,
                    });
                }
                match taken.last_mut() {
                    Some(last) if self.continues(*last, next.piece, bits) => last.bits += bits,
                    _ => taken.push(Fragment { bits, ..next }),
                }
                missing -= bits;
            }
            let piece = if let [only] = taken[..] { only.piece } else { self.assemble(&taken).into() };
            self.pieces.push(piece);
        }
        self.bind(result, start);
        Ok(())
    }

    /// Whether the bits after a fragment in its word will do for those of a piece.
    fn continues(&self, fragment: Fragment, next: Piece, bits: u32) -> bool {
        let end = fragment.piece.offset + fragment.bits;
        let is_in_word = fragment.piece.offset % 32 + fragment.bits + bits <= 32;
        is_in_word && (next == Piece { offset: end, ..fragment.piece } || self.out.func.is_undef(next.value))
    }

    /// A word whose lowest bits are some fragments.
    fn assemble(&mut self, fragments: &[Fragment]) -> Value {
        if let [only] = fragments {
            return self.cut(only.piece);
        }
        let bytes = fragments
            .iter()
            .flat_map(|it| (0..it.bits).step_by(8).map(|at| Piece { offset: it.piece.offset + at, ..it.piece }));
        if fragments.iter().any(|fragment| fragment.bits != 16)
            && let Some(word) = self.permute(&bytes.collect::<SmallVec<[Piece; 4]>>())
        {
            return word;
        }
        let bits_of = |some: &[Fragment]| some.iter().map(|fragment| fragment.bits).sum::<u32>();
        let middle = (1..fragments.len()).find(|&count| bits_of(&fragments[..count]) == 16).unwrap_or(1);
        let (low, high) = fragments.split_at(middle);
        let low_bits = bits_of(low);
        let low = self.assemble(low);
        let high = self.assemble(high);
        self.join_bits(low, low_bits, high)
    }

    /// A word that has `high` above the lowest bits of `low`.
    pub(super) fn join_bits(&mut self, low: Value, low_bits: u32, high: Value) -> Value {
        if low_bits == 16 {
            return self.pack_halves(low, high);
        }
        let low = self.out.zero_extend(low, low_bits);
        let high = self.out.with_constant(Opcode::G_SHL, high, low_bits.into());
        self.out.op(Opcode::G_OR, Type::I32, &[low, high])
    }
}

/// How many bits each piece of a value has.
fn piece_sizes(ty: Type) -> impl Iterator<Item = u32> {
    let bits = ty.scalar_bits();
    (0..ty.lanes()).flat_map(move |_| (0..bits).step_by(32).map(move |start| (bits - start).min(32)))
}
