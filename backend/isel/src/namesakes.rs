//! The intrinsics of gfx1250 that stand for the instruction of their name: matrix products, and accesses to memory.

use gcn_isa::{Addressing, Bank, Flags, Modifier, Opcode, Source, SourceMods};
use gcn_mir::{Inst, Space, Value};
use smallvec::SmallVec;

use crate::Selection;
use crate::address::plain;

type Sources = SmallVec<[Source<Value>; 5]>;
type Modifiers = SmallVec<[(Modifier, u64); 6]>;

/// The words of a factor in each format: two of 8 bits, two of 6, and one of 4.
const FACTOR_WORDS: [usize; 5] = [16, 16, 12, 12, 8];

impl Selection<'_> {
    pub(crate) fn select_namesake(&mut self, args: &[Value]) -> Option<Inst> {
        let name = self.root.opcode.name().strip_prefix("G_")?;
        let find = |name: &str| Opcode::from_name(name).filter(|&opcode| self.target.supports(opcode));
        if !self.root.opcode.flags().contains(Flags::LIKE_INSTRUCTION) {
            let opcode = find(&format!("V_{name}")).filter(|opcode| opcode.flags().contains(Flags::WMMA))?;
            return self.deep_product(opcode, args);
        }
        let opcode = find(name.trim_end_matches("_D2")).or_else(|| find(&format!("{name}_B8")))?;
        let inst = match opcode.flags() {
            flags if flags.contains(Flags::TENSOR) => self.tensor_copy(opcode, args)?,
            flags if flags.contains(Flags::LDS) => {
                let address = self.address(Addressing::Lds, args[0], 1);
                let sources: Sources =
                    [address.vector].into_iter().chain(args[1..].iter().copied().map(plain)).collect();
                self.build(opcode, &sources, &[(Modifier::Offset, address.offset as u64)])
            }
            _ => self.far_access(opcode, args)?,
        };
        self.func[inst].memory = self.root.memory;
        // A copy reaches both memories.
        if opcode.flags().intersects(Flags::TENSOR | Flags::ASYNCHRONOUS) {
            self.func[inst].memory.space = Space::Flat;
        }
        Some(inst)
    }

    fn tensor_copy(&mut self, opcode: Opcode, args: &[Value]) -> Option<Inst> {
        let (&policy, groups) = args.split_last()?;
        let sources: Sources = (0..4).map(|index| groups.get(index).copied().map_or(Source::Off, plain)).collect();
        let modifiers: Modifiers = self.target.cache_policy(self.func.constant_bits(policy)?).collect();
        Some(self.build(opcode, &sources, &modifiers))
    }

    /// `args` are a pointer, for a copy the address in the LDS and an offset for both, any policy, and any receivers.
    fn far_access(&mut self, opcode: Opcode, args: &[Value]) -> Option<Inst> {
        let mut rest = args[1..].iter().copied();
        let addressing = if opcode.flags().contains(Flags::FLAT) { Addressing::Flat } else { Addressing::Global };
        let lds = opcode.operand_index("lds").and_then(|_| rest.next());
        let address = if lds.is_some() {
            let offset = self.func.signed_constant(rest.next()?)? as i32;
            if !self.target.processor().global_offset.contains(&offset) {
                self.fault = Some("the offset is out of range");
            }
            self.global_address(args[0], offset)
        } else {
            self.address(addressing, args[0], 1)
        };
        let policy = rest.next().map_or(Some(0), |policy| self.func.constant_bits(policy))?;
        let mut modifiers: Modifiers = self.target.cache_policy(policy).collect();
        modifiers.push((Modifier::Offset, address.offset as u64));
        let source = |name| match name {
            "vaddr" => Some(address.vector),
            "saddr" => Some(address.scalar),
            "lds" => lds.map(plain),
            _ => rest.next().map(plain),
        };
        let names = opcode.operands()[opcode.def_count()..].iter().map(|info| info.name());
        let sources: Sources = names.map(source).collect::<Option<_>>()?;
        Some(self.build(opcode, &sources, &modifiers))
    }

    /// A factor may follow its sign or its format, which later versions of LLVM leave out for floating-point numbers.
    /// The hints to keep a factor are dropped: they are right only after another product of the same kind.
    fn deep_product(&mut self, opcode: Opcode, args: &[Value]) -> Option<Inst> {
        let is_mixed = opcode.name().ends_with("F8F6F4");
        let is_integer = opcode.name().ends_with("IU8");
        let is_marked = self.func.ty(*args.first()?).bits() <= 32;
        let mut rest = args.iter().copied();
        let mut sources = Sources::new();
        let mut modifiers = Modifiers::new();
        for format in [Modifier::MatrixAFmt, Modifier::MatrixBFmt] {
            let mark = if is_marked { self.func.constant_bits(rest.next()?)? } else { 0 };
            let factor = rest.next()?;
            sources.push(if is_mixed {
                modifiers.push((format, mark));
                plain(self.first_words(factor, *FACTOR_WORDS.get(mark as usize)?)?)
            } else {
                let sign = if is_integer { SourceMods::NEG } else { SourceMods::NEG | SourceMods::NEG_HI };
                Source::Value(factor, if mark & 1 != 0 { sign } else { SourceMods::empty() })
            });
        }
        if opcode.operand_index("index").is_some() {
            let sum = rest.next()?;
            sources.extend([rest.next()?, sum].map(plain));
        } else {
            let signs = if is_integer { 0 } else { self.func.constant_bits(rest.next()?)? };
            let mut mods = SourceMods::empty();
            mods.set(SourceMods::NEG, signs & 1 != 0);
            mods.set(SourceMods::NEG_HI, signs & 2 != 0);
            sources.push(Source::Value(rest.next()?, mods));
        }
        if opcode.operand_index("scale_a").is_some() {
            for fields in [
                [Modifier::MatrixAScale, Modifier::MatrixAScaleFmt],
                [Modifier::MatrixBScale, Modifier::MatrixBScaleFmt],
            ] {
                for field in fields {
                    modifiers.push((field, self.func.constant_bits(rest.next()?)?));
                }
                // The hardware reads one byte of a scalar, and takes a constant 0 for no scale.
                let scale = rest.next()?;
                let is_placed = self.func.bank(scale) == Some(Bank::Vgpr) || self.func.constant_bits(scale) == Some(0);
                sources.push(plain(if is_placed { scale } else { self.shared_copy(scale, Bank::Vgpr) }));
            }
        }
        if let Some(clamp) = rest.nth(2) {
            modifiers.push((Modifier::Clamp, self.func.constant_bits(clamp)? & 1));
        }
        let inst = self.build(opcode, &sources, &modifiers);
        if is_mixed {
            // The tables have only the sizes of the widest format.
            self.fault = None;
        }
        Some(inst)
    }
}
