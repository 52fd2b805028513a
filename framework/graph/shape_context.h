#ifndef RUNNEL_FRAMEWORK_GRAPH_SHAPE_CONTEXT_H_
#define RUNNEL_FRAMEWORK_GRAPH_SHAPE_CONTEXT_H_

#include <any>
#include <cstdint>
#include <limits>
#include <span>
#include <string_view>

#include "absl/status/statusor.h"
#include "framework/graph/attr.h"
#include "framework/tensor/shape.h"
#include "framework/tensor/tensor.h"

namespace runnel {

// Before a run, kUnknownValue stands for an element of an integer tensor whose value is not known
// yet.
inline constexpr int64_t kUnknownValue = std::numeric_limits<int32_t>::min();

// A ShapeContext is what an op's shape function sees. The function is called before a run on
// partial shapes, once the ranks are known, and again on the actual shapes before any kernel runs.
// It checks the inputs and sets the outputs' shapes. On actual shapes it also stores a plan, which
// is a struct with the sizes and strides that the op's kernels need.
class ShapeContext {
 public:
  struct Input {
    const Shape* shape;
    // The value is null if it is unknown, or if the op has not declared that it reads this input.
    const Tensor* value;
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

  // Returns whether the shapes are those of actual tensors, in which case the function must store a
  // plan.
  bool is_concrete() const { return plan_ != nullptr; }
  bool IsKnown(int64_t value) const { return is_concrete() || value != kUnknownValue; }

  // Returns a fresh plan to fill in. The shapes must be concrete.
  template <typename Plan>
  Plan& NewPlan() {
    if (Plan* old = std::any_cast<Plan>(plan_)) return *old = Plan{};
    return plan_->emplace<Plan>();
  }
  template <typename Plan>
  void SetPlan(Plan plan) {
    if (is_concrete()) NewPlan<Plan>() = std::move(plan);
  }

  // In the methods below, `role` names the input in error messages.
  absl::Status RequireRank(int index, int rank, std::string_view role) const;
  absl::Status RequireMinRank(int index, int rank, std::string_view role) const;
  absl::StatusOr<int64_t> IntScalar(int index, std::string_view role) const;
  absl::StatusOr<Ints> IntVector(int index, std::string_view role) const;
  // Reads an input's elements as a shape, whatever the input's own rank.
  absl::StatusOr<Shape> ShapeValue(int index, std::string_view role) const;

 private:
  const AttrMap& attrs_;
  std::span<const Input> inputs_;
  std::span<Shape> outputs_;
  std::any* plan_;
};

// Maps an axis in [-rank, rank) to [0, rank).
absl::StatusOr<int> NormalizeAxis(int64_t axis, int rank);

// Many ops share the shape functions below.
absl::Status SameShapeAsInput(ShapeContext& c);
absl::Status ScalarOutputs(ShapeContext& c);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_GRAPH_SHAPE_CONTEXT_H_
