//! Exports, by which a shader hands its results to the rest of the pipeline.

use gcn_isa::{Bank, Context, Feature, Modifier, Notation, Opcode, Reg, Source, Type};
use gcn_mir::{Inst, Operand, Value};

use crate::Selection;
use crate::address::plain;

impl Selection<'_> {
    /// Gives `None` if the processor lacks the target or the form.
    #[cold]
    pub(crate) fn export(&mut self, args: &[Value]) -> Option<Inst> {
        let &[target, enabled, ref data @ .., done, last] = args else { return None };
        let enabled = self.func.constant_bits(enabled)?;
        let mut modifiers = vec![(Modifier::Done, self.func.constant_bits(done)?)];
        match self.root.opcode {
            Opcode::G_EXPORT_ROW => modifiers.push((self.export_field(Modifier::RowEn)?, 1)),
            _ => modifiers.extend(self.export_field(Modifier::Vm).zip(self.func.constant_bits(last))),
        }
        if self.root.opcode == Opcode::G_EXPORT_PAIRS {
            modifiers.push((self.export_field(Modifier::Compr)?, 1));
        }
        if data.iter().any(|&word| self.func.ty(word).bits() != 32) {
            return None;
        }
        let components = [0, 1, 2, 3].map(|component| match enabled >> component & 1 {
            0 => Source::Off,
            _ => plain(data[component * data.len() / 4]),
        });
        let row = (self.root.opcode == Opcode::G_EXPORT_ROW).then(|| self.private_copy(last, Bank::Sgpr));
        let inst = self.build_export(self.func.constant_bits(target)?, components, &modifiers)?;
        if let Some(row) = row {
            self.add_source(inst, Operand::fixed(row, Reg::M0));
        }
        Some(inst)
    }

    /// Before gfx10 every pixel shader must export. Later ones must if the hardware expects a colour or a depth.
    #[cold]
    pub(crate) fn export_nothing(&mut self) -> Option<()> {
        let shader = self.func.attributes.shader?;
        if self.target.has(Feature::ExportsAreOptional) && shader.has_no_color && !shader.has_depth {
            return Some(());
        }
        let named = |name| Notation::ExportTarget.words(self.target).find(|word| word.text() == name);
        let target = named("null").or_else(|| named(if shader.has_no_color { "mrtz" } else { "mrt" }))?;
        let switches = [Some(Modifier::Done), self.export_field(Modifier::Vm)];
        let modifiers: Vec<_> = switches.into_iter().flatten().map(|modifier| (modifier, 1)).collect();
        self.build_export(target.value as u64, [Source::Off; 4], &modifiers).map(drop)
    }

    /// The modifier, if the processor's exports have it.
    fn export_field(&self, modifier: Modifier) -> Option<Modifier> {
        let mut slots = self.target.encodings(Opcode::EXP).flat_map(|encoding| encoding.layout.modifiers());
        slots.find(|slot| slot.modifier == modifier).map(|_| modifier)
    }

    fn build_export(&mut self, target: u64, data: [Source<Value>; 4], modifiers: &[(Modifier, u64)]) -> Option<Inst> {
        if self.func.attributes.shader.is_none() {
            self.fault = Some("only a shader can export");
        }
        Notation::ExportTarget.word(self.target, target as i32).filter(|_| self.target.supports(Opcode::EXP))?;
        let target = plain(self.constant(Type::I32, target));
        Some(self.build(Opcode::EXP, &[&[target], &data[..]].concat(), modifiers))
    }
}
