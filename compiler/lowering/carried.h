#ifndef RUNNEL_COMPILER_LOWERING_CARRIED_H_
#define RUNNEL_COMPILER_LOWERING_CARRIED_H_

#include "absl/status/statusor.h"
#include "compiler/lowering/op.h"

namespace runnel::lowering {

// The values that a loop carries or a branch yields: some items, and the state of the region's
// variables and TensorArrays. This class converts them to and from the flat list of arrays that the
// IR's `while` and `conditional` take.
class Carried {
 public:
  Carried(Context& context, Items items);

  // Returns all the arrays, in a fixed order.
  Arrays Flatten() const;
  // Flattens `other`, with its arrays reshaped to this object's dimensions. It declines unless the
  // two have the same structure, dtypes and sizes.
  absl::StatusOr<Arrays> Conform(const Carried& other) const;
  // Undoes Flatten: sets the context's variables and TensorArrays from `arrays`, and returns the
  // items.
  Items Restore(std::span<const Array> arrays) const;
  // Whether the context's variables and TensorArrays are unchanged since this object was made.
  bool IsCurrent() const;

 private:
  Context* context_;
  size_t num_items_;
  // The given items come first, then the variables, and then two items for each TensorArray.
  Items items_;
};

}  // namespace runnel::lowering

#endif  // RUNNEL_COMPILER_LOWERING_CARRIED_H_
