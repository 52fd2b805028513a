#include "framework/ops/gradients/term.h"

#include <utility>

namespace runnel {

Term Term::Apply(std::string_view op, std::vector<Edge> others, AttrMap attrs) const {
  others.insert(others.begin(), edge_);
  return {*builder_, builder_->Add(op, std::move(others), std::move(attrs))};
}

Term Term::Cast(DataType dtype) const {
  return dtype == edge_.dtype() ? *this : Apply("Cast", {}, {{"DstT", dtype}});
}

Term Term::Sum(const std::vector<int32_t>& axes) const {
  return Apply("Sum", {IntVector(*builder_, axes)});
}

Term Term::Number(double number) const {
  return Term(*builder_, builder_->Constant(Tensor::Scalar(number))).Cast(edge_.dtype());
}

Edge IntVector(GraphBuilder& builder, const std::vector<int32_t>& values) {
  return builder.Constant(
      Tensor::Borrow(DataType::kInt32, {std::ssize(values)}, values.data()).Copy().value());
}

}  // namespace runnel
