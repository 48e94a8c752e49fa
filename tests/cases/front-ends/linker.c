// `gcn ld` takes from an archive only what is needed.
// RUN: for part in KERNEL NEEDED UNUSED; do clang --target=amdgcn-amd-amdhsa -mcpu=gfx942 -nogpulib -O2 -flto -D$part -c $s -o $part.o || exit; done
// RUN: llvm-ar rc libparts.a NEEDED.o UNUSED.o
// RUN: GCN_NO_FALLBACK=1 gcn ld -shared -plugin-opt=mcpu=gfx942 KERNEL.o -L. -lparts -o k.hsaco
// RUN: llvm-readelf -p .comment k.hsaco | grep gcn && gives 21 k.hsaco --global 1 --local 1 'i32[]:7'
// It also stands in under the linker's name, and where clang links.
// RUN: ln -s $GCN ld.lld && ./ld.lld -shared KERNEL.o NEEDED.o -o named.hsaco && llvm-readelf -p .comment named.hsaco | grep gcn
// RUN: gcn cc --no-fallback clang --target=amdgcn-amd-amdhsa -mcpu=gfx942 -nogpulib -O2 -flto KERNEL.o libparts.a -o driven.hsaco && llvm-readelf -p .comment driven.hsaco | grep gcn
int thrice(int), nowhere(void);

#if KERNEL
__attribute__((amdgpu_kernel)) void k(int *p) { *p = thrice(*p); }
#elif NEEDED
int thrice(int x) { return 3 * x; }
#else
int unused(void) { return nowhere(); }
#endif
