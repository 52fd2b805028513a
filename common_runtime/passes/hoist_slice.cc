#include <algorithm>
#include <optional>
#include <vector>

#include "common_runtime/passes/axis_slice.h"
#include "common_runtime/passes/simplify_caches.h"
#include "common_runtime/passes/symbolic_sizes.h"

namespace runnel {
namespace {

// Rebuilds the ops between a concatenation and a slice, so that they work on just one of the
// concatenated parts.
class Splitter {
 public:
  // The slice is `[-count:]` if `takes_tail`, and otherwise `[:-count]`.
  Splitter(const Node& slice, int64_t count, bool takes_tail, CacheRewriter& rewriter)
      : count_(count),
        takes_tail_(takes_tail),
        rewriter_(rewriter),
        builder_(rewriter.BuilderAt(slice)) {}

  // Returns the slice of `x` along `axis`, if that can be built from the parts without slicing.
  std::optional<Edge> Part(const Edge& x, int axis) {
    constexpr int kMostNodes = 24;
    Node& node = *x.node;
    const int rank = rewriter_.ShapeOf(x).rank();
    if (++visited_ > kMostNodes || rank <= axis || rank > SymbolicSizes::kHighestRank)
      return std::nullopt;
    controls_.insert(controls_.end(), node.control_inputs.begin(), node.control_inputs.end());
    passed_.push_back(&node);
    if (node.Is("ConcatV2")) return OfJoin(node, axis);
    if (node.Is("Reshape")) return OfReshape(node, axis);
    std::optional<Edge> part;
    if (const std::optional<Ints> order = PermutationOf(node)) {
      part = Part(node.inputs[0], static_cast<int>((*order)[axis]));
    } else if (node.Is("GatherV2")) {
      const int params_rank = rewriter_.ShapeOf(node.inputs[0]).rank(),
                own = axis - rank + params_rank;
      if (own > ConstantAxis(node.inputs[2], params_rank).value_or(params_rank))
        part = Part(node.inputs[0], own);
    }
    if (!part.has_value()) return std::nullopt;
    std::vector<Edge> inputs = node.inputs;
    inputs[0] = *part;
    return builder_.Add(node.op, inputs, node.attrs);
  }

  // Returns the control inputs that the result needs. A node that has been rebuilt is not among
  // them, since its copy fails where it would.
  std::vector<Node*> Controls() const {
    std::vector<Node*> controls = controls_;
    std::erase_if(controls,
                  [&](const Node* node) { return std::ranges::count(passed_, node) > 0; });
    controls.insert(controls.end(), unproved_.begin(), unproved_.end());
    return controls;
  }

 private:
  std::optional<Edge> OfJoin(Node& join, int axis) {
    const Shape& whole = rewriter_.ShapeOf(join.output());
    if (join.num_inputs() != 3 || ConstantAxis(join.inputs[2], whole.rank()) != axis)
      return std::nullopt;
    const Shape &head = rewriter_.ShapeOf(join.inputs[0]),
                &tail = rewriter_.ShapeOf(join.inputs[1]);
    if (head.rank() != whole.rank() || tail.rank() != whole.rank() || tail.dim(axis) != count_)
      return std::nullopt;
    if (!head.WithoutDim(axis).IsFullyKnown() || !tail.IsFullyKnown()) unproved_.push_back(&join);
    return join.inputs[takes_tail_ ? 1 : 0];
  }

  // The reshape may regroup only the axes before the sliced one.
  std::optional<Edge> OfReshape(Node& reshape, int axis) {
    const Edge x = reshape.inputs[0];
    if (rewriter_.ShapeOf(x).rank() > SymbolicSizes::kHighestRank) return std::nullopt;
    SymbolicSizes sizes(x, rewriter_.shapes);
    const SymbolicSizes::Sizes before = sizes.OfTensor();
    const SymbolicSizes::Sizes after = sizes.Of(reshape.inputs[1]).value_or(SymbolicSizes::Sizes());
    const int own = axis + static_cast<int>(std::ssize(before) - std::ssize(after));
    if (std::ssize(after) <= axis || own < 0 ||
        !std::ranges::equal(std::span(before).subspan(own), std::span(after).subspan(axis)))
      return std::nullopt;
    // A size of -1 is spelled out, since it would mean nothing for a part that is empty.
    SymbolicSizes::Sizes leading(after.begin(), after.begin() + axis);
    const auto free = std::ranges::find(leading, SymbolicSize{-1});
    if (free != leading.end()) *free = {};
    const auto all = SymbolicSizes::Product(std::span(before).first(own)),
               rest = SymbolicSizes::Product(leading);
    if (!all.has_value() || !rest.has_value() ||
        (free == leading.end() ? all != rest : rest->axes != 0 || rest->factor == 0))
      return std::nullopt;
    const std::optional<Edge> part = Part(x, own);
    if (!part.has_value()) return std::nullopt;
    controls_.insert(controls_.end(), sizes.controls().begin(), sizes.controls().end());

    const Edge shape = builder_.Add("Shape", {*part});
    const auto number = [&](int64_t value) {
      return builder_.Constant(Tensor::Scalar(static_cast<int32_t>(value)));
    };
    const auto size_of = [&](int index) {
      return AxisSlice{0, index, {}, true}.Apply(shape, builder_);
    };
    const auto spell = [&](const SymbolicSize& size) {
      Edge product = number(size.factor);
      for (int index = 0; index < own; ++index) {
        if ((size.axes >> index & 1U) != 0)
          product = builder_.Add("Mul", {product, size_of(index)});
      }
      return product;
    };
    std::vector<Edge> target;
    for (auto size = leading.begin(); size != leading.end(); ++size)
      target.push_back(size == free ? builder_.Add("FloorDiv", {spell(*all), number(rest->factor)})
                                    : spell(*size));
    for (int index = own; index < std::ssize(before); ++index) target.push_back(size_of(index));
    return builder_.Add("Reshape", {*part, builder_.Add("Pack", target)});
  }

  const int64_t count_;
  const bool takes_tail_;
  CacheRewriter& rewriter_;
  GraphBuilder builder_;
  int visited_ = 0;
  std::vector<Node*> controls_, passed_;
  // These nodes are bypassed but must still run, since they may fail on the shapes of a run.
  std::vector<Node*> unproved_;
};

void SliceBeforeMatMul(Node& node, const AxisSlice& slice, CacheRewriter& rewriter) {
  const Node& matmul = *node.inputs[0].node;
  if (matmul.id >= std::ssize(rewriter.consumers) || rewriter.consumers[matmul.id].size() != 1 ||
      matmul.attrs["adj_x"].boolean())
    return;
  const Shape &rows = rewriter.ShapeOf(matmul.inputs[0]),
              &weights = rewriter.ShapeOf(matmul.inputs[1]);
  if (slice.axis != rows.rank() - 2 || !weights.has_rank() || weights.rank() > rows.rank() ||
      rows.dim(slice.axis) == 1)
    return;
  GraphBuilder builder = rewriter.BuilderAt(matmul);
  Edge few = slice.Apply(matmul.inputs[0], builder);
  few.node->name = node.name;
  if (slice.picks)
    few = builder.Add("ExpandDims", {few, builder.Constant(Tensor::Scalar(slice.axis))});
  Node* smaller = builder.AddNode(matmul.op, {few, matmul.inputs[1]}, matmul.attrs);
  smaller->name = matmul.name;
  smaller->control_inputs = matmul.control_inputs;
  if (!slice.picks) return builder.RewriteAsIdentity(node, {smaller->output()});
  builder.Rewrite(node, "Squeeze", {smaller->output()},
                  {{"squeeze_dims", std::vector<int64_t>{slice.axis}}});
}

}  // namespace

void HoistSlice(Node& node, CacheRewriter& rewriter) {
  const std::optional<AxisSlice> slice = AxisSlice::Of(node, rewriter.shapes);
  if (!slice.has_value()) return;
  if (node.inputs[0].node->Is("BatchMatMulV2")) return SliceBeforeMatMul(node, *slice, rewriter);
  const bool takes_tail = slice->begin.value_or(0) < 0 && !slice->end.has_value();
  const bool drops_tail = slice->begin.value_or(0) == 0 && slice->end.value_or(0) < 0;
  if (slice->picks || (!takes_tail && !drops_tail)) return;
  Splitter splitter(node, -(takes_tail ? slice->begin : slice->end).value_or(0), takes_tail,
                    rewriter);
  const std::optional<Edge> part = splitter.Part(node.inputs[0], slice->axis);
  if (!part.has_value()) return;
  node.AddControlInputs(splitter.Controls());
  rewriter.BuilderAt(node).RewriteAsIdentity(node, {*part});
}

}  // namespace runnel
