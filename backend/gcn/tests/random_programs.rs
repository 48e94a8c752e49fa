//! Random control flow under register pressure, through the compiler and the emulator, against a direct evaluation.
//!
//! A program has some variables, and blocks that change them and branch anywhere, so its cycles are often irreducible.
//! Some variables start the same in all lanes, and only ever mix with each other: branches on those are uniform.

use gcn::emulator::{Argument, Launch};
use gcn::isa::{Opcode, Operator, Type};
use gcn::mir::{Attributes, Builder, Function, Memory, Module, Parameter, Passing, Space, SymbolData, Value};
use gcn::{Compiler, Options};
use proptest::prelude::{Strategy, any, prop};
use proptest::sample::select;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

/// The words. The first few are the uniform ones.
const WORDS: usize = 30;
const UNIFORM_WORDS: usize = 12;
/// Two booleans follow them, a uniform one first, and then the number of blocks that a lane may still run.
const FLAG: usize = WORDS;
const FUEL: usize = WORDS + 2;
const VARIABLES: usize = WORDS + 3;
const START_FUEL: u64 = 24;
const LANES: usize = 70;

#[derive(Clone, Debug)]
struct Block {
    /// An operation, its result, and two numbers that choose its sources.
    steps: Vec<(Opcode, usize, usize, usize)>,
    /// Which boolean decides, or none for a jump.
    condition: Option<usize>,
    targets: [usize; 2],
}

fn blocks() -> impl Strategy<Value = Vec<Block>> {
    let opcodes = [Opcode::G_ADD, Opcode::G_SUB, Opcode::G_XOR, Opcode::G_MUL, Opcode::G_UMAX, Opcode::G_SELECT];
    let step = (select(opcodes.to_vec()), 0..WORDS + 2, 0..WORDS, 0..WORDS);
    let block = (prop::collection::vec(step, 0..10), prop::option::weighted(0.8, 0..2usize), any::<[u8; 2]>());
    let block =
        block.prop_map(|(steps, condition, targets)| Block { steps, condition, targets: targets.map(usize::from) });
    prop::collection::vec(block, 1..10)
}

/// What computes a program: either the builder, or one lane.
trait Machine {
    type Value: Copy;
    fn constant(&mut self, bits: u64) -> Self::Value;
    fn apply(&mut self, opcode: Opcode, result: Type, sources: &[Self::Value]) -> Self::Value;

    fn start(&mut self, seed: Self::Value, lane: Self::Value) -> Vec<Self::Value> {
        let mut word = |index: usize| {
            let factor = self.constant(0x9e37_79b9 * (2 * index as u64 + 1) % (1 << 32));
            let base = if index < UNIFORM_WORDS { seed } else { lane };
            self.apply(Opcode::G_MUL, Type::I32, &[base, factor])
        };
        let mut variables: Vec<_> = (0..WORDS).map(&mut word).collect();
        for first in [0, UNIFORM_WORDS] {
            variables.push(self.apply(Opcode::G_SLT, Type::I1, &[variables[first], variables[first + 1]]));
        }
        variables.push(self.constant(START_FUEL));
        variables
    }

    fn run(&mut self, block: &Block, variables: &mut [Self::Value]) {
        for &(opcode, result, a, b) in &block.steps {
            let is_uniform = result < UNIFORM_WORDS || result == FLAG;
            let [a, b] = [a, b].map(|index| variables[if is_uniform { index % UNIFORM_WORDS } else { index }]);
            variables[result] = match opcode {
                _ if result >= FLAG => self.apply(Opcode::G_SLT, Type::I1, &[a, b]),
                Opcode::G_SELECT => self.apply(opcode, Type::I32, &[variables[FLAG + usize::from(!is_uniform)], a, b]),
                _ => self.apply(opcode, Type::I32, &[a, b]),
            };
        }
    }

    /// Uses up fuel, and says whether any is left.
    fn refuel(&mut self, variables: &mut [Self::Value]) -> Self::Value {
        let (one, zero) = (self.constant(1), self.constant(0));
        variables[FUEL] = self.apply(Opcode::G_SUB, Type::I32, &[variables[FUEL], one]);
        self.apply(Opcode::G_NE, Type::I1, &[variables[FUEL], zero])
    }

    fn digest(&mut self, variables: &[Self::Value]) -> Self::Value {
        let factor = self.constant(31);
        let mut sum = variables[FUEL];
        for &word in &variables[..WORDS] {
            let scaled = self.apply(Opcode::G_MUL, Type::I32, &[sum, factor]);
            sum = self.apply(Opcode::G_ADD, Type::I32, &[scaled, word]);
        }
        for &flag in &variables[FLAG..FUEL] {
            let other = self.apply(Opcode::G_MUL, Type::I32, &[sum, factor]);
            sum = self.apply(Opcode::G_SELECT, Type::I32, &[flag, other, sum]);
        }
        sum
    }
}

struct Lane;

impl Machine for Lane {
    type Value = u64;

    fn constant(&mut self, bits: u64) -> u64 {
        bits
    }

    fn apply(&mut self, opcode: Opcode, result: Type, sources: &[u64]) -> u64 {
        Operator { opcode, ty: Type::I32, result }.fold(sources).unwrap()
    }
}

impl Machine for Builder {
    type Value = Value;

    fn constant(&mut self, bits: u64) -> Value {
        self.func.constant(Type::I32, bits)
    }

    fn apply(&mut self, opcode: Opcode, result: Type, sources: &[Value]) -> Value {
        self.op(opcode, result, sources)
    }
}

/// Where a block's branch goes. One past the last block is the exit. Only an edge that goes back takes fuel.
fn target(blocks: &[Block], from: usize, choice: usize) -> (usize, bool) {
    let wanted = blocks[from].targets[choice];
    let to = if wanted < 128 { (from + 1 + wanted % 3).min(blocks.len()) } else { wanted % (blocks.len() + 1) };
    (to, to <= from)
}

fn evaluate(blocks: &[Block], seed: u32, lane: usize) -> u32 {
    let mut variables = Lane.start(seed.into(), lane as u64);
    let mut at = 0;
    while let Some(block) = blocks.get(at) {
        Lane.run(block, &mut variables);
        let (to, takes_fuel) =
            target(blocks, at, block.condition.map_or(0, |flag| usize::from(variables[FLAG + flag] == 0)));
        at = if takes_fuel && Lane.refuel(&mut variables) == 0 { blocks.len() } else { to };
    }
    Lane.digest(&variables) as u32
}

fn build(blocks: &[Block], most_registers: Option<u32>) -> Module {
    let mut module = Module::default();
    let symbol = module.symbols.push(SymbolData { name: "random".into(), is_defined: true, ..Default::default() });
    let parameters = vec![
        Parameter { passing: Passing::Pointer(Space::Global), bytes: 8, align_log2: 3, ..Default::default() },
        Parameter { bytes: 4, align_log2: 2, ..Default::default() },
    ];
    let attributes = Attributes {
        is_kernel: true,
        parameters,
        max_sgprs: most_registers,
        max_vgprs: most_registers,
        ..Default::default()
    };
    let mut b = Builder::new(Function::new(symbol, attributes));
    let out = b.argument(Type::I64, 0, 0);
    let seed = b.argument(Type::I32, 1, 0);
    let lane = b.op(Opcode::G_WORKITEM_ID_X, Type::I32, &[]);
    let start = b.start(seed, lane);
    let labels: Vec<_> = (0..=blocks.len()).map(|_| b.func.new_block()).collect();
    let mut arrivals = vec![Vec::new(); labels.len()];
    arrivals[0].push((b.block, start.clone()));
    b.jump(labels[0]);

    // The phis can be written only once every edge is known, so each block's code goes into one after its label.
    let phis: Vec<Vec<Value>> =
        labels.iter().map(|_| start.iter().map(|&value| b.func.new_value(b.func.ty(value))).collect()).collect();
    let bodies: Vec<_> = labels.iter().map(|_| b.func.new_block()).collect();
    for (at, block) in blocks.iter().enumerate() {
        let mut variables = phis[at].clone();
        b.block = bodies[at];
        b.run(block, &mut variables);
        let ways: Vec<_> = (0..=usize::from(block.condition.is_some())).map(|_| b.func.new_block()).collect();
        match block.condition {
            Some(flag) => b.branch(variables[FLAG + flag], ways[0], ways[1]),
            None => b.jump(ways[0]),
        }
        for (choice, way) in ways.into_iter().enumerate() {
            let mut variables = variables.clone();
            let (to, takes_fuel) = target(blocks, at, choice);
            b.block = way;
            if takes_fuel {
                let goes_on = b.refuel(&mut variables);
                b.branch(goes_on, labels[to], labels[blocks.len()]);
                arrivals[blocks.len()].push((way, variables.clone()));
            } else {
                b.jump(labels[to]);
            }
            arrivals[to].push((way, variables));
        }
    }
    for (at, edges) in arrivals.iter().enumerate() {
        b.block = labels[at];
        for index in 0..VARIABLES {
            b.phi(phis[at][index], edges.iter().map(|(from, values)| (*from, values[index])));
        }
        b.jump(bodies[at]);
    }

    b.block = bodies[blocks.len()];
    let digest = b.digest(&phis[blocks.len()]);
    let four = b.constant(4);
    let offset = b.op(Opcode::G_MUL, Type::I32, &[lane, four]);
    let offset = b.op(Opcode::G_ZEXT, Type::I64, &[offset]);
    let address = b.op(Opcode::G_PTRADD, Type::I64, &[out, offset]);
    b.store(Memory::plain(Space::Global, 2), address, digest);
    b.ret(&[]);
    module.functions.push(b.finish().unwrap());
    module
}

#[test]
fn compiled_programs_compute_what_they_say() {
    let targets = [
        ("gfx1100", ""),
        ("gfx942", ""),
        ("gfx900", ""),
        ("gfx803", ""),
        ("gfx700", ""),
        ("gfx1030", ""),
        ("gfx1201", ""),
        ("gfx1100", "+wavefrontsize64"),
    ];
    let cases =
        (blocks(), any::<u32>(), select(targets.to_vec()), prop::option::weighted(0.7, 20..32u32), 0..3, any::<bool>());
    let config = Config { failure_persistence: None, ..Config::default() };
    let mut runner = TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let outcome = runner.run(&cases, |(blocks, seed, (cpu, features), most_registers, level, stress)| {
        let optimize = level > 0;
        let optimize_ir = level > 1;
        let options = Options {
            cpu: Some(cpu.into()),
            features: features.into(),
            verify: true,
            optimize,
            optimize_ir,
            stress,
            ..Options::default()
        };
        let code = Compiler::new(options).compile_module(build(&blocks, most_registers))?.bytes;
        let arguments = vec![Argument::Buffer(vec![0; 4 * LANES]), Argument::Value(seed.to_le_bytes().into())];
        let mut launch = Launch::new(&[LANES as u32], &[LANES as u32], arguments);
        launch.run(&code)?;
        let expected: Vec<u8> = (0..LANES).flat_map(|lane| evaluate(&blocks, seed, lane).to_le_bytes()).collect();
        proptest::prop_assert!(launch.arguments[0].as_buffer() == Some(&expected[..]), "a lane has a wrong value");
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
}
