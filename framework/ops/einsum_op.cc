#include "framework/ops/einsum_op.h"

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "absl/strings/str_split.h"
#include "framework/base/errors.h"
#include "framework/graph/shape_context.h"
#include "framework/ops/typed_compositions.h"

namespace runnel {
namespace {

// A Label is a letter, or -n for the nth axis under "...", counted from the right.
using Label = int;
using Labels = std::vector<Label>;
using Sizes = std::map<Label, int64_t>;

bool Has(const Labels& labels, Label label) { return std::ranges::count(labels, label) > 0; }

Labels operator+(Labels a, const Labels& b) {
  a.insert(a.end(), b.begin(), b.end());
  return a;
}

// A tensor's axes by label.
struct Term {
  // Returns the size of a label; 1 for a broadcast axis that this term lacks.
  int64_t SizeOf(Label label) const {
    const auto found = std::ranges::find(labels, label);
    return found == labels.end() ? 1 : shape.dims()[found - labels.begin()];
  }
  Shape ShapeOf(const Labels& order) const {
    Shape result;
    for (const Label label : order) result.Append(SizeOf(label));
    return result;
  }
  // Walks the tensor in `order`. A repeated label walks a diagonal.
  StridedView ViewOf(const Labels& order) const {
    const Ints strides = shape.Strides();
    StridedView view = {0, Ints(order.size(), 0)};
    for (size_t i = 0; i < order.size(); ++i) {
      for (size_t axis = 0; axis < labels.size(); ++axis)
        view.strides[i] += labels[axis] == order[i] ? strides[axis] : 0;
    }
    return view;
  }
  BlockCopy Gather(const Labels& order) const {
    return BlockCopy::Make(ShapeOf(order), ViewOf(order), StridedView::Dense(ShapeOf(order)));
  }

  Labels labels;
  Shape shape;
};

absl::StatusOr<Labels> ParseLabels(std::string_view text, int ellipsis_rank) {
  Labels labels;
  bool seen_ellipsis = false;
  while (!text.empty()) {
    if (text.starts_with("...") && !std::exchange(seen_ellipsis, true)) {
      for (int axis = ellipsis_rank; axis > 0; --axis) labels.push_back(-axis);
      text.remove_prefix(3);
      continue;
    }
    if (text.front() == '.')
      return InvalidArgument("the equation has a '.' outside its one ellipsis");
    labels.push_back(static_cast<unsigned char>(text.front()));
    text.remove_prefix(1);
  }
  return labels;
}

absl::StatusOr<Term> ParseOperand(std::string_view text, const Shape& shape, Sizes& sizes) {
  ASSIGN_OR_RETURN(Labels labels,
                   ParseLabels(text, shape.rank() + 3 - static_cast<int>(text.size())));
  if (std::ssize(labels) != shape.rank())
    return InvalidArgument("labels '%s' do not fit shape %v", text, shape);
  for (int axis = 0; axis < shape.rank(); ++axis) {
    int64_t& size = sizes.try_emplace(labels[axis], shape.dim(axis)).first->second;
    const Shape known = {size}, own = {shape.dim(axis)};
    const std::optional<Shape> joint = labels[axis] < 0 ? Broadcast(known, own) : Unify(known, own);
    if (!joint.has_value())
      return InvalidArgument("axis %d of '%s' %v must have size %d", axis, text, shape, size);
    size = joint->dim(0);
  }
  return Term{std::move(labels), shape};
}

// Returns the distinct members of `labels` that satisfy `wanted`, in order.
template <typename Predicate>
Labels Select(const Labels& labels, Predicate wanted) {
  Labels selected;
  for (const Label label : labels) {
    if (wanted(label) && !Has(selected, label)) selected.push_back(label);
  }
  return selected;
}

EinsumPlan PlanEinsum(const std::vector<Term>& terms, const Term& output) {
  const bool binary = terms.size() == 2;
  const auto shared = [&](Label label) {
    return binary && Has(terms[0].labels, label) && Has(terms[1].labels, label);
  };
  const Labels batch =
      Select(output.labels, [&](Label label) { return label < 0 || shared(label); });
  const Labels contracted = Select(
      terms[0].labels, [&](Label label) { return shared(label) && !Has(output.labels, label); });
  EinsumPlan plan;
  Labels result = batch;
  for (size_t i = 0; i < terms.size(); ++i) {
    const Term& term = terms[i];
    const auto own = [&](bool in_output) {
      return Select(term.labels, [&](Label label) {
        return label >= 0 && !shared(label) && Has(output.labels, label) == in_output;
      });
    };
    const Labels free = own(true), summed = own(false);
    // The matmul can transpose its right operand itself, so the plan prefers the order in which the
    // operand is stored.
    const bool free_first = i == 0 || term.ViewOf(free + contracted).strides.empty() ||
                            (!contracted.empty() && term.labels.back() == contracted.back());
    const Labels kept = batch + (free_first ? free + contracted : contracted + free);
    plan.operands.push_back({term.Gather(kept + summed), term.ShapeOf(kept).num_elements(),
                             term.ShapeOf(summed).num_elements()});
    (i == 0 ? plan.product.m : plan.product.n) = term.ShapeOf(free).num_elements();
    plan.product.transpose_b = free_first;
    result = result + free;
    plan.labels.push_back(term.labels);
  }
  plan.labels.push_back(output.labels);
  plan.product.output = output.ShapeOf(result);
  if (binary) {
    plan.product.k = terms[0].ShapeOf(contracted).num_elements();
    plan.product.SetBatch(output.ShapeOf(batch), terms[0].ShapeOf(batch), terms[1].ShapeOf(batch));
  }
  plan.scatter = BlockCopy::Make(plan.product.output, StridedView::Dense(plan.product.output),
                                 output.ViewOf(result));
  plan.clears_output = plan.scatter.size != output.shape.num_elements();
  return plan;
}

absl::Status EinsumShape(ShapeContext& c) {
  const std::string& equation = c.attr("equation").text();
  const std::vector<std::string_view> sides = absl::StrSplit(equation, "->");
  const std::vector<std::string_view> operands = absl::StrSplit(sides[0], ',');
  if (sides.size() != 2 || operands.size() > 2 || std::ssize(operands) != c.num_inputs()) {
    return InvalidArgument(
        "equation '%s' must have a '->', and labels for each of one or two operands; there are %d",
        equation, c.num_inputs());
  }
  Sizes sizes;
  std::vector<Term> terms;
  for (int i = 0; i < c.num_inputs(); ++i) {
    ASSIGN_OR_RETURN(Term term, ParseOperand(operands[i], c.input(i), sizes));
    terms.push_back(std::move(term));
  }
  const int ellipsis_rank = sizes.empty() ? 0 : std::max(-sizes.begin()->first, 0);
  Term output;
  ASSIGN_OR_RETURN(output.labels, ParseLabels(sides[1], ellipsis_rank));
  if (ellipsis_rank > 0 && !Has(output.labels, -1))
    return InvalidArgument("the output of '%s' lacks the operands' ellipsis", equation);
  for (const Label label : output.labels) {
    if (!sizes.contains(label))
      return InvalidArgument("output label '%c' of '%s' is in no operand", label, equation);
    output.shape.Append(sizes[label]);
  }
  c.set_output(0, output.shape);
  if (c.is_concrete()) c.SetPlan(PlanEinsum(terms, output));
  return absl::OkStatus();
}

void ComposeComplexEinsum(Composer& c) {
  if (c.node().num_inputs() == 1) return ComposeLinearByParts(c);
  if (c.node().num_inputs() == 2) ComposeProductByParts(c);
}

}  // namespace

void DefineEinsumOp(OpRegistry& ops) {
  ops.Define("Einsum", "(inputs: N * T) -> (output: T)")
      .Attrs({"equation: string"})
      .Shapes(EinsumShape)
      .Widens()
      .ComposedBy(ComposeComplexEinsum);
}

}  // namespace runnel
