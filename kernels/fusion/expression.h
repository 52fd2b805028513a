#ifndef RUNNEL_KERNELS_FUSION_EXPRESSION_H_
#define RUNNEL_KERNELS_FUSION_EXPRESSION_H_

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "framework/tensor/tensor.h"
#include "kernels/fusion/layout.h"

namespace runnel::fusion {

struct Expression;
// A null ExpressionRef stands for a tensor that has no formula, and any expression that is built
// from it is null too.
using ExpressionRef = std::shared_ptr<const Expression>;

// An Expression is a formula for each element of a tensor, so a fused kernel can evaluate any part
// of the tensor without storing the rest. Transposes, slices and broadcasts are not nodes of the
// formula, and only change its layouts.
struct Expression {
  enum class Kind : uint8_t {
    kLoad,         // A load reads `constant`, or else input number `input`, at `layout`.
    kPosition,     // The value is the position that `layout` gives, as an int32.
    kElementwise,  // The value is `op` applied to the operands.
    // A join is a concatenation. Operand 0 is a position and the rest are loads, and the value
    // comes from the first load whose end lies above that position.
    kJoin,
    // A score is the dot product of the two operands, which have `length` elements for each element
    // of the result.
    kScores,
    // The kinds below work on the `rows` rows of operand 0, each of `length` elements. Their result
    // is a dense tensor, in which `layout` locates the elements.
    kReduction,  // A reduction applies `op` to each row.
    kSoftmax,
    // Each row holds the weights of a sum of `length` vectors of `width` elements, which are
    // operand 1.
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

// Moves `expression` to the heap. Returns null if an operand is null, or if the formula has grown
// too large to be worth fusing.
ExpressionRef Share(Expression expression);

// Returns the expression for the elements that `selection` picks.
ExpressionRef Select(const ExpressionRef& expression, const Layout& selection);

// Visits `expression` and its parts, leaving out the operands of scores and weighted sums.
void ForEachPart(const Expression& expression, absl::FunctionRef<void(const Expression&)> visit);
// Returns the first subexpression of that kind, or null.
const Expression* FindPart(const Expression& expression, Expression::Kind kind);

}  // namespace runnel::fusion

#endif  // RUNNEL_KERNELS_FUSION_EXPRESSION_H_
