#ifndef RUNNEL_FRAMEWORK_MEMORY_SIZE_CLASS_H_
#define RUNNEL_FRAMEWORK_MEMORY_SIZE_CLASS_H_

#include <bit>
#include <cstddef>

namespace runnel {

// Buffer pools round each size up to a size class. There are four classes for each doubling, so
// that at most a fifth of a buffer is slack, and they cover any tensor's size.
inline constexpr size_t kSizeClasses = size_t{4} * 42 + 1;

// Returns the smallest class whose buffers hold `bytes`.
constexpr size_t SizeClassOf(size_t bytes) {
  constexpr size_t kSmallest = 64;
  if (bytes <= kSmallest) return 0;
  const size_t shift = std::bit_width(bytes - 1) - 3;
  return (shift - 4) * 4 + ((bytes - 1) >> shift) - 3;
}

constexpr size_t BytesOfClass(size_t size_class) {
  return (4 + size_class % 4) << (size_class / 4 + 4);
}

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_MEMORY_SIZE_CLASS_H_
