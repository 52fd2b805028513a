#ifndef RUNNEL_FRAMEWORK_OPS_XLA_BODY_H_
#define RUNNEL_FRAMEWORK_OPS_XLA_BODY_H_

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "framework/ops/xla/value.h"

namespace runnel::xla {

// A Body is the scalar function that a reduction, a window, a scatter or a sort applies.
struct Body {
  // Applies the function to each element of `arguments`, which are scalars or have one shape. The
  // results have that shape, and must be of `result_types`.
  Values Apply(const Values& arguments, std::span<const DataType> result_types) const;
  // Works as Apply does, for a function from two tuples to a third of the same dtypes.
  Values Combine(const Values& left, const Values& right) const;
  // Works as Apply does, for a function that returns one boolean.
  Value Test(const Values& arguments) const;

  // Returns whether the function, on two tuples of `dtypes`, is the formula that `model` builds.
  bool Is(Builder& builder, std::span<const DataType> dtypes,
          absl::FunctionRef<Values(const Values& left, const Values& right)> model) const;

  // `call` builds the function, and reports any failure to the builder.
  std::function<Values(const Values&)> call;
  // Whether `call` works on whole tensors. Otherwise a loop calls it for each element.
  bool is_elementwise = true;
};

// A Combiner identifies a body for which TensorFlow has a reduction or a scatter of its own.
enum class Combiner : uint8_t { kOther, kAdd, kMultiply, kMax, kMin, kReplace };

Combiner Classify(const Body& body, const Values& operands);

std::vector<DataType> TypesOf(const Values& values);

}  // namespace runnel::xla

#endif  // RUNNEL_FRAMEWORK_OPS_XLA_BODY_H_
