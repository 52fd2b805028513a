#include "common_runtime/graph/cut.h"

#include "absl/container/flat_hash_map.h"
#include "framework/base/errors.h"

namespace runnel {
namespace {

class Cutter {
 public:
  explicit Cutter(Region& region) : region_(region) {}

  absl::Status Feed(const Edge& edge, DataType dtype) {
    if (edge.index == kHasRunIndex) {
      copies_[edge.node] = AddArgument(region_, edge.node->name, dtype);
      return absl::OkStatus();
    }
    if (edge.node->status.ok()) RETURN_IF_ERROR(CheckExists(edge));
    if (edge.node->status.ok() && dtype != edge.dtype()) {
      return InvalidArgument("'%s' takes %v, but was fed %v", edge.name(), edge.dtype(), dtype);
    }
    Node* argument = AddArgument(region_, edge.name(), dtype);
    if (!fed_.emplace(edge, argument).second)
      return InvalidArgument("'%s' is fed twice", edge.name());
    if (edge.node->op.starts_with("Placeholder")) {
      // A fed placeholder counts as having run, so its argument also serves as a control input or a
      // target.
      copies_[edge.node] = argument;
      if (const AttrValue* shape = edge.node->attrs.Find("shape"))
        argument->attrs.Set("shape", *shape);
    }
    return absl::OkStatus();
  }

  static absl::Status CheckExists(const Edge& edge) {
    if (edge.index >= 0 && edge.index < edge.node->num_outputs()) return absl::OkStatus();
    RETURN_IF_ERROR(WithContext(edge.node->status, edge.node->Describe()));
    return absl::OutOfRangeError(
        absl::StrFormat("%s has no output %d", edge.node->Describe(), edge.index));
  }

  Node* CopyOf(Node* node) {
    const auto [entry, is_new] = copies_.try_emplace(node);
    if (is_new) {
      entry->second = region_.graph.AddCopy(*node);
      for (const auto& inner : node->regions)
        entry->second->regions.push_back(inner == nullptr ? nullptr : Clone(*inner));
      unwired_.push_back(node);
    }
    return entry->second;
  }

  Edge CopyOf(const Edge& edge) {
    const auto fed = fed_.find(edge);
    return fed != fed_.end() ? fed->second->output() : CopyOf(edge.node)->output(edge.index);
  }

  void Finish(std::span<const Edge> fetches, std::span<Node* const> targets) {
    SetResults(region_, {}, {});
    Wire(*region_.sink, fetches, targets);
    while (!unwired_.empty()) {
      const Node* node = unwired_.back();
      unwired_.pop_back();
      Wire(*copies_[node], node->inputs, node->control_inputs);
    }
  }

 private:
  void Wire(Node& copy, std::span<const Edge> inputs, std::span<Node* const> control_inputs) {
    for (const Edge& input : inputs) copy.inputs.push_back(CopyOf(input));
    for (Node* source : control_inputs) copy.control_inputs.push_back(CopyOf(source));
  }

  Region& region_;
  absl::flat_hash_map<Edge, Node*> fed_;
  absl::flat_hash_map<const Node*, Node*> copies_;
  std::vector<const Node*> unwired_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Region>> Cut(const Request& request,
                                            std::span<const DataType> feed_types) {
  auto region = std::make_unique<Region>();
  Cutter cutter(*region);
  for (size_t i = 0; i < request.feeds.size(); ++i)
    RETURN_IF_ERROR(cutter.Feed(request.feeds[i], feed_types[i]));
  for (const Edge& fetch : request.fetches) RETURN_IF_ERROR(Cutter::CheckExists(fetch));
  cutter.Finish(request.fetches, request.targets);
  return region;
}

std::unique_ptr<Region> Clone(const Region& region) {
  auto copy = std::make_unique<Region>();
  copy->name = region.name;
  copy->status = region.status;
  Cutter cutter(*copy);
  for (Node* argument : region.arguments) copy->arguments.push_back(cutter.CopyOf(argument));
  cutter.Finish(region.results(), region.sink->control_inputs);
  return copy;
}

}  // namespace runnel
