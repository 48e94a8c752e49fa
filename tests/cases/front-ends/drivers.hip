// Every way that clang has to make a code object goes through gcn.
// RUN: echo "-x hip -nogpuinc -nogpulib --offload-device-only $s" > flags
// RUN: for level in 0 1 2 3 s; do gcn cc --no-fallback clang++ @flags --offload-arch=gfx1100 -O$level -g --no-gpu-bundle-output -c -o k.hsaco && gives 2,4,6 k.hsaco --global 3 --local 3 'i32[]:1,2,3' || exit; done
// RUN: for driver in --offload-new-driver --no-offload-new-driver; do gcn cc --no-fallback clang++ @flags $driver --offload-arch=gfx942:xnack+ --offload-arch=gfx1201 -O2 -c -o k.bundle && [ $(grep -ac 'gcn [0-9]' k.bundle) -ge 2 ] || exit; done
// RUN: clang-offload-bundler --unbundle --type=o --input=k.bundle --targets=hipv4-amdgcn-amd-amdhsa--gfx942:xnack+ --output=k.hsaco && llvm-readelf -h k.hsaco | grep 'xnack+'
// RUN: gcn cc --no-fallback clang++ @flags --offload-arch=gfx1100 -mwavefrontsize64 -O2 -S -o k.s && grep 'wavefront_size: *64' k.s
// RUN: gcn cc --no-fallback clang++ @flags --offload-arch=gfx942 -O2 -save-temps --no-gpu-bundle-output -c -o k.hsaco && gives 2,4,6 k.hsaco --global 3 --local 3 'i32[]:1,2,3'
// RUN: gcn cc --no-fallback clang++ -x hip -nogpuinc -nogpulib --offload-arch=gfx942 -DHOST -O2 -MD -MF k.d -c $s -o k.o && grep drivers.hip k.d && grep -a 'gcn [0-9]' k.o
// Diagnostics and the status are clang's, and other commands pass through.
// RUN: gcn cc clang++ @flags --offload-arch=gfx942 -DWRONG -c -o k.o 2> ours; [ $? = 1 ] && ! clang++ @flags --offload-arch=gfx942 -DWRONG -c -o k.o 2> theirs && diff ours theirs
// RUN: [ "$(gcn cc clang++ --version)" = "$(clang++ --version)" ] && gcn cc sh -c 'exit 7'; [ $? = 7 ]
// What gcn lacks goes to LLVM, with one warning.
// RUN: gcn cc clang++ @flags --offload-arch=gfx700 --offload-arch=gfx600 -O2 -c -o k.o 2> log && [ $(grep -c 'warning: LLVM compiles' log) = 1 ]
// RUN: ! gcn cc --no-fallback clang++ @flags --offload-arch=gfx600 -O2 -c -o k.o
#ifdef HOST
struct dim3 { unsigned x, y, z; };
extern "C" int hipLaunchKernel(const void *, dim3, dim3, void **, unsigned long, void *);
#endif
#ifdef WRONG
int wrong = missing;
#endif

template <class T> __attribute__((device)) T twice(T x) { return x + x; }

extern "C" __attribute__((global)) void k(int *p) {
  int i = __builtin_amdgcn_workitem_id_x();
  p[i] = twice(p[i]);
}
