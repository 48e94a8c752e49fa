//! A compiler back end for AMD GPUs: LLVM IR in, code object out.
