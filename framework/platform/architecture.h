#ifndef RUNNEL_FRAMEWORK_PLATFORM_ARCHITECTURE_H_
#define RUNNEL_FRAMEWORK_PLATFORM_ARCHITECTURE_H_

namespace runnel {

// Runnel is built for x86-64 or for 64-bit Arm.
#if defined(__aarch64__)
inline constexpr bool kIsArm = true;
#else
inline constexpr bool kIsArm = false;
#endif

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_PLATFORM_ARCHITECTURE_H_
