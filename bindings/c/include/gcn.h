/* gcn as a C library. cbindgen makes this file from src/. */

#ifndef GCN_H
#define GCN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// How a call went.
typedef enum GcnStatus {
  // It succeeded.
  GCN_STATUS_OK,
  // The input is wrong.
  GCN_STATUS_INVALID_INPUT,
  // The options or the arguments are wrong.
  GCN_STATUS_WRONG_CALL,
  // The emulator stopped the kernel.
  GCN_STATUS_STOPPED,
  // The input or the processor may be valid, but gcn does not support it. Another compiler may.
  GCN_STATUS_UNSUPPORTED,
  // A bug in gcn.
  GCN_STATUS_INTERNAL_ERROR,
} GcnStatus;

// The kinds of file to write.
typedef enum GcnFileType {
  // A code object that HIP and HSA load as it is.
  GCN_FILE_TYPE_HSACO,
  // A relocatable object.
  GCN_FILE_TYPE_OBJ,
  // Assembly text.
  GCN_FILE_TYPE_ASM,
} GcnFileType;

// The kinds of argument.
typedef enum GcnArgumentKind {
  // A pointer to global memory that holds the bytes. The kernel's changes are copied back.
  GCN_ARGUMENT_KIND_BUFFER,
  // A value with these bytes.
  GCN_ARGUMENT_KIND_VALUE,
  // A null pointer.
  GCN_ARGUMENT_KIND_NULL,
  // A pointer to `size` bytes of LDS.
  GCN_ARGUMENT_KIND_LDS,
} GcnArgumentKind;

// LLVM IR from which a compilation takes only what it needs. Threads can share it, and each part is read once.
typedef struct GcnLibrary GcnLibrary;

// The patterns of some TableGen files, for `GcnOptions`. They stay in memory until the process ends, so load them once.
typedef struct GcnPatterns GcnPatterns;

// What a kernel takes of the GPU, with the functions that it calls.
typedef struct GcnKernel {
  // Its name.
  const char *name;
  // The SGPRs that a wave is given.
  uint32_t sgprs;
  // Its VGPRs.
  uint32_t vgprs;
  // Its AGPRs.
  uint32_t agprs;
  // How many SGPRs were spilled.
  uint32_t spilled_sgprs;
  // How many VGPRs were spilled.
  uint32_t spilled_vgprs;
  // Its LDS, without what the launch adds.
  uint32_t lds_bytes;
  // The scratch memory of each lane.
  uint32_t scratch_bytes;
  // How many of its waves can share a SIMD.
  uint32_t occupancy;
} GcnKernel;

// The outcome of a call. It is never null. All that it points at lives until `gcn_result_free`.
typedef struct GcnResult {
  // How the call went.
  enum GcnStatus status;
  // The diagnostic, which is empty after success.
  const char *message;
  // The output, and after it a zero byte.
  const uint8_t *data;
  // The size of the output, without that byte.
  size_t size;
  // The kernels that were compiled.
  const struct GcnKernel *kernels;
  // How many there are.
  size_t kernel_count;
} GcnResult;

// How to compile. Zeros are the defaults.
typedef struct GcnOptions {
  // The processor, such as "gfx942". If it is null, the input must name one.
  const char *cpu;
  // Features to turn on or off, such as "+wavefrontsize64,-xnack", or null.
  const char *features;
  // A `GcnFileType`.
  uint32_t file_type;
  // The most threads to compile functions on, or 0 for one for each core.
  uint32_t threads;
  // Skips the passes that only improve the code, as -O0 does.
  bool no_optimization;
  // Fuses multiplications and additions even without the `contract` flag.
  bool contract;
  // Checks the result of every pass.
  bool verify;
  // Does the work of `opt -O3` first, as -O3 does.
  bool optimize_ir;
  // Patterns to try before the built-in ones, or null.
  const struct GcnPatterns *patterns;
  // The bytes of LDS that launches will add, which limit occupancy. The code is right with any amount.
  uint32_t dynamic_lds;
} GcnOptions;

// A file: LLVM IR as text or bitcode, or TableGen.
typedef struct GcnInput {
  // What messages call it, or null.
  const char *name;
  // Its contents.
  const void *data;
  // Their size.
  size_t size;
} GcnInput;

// An explicit argument of a kernel.
typedef struct GcnArgument {
  // A `GcnArgumentKind`.
  uint32_t kind;
  // The bytes of a buffer or of a value.
  void *data;
  // How many there are.
  size_t size;
} GcnArgument;

// One launch of a kernel.
typedef struct GcnLaunch {
  // The kernel's name, or null for the only one.
  const char *kernel;
  // The number of work-items in each dimension. Unused dimensions are zero.
  uint32_t global[3];
  // The size of a workgroup in each dimension.
  uint32_t local[3];
  // Bytes of LDS beyond what the kernel declares.
  uint32_t dynamic_lds;
  // The explicit arguments.
  const struct GcnArgument *arguments;
  // How many there are.
  size_t argument_count;
} GcnLaunch;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The library's version, such as "0.1.0".
const char *gcn_version(void);

// Changes with every edit to the back end. It belongs in the key of a cache of compiled kernels.
const char *gcn_fingerprint(void);

// Compiles LLVM IR, as text or bitcode. The result has the file and its kernels.
//
// # Safety
//
// `source` must point at `size` bytes. `options` must be null or valid.
struct GcnResult *gcn_compile(const void *source, size_t size, const struct GcnOptions *options);

// Assembles text in LLVM's AMDGPU syntax. Of the options, the processor, the features and the file type count.
//
// # Safety
//
// `text` must point at `size` bytes. `options` must be null or valid.
struct GcnResult *gcn_assemble(const char *text, size_t size, const struct GcnOptions *options);

// Prints a code object as assembly text.
//
// # Safety
//
// `object` must point at `size` bytes.
struct GcnResult *gcn_disassemble(const void *object, size_t size);

// Sets `*library` to a library with a copy of the input, or to null if that fails.
//
// # Safety
//
// Both pointers must be valid.
struct GcnResult *gcn_library_new(const struct GcnInput *input, struct GcnLibrary **library);

// Frees a library. Null is ignored.
//
// # Safety
//
// It must come from `gcn_library_new`, and must not be used again.
void gcn_library_free(struct GcnLibrary *library);

// Links the inputs whole, takes what they lack from the first library that has it, and compiles all that to one file.
//
// # Safety
//
// Each array must have as many valid items as its count says. `options` must be null or valid.
struct GcnResult *gcn_compile_all(const struct GcnInput *inputs,
                                  size_t input_count,
                                  struct GcnLibrary *const *libraries,
                                  size_t library_count,
                                  const struct GcnOptions *options);

// Reads and checks TableGen files, and sets `*patterns` to their patterns, or to null if that fails.
//
// The result's data is a line of text for each pattern that the check could not reach.
//
// # Safety
//
// The array must have as many valid items as its count says, and `patterns` must be valid.
struct GcnResult *gcn_patterns_load(const struct GcnInput *files,
                                    size_t file_count,
                                    const struct GcnPatterns **patterns);

// Text that changes with the files, for the key of a cache of compiled kernels. Null gives null.
//
// # Safety
//
// `patterns` must be null or come from `gcn_patterns_load`.
const char *gcn_patterns_fingerprint(const struct GcnPatterns *patterns);

// Frees a result. Null is ignored.
//
// # Safety
//
// The result must come from this library, and must not be used again.
void gcn_result_free(struct GcnResult *result);

// Runs a kernel of a code object on the emulator. Buffers change only if it runs to its end.
//
// # Safety
//
// `object` must point at `size` bytes. `launch` and all that it points at must be valid, and its buffers writable.
struct GcnResult *gcn_run(const void *object, size_t size, const struct GcnLaunch *launch);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* GCN_H */
