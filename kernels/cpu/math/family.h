#ifndef RUNNEL_KERNELS_CPU_MATH_FAMILY_H_
#define RUNNEL_KERNELS_CPU_MATH_FAMILY_H_

namespace runnel {

class KernelRegistry;

void RegisterMathFamily(KernelRegistry& kernels);

// The functions below are the parts that the one above is made of.

void RegisterDequantizeKernel(KernelRegistry& kernels);

// Ops on the bits of integers, and NextAfter.
void RegisterBitwiseKernels(KernelRegistry& kernels);

// Elementwise ops on complex numbers, beyond the arithmetic that FindBinaryLoop offers.
void RegisterComplexKernels(KernelRegistry& kernels);

// The FakeQuantWithMinMax and QuantizeAndDequantize ops.
void RegisterQuantizationKernels(KernelRegistry& kernels);

// The gamma, beta, zeta and Bessel functions, and their kin.
void RegisterSpecialKernels(KernelRegistry& kernels);

// Cross and LinSpace.
void RegisterVectorKernels(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_MATH_FAMILY_H_
