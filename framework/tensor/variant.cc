#include "framework/tensor/variant.h"

#include <utility>

#include "framework/base/errors.h"
#include "framework/memory/budget.h"

namespace runnel {

std::shared_ptr<Variant> TensorList::Clone() const { return std::make_shared<TensorList>(*this); }

std::shared_ptr<Variant> Optional::Clone() const { return std::make_shared<Optional>(*this); }

absl::StatusOr<Tensor> MapLeaves(Tensor tensor,
                                 absl::FunctionRef<absl::StatusOr<Tensor>(Tensor)> change) {
  if (!tensor.has_value()) return tensor;
  if (tensor.dtype() != DataType::kVariant) return change(std::move(tensor));
  const NestingLevel level;
  RETURN_IF_ERROR(level.Check());
  ASSIGN_OR_RETURN(Tensor copy, tensor.Copy());
  for (ObjectRef& element : copy.flat<ObjectRef>()) {
    const auto* variant = dynamic_cast<const Variant*>(element.get());
    if (variant == nullptr) continue;
    std::shared_ptr<Variant> clone = variant->Clone();
    for (Tensor& inner : clone->tensors) {
      ASSIGN_OR_RETURN(inner, MapLeaves(std::move(inner), change));
    }
    element = std::move(clone);
  }
  RETURN_IF_ERROR(copy.ChargeContents());
  return copy;
}

absl::StatusOr<Tensor> Retain(Tensor tensor) {
  return MapLeaves(std::move(tensor), [](Tensor leaf) -> absl::StatusOr<Tensor> {
    if (leaf.is_borrowed()) return leaf.Copy();
    return leaf;
  });
}

}  // namespace runnel
