"""`python -m gcn_backend.selfcheck` compiles Triton kernels with LLVM and with gcn, runs both and compares."""
