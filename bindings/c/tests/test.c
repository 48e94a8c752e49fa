// Uses every function of the library as a C program would.

#include <assert.h>
#include <gcn.h>
#include <stdio.h>
#include <string.h>

static const char scale[] = "define amdgpu_kernel void @scale(ptr addrspace(1) %data, float %factor) {\n"
                            "  %id = call i32 @llvm.amdgcn.workitem.id.x()\n"
                            "  %at = getelementptr float, ptr addrspace(1) %data, i32 %id\n"
                            "  %old = load float, ptr addrspace(1) %at\n"
                            "  %new = fmul float %old, %factor\n"
                            "  store float %new, ptr addrspace(1) %at\n"
                            "  ret void\n"
                            "}\n";

static GcnResult *compile(const char *source, GcnOptions options) {
  return gcn_compile(source, strlen(source), &options);
}

static void expect(GcnResult *result, GcnStatus status, const char *in_message) {
  if (result->status != status || !strstr(result->message, in_message)) {
    fprintf(stderr, "status %d, and not %d with `%s`:\n%s\n", result->status, status, in_message, result->message);
    assert(false);
  }
  gcn_result_free(result);
}

static void runs_right(const GcnResult *code) {
  float data[4] = {1, 2, 3, 4}, factor = 2.5f;
  GcnArgument arguments[] = {{GCN_ARGUMENT_KIND_BUFFER, data, sizeof data},
                             {GCN_ARGUMENT_KIND_VALUE, &factor, sizeof factor}};
  GcnLaunch launch = {.global = {4}, .local = {4}, .arguments = arguments, .argument_count = 2};
  expect(gcn_run(code->data, code->size, &launch), GCN_STATUS_OK, "");
  assert(data[0] == 2.5f && data[3] == 10);

  launch.global[0] = launch.local[0] = 64;
  expect(gcn_run(code->data, code->size, &launch), GCN_STATUS_STOPPED, "global_load");
  assert(data[0] == 2.5f);
  launch.kernel = "scael";
  expect(gcn_run(code->data, code->size, &launch), GCN_STATUS_WRONG_CALL, "did you mean `scale`?");
}

static void links(void) {
  static const char kernel[] = "declare void @work(ptr addrspace(1), float)\n"
                               "define amdgpu_kernel void @scale(ptr addrspace(1) %data, float %factor) {\n"
                               "  call void @work(ptr addrspace(1) %data, float %factor)\n"
                               "  ret void\n"
                               "}\n";
  char work[sizeof scale];
  snprintf(work, sizeof work, "define void @work%s", strchr(scale, '('));
  GcnInput inputs[] = {{"kernel.ll", kernel, strlen(kernel)}, {"work.ll", work, strlen(work)}, {"bad.ll", "no", 2}};
  GcnOptions options = {.cpu = "gfx942", .optimize_ir = true};
  GcnLibrary *library;
  expect(gcn_library_new(&inputs[2], &library), GCN_STATUS_INVALID_INPUT, "bad.ll:1");
  expect(gcn_library_new(&inputs[1], &library), GCN_STATUS_OK, "");
  GcnResult *codes[] = {gcn_compile_all(inputs, 1, &library, 1, &options), gcn_compile_all(inputs, 2, NULL, 0, &options)};
  for (int i = 0; i < 2; i++) {
    runs_right(codes[i]);
    gcn_result_free(codes[i]);
  }
  expect(gcn_compile_all(inputs, 1, NULL, 0, &options), GCN_STATUS_INVALID_INPUT, "`work`");
  gcn_library_free(library);
}

static void takes_patterns(void) {
  static const char right[] = "def : VectorPat<(xor i32:$x, 77), (V_XOR_B32 -78, (V_NOT_B32 $x))>;";
  static const char wrong[] = "def : VectorPat<(xor i32:$x, 77), (V_NOT_B32 $x)>;";
  GcnInput files[] = {{"right.td", right, strlen(right)}, {"wrong.td", wrong, strlen(wrong)}};
  GcnOptions options = {.cpu = "gfx942", .file_type = GCN_FILE_TYPE_ASM};
  expect(gcn_patterns_load(&files[1], 1, &options.patterns), GCN_STATUS_INVALID_INPUT, "wrong.td:1");
  expect(gcn_patterns_load(&files[0], 1, &options.patterns), GCN_STATUS_OK, "");
  assert(strlen(gcn_patterns_fingerprint(options.patterns)) == 16);
  GcnResult *text = compile("define i32 @f(i32 %x) {\n  %y = xor i32 %x, 77\n  ret i32 %y\n}", options);
  assert(strstr((const char *)text->data, "v_not_b32"));
  gcn_result_free(text);
}

int main(void) {
  takes_patterns();
  links();
  assert(strlen(gcn_fingerprint()) == 16);
  GcnOptions options = {.cpu = "gfx942"};
  GcnResult *code = compile(scale, options);
  assert(code->status == GCN_STATUS_OK && code->kernel_count == 1);
  assert(!strcmp(code->kernels[0].name, "scale") && code->kernels[0].vgprs > 0 && code->kernels[0].occupancy == 8);
  runs_right(code);

  GcnResult *text = gcn_disassemble(code->data, code->size);
  assert(strstr((const char *)text->data, "v_mul_f32"));
  GcnResult *again = gcn_assemble((const char *)text->data, text->size, NULL);
  runs_right(again);
  gcn_result_free(again);
  gcn_result_free(text);
  gcn_result_free(code);
  gcn_result_free(NULL);

  expect(compile("define void @f() {\n  ret i32\n}", options), GCN_STATUS_INVALID_INPUT, "input:");
  expect(compile("define amdgpu_gs void @f() {\n  ret void\n}", options), GCN_STATUS_UNSUPPORTED, "amdgpu_gs");
  expect(compile(scale, (GcnOptions){.cpu = "gfx942", .file_type = 7}), GCN_STATUS_WRONG_CALL, "file_type");
  expect(gcn_compile(scale, strlen(scale), NULL), GCN_STATUS_WRONG_CALL, "no processor");
  expect(gcn_compile(NULL, 5, &options), GCN_STATUS_WRONG_CALL, "null");
  expect(gcn_disassemble("not ELF", 7), GCN_STATUS_INVALID_INPUT, "ELF");
  printf("gcn %s works from C\n", gcn_version());
}
