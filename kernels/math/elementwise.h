#ifndef RUNNEL_KERNELS_MATH_ELEMENTWISE_H_
#define RUNNEL_KERNELS_MATH_ELEMENTWISE_H_

// Marks element logic, which is written once for all devices. It has no branches or calls where it
// can do without, so that it vectorizes when it is inlined into a loop.
#ifdef __CUDACC__
#define RUNNEL_ELEMENTWISE __host__ __device__ __forceinline__
#else
#define RUNNEL_ELEMENTWISE [[gnu::always_inline]] inline
#endif

#endif  // RUNNEL_KERNELS_MATH_ELEMENTWISE_H_
