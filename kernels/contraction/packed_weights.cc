#include "kernels/contraction/packed_weights.h"

#include "framework/base/errors.h"
#include "framework/graph/graph_builder.h"
#include "framework/weights/weight.h"

namespace runnel {

std::shared_ptr<Weight> ConstantWeightOf(const Edge& edge) {
  const Literal* constant = ConstantLiteral(edge);
  if (constant == nullptr) return nullptr;
  return constant->weight != nullptr ? constant->weight
                                     : std::make_shared<Weight>(constant->values);
}

absl::StatusOr<const Tensor*> PlainWeights::Get(const Tensor& operand) {
  if (constant_ == nullptr) return &operand;
  if (!plain_.has_value()) {
    ASSIGN_OR_RETURN(plain_, constant_->Plain());
  }
  return &plain_;
}

absl::StatusOr<const Tensor*> PackedWeights::Get(
    const Tensor& operand, Scratch& scratch,
    absl::FunctionRef<absl::Status(const Tensor&, Tensor&)> pack) {
  if (constant_ == nullptr) {
    RETURN_IF_ERROR(scratch.Allocate(dtype_, {size_}));
    RETURN_IF_ERROR(pack(operand, *scratch));
    return &*scratch;
  }
  if (packed_.has_value()) return &packed_;
  const auto make = [&](const Tensor& plain) -> absl::StatusOr<Tensor> {
    ASSIGN_OR_RETURN(Tensor packed, Tensor::Allocate(dtype_, {size_}));
    RETURN_IF_ERROR(pack(plain.View(operand.shape()), packed));
    return packed;
  };
  ASSIGN_OR_RETURN(packed_, constant_->Form(form_, make));
  return &packed_;
}

}  // namespace runnel
