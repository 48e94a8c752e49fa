#include <hip/hip_runtime.h>

#include <cassert>
#include <cstdio>

constexpr int BINS = 4;

// Counts the values by the whole part of their square roots.
extern "C" __global__ void histogram(const float *values, int count, int *bins) {
  __shared__ int counts[BINS];
  if (threadIdx.x < BINS)
    counts[threadIdx.x] = 0;
  __syncthreads();

  for (int i = threadIdx.x; i < count; i += blockDim.x) {
    assert(values[i] >= 0);
    atomicAdd(&counts[min(int(sqrtf(values[i])), BINS - 1)], 1);
  }
  __syncthreads();

  if (threadIdx.x < BINS)
    bins[threadIdx.x] = counts[threadIdx.x];
  if (threadIdx.x == 0)
    printf("%d values, the first %.1f\n", count, values[0]);
}

int main() {
  constexpr int COUNT = 12;
  float *values;
  int *bins;
  if (hipMallocManaged(&values, COUNT * sizeof(float)) != hipSuccess ||
      hipMallocManaged(&bins, BINS * sizeof(int)) != hipSuccess) {
    std::fputs("there is no GPU\n", stderr);
    return 1;
  }
  for (int i = 0; i < COUNT; i++)
    values[i] = i;
  histogram<<<1, 64>>>(values, COUNT, bins);
  if (hipDeviceSynchronize() != hipSuccess)
    return 1;
  std::printf("%d %d %d %d\n", bins[0], bins[1], bins[2], bins[3]);
}
