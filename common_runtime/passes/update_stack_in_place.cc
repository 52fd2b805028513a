#include <algorithm>
#include <map>
#include <optional>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "common_runtime/passes/axis_slice.h"
#include "common_runtime/passes/simplify_caches.h"

namespace runnel {
namespace {

constexpr std::string_view kUpdate = "XlaDynamicUpdateSlice";

struct Update {
  Node* node;
  int part;
};

Edge WithoutIdentities(Edge edge) {
  while (edge.node->Is("Identity") && edge.node->control_inputs.empty())
    edge = edge.node->inputs[0];
  return edge;
}

// If `edge` is the part of some tensor at `index` along `axis`, returns that tensor.
std::optional<Edge> WholeOf(const Edge& edge, int axis, int index, const CacheRewriter& rewriter) {
  const Node& node = *edge.node;
  if (node.inputs.empty() || !node.control_inputs.empty()) return std::nullopt;
  const int rank = rewriter.ShapeOf(node.inputs[0]).rank();
  const std::optional<AxisSlice> slice = AxisSlice::Of(node, rewriter.shapes);
  const bool is_part = slice.has_value()
                           ? slice->picks && slice->axis == axis && slice->begin == index
                           : node.Is("Unpack") && edge.index == index && rank > 0 &&
                                 (node.attrs["axis"].integer() + rank) % rank == axis;
  return is_part ? std::optional(node.inputs[0]) : std::nullopt;
}

// Finds a node's level: how many of the updates lie on the longest path to it. Updates of one level
// are therefore independent.
class Levels {
 public:
  Levels(std::span<const Update> updates, const Edge& whole) : whole_(whole.node) {
    for (const Update& update : updates) updates_.insert(update.node);
  }

  int Of(const Node* start) {
    std::vector<const Node*> pending = {start};
    while (!pending.empty()) {
      const Node* node = pending.back();
      const size_t waiting = pending.size();
      int level = 0;
      if (node != whole_ && !levels_.contains(node)) {
        ForEachSource(*node, [&](const Node* source) {
          const auto found = levels_.find(source);
          if (found == levels_.end()) return pending.push_back(source);
          level = std::max(level, found->second + (updates_.contains(source) ? 1 : 0));
        });
      }
      if (pending.size() > waiting) continue;
      levels_.try_emplace(node, level);
      pending.pop_back();
    }
    return levels_[start];
  }

 private:
  const Node* const whole_;
  absl::flat_hash_set<const Node*> updates_;
  absl::flat_hash_map<const Node*, int> levels_;
};

// Adds an update of `whole` that does what `update` does to one of its parts.
Edge UpdateWhole(const Edge& whole, int axis, const Update& update, CacheRewriter& rewriter) {
  GraphBuilder builder = rewriter.BuilderAt(*update.node);
  const Edge starts = update.node->inputs[2];
  const Edge part =
      builder.Add("Cast", {IntVector({update.part}, builder)}, {{"DstT", starts.dtype()}});
  const Edge all_starts =
      builder.Add("ConcatV2", {AxisSlice{.axis = 0, .end = axis}.Apply(starts, builder), part,
                               AxisSlice{.axis = 0, .begin = axis}.Apply(starts, builder),
                               builder.Constant(Tensor::Scalar(0))});
  const Edge window =
      builder.Add("ExpandDims", {update.node->inputs[1], builder.Constant(Tensor::Scalar(axis))});
  Node* node = builder.AddNode(kUpdate, {whole, window, all_starts});
  node->name = update.node->name;
  node->control_inputs = update.node->control_inputs;
  return node->output();
}

}  // namespace

void UpdateStackInPlace(Node& pack, CacheRewriter& rewriter) {
  const int rank = rewriter.ShapeOf(pack.output()).rank();
  if (rank < 2) return;
  const auto axis = static_cast<int>((pack.attrs["axis"].integer() + rank) % rank);
  std::optional<Edge> whole;
  std::vector<Update> updates;
  for (int part = 0; part < pack.num_inputs(); ++part) {
    Edge edge = WithoutIdentities(pack.inputs[part]);
    for (; edge.node->Is(kUpdate); edge = WithoutIdentities(edge.node->inputs[0]))
      updates.push_back({edge.node, part});
    const std::optional<Edge> source = WholeOf(edge, axis, part, rewriter);
    if (!source.has_value() || (whole.has_value() && whole != source)) return;
    whole = source;
  }
  if (updates.empty() || !whole.has_value() || rewriter.ShapeOf(*whole).rank() != rank ||
      rewriter.ShapeOf(*whole).dim(axis) != pack.num_inputs())
    return;

  Levels levels(updates, *whole);
  std::map<int, std::vector<Update>> by_level;
  for (const Update& update : updates) by_level[levels.Of(update.node)].push_back(update);
  // The updates of one level, such as a layer's key and value, are all made before any is read. A
  // read of an earlier version would force the later updates to copy it.
  Edge current = *whole;
  for (const auto& [level, group] : by_level) {
    for (const Update& update : group) current = UpdateWhole(current, axis, update, rewriter);
    for (const Update& update : group) {
      GraphBuilder builder = rewriter.BuilderAt(*update.node);
      update.node->control_inputs.clear();
      builder.RewriteAsIdentity(*update.node,
                                {AxisSlice{axis, update.part, {}, true}.Apply(current, builder)});
    }
  }
  rewriter.BuilderAt(pack).RewriteAsIdentity(pack, {current});
}

}  // namespace runnel
