#ifndef RUNNEL_FRAMEWORK_PLATFORM_DOT_PRODUCTS_H_
#define RUNNEL_FRAMEWORK_PLATFORM_DOT_PRODUCTS_H_

// The instructions that multiply the narrow elements of 32-bit lanes, and add them up in each lane.
//
// Each has a struct, a *Dot*, with these members:
// - `kBytes` is the size of its vectors, and `IsAvailable()` says whether this processor has it.
// - `Run` compiles a loop for the Dot's instruction set, so that `Add` is inlined there.
// - `Add` takes references, since its callers are compiled for any instruction set.
//
// Bfloat16Dot sums pairs of bfloat16 in float32. Its `Round` rounds `count` floats to nearest, and
// pads them with a zero to whole pairs.
//
// The rest multiply four unsigned by four signed bytes, exactly, after they take `kLevelShift` from
// the unsigned ones. With a `kParts` of 2, the even and the odd bytes come apart, each widened to
// pairs of int16.

#include <tuple>

#if defined(__aarch64__)
#include "framework/platform/dot_products_arm.h"  // IWYU pragma: export
#else
#include "framework/platform/dot_products_x86.h"  // IWYU pragma: export
#endif

namespace runnel {

// Calls `visit.template operator()<Dot>()` for each Dot of bytes that this processor has, the
// fastest first.
template <typename Visitor>
void ForEachByteDot(Visitor visit) {
  [&]<typename... Dots>(std::tuple<Dots...>) {
    ((Dots::IsAvailable() ? visit.template operator()<Dots>() : void()), ...);
  }(ByteDots());
}

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_PLATFORM_DOT_PRODUCTS_H_
