//! Tells the crate where `gcn-isa`'s build script has put the code that it generates from `defs/`.

fn main() {
    let folder = std::env::var("DEP_GCN_ISA_GENERATED").expect("the build script of gcn-isa sets this");
    println!("cargo::rustc-env=GCN_GENERATED={folder}");
    println!("cargo::rerun-if-changed=build.rs");
}
