#ifndef RUNNEL_FRAMEWORK_SHAPE_CONTEXT_H_
#define RUNNEL_FRAMEWORK_SHAPE_CONTEXT_H_

#include <any>
#include <cstdint>
#include <limits>
#include <span>
#include <string_view>

#include "absl/status/statusor.h"
#include "framework/attr.h"
#include "framework/shape.h"
#include "framework/tensor.h"

namespace runnel {

// Before a run, this stands for an element of an integer tensor whose value is not known yet.
inline constexpr int64_t kUnknownValue = std::numeric_limits<int32_t>::min();

// What an op's shape function sees. The function is called before a run on partial shapes, once
// the ranks are known, and again on the actual shapes before any kernel. It checks its inputs,
// sets its outputs' shapes, and on actual shapes leaves a plan for the kernels.
class ShapeContext {
 public:
  struct Input {
    const Shape* shape;
    const Tensor* value;  // Null if unknown, or if the op does not declare that it reads it.
  };

  // `plan` is null before a run.
  ShapeContext(const AttrMap& attrs, std::span<const Input> inputs, std::span<Shape> outputs,
               std::any* plan)
      : attrs_(attrs), inputs_(inputs), outputs_(outputs), plan_(plan) {}

  const AttrValue& attr(std::string_view name) const { return attrs_[name]; }
  int num_inputs() const { return static_cast<int>(inputs_.size()); }
  int num_outputs() const { return static_cast<int>(outputs_.size()); }
  const Shape& input(int index) const { return *inputs_[index].shape; }
  const Tensor& value(int index) const { return *inputs_[index].value; }
  const Shape& output(int index) const { return outputs_[index]; }
  void set_output(int index, const Shape& shape) { outputs_[index] = shape; }

  // Whether the shapes are those of actual tensors, so that a plan is wanted.
  bool is_concrete() const { return plan_ != nullptr; }
  bool IsKnown(int64_t value) const { return is_concrete() || value != kUnknownValue; }

  // Returns a fresh plan to fill in. Only for concrete shapes.
  template <typename Plan>
  Plan& NewPlan() {
    if (Plan* old = std::any_cast<Plan>(plan_)) return *old = Plan{};
    return plan_->emplace<Plan>();
  }
  template <typename Plan>
  void SetPlan(Plan plan) {
    if (is_concrete()) NewPlan<Plan>() = std::move(plan);
  }

  // In the rest, `role` names the input in messages.
  absl::Status RequireRank(int index, int rank, std::string_view role) const;
  absl::Status RequireMinRank(int index, int rank, std::string_view role) const;
  absl::StatusOr<int64_t> IntScalar(int index, std::string_view role) const;
  absl::StatusOr<Ints> IntVector(int index, std::string_view role) const;
  // The shape that an input's elements spell, whatever its own rank.
  absl::StatusOr<Shape> ShapeValue(int index, std::string_view role) const;

 private:
  const AttrMap& attrs_;
  std::span<const Input> inputs_;
  std::span<Shape> outputs_;
  std::any* plan_;
};

// Maps an axis in [-rank, rank) to [0, rank).
absl::StatusOr<int> NormalizeAxis(int64_t axis, int rank);

// Shape functions that many ops share.
absl::Status SameShapeAsInput(ShapeContext& c);
absl::Status ScalarOutputs(ShapeContext& c);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_SHAPE_CONTEXT_H_
