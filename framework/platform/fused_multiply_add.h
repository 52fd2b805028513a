#ifndef RUNNEL_FRAMEWORK_PLATFORM_FUSED_MULTIPLY_ADD_H_
#define RUNNEL_FRAMEWORK_PLATFORM_FUSED_MULTIPLY_ADD_H_

// The code after this header may round `a * b + c` once. On x86-64 that holds for any code that is
// inlined into a loop for AVX2 or AVX-512, and for no other. All code for Arm could fuse, so there
// the toolchain forbids it, to keep the results of x86-64, and a file of hot loops asks for it.
#pragma clang fp contract(on)

#endif  // RUNNEL_FRAMEWORK_PLATFORM_FUSED_MULTIPLY_ADD_H_
