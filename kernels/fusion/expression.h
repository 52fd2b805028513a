#ifndef RUNNEL_KERNELS_FUSION_EXPRESSION_H_
#define RUNNEL_KERNELS_FUSION_EXPRESSION_H_

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "framework/tensor.h"
#include "kernels/fusion/layout.h"

namespace runnel::fusion {

struct Expression;
// Null stands for a tensor that has no such formula, and whatever is made of it is null too.
using ExpressionRef = std::shared_ptr<const Expression>;

// A formula for each element of a tensor, which can be evaluated for any part of it. Transposes,
// slices and broadcasts leave no trace but in the layouts.
struct Expression {
  enum class Kind : uint8_t {
    kLoad,         // The element at `layout` of `constant`, or else of input number `input`.
    kPosition,     // What `layout` gives, as an int32.
    kElementwise,  // `op` of the operands.
    // Operand 0 is a position, and the rest are loads, of which the first whose end lies above that
    // position is taken.
    kJoin,
    // The sum of products of the two operands, which have `length` elements for each of this one.
    kScores,
    // The rest are made from the `rows` rows of operand 0, which have `length` elements. That gives
    // a dense tensor, in which `layout` locates the elements.
    kReduction,  // `op` of each row.
    kSoftmax,
    // Each row weighs `length` vectors of `width` elements, which are operand 1, and sums them.
    kWeightedSum,
  };

  bool works_on_rows() const { return kind >= Kind::kReduction; }

  Kind kind;
  DataType dtype = DataType::kFloat32;
  std::vector<ExpressionRef> operands = {};
  std::string_view op = {};
  Layout layout = {};
  int input = -1;
  Tensor constant = {};
  Ints ends = {};
  int64_t rows = 0, length = 0, width = 0;
  int tree_size = 1;
};

// Null if an operand is, or if the formula has grown too large to be worth a plan.
ExpressionRef Share(Expression expression);

// The elements of `expression` that `selection` picks.
ExpressionRef Select(const ExpressionRef& expression, const Layout& selection);

// Visits `expression` and its parts, leaving out the operands of scores and weighted sums.
void ForEachPart(const Expression& expression, absl::FunctionRef<void(const Expression&)> visit);
// The first part of that kind, or null.
const Expression* FindPart(const Expression& expression, Expression::Kind kind);

}  // namespace runnel::fusion

#endif  // RUNNEL_KERNELS_FUSION_EXPRESSION_H_
