#include "framework/variant.h"

#include <utility>

#include "framework/errors.h"

namespace runnel {

std::shared_ptr<Variant> TensorList::Clone() const { return std::make_shared<TensorList>(*this); }

std::shared_ptr<Variant> Optional::Clone() const { return std::make_shared<Optional>(*this); }

absl::StatusOr<Tensor> Retain(Tensor tensor) {
  if (tensor.dtype() != DataType::kVariant) {
    if (tensor.has_value() && tensor.is_borrowed()) return tensor.Copy();
    return tensor;
  }
  ASSIGN_OR_RETURN(Tensor copy, tensor.Copy());
  for (ObjectRef& element : copy.flat<ObjectRef>()) {
    const auto* variant = dynamic_cast<const Variant*>(element.get());
    if (variant == nullptr) continue;
    std::shared_ptr<Variant> clone = variant->Clone();
    for (Tensor& inner : clone->tensors) {
      ASSIGN_OR_RETURN(inner, Retain(std::move(inner)));
    }
    element = std::move(clone);
  }
  return copy;
}

}  // namespace runnel
