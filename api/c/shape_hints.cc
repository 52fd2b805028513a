#include "api/c/shape_hints.h"

#include <algorithm>
#include <string_view>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_split.h"
#include "framework/graph/shape_context.h"
#include "framework/ops/shape_pattern.h"

namespace runnel {
namespace {

// The pattern has the first inputs and outputs of each of the ops.
struct Hint {
  std::string_view pattern, ops;
};

constexpr Hint kHints[] = {
    {"*->*",
     "ClipByValue Cumprod Cumsum CumulativeLogsumexp MatrixSetDiagV2 MatrixSetDiagV3 Reverse "
     "ReverseV2 "
     "TensorScatterAdd TensorScatterMax TensorScatterMin TensorScatterSub TensorScatterUpdate"},
    {"*,*->*", "AssignAdd AssignSub"},
    {"*,*,*->*", "LRNGrad"},
    {"*->?", "Range NonMaxSuppressionV2 NonMaxSuppressionV3"},
    {"*->?,", "NonMaxSuppressionV4"},
    {"*->?,?,", "NonMaxSuppressionV5"},
    {"bn??,bnc->b??,b?,b?,b", "CombinedNonMaxSuppression"},
    {"???c,b?,b->b??c", "CropAndResize"},
    {"?,????,bijk->b???", "Conv2DBackpropInput"},
    {"b??c,??c->b??c", "Dilation2D"},
    {"????,*->*", "ResizeBicubicGrad ResizeBilinearGrad ScaleAndTranslateGrad"},
    {"b?,b->b", "InTopK InTopKV2"},
    {",tb?,bc->tbc,tbc,tbc,tbc,tbc,tbc,tbc", "BlockLSTM BlockLSTMV2"},
    {",tbx,bc,bc,wg,c,c,c,g->tbx,bc,bc,wg,c,c,c,g", "BlockLSTMGrad BlockLSTMGradV2"},
    {"?r->?r,?,r", "SparseAdd SparseConcat"},
    {"?r->?r,?", "SparseSparseMaximum SparseSparseMinimum"},
    {"n?,n->n", "SparseDenseCwiseAdd SparseDenseCwiseDiv SparseDenseCwiseMul"},
    {"nr,n,r->?r,?,?,n", "SparseFillEmptyRows"},
};

// Empty if the op has none.
std::string_view PatternOf(std::string_view op) {
  static const auto* const patterns = [] {
    auto* all = new absl::flat_hash_map<std::string_view, std::string_view>;
    for (const Hint& hint : kHints) {
      for (const std::string_view name : absl::StrSplit(hint.ops, ' ')) (*all)[name] = hint.pattern;
    }
    return all;
  }();
  const auto found = patterns->find(op);
  return found == patterns->end() ? "" : found->second;
}

}  // namespace

std::vector<Shape> HintedOutputShapes(const Node& node, std::span<const StaticTensor> inputs) {
  const std::string_view pattern = PatternOf(node.op);
  if (pattern.empty()) return {};
  const size_t arrow = pattern.find("->");
  const size_t given = std::ranges::count(pattern.substr(0, arrow), ',') + 1;
  std::vector<Shape> outputs(std::ranges::count(pattern.substr(arrow), ',') + 1);
  if (given > inputs.size() || std::ssize(outputs) > node.num_outputs()) return {};
  std::vector<ShapeContext::Input> described;
  for (const StaticTensor& input : inputs.first(given))
    described.push_back({&input.shape, nullptr});
  ShapeContext context(node.attrs, described, outputs, nullptr);
  return MatchShapes(context, pattern).ok() ? outputs : std::vector<Shape>();
}

}  // namespace runnel
