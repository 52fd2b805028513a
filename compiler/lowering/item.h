#ifndef RUNNEL_COMPILER_LOWERING_ITEM_H_
#define RUNNEL_COMPILER_LOWERING_ITEM_H_

#include <optional>
#include <variant>
#include <vector>

#include "compiler/lowering/lib/array.h"
#include "framework/tensor/tensor.h"

namespace runnel {

struct Node;

namespace lowering {

// A shape that may be partly unknown. It is empty if the rank is unknown, and an unknown size is
// -1.
using PartialDims = std::optional<Dims>;

// A TensorList of a fixed length.
struct List {
  // Each piece takes code of its own, so a list of more stays with the executor.
  static constexpr int64_t kMostPieces = 256;

  const Dim& length() const { return is_set.dims()[0]; }

  const Node* origin = nullptr;  // This node made the list.
  DataType dtype = DataType::kInvalid;
  PartialDims declared = {};
  int64_t max_length = -1;
  // This array stacks the elements, with zeros for those that are not set. It has no value until
  // some op reveals their shape.
  Array elements = {};
  Array is_set = {};
  // If the elements differ in shape, each is a separate array here, and `elements` is unused. An
  // element that is not set has no value.
  std::optional<Arrays> pieces = {};
};

// A handle to the variable at `index` among those of the region.
struct Handle {
  friend bool operator==(const Handle&, const Handle&) = default;

  size_t index;
};

// What a TensorArray holds at one point of the region.
struct TensorArray {
  List list;          // The list's `is_set` tallies the writes and reads of each element.
  Array knows_shape;  // Whether an unwritten element reads as zeros.
};

// A handle to the TensorArray at `index` among those that the region has made.
struct TensorArrayHandle {
  size_t index;
};

// A tensor that compiled code can only pass along, such as a string.
struct Opaque {
  int argument = -1;
  Tensor constant = {};  // The tensor is this constant if `argument` is -1.
};

// The compiler's stand-in for the tensor on one edge of the graph.
using Item = std::variant<Opaque, Array, List, Handle, TensorArrayHandle>;
using Items = std::vector<Item>;

}  // namespace lowering
}  // namespace runnel

#endif  // RUNNEL_COMPILER_LOWERING_ITEM_H_
