#ifndef RUNNEL_COMPILER_LOWERING_CARRIED_H_
#define RUNNEL_COMPILER_LOWERING_CARRIED_H_

#include "absl/status/statusor.h"
#include "compiler/lowering/op.h"

namespace runnel::lowering {

// What a loop carries or a branch yields: some items, and the values of the region's variables.
class Carried {
 public:
  Carried(Context& context, Items items);

  // The arrays in it, in order.
  Arrays Flatten() const;
  // The same for `other`, in this one's dimensions. It declines unless the two are alike in all
  // else.
  absl::StatusOr<Arrays> Conform(const Carried& other) const;
  // Puts `arrays` in their places: sets the variables, and returns the items.
  Items Restore(std::span<const Array> arrays) const;

 private:
  Context* context_;
  Items items_;  // The variables come last.
};

}  // namespace runnel::lowering

#endif  // RUNNEL_COMPILER_LOWERING_CARRIED_H_
