//! Image instructions: the variant that the processor has, its modifiers, and the form of its address.

use gcn_isa::{Bank, Dimension, Feature, Flags, ImageSwitches as Switches, Modifier, Opcode, OpcodeMap, Source};
use gcn_mir::{Inst, Operand, Value, ValueDef};
use smallvec::SmallVec;

use crate::Selection;
use crate::address::plain;

type Parts = SmallVec<[Value; 8]>;

/// No tuple has more words than this and fewer than sixteen.
const LONGEST_EXACT_TUPLE: usize = 12;

impl Selection<'_> {
    /// `args` are those of a legalized operation. Gives `None` if the processor has no instruction for them.
    #[cold]
    pub(crate) fn select_image(&mut self, inst: Inst, named: Opcode, args: &[Value]) -> Option<()> {
        let &[resource, sampler, dimension, dmask, switches, policy, data, ref address @ ..] = args else {
            return None;
        };
        let [dimension, dmask, switches, policy] =
            [dimension, dmask, switches, policy].map(|it| self.func.constant_bits(it));
        let dimension = dimension?;
        let switches = Switches::from_bits(switches? as u32)?;
        let opcode = self.variant(named, switches)?;
        let has_field = |modifier| {
            self.target.encodings(opcode).any(|encoding| encoding.layout.modifiers().any(|it| it.modifier == modifier))
        };
        let is_layered = Dimension::from_value(dimension as i32)?.layered;
        let hints = [
            (Modifier::Dmask, dmask?),
            (Modifier::Dim, dimension),
            (Modifier::Da, is_layered.into()),
            (Modifier::Unorm, switches.contains(Switches::UNORM).into()),
        ];
        let mut modifiers: SmallVec<[(Modifier, u64); 8]> =
            hints.into_iter().filter(|hint| has_field(hint.0)).collect();
        let needs = [
            (Switches::TFE, Modifier::Tfe),
            (Switches::LWE, Modifier::Lwe),
            (Switches::A16, Modifier::A16),
            (Switches::D16, Modifier::D16),
        ];
        for (_, modifier) in needs.into_iter().filter(|need| switches.contains(need.0)) {
            modifiers.push(has_field(modifier).then_some((modifier, 1))?);
        }
        modifiers.extend(self.target.cache_policy(policy?));

        let parts = self.address_parts(opcode, address);
        let (&first, others) = parts.split_first()?;
        let is_written = opcode.flags().contains(Flags::MAY_STORE);
        let mut sources: SmallVec<[Source<Value>; 8]> = is_written.then_some(plain(data)).into_iter().collect();
        sources.extend([first, resource].map(plain));
        sources.extend(opcode.operand_index("ssamp").map(|_| plain(sampler)));
        sources.push(if is_written || self.func.def(data) == ValueDef::Undef { Source::Off } else { plain(data) });
        sources.extend(others.iter().copied().map(plain));

        let built = self.build(opcode, &sources, &modifiers);
        self.func[built].memory = self.root.memory;
        let result = self.func.results(inst).next();
        match result.filter(|&result| !is_written || self.is_used(result)) {
            Some(result) => self.func.set_result(built, 0, result),
            None => self.func.operands_mut(built)[..opcode.def_count()].fill(Operand::Off),
        }
        Some(())
    }

    /// On gfx9 the gradients are as wide as the coordinates. Later processors have opcodes for narrow ones.
    fn variant(&self, named: Opcode, switches: Switches) -> Option<Opcode> {
        let has_gradients = named.image_shape()?.gradient_bits > 0;
        let opcode = match switches.contains(Switches::G16) {
            true if self.target.has(Feature::NarrowGradientOpcodes) => named.related(OpcodeMap::NarrowGradients)?,
            _ if self.target.has(Feature::NarrowGradientOpcodes) => named,
            is_narrow => (!has_gradients || is_narrow == switches.contains(Switches::A16)).then_some(named)?,
        };
        self.target.supports(opcode).then_some(opcode)
    }

    /// The registers of the address. Where the encoding has fewer places than it has words, the last is a tuple.
    fn address_parts(&mut self, opcode: Opcode, address: &[Value]) -> Parts {
        if self.target.has(Feature::TuplesInAddressLists) && opcode.image_shape().is_some_and(|shape| shape.is_ray()) {
            return address.into();
        }
        let places = self.target.encodings(opcode).map(|encoding| encoding.layout.address_fields().len()).max();
        let places = places.filter(|_| !self.target.has(Feature::AddressListBug));
        let mut parts: Parts = address.iter().flat_map(|&part| self.words(part)).collect();
        let mut last: Parts = parts.drain((places.unwrap_or(0).max(1) - 1).min(parts.len())..).collect();
        if last.len() > LONGEST_EXACT_TUPLE {
            last.resize(16, last[0]);
        }
        parts.extend((!last.is_empty()).then(|| self.collect(&last, Bank::Vgpr)));
        parts
    }
}
