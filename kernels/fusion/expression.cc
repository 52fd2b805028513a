#include "kernels/fusion/expression.h"

#include <optional>
#include <utility>

#include "absl/container/flat_hash_map.h"

namespace runnel::fusion {
namespace {

using Kind = Expression::Kind;
using Selected = absl::flat_hash_map<const Expression*, ExpressionRef>;

// `done` memoizes the results, so that a subexpression that is used twice stays shared.
ExpressionRef SelectOnce(const Expression& expression, const Layout& selection, Selected& done) {
  if (const auto found = done.find(&expression); found != done.end()) return found->second;
  Expression copy = expression;
  if (copy.operands.empty() || copy.works_on_rows()) {
    const std::optional<Layout> layout = copy.layout.Select(selection);
    if (!layout.has_value()) return nullptr;
    copy.layout = *layout;
  } else {
    for (ExpressionRef& operand : copy.operands) {
      operand = copy.kind == Kind::kScores ? Select(operand, selection.OfRows(copy.length))
                                           : SelectOnce(*operand, selection, done);
    }
  }
  return done[&expression] = Share(std::move(copy));
}

}  // namespace

ExpressionRef Share(Expression expression) {
  constexpr int kMostParts = 2048;
  expression.tree_size = 1;
  for (const ExpressionRef& operand : expression.operands) {
    if (operand == nullptr || (expression.tree_size += operand->tree_size) > kMostParts)
      return nullptr;
  }
  return std::make_shared<const Expression>(std::move(expression));
}

ExpressionRef Select(const ExpressionRef& expression, const Layout& selection) {
  Selected done;
  return expression == nullptr ? nullptr : SelectOnce(*expression, selection, done);
}

void ForEachPart(const Expression& expression, absl::FunctionRef<void(const Expression&)> visit) {
  visit(expression);
  if (expression.kind == Kind::kScores || expression.kind == Kind::kWeightedSum) return;
  for (const ExpressionRef& operand : expression.operands) ForEachPart(*operand, visit);
}

const Expression* FindPart(const Expression& expression, Kind kind) {
  const Expression* first = nullptr;
  ForEachPart(expression, [&](const Expression& part) {
    if (first == nullptr && part.kind == kind) first = &part;
  });
  return first;
}

}  // namespace runnel::fusion
