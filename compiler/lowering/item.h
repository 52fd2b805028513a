#ifndef RUNNEL_COMPILER_LOWERING_ITEM_H_
#define RUNNEL_COMPILER_LOWERING_ITEM_H_

#include <optional>
#include <variant>
#include <vector>

#include "compiler/lowering/lib/array.h"
#include "framework/tensor.h"

namespace runnel {

struct Node;

namespace lowering {

// Nothing for an unknown rank; a size that is unknown is -1.
using PartialDims = std::optional<Dims>;

// A TensorList of a fixed length.
struct List {
  // Each piece takes code of its own, so a list of more stays with the executor.
  static constexpr int64_t kMostPieces = 256;

  const Dim& length() const { return is_set.dims()[0]; }

  const Node* origin = nullptr;  // The node that made it.
  DataType dtype = DataType::kInvalid;
  PartialDims declared = {};
  int64_t max_length = -1;
  // The elements, stacked, with zeros for those not set. It has no value until their shape shows.
  Array elements = {};
  Array is_set = {};
  // Elements that differ in shape are here instead, where one that is not set has no value.
  std::optional<Arrays> pieces = {};
};

// A handle to the variable at `index` among those of the region.
struct Handle {
  friend bool operator==(const Handle&, const Handle&) = default;

  size_t index;
};

// What a TensorArray holds at one point of the region.
struct TensorArray {
  List list;          // Its `is_set` is a tally of each element's uses.
  Array knows_shape;  // Whether an unwritten element reads as zeros.
};

// A handle to the TensorArray at `index` among those that the region has made.
struct TensorArrayHandle {
  size_t index;
};

// A tensor that compiled code can only pass along, such as a string.
struct Opaque {
  int argument = -1;
  Tensor constant = {};  // If it is no argument.
};

// What an edge of the graph becomes.
using Item = std::variant<Opaque, Array, List, Handle, TensorArrayHandle>;
using Items = std::vector<Item>;

}  // namespace lowering
}  // namespace runnel

#endif  // RUNNEL_COMPILER_LOWERING_ITEM_H_
