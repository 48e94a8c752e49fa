// rustc hands its bitcode to gcn under the linker's name. Without `core`, no target needs to be installed.
// RUN: ln -s $GCN ld.lld
// RUN: GCN_NO_FALLBACK=1 RUSTC_BOOTSTRAP=1 rustc --target amdgcn-amd-amdhsa -Ctarget-cpu=gfx942 -O --crate-type cdylib -Clinker=./ld.lld -Clinker-plugin-lto $s -o k.hsaco
// RUN: llvm-readelf -p .comment k.hsaco | grep gcn && gives 7 k.hsaco --global 1 --local 1 'i32[]:0' i32:7
#![feature(no_core, lang_items, abi_gpu_kernel)]
#![allow(internal_features)]
#![no_core]

#[lang = "pointee_sized"]
trait PointeeSized {}
#[lang = "meta_sized"]
trait MetaSized: PointeeSized {}
#[lang = "sized"]
trait Sized: MetaSized {}
#[lang = "copy"]
trait Copy {}
impl Copy for i32 {}

#[unsafe(no_mangle)]
pub extern "gpu-kernel" fn k(out: &mut i32, value: i32) {
    *out = value;
}
