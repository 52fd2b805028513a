// The functions of the C library that generated kernels call. They are CUDA's own, which the
// functors call too, so both give the same bits.

#define RUNNEL_UNARY(name)                                                 \
  extern "C" __device__ double runnel_##name(double x) { return name(x); } \
  extern "C" __device__ float runnel_##name##f(float x) { return name##f(x); }

#define RUNNEL_BINARY(name)                                                             \
  extern "C" __device__ double runnel_##name(double x, double y) { return name(x, y); } \
  extern "C" __device__ float runnel_##name##f(float x, float y) { return name##f(x, y); }

RUNNEL_UNARY(acos)
RUNNEL_UNARY(acosh)
RUNNEL_UNARY(asin)
RUNNEL_UNARY(asinh)
RUNNEL_UNARY(atan)
RUNNEL_UNARY(atanh)
RUNNEL_UNARY(cos)
RUNNEL_UNARY(cosh)
RUNNEL_UNARY(erf)
RUNNEL_UNARY(erfc)
RUNNEL_UNARY(exp)
RUNNEL_UNARY(expm1)
RUNNEL_UNARY(log)
RUNNEL_UNARY(log1p)
RUNNEL_UNARY(sin)
RUNNEL_UNARY(sinh)
RUNNEL_UNARY(tan)
RUNNEL_UNARY(tanh)
RUNNEL_BINARY(atan2)
RUNNEL_BINARY(fmod)
RUNNEL_BINARY(pow)
