#include "framework/ops/shape_pattern.h"

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "framework/base/errors.h"
#include "framework/graph/shape_context.h"

namespace runnel {

namespace {

// The axes that each symbol of a pattern stands for.
class Bindings {
 public:
  bool Match(std::string_view term, const Shape& shape) {
    if (!shape.has_rank()) return true;
    const int run = shape.rank() + 1 - static_cast<int>(term.size());
    const auto runs = std::ranges::count(term, '*');
    if (runs == 0 ? run != 1 : runs > 1 || run < 0) return false;
    int axis = 0;
    return std::ranges::all_of(term, [&](char symbol) {
      const int first = std::exchange(axis, axis + (symbol == '*' ? run : 1));
      return symbol == '?' || Bind(symbol, shape.Slice(first, axis));
    });
  }

  Shape Spell(std::string_view term) const {
    Shape shape;
    for (const char symbol : term) {
      const Shape axes = AxesOf(symbol);
      if (!axes.has_rank()) return axes;
      shape = shape.Concat(axes);
    }
    return shape;
  }

 private:
  Shape AxesOf(char symbol) const {
    if (const auto found = axes_.find(symbol); found != axes_.end()) return found->second;
    return symbol == '*' ? Shape::UnknownRank() : Shape{symbol == '0' ? 0 : kUnknownDim};
  }

  bool Bind(char symbol, const Shape& axes) {
    const std::optional<Shape> unified = Unify(AxesOf(symbol), axes);
    if (!unified.has_value() || (absl::ascii_isupper(symbol) && axes.dim(0) == 0)) return false;
    axes_[symbol] = *unified;
    return true;
  }

  std::map<char, Shape> axes_;
};

absl::StatusOr<Bindings> MatchInputs(const ShapeContext& c, std::string_view inputs) {
  const std::vector<std::string_view> terms = absl::StrSplit(inputs, ',');
  Bindings bindings;
  bool matches = std::ssize(terms) == c.num_inputs();
  for (int i = 0; matches && i < c.num_inputs(); ++i)
    matches = bindings.Match(terms[i], c.input(i));
  if (matches) return bindings;
  std::string shapes;
  for (int i = 0; i < c.num_inputs(); ++i) absl::StrAppend(&shapes, i == 0 ? "" : ", ", c.input(i));
  return InvalidArgument("the inputs have shapes %s, which do not agree as in '%s'", shapes,
                         inputs);
}

std::pair<std::string_view, std::string_view> Sides(std::string_view pattern) {
  return absl::StrSplit(pattern, "->");
}

}  // namespace

absl::Status MatchShapes(ShapeContext& c, std::string_view pattern) {
  const auto [inputs, outputs] = Sides(pattern);
  ASSIGN_OR_RETURN(const Bindings bindings, MatchInputs(c, inputs));
  int output = 0;
  for (const std::string_view term : absl::StrSplit(outputs, ','))
    c.set_output(output++, bindings.Spell(term));
  return absl::OkStatus();
}

ShapeFunction ShapePattern(std::string_view pattern) {
  return [pattern = std::string(pattern)](ShapeContext& c) { return MatchShapes(c, pattern); };
}

void DefineMatchShapesOp(OpRegistry& ops) {
  ops.Define(kMatchShapesOp, "(first: T, others: list Tin) -> (output: T)")
      .Attrs({"pattern: string"})
      .Shapes([](ShapeContext& c) {
        c.set_output(0, c.input(0));
        return MatchInputs(c, c.attr("pattern").text()).status();
      })
      .WithUnknownRanks();
}

Edge Matched(GraphBuilder& builder, std::string_view pattern, std::vector<Edge> values) {
  return builder.Add(kMatchShapesOp, std::move(values),
                     {{"pattern", std::string(Sides(pattern).first)}});
}

}  // namespace runnel
