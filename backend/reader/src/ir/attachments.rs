//! The attachments of instructions.

use std::ops::Range;

use gcn_isa::Flags;
use gcn_mir::{Function, Inst, InstFlags, MemoryFlags, Result, Space, TypeClass, Unroll};

use super::{Depth, Node, Span, Translator};

/// A kind of attachment to an instruction.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum InstructionNote {
    /// Its node does not matter.
    Marker(MemoryFlags),
    Accuracy,
    FencedSpaces,
    ExcludedSpaces,
    /// The alias scopes that an access is in.
    Within,
    /// Those that it is apart from.
    Apart,
    Type,
    Loop,
}

impl InstructionNote {
    /// The kind of this name, if it matters.
    #[inline]
    pub fn from_name(name: &[u8]) -> Option<Self> {
        Some(match name {
            b"fpmath" => Self::Accuracy,
            b"mmra" => Self::FencedSpaces,
            b"noalias.addrspace" => Self::ExcludedSpaces,
            b"alias.scope" => Self::Within,
            b"noalias" => Self::Apart,
            b"tbaa" => Self::Type,
            b"llvm.loop" => Self::Loop,
            b"nontemporal" => Self::Marker(MemoryFlags::NONTEMPORAL),
            b"invariant.load" => Self::Marker(MemoryFlags::INVARIANT),
            b"amdgpu.noclobber" => Self::Marker(MemoryFlags::NOT_CLOBBERED),
            b"amdgpu.no.fine.grained.memory" => Self::Marker(MemoryFlags::NOT_FINE_GRAINED),
            b"amdgpu.no.remote.memory" => Self::Marker(MemoryFlags::NOT_REMOTE),
            b"amdgpu.ignore.denormal.mode" | b"atomic.ignore.denormal.mode" => Self::Marker(MemoryFlags::ANY_DENORMALS),
            _ => return None,
        })
    }

    /// How much of its node matters.
    pub fn depth(self) -> Depth {
        if self == InstructionNote::Type { Depth::Ancestors(MOST_ANCESTORS) } else { Depth::Levels(2) }
    }
}

/// Enough for the access, a pointer to a pointer, the general kinds of pointer, `char` and the root.
const MOST_ANCESTORS: u32 = 10;

/// What an attachment adds to an instruction.
#[derive(Clone, Copy, Debug, Default)]
pub struct Effect {
    flags: InstFlags,
    memory: MemoryFlags,
    type_class: TypeClass,
    unroll: Unroll,
    /// Numbers of scopes, in [`Translator::scope_lists`].
    within: Span,
    apart: Span,
}

/// What the attachments of one function have said so far.
#[derive(Default)]
pub struct Notes {
    /// The number of the scope that each bit stands for.
    scopes: Vec<u32>,
    /// The branches that go round a loop that has an unrolling hint.
    loops: Vec<(Inst, Unroll)>,
}

impl Notes {
    /// The bits of some scopes. Those that come too late to get one are left out, which only promises less.
    fn bits_of(&mut self, scopes: &[u32]) -> u64 {
        let mut bits = 0;
        for &scope in scopes {
            let bit = self.scopes.iter().position(|&known| known == scope).unwrap_or(self.scopes.len());
            if bit < u64::BITS as usize {
                if bit == self.scopes.len() {
                    self.scopes.push(scope);
                }
                bits |= 1 << bit;
            }
        }
        bits
    }

    /// Hands each loop's hint to its header: the last target of its branch that does not come after that.
    pub fn finish(&mut self, func: &mut Function) {
        if self.loops.is_empty() {
            return;
        }
        let homes = func.blocks_of_insts();
        for (branch, unroll) in self.loops.drain(..) {
            let latch = homes[branch];
            let targets = func[latch].lanes.succs.iter().copied();
            if let Some(header) = targets.filter(|&target| target <= latch).max() {
                func[header].unroll = unroll;
            }
        }
    }
}

/// The class of an access, from the tag that clang gives it. It is that of the type's ancestor just below `char`.
fn type_class(tag: &Node) -> TypeClass {
    let ancestors = std::iter::successors(Some(tag), |node| node.operands().get(1));
    let names: Vec<&str> = ancestors.filter_map(|node| node.operands().first()?.as_str()).collect();
    match names[..] {
        [.., name, "omnipotent char", "Simple C/C++ TBAA"] => TypeClass::new(name, false),
        [.., name, "omnipotent char", "Simple C++ TBAA"] => TypeClass::new(name, true),
        _ => TypeClass::default(),
    }
}

fn unroll(properties: &Node) -> Unroll {
    let hint = |property: &Node| {
        let (name, rest) = property.operands().split_first()?;
        Some(match (name.as_str()?.strip_prefix("llvm.loop.unroll.")?, rest) {
            ("disable", _) | ("count", [Node::Number(..=1)]) => Unroll::Never,
            ("enable" | "full", _) => Unroll::Fully,
            ("count", &[Node::Number(count)]) => Unroll::By(count.try_into().unwrap_or(u16::MAX)),
            _ => return None,
        })
    };
    properties.operands().iter().find_map(hint).unwrap_or_default()
}

/// The numbers of a list's scopes, each after that of its domain. A scope's first operand is the scope itself.
fn scopes(list: &Node) -> Vec<(u32, u32)> {
    let numbers = |scope: &Node| match *scope.operands() {
        [Node::Reference(own), Node::Reference(domain), ..] => Some((domain, own)),
        _ => None,
    };
    list.operands().iter().filter_map(numbers).collect()
}

fn has_async_copies(list: &Node) -> bool {
    list.operands().iter().any(|scope| scope.operands().first().and_then(Node::as_str) == Some("amdg.AsyncCopies"))
}

impl Translator {
    /// What an attachment means with this node.
    pub fn effect(&mut self, note: InstructionNote, node: &Node) -> Effect {
        let mut effect = Effect::default();
        match note {
            InstructionNote::Marker(flag) => effect.memory = flag,
            InstructionNote::Type => effect.type_class = type_class(node),
            InstructionNote::Loop => effect.unroll = unroll(node),
            InstructionNote::Within => {
                effect.memory.set(MemoryFlags::ASYNC_COPY, has_async_copies(node));
                // Another access is apart if it is so from all these scopes of one domain. Mostly there is one.
                let all = scopes(node);
                let is_complete = all.len() == node.operands().len() && all.len() <= u64::BITS as usize;
                let is_alone = |domain: u32| is_complete && all.iter().filter(|other| other.0 == domain).count() == 1;
                effect.within =
                    Span::push(&mut self.scope_lists, all.iter().filter(|it| is_alone(it.0)).map(|it| it.1));
            }
            InstructionNote::Apart => {
                effect.memory.set(MemoryFlags::APART_FROM_COPIES, has_async_copies(node));
                let first = scopes(node).into_iter().take(u64::BITS as usize);
                effect.apart = Span::push(&mut self.scope_lists, first.map(|it| it.1));
            }
            InstructionNote::Accuracy => {
                let ulps = if let &[Node::Number(bits)] = node.operands() { f32::from_bits(bits as u32) } else { 0.0 };
                effect.flags.set(InstFlags::ULP1, ulps >= 1.0);
                effect.flags.set(InstFlags::ULP2_5, ulps >= 2.5);
            }
            InstructionNote::FencedSpaces => {
                // The node is one tag or a list of them.
                let names = |space| {
                    node.operands().iter().chain([node]).any(|tag| match tag.operands() {
                        [key, value] => {
                            matches!(key.as_str(), Some("amdgpu-synchronize-as" | "amdgpu-as"))
                                && value.as_str() == Some(space)
                        }
                        _ => false,
                    })
                };
                let local = names("local");
                let global = names("global");
                effect.memory.set(MemoryFlags::SKIPS_GLOBAL, local && !global);
                effect.memory.set(MemoryFlags::SKIPS_LOCAL, global && !local);
            }
            InstructionNote::ExcludedSpaces => {
                let has_private = |range: &[Node]| match *range {
                    [Node::Number(from), Node::Number(to)] => (from..to).contains(&(Space::Private as u64)),
                    _ => false,
                };
                effect.memory.set(MemoryFlags::NOT_PRIVATE, node.operands().chunks(2).any(has_private));
            }
        }
        effect
    }

    /// Applies an attachment to the MIR instructions that one instruction of IR became.
    pub fn attach(&mut self, insts: Range<usize>, effect: Effect) -> Result<()> {
        self.budget.spend(insts.len())?;
        let func = &mut self.body.builder.func;
        let notes = &mut self.body.notes;
        if let Some(last) = insts.clone().last().map(Inst::at) {
            func[last].flags |= effect.flags;
            if effect.unroll != Unroll::default() {
                notes.loops.push((last, effect.unroll));
            }
        }
        let within = notes.bits_of(&self.scope_lists[effect.within.range()]);
        let apart = notes.bits_of(&self.scope_lists[effect.apart.range()]);
        for inst in insts.map(Inst::at) {
            if !func.opcode(inst).flags().intersects(Flags::MAY_LOAD | Flags::MAY_STORE) {
                continue;
            }
            let mut memory = func[inst].memory;
            memory.flags |= effect.memory;
            if effect.type_class != TypeClass::default() {
                memory.type_class = effect.type_class;
            }
            if within | apart != 0 {
                let mut scopes = func.attributes.scopes_of(memory);
                scopes.within |= within;
                scopes.apart |= apart;
                memory.scopes = func.attributes.number_scopes(scopes);
            }
            func[inst].memory = memory;
        }
        Ok(())
    }
}
