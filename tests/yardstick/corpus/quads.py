"""Seeded pixel shaders with derivatives, kills and loops, and what each must give.

A program is a tree of statements on a few integers. Each statement writes itself as LLVM IR, and runs itself on a wave
in which helper lanes do all that live ones do, except to write memory. Derivatives stand only where they are defined:
where the four lanes of a quad go together.
"""

from __future__ import annotations

import json
import os
import random
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from tools import LLVM, MESA_TRIPLE, Target, must, parallel

SEED = os.environ.get("YARDSTICK_SEED", "0")
STAMP = zlib.crc32(Path(__file__).read_bytes() + SEED.encode())
PROGRAMS = 100
LAUNCHES = 3
WORD = 2**32 - 1
# The words of each lane in the buffer and in its private array, and the attributes of each primitive.
SLOTS = 4
ATTRIBUTES = 2
MAKE_BUFFER = "@llvm.amdgcn.make.buffer.rsrc.p8.p1"
OPERATIONS: dict[str, Callable[[int, int], int]] = {
    "add": lambda a, b: a + b,
    "sub": lambda a, b: a - b,
    "mul": lambda a, b: a * b,
    "xor": lambda a, b: a ^ b,
}

Lanes = list[int]


@dataclass
class Wave:
    """The state of a run. `values` has each variable in each lane."""

    values: dict[str, Lanes]
    live: set[int]
    killed: set[int]
    memory: list[int]
    private: list[list[int]]
    # P0, P10 and P20 of each channel of each attribute, for each quad.
    parameters: list[list[int]]


class Writer:
    def __init__(self, target: Target) -> None:
        self.lines: list[str] = []
        self.count = 0
        self.has_vinterp = target.cpu.startswith(("gfx11", "gfx12"))
        self.has_dpp = not target.cpu.startswith("gfx7")

    def name(self) -> str:
        self.count += 1
        return f"t{self.count}"

    def value(self, text: str) -> str:
        name = f"%{self.name()}"
        self.lines.append(f"  {name} = {text}")
        return name

    def call(self, result: str, intrinsic: str, *arguments: str) -> str:
        text = f"call {result} @llvm.amdgcn.{intrinsic}({', '.join(arguments)})"
        if result != "void":
            return self.value(text)
        self.lines.append(f"  {text}")
        return ""

    def get(self, variable: str) -> str:
        return self.value(f"load i32, ptr addrspace(5) %{variable}.place")

    def get_float(self, variable: str) -> str:
        return self.value(f"bitcast i32 {self.get(variable)} to float")

    def set(self, variable: str, value: str) -> None:
        self.lines.append(f"  store i32 {value}, ptr addrspace(5) %{variable}.place")

    def slot(self, index: int) -> str:
        """The arguments of a buffer access. LLVM lets helpers store through a plain pointer."""
        offset = self.value(f"add i32 {self.value(f'mul i32 %lane, {4 * SLOTS}')}, {4 * index}")
        return f"ptr addrspace(8) %buffer, i32 {offset}, i32 0, i32 0"

    def neighbour(self, value: str, flip: int, by_swizzle: bool) -> str:
        pattern = sum((place ^ flip) << 2 * place for place in range(4))
        if by_swizzle or not self.has_dpp:
            return self.call("i32", "ds.swizzle", f"i32 {value}", f"i32 {0x8000 | pattern}")
        return self.call("i32", "mov.dpp.i32", f"i32 {value}", f"i32 {pattern}", "i32 15", "i32 15", "i1 true")


@dataclass
class Statement:
    write: Callable[[Writer], None]
    # It takes the lanes that come to it.
    run: Callable[[Wave, set[int]], None]


def assignment(to: str, write: Callable[[Writer], str], compute: Callable[[Wave, int], int]) -> Statement:
    def run(wave: Wave, lanes: set[int]) -> None:
        for lane, value in [(lane, compute(wave, lane)) for lane in lanes]:
            wave.values[to][lane] = value & WORD

    return Statement(lambda out: out.set(to, write(out)), run)


def sequence(statements: list[Statement]) -> Statement:
    def write(out: Writer) -> None:
        for statement in statements:
            statement.write(out)

    def run(wave: Wave, lanes: set[int]) -> None:
        for statement in statements:
            statement.run(wave, lanes - wave.killed)

    return Statement(write, run)


@dataclass(frozen=True)
class Bits:
    """Some bits of a variable."""

    variable: str
    shift: int
    mask: int

    def write(self, out: Writer) -> str:
        return out.value(f"and i32 {out.value(f'lshr i32 {out.get(self.variable)}, {self.shift}')}, {self.mask}")

    def write_test(self, out: Writer) -> str:
        return out.value(f"icmp ne i32 {self.write(out)}, 0")

    def of(self, wave: Wave, lane: int) -> int:
        return wave.values[self.variable][lane] >> self.shift & self.mask


@dataclass
class Generator:
    """`quad` is the same in each quad and `uniform` in the wave. `exact` is right in live lanes only."""

    rng: random.Random
    variables: list[str]
    counters: list[str] = field(default_factory=list)

    def variable(self) -> str:
        return self.rng.choice(self.variables)

    def bits(self, mask: int, keeps_quads: bool) -> Bits:
        variable = self.rng.choice(["quad", "quad", "uniform"]) if keeps_quads else self.variable()
        return Bits(variable, self.rng.randrange(4, 28), mask)

    def arithmetic(self) -> Statement:
        name, a, b = self.rng.choice(list(OPERATIONS)), self.variable(), self.rng.choice([*self.variables, "quad"])
        return self.mix(self.variable(), name, a, b)

    def mix(self, to: str, name: str, a: str, b: str) -> Statement:
        number = self.rng.randrange(2**31)
        return assignment(
            to,
            lambda out: out.value(f"add i32 {out.value(f'{name} i32 {out.get(a)}, {out.get(b)}')}, {number}"),
            lambda wave, lane: OPERATIONS[name](wave.values[a][lane], wave.values[b][lane]) + number,
        )

    def derivative(self, is_strict: bool = False) -> Statement:
        source = "seed" if is_strict else self.variable()
        flip, by_swizzle = self.rng.randrange(1, 4), self.rng.random() < 0.3 and not is_strict

        def write(out: Writer) -> str:
            own = out.value(f"mul i32 {out.get(source)}, 3")
            difference = out.value(f"sub i32 {out.neighbour(own, flip, by_swizzle)}, {own}")
            return out.call("i32", "strict.wqm.i32" if is_strict else "wqm.i32", f"i32 {difference}")

        def compute(wave: Wave, lane: int) -> int:
            return 3 * (wave.values[source][lane ^ flip] - wave.values[source][lane])

        return assignment(self.variable(), write, compute)

    def sample(self) -> Statement:
        u, v = self.variable(), self.variable()

        def write(out: Writer) -> str:
            address = f"float {out.get_float(u)}", f"float {out.get_float(v)}"
            rest = "<8 x i32> zeroinitializer", "<4 x i32> zeroinitializer", "i1 false", "i32 0", "i32 0"
            texel = out.call("<2 x float>", "image.sample.2d.v2f32.f32", "i32 12", *address, *rest)
            words = out.value(f"bitcast <2 x float> {texel} to <2 x i32>")
            across, down = (out.value(f"extractelement <2 x i32> {words}, i32 {index}") for index in range(2))
            return out.value(f"add i32 {across}, {down}")

        def compute(wave: Wave, lane: int) -> int:
            return wave.values[u][lane ^ 1] - wave.values[u][lane] + wave.values[v][lane ^ 2] - wave.values[v][lane]

        return assignment(self.variable(), write, compute)

    def interpolation(self) -> Statement:
        attribute, channel = self.rng.randrange(ATTRIBUTES), self.rng.randrange(4)
        where = f"i32 {channel}", f"i32 {attribute}", "i32 %primitives"

        def write(out: Writer) -> str:
            if out.has_vinterp:
                loaded = f"float {out.call('float', 'lds.param.load', *where)}"
                first = out.call("float", "interp.inreg.p10", loaded, "float %i", loaded)
                whole = out.call("float", "interp.inreg.p2", loaded, "float %j", f"float {first}")
            else:
                first = out.call("float", "interp.p1", "float %i", *where)
                whole = out.call("float", "interp.p2", f"float {first}", "float %j", *where)
            return out.value(f"fptosi float {whole} to i32")

        def compute(wave: Wave, lane: int) -> int:
            p0, p10, p20 = wave.parameters[lane // 4][12 * attribute + 3 * channel :][:3]
            return p0 + p10 * wave.values["i"][lane] + p20 * wave.values["j"][lane]

        return assignment(self.variable(), write, compute)

    def live_mask(self) -> Statement:
        to = self.variable()
        return assignment(
            to,
            lambda out: out.value(f"select i1 {out.call('i1', 'live.mask')}, i32 {out.get(to)}, i32 12345678"),
            lambda wave, lane: wave.values[to][lane] if lane in wave.live else 12345678,
        )

    def soft(self) -> Statement:
        source = self.variable()
        return assignment(
            self.variable(),
            lambda out: out.call("i32", "softwqm.i32", f"i32 {out.get(source)}"),
            lambda wave, lane: wave.values[source][lane],
        )

    def store(self) -> Statement:
        source, slot, is_atomic = self.variable(), self.rng.randrange(SLOTS), self.rng.random() < 0.4

        def write(out: Writer) -> None:
            data, address = out.get(source), out.slot(slot)
            if is_atomic:
                old = out.call("i32", "raw.ptr.buffer.atomic.add.i32", f"i32 {data}", address)
                out.set("exact", out.value(f"xor i32 {out.get('exact')}, {old}"))
            else:
                out.call("void", "raw.ptr.buffer.store.i32", f"i32 {data}", address)

        def run(wave: Wave, lanes: set[int]) -> None:
            for lane in lanes & wave.live:
                old = wave.memory[SLOTS * lane + slot] if is_atomic else 0
                wave.memory[SLOTS * lane + slot] = old + wave.values[source][lane] & WORD
                wave.values["exact"][lane] ^= old

        return Statement(write, run)

    def private(self) -> Statement:
        """Helpers must write their private memory too."""
        index, variable = self.bits(SLOTS - 1, keeps_quads=False), self.variable()

        def write(out: Writer) -> str:
            address = out.value(f"getelementptr i32, ptr addrspace(5) %array, i32 {index.write(out)}")
            old = out.value(f"load volatile i32, ptr addrspace(5) {address}")
            out.lines.append(f"  store volatile i32 {out.get(variable)}, ptr addrspace(5) {address}")
            return old

        def swap(wave: Wave, lane: int) -> int:
            old = wave.private[lane][index.of(wave, lane)]
            wave.private[lane][index.of(wave, lane)] = wave.values[variable][lane]
            return old

        return assignment(variable, write, swap)

    def kill(self, is_demotion: bool, keeps_quads: bool) -> Statement:
        stays = self.bits(self.rng.choice([0, 1, 3, 7, 7, 15, 15, 15]), keeps_quads)

        def write(out: Writer) -> None:
            out.call("void", "wqm.demote" if is_demotion else "kill", f"i1 {stays.write_test(out)}")

        def run(wave: Wave, lanes: set[int]) -> None:
            gone = {lane for lane in lanes if not stays.of(wave, lane)}
            wave.live -= gone
            wave.killed |= set() if is_demotion else gone

        statement = Statement(write, run)
        # One that no lane passes stands in a branch of its own.
        return statement if stays.mask else self.branch(self.bits(7, keeps_quads), sequence([]), statement)

    def branch(self, condition: Bits, then: Statement, otherwise: Statement) -> Statement:
        def write(out: Writer) -> None:
            labels = [out.name() for _ in range(3)]
            out.lines.append(f"  br i1 {condition.write_test(out)}, label %{labels[0]}, label %{labels[1]}")
            for label, arm in zip(labels, (then, otherwise)):
                out.lines.append(f"{label}:")
                arm.write(out)
                out.lines.append(f"  br label %{labels[2]}")
            out.lines.append(f"{labels[2]}:")

        def run(wave: Wave, lanes: set[int]) -> None:
            taken = {lane for lane in lanes if condition.of(wave, lane)}
            then.run(wave, taken)
            otherwise.run(wave, lanes - taken)

        return Statement(write, run)

    def loop(self, more: Bits, body: Statement) -> Statement:
        counter = f"counter{len(self.counters)}"
        self.counters.append(counter)

        def write(out: Writer) -> None:
            header, after = out.name(), out.name()
            out.set(counter, more.write(out))
            out.lines += [f"  br label %{header}", f"{header}:"]
            body.write(out)
            left = out.get(counter)
            out.set(counter, out.value(f"sub i32 {left}, 1"))
            out.lines.append(f"  br i1 {out.value(f'icmp ne i32 {left}, 0')}, label %{header}, label %{after}")
            out.lines.append(f"{after}:")

        def run(wave: Wave, lanes: set[int]) -> None:
            rounds = {lane: more.of(wave, lane) for lane in lanes}
            for done in range(more.mask + 1):
                body.run(wave, {lane for lane in lanes if rounds[lane] >= done})

        return Statement(write, run)

    def block(self, depth: int, has_quads: bool, is_late: bool) -> Statement:
        """With `has_quads`, each quad comes whole. No derivative follows a block that `is_late`."""

        def nested() -> Statement:
            keeps_quads = self.rng.random() < 0.6
            parts = [self.block(depth - 1, has_quads and keeps_quads, is_late) for _ in range(2)]
            if self.rng.random() < 0.4:
                return self.loop(self.bits(3, keeps_quads), parts[0])
            return self.branch(self.bits(1, keeps_quads), *parts)

        choices: list[tuple[float, Callable[[], Statement]]] = [
            (4, self.arithmetic),
            (1, lambda: self.mix("quad", "mul", "quad", "uniform") if has_quads else self.arithmetic()),
            (3 * has_quads, self.derivative),
            (2 * has_quads, self.sample),
            (0.4, lambda: self.derivative(is_strict=True)),
            (1.5, self.interpolation),
            (0.5, self.live_mask),
            (0.5, self.soft),
            (2.5, self.store),
            (0.4, self.private),
            (0.8, lambda: self.kill(is_demotion=True, keeps_quads=self.rng.random() < 0.3)),
            (0.6 * (has_quads or is_late), lambda: self.kill(is_demotion=False, keeps_quads=not is_late)),
            (4 * (depth > 0), nested),
        ]
        count = self.rng.randint(1, 3 + 2 * depth)
        makers = self.rng.choices([make for _, make in choices], [weight for weight, _ in choices], k=count)
        return sequence([make() for make in makers])


@dataclass
class Program:
    """It gives its first three variables and `exact`: to an epilog if it `returns`, and otherwise as an export."""

    body: Statement
    variables: list[str]
    counters: list[str]
    returns: bool

    @property
    def results(self) -> list[str]:
        return [*self.variables[:3], "exact"]

    def text(self, target: Target) -> str:
        out = Writer(target)
        for name in [*self.variables, *self.counters, "seed", "quad", "uniform", "exact"]:
            out.lines.append(f"  %{name}.place = alloca i32, addrspace(5)")
        out.lines.append(f"  %array = alloca [{SLOTS} x i32], addrspace(5)")
        for vector, names in {"<2 x float> %weights": ("i", "j"), "<2 x i32> %place": ("lane", "seed")}.items():
            out.lines += [f"  %{name} = extractelement {vector}, i32 {index}" for index, name in enumerate(names)]
        out.lines.append("  %quad = extractelement <2 x i32> %others, i32 0")
        options = 0x31014000 if target.cpu.startswith("gfx1") else 0x27000
        fields = f"ptr addrspace(1) %out, i16 0, i64 1024, i32 {options}"
        out.lines.append(f"  %buffer = call ptr addrspace(8) {MAKE_BUFFER}({fields})")
        for name, value in {"seed": "%seed", "quad": "%quad", "uniform": "%uniform", "exact": "0"}.items():
            out.set(name, value)
        for index, name in enumerate(self.variables):
            out.set(name, out.value(f"mul i32 %seed, {2 * index + 1}"))
        start = len(out.lines)
        self.body.write(out)
        if any("%array" in line for line in out.lines[start:]):
            out.lines.insert(start, f"  store [{SLOTS} x i32] zeroinitializer, ptr addrspace(5) %array")
        for name in self.variables[3:]:
            out.set("exact", out.value(f"xor i32 {out.get('exact')}, {out.get(name)}"))
        words = [f"float {out.get_float(name)}" for name in self.results]
        result = "{ i32, float, float, float, float }" if self.returns else "void"
        if self.returns:
            whole = "poison"
            for index, word in enumerate(["i32 %uniform", *words]):
                whole = out.value(f"insertvalue {result} {whole}, {word}, {index}")
            out.lines.append(f"  ret {result} {whole}")
        else:
            out.call("void", "exp.f32", "i32 0", "i32 15", *words, "i1 true", "i1 true")
            out.lines.append("  ret void")
        scalars = "ptr addrspace(1) inreg %out, i32 inreg %uniform, i32 inreg %primitives"
        vectors = "<2 x float> %weights, <2 x i32> %place, <2 x i32> %others"
        header = f'define amdgpu_ps {result} @main({scalars}, {vectors}) "InitialPSInputAddr"="7" {{'
        return "\n".join([header, *out.lines, "}", ""])

    def launch(self, rng: random.Random, size: int) -> dict[str, list[str]]:
        """The arguments of `gcn shade`, and the lines that it must print."""

        def numbers(values: Lanes) -> str:
            return ",".join(map(str, values))

        lanes = range(size)
        share = rng.choice([0.05, 0.3, 0.7, 1])
        live = {lane for lane in lanes if rng.random() < share} or {rng.choice(lanes)}
        starts = rng.getrandbits(size // 4 - 1)
        primitives = [[rng.randint(-99, 99) for _ in range(12 * ATTRIBUTES)] for _ in range(starts.bit_count() + 1)]
        by_quad, uniform = [rng.getrandbits(32) for _ in range(size // 4)], rng.getrandbits(32) | 1
        values = {name: [rng.randint(0, 9) for _ in lanes] for name in ("i", "j")}
        values |= {"seed": [rng.getrandbits(32) for _ in lanes], "quad": [by_quad[lane // 4] for lane in lanes]}
        values |= {"uniform": [uniform] * size, "exact": [0] * size}
        for index, name in enumerate(self.variables):
            values[name] = [seed * (2 * index + 1) & WORD for seed in values["seed"]]

        arguments = [f"--live={sum(1 << lane for lane in live):#x}", "--show=u32", "--max-steps=1000000"]
        arguments += [f"--vgpr=f32:{numbers(values[name])}" for name in ("i", "j")]
        arguments += [f"--vgpr=u32:{numbers(row)}" for row in (list(lanes), values["seed"], values["quad"])]
        arguments += [f"--primitive=f32:{numbers(primitive)}" for primitive in primitives]
        arguments += ["--returned-sgprs=1", "--returned-vgprs=4"]
        arguments += [f"u32[{SLOTS * size}]:0", f"u32:{uniform}", f"u32:{starts << 16}"]

        parameters = [primitives[(starts & (1 << quad) - 1).bit_count()] for quad in range(size // 4)]
        wave = Wave(values, live, set(), [0] * SLOTS * size, [[0] * SLOTS for _ in lanes], parameters)
        self.body.run(wave, set(lanes))
        for name in self.variables[3:]:
            values["exact"] = [a ^ b for a, b in zip(values["exact"], values[name])]
        left = sorted(wave.live)
        mask = sum(1 << lane for lane in left)
        if left and self.returns:
            lines, names = [f"return in lanes {mask:#x}", f"  s0 = {uniform}"], ["v0", "v1", "v2", "v3"]
        else:
            lines, names = [f"export done in lanes {mask:#x}"], list("xyzw") if left else []
        lines += [f"  {name} = {numbers([values[of][lane] for lane in left])}" for name, of in zip(names, self.results)]
        if any(wave.memory):
            lines.append(f"argument 0 = u32[{SLOTS * size}]:{numbers(wave.memory)}")
        return {"arguments": arguments, "lines": lines}


def generate(rng: random.Random) -> Program:
    generator = Generator(rng, [f"x{index}" for index in range(rng.choice([3, 4, 6, 24]))])
    early = generator.block(rng.randint(1, 3), has_quads=True, is_late=False)
    late = generator.block(rng.randint(0, 2), has_quads=False, is_late=True)
    return Program(sequence([early, late]), generator.variables, generator.counters, returns=rng.random() < 0.3)


def build(folder: Path, target: Target) -> None:
    def write(number: int) -> None:
        rng = random.Random(f"{SEED}/{number}")
        program, path = generate(rng), folder / f"quads-{number:03}.ll"
        path.write_text(program.text(target))
        promoted = must([LLVM / "opt", "-S", "-passes=mem2reg", path]).splitlines()
        triple = MESA_TRIPLE if number % 2 else "amdgcn--"
        body = [line for line in promoted if not line.startswith(("; ModuleID", "source_filename"))]
        path.write_text("\n".join([f'target triple = "{triple}"', *body, ""]))
        launches = [program.launch(rng, target.wave_size) for _ in range(LAUNCHES)]
        path.with_suffix(".json").write_text(json.dumps(launches))

    parallel(write, range(PROGRAMS))
