//! Every arithmetic operation of LLVM IR on every type and width: it compiles, or is unsupported in the user's words.

use gcn::{Compiler, Options};

const INTEGERS: [&str; 14] = [
    "i1",
    "i3",
    "i8",
    "i16",
    "i24",
    "i32",
    "i48",
    "i64",
    "i128",
    "i200",
    "<3 x i1>",
    "<3 x i8>",
    "<2 x i16>",
    "<2 x i65>",
];
const FLOATS: [&str; 8] =
    ["half", "bfloat", "float", "double", "<3 x half>", "<2 x bfloat>", "<2 x float>", "<2 x double>"];

/// `T` is the type, `R` has its lanes of booleans, and `W` of words.
fn statements(is_float: bool) -> Vec<(&'static str, String)> {
    let words = |text: &'static str| text.split(' ');
    let call = |result, name, arguments| (result, format!("call {result} @llvm.{name}({arguments})"));
    let mut all = vec![("T", "select R %c, T %x, T %y".into()), ("T", "freeze T %x".into())];
    if is_float {
        let unary =
            "sqrt fabs floor ceil trunc rint round roundeven canonicalize exp exp2 exp10 log log2 log10 sin cos";
        let binary = "minnum maxnum minimum maximum minimumnum maximumnum copysign pow";
        all.extend(words("fadd fsub fmul fdiv frem").map(|name| ("T", format!("{name} T %x, %y"))));
        all.extend(words("olt ueq ord").map(|name| ("R", format!("fcmp {name} T %x, %y"))));
        all.extend(words(unary).map(|name| call("T", name, "T %x")));
        all.extend(words(binary).map(|name| call("T", name, "T %x, T %y")));
        all.extend(words("fma fmuladd").map(|name| call("T", name, "T %x, T %y, T %x")));
        all.extend(words("fptosi fptoui").map(|name| ("W", format!("{name} T %x to W"))));
        all.extend(words("sitofp uitofp").map(|name| ("T", format!("{name} W %w to T"))));
        all.extend(words("fptosi.sat fptoui.sat lround lrint").map(|name| call("W", name, "T %x")));
        all.extend([call("T", "ldexp", "T %x, W %w"), call("{ T, W }", "frexp", "T %x")]);
        all.push(call("R", "is.fpclass", "T %x, i32 99"));
    } else {
        let binary = "smin smax umin umax sadd.sat uadd.sat ssub.sat usub.sat sshl.sat ushl.sat";
        let checked = "sadd.with.overflow uadd.with.overflow ssub.with.overflow smul.with.overflow umul.with.overflow";
        let plain = "add sub mul udiv sdiv urem srem shl lshr ashr and or xor";
        all.extend(words(plain).map(|name| ("T", format!("{name} T %x, %y"))));
        all.extend(words("eq slt uge").map(|name| ("R", format!("icmp {name} T %x, %y"))));
        all.extend(words(binary).map(|name| call("T", name, "T %x, T %y")));
        all.extend(words(checked).map(|name| call("{ T, R }", name, "T %x, T %y")));
        all.extend(words("ctpop bitreverse").map(|name| call("T", name, "T %x")));
        all.extend(words("ctlz cttz abs").map(|name| call("T", name, "T %x, i1 false")));
        all.extend(words("fshl fshr").map(|name| call("T", name, "T %x, T %y, T %x")));
        all.extend(words("scmp ucmp").map(|name| call("W", name, "T %x, T %y")));
    }
    all
}

fn function(ty: &str, result: &str, statement: &str) -> String {
    let with_element = |element: &str| match ty.rsplit_once(' ') {
        Some((lanes, _)) => format!("{lanes} {element}>"),
        None => element.into(),
    };
    let text = format!("define {result} @f(T %x, T %y, R %c, W %w) {{\n  %z = {statement}\n  ret {result} %z\n}}");
    text.replace('T', ty).replace('R', &with_element("i1")).replace('W', &with_element("i32"))
}

#[test]
fn valid_operations_compile_or_are_refused_in_the_users_words() {
    let compilers = [("gfx700", true), ("gfx900", false), ("gfx1201", true)].map(|(cpu, optimize_ir)| {
        Compiler::new(Options { optimize: optimize_ir, optimize_ir, verify: true, ..Options::for_cpu(cpu) })
    });
    let mut compiled = 0;
    let mut faults = Vec::new();
    for (types, is_float) in [(&INTEGERS[..], false), (&FLOATS[..], true)] {
        for (result, statement) in statements(is_float) {
            for (ty, compiler) in types.iter().flat_map(|ty| compilers.iter().map(move |compiler| (ty, compiler))) {
                match compiler.compile(function(ty, result, &statement).as_bytes()) {
                    Ok(_) => compiled += 1,
                    Err(error) if error.is_unsupported() && !error.to_string().contains("G_") => {}
                    Err(error) => faults.push(format!("{statement} with {ty}: {error}")),
                }
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(compiled > 1800, "only {compiled} have compiled");
}
