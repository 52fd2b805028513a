#include "framework/ops/gradients/term.h"

#include <utility>

#include "framework/ops/typed_compositions.h"

namespace runnel {

Term Term::Apply(std::string_view op, std::vector<Edge> others, AttrMap attrs) const {
  others.insert(others.begin(), edge_);
  return {*builder_, builder_->Add(op, std::move(others), std::move(attrs))};
}

Term Term::Cast(DataType dtype) const { return {*builder_, CastTo(*builder_, dtype, edge_)}; }

Term Term::Sum(const std::vector<int32_t>& axes) const {
  return Apply("Sum", {IntVector(*builder_, axes)});
}

Term Term::Conjugate() const { return {*builder_, ConjugateOf(*builder_, edge_)}; }

Term Term::Reshape(const std::vector<int32_t>& shape) const {
  return Apply("Reshape", {IntVector(*builder_, shape)});
}

Term Term::Dim(int32_t axis) const {
  return Apply("Shape").Apply("Gather", {builder_->Constant(Tensor::Scalar(axis))});
}

std::vector<Term> Term::Split(int32_t axis, int parts) const {
  Node* split = builder_->AddNode("Split", {builder_->Constant(Tensor::Scalar(axis)), edge_},
                                  {{"num_split", parts}});
  std::vector<Term> terms;
  for (int i = 0; i < parts; ++i) terms.emplace_back(*builder_, split->output(i));
  return terms;
}

std::pair<Term, Term> Term::SplitOff(int32_t axis, Term second_size) const {
  const Term sizes = second_size.Number(-1).Apply("Pack", {second_size});
  Node* split = builder_->AddNode("SplitV", {edge_, sizes, sizes.Number(axis)}, {{"num_split", 2}});
  return {{*builder_, split->output(0)}, {*builder_, split->output(1)}};
}

Term Term::Number(double number) const {
  return {*builder_, NumberOf(*builder_, edge_.dtype(), number)};
}

Term Range(GraphBuilder& builder, int32_t start, Edge limit) {
  const Term first(builder, builder.Constant(Tensor::Scalar(start)));
  return first.Apply("Range", {limit, first.Number(1)});
}

Term Concat(int32_t axis, const std::vector<Term>& parts) {
  std::vector<Edge> others(parts.begin() + 1, parts.end());
  others.push_back(parts[0].builder_->Constant(Tensor::Scalar(axis)));
  return parts[0].Apply("ConcatV2", std::move(others));
}

Edge IntVector(GraphBuilder& builder, const std::vector<int32_t>& values) {
  return builder.Constant(
      Tensor::Borrow(DataType::kInt32, {std::ssize(values)}, values.data()).Copy().value());
}

}  // namespace runnel
