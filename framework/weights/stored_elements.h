#ifndef RUNNEL_FRAMEWORK_WEIGHTS_STORED_ELEMENTS_H_
#define RUNNEL_FRAMEWORK_WEIGHTS_STORED_ELEMENTS_H_

#include <cstdint>
#include <optional>

#include "framework/tensor/tensor.h"
#include "framework/weights/panels.h"

namespace runnel {

// StoredElements holds all the elements of a weight as they lie in memory: in row-major order, or
// packed in panels.
struct StoredElements {
  // Returns the number of the weight's elements, without any padding.
  int64_t size() const;
  // Copies `count` elements, from `first` on, in row-major order.
  void Read(int64_t first, int64_t count, void* to) const;
  // Returns whether the two have the same dtype and the same bits, however they are arranged.
  bool Equals(const StoredElements& other) const;

  Tensor elements;  // The tensor has rank 1.
  std::optional<Panels> panels = std::nullopt;
};

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_WEIGHTS_STORED_ELEMENTS_H_
