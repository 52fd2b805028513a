#ifndef RUNNEL_COMPILER_LOWERING_CARRIED_H_
#define RUNNEL_COMPILER_LOWERING_CARRIED_H_

#include "absl/status/statusor.h"
#include "compiler/lowering/op.h"

namespace runnel::lowering {

// What a loop carries or a branch yields: some items, and the state of the region's variables and
// TensorArrays.
class Carried {
 public:
  Carried(Context& context, Items items);

  // The arrays in it, in order.
  Arrays Flatten() const;
  // The same for `other`, in this one's dimensions. It declines unless the two are alike in all
  // else.
  absl::StatusOr<Arrays> Conform(const Carried& other) const;
  // Puts `arrays` in their places: sets the state, and returns the items.
  Items Restore(std::span<const Array> arrays) const;
  // Whether the state is still what it was.
  bool IsCurrent() const;

 private:
  Context* context_;
  size_t num_items_;
  Items items_;  // The variables follow them, and then two for each TensorArray.
};

}  // namespace runnel::lowering

#endif  // RUNNEL_COMPILER_LOWERING_CARRIED_H_
