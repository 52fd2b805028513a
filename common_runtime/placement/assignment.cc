#include "common_runtime/placement/assignment.h"

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "common_runtime/graph/calls.h"
#include "common_runtime/passes/static_shapes.h"
#include "framework/execution/device.h"
#include "framework/ops/fused_calls.h"
#include "framework/ops/shape_pattern.h"

namespace runnel {
namespace {

using Choice = Assignment::Choice;

// The ops whose kernels serve any memory, since they never look at the elements.
constexpr auto kPassThroughOps = std::to_array<std::string_view>(
    {"EnsureShape", "ExpandDims", "Identity", "IdentityN", "PlaceholderWithDefault",
     "PreventGradient", "Reshape", "Snapshot", "Squeeze", "StopGradient", "Switch",
     kMatchShapesOp});
constexpr auto kShapeOps = std::to_array<std::string_view>({"Rank", "Shape", "ShapeN", "Size"});

bool IsAnyOf(const Node& node, std::span<const std::string_view> ops) {
  return std::ranges::any_of(ops, [&](std::string_view op) { return node.Is(op); });
}

// Returns the input that a pass-through op forwards to `output`.
const Edge& PassedInput(const Node& node, int output) {
  return node.inputs[node.Is("IdentityN") ? output : 0];
}

Edge SourceOf(Edge edge) {
  while (IsAnyOf(*edge.node, kPassThroughOps)) edge = PassedInput(*edge.node, edge.index);
  return edge;
}

bool IsSound(const std::unique_ptr<Region>& region) {
  return region != nullptr && region->status.ok();
}

bool HasAllRegions(const Node& call) {
  return std::ranges::all_of(call.regions, [](const auto& region) { return region != nullptr; });
}

// Assigns nodes by sweeping until nothing changes. Everything starts on the host and can only move
// to the device, so the sweeps end however deep the loops are.
class Assigner {
 public:
  explicit Assigner(const Device& device)
      : accelerator_(*device.accelerator), shapes_(device, StaticShapes::Trust::kHints) {}

  Assignment Run(const Region& region) && {
    shapes_.Infer(region);
    do {
      do {
        changed_ = false;
        Sweep(region);
      } while (changed_);
      MoveInvariants(region);
    } while (changed_);
    return std::move(result_);
  }

 private:
  Choice& ChoiceOf(const Node& node) {
    const auto [entry, is_new] = result_.nodes.try_emplace(&node);
    if (is_new) {
      entry->second.inputs.assign(node.num_inputs(), Memory::kHost);
      entry->second.outputs.assign(node.num_outputs(), Memory::kHost);
    }
    return entry->second;
  }

  bool IsOnDevice(const Edge& edge) {
    return ChoiceOf(*edge.node).outputs[edge.index] == Memory::kDevice;
  }

  void Move(Memory& memory) {
    changed_ |= std::exchange(memory, Memory::kDevice) != Memory::kDevice;
  }

  // Whether the tensor looks like a counter, a shape, a list of paddings or a scale factor.
  bool IsBookkeeping(const Edge& edge) const {
    constexpr int64_t kMostPaddings = 16, kMostFactors = 4;
    const Shape& shape = shapes_[edge].shape;
    const bool is_integral =
        kIntegerTypes.contains(edge.dtype()) || edge.dtype() == DataType::kBool;
    if (is_integral && shape.rank() <= 1) return true;
    return shape.IsFullyKnown() && shape.num_elements() <= (is_integral         ? kMostPaddings
                                                            : shape.rank() <= 1 ? kMostFactors
                                                                                : 0);
  }

  void Sweep(const Region& region) {
    for (Node* node : region.graph.nodes()) {
      ChoiceOf(*node);
      if (node->Is(kArgumentOp) || node->Is(kReturnOp)) continue;
      if (const std::optional<CallLayout> layout = CallLayout::Of(*node)) {
        // A function that is planned when it is first called takes and gives host memory.
        if (HasAllRegions(*node)) AssignCall(*node, *layout);
        if (node->Is(kAttentionOp) && node->num_outputs() == 1 && IsOnDevice(node->output()))
          ChoiceOf(*node).on_device = true;
      } else if (IsAnyOf(*node, kPassThroughOps)) {
        AssignPassThrough(*node);
      } else if (IsAnyOf(*node, kShapeOps)) {
        std::ranges::fill(ChoiceOf(*node).inputs, Memory::kEither);
      } else if (node->Is("Merge")) {
        AssignMerge(*node);
      } else if (node->Is("Const") || node->Is("ReadVariableOp")) {
        ChoiceOf(*node).gives_weights = true;
      } else {
        AssignComputation(*node);
      }
    }
  }

  void AssignPassThrough(const Node& node) {
    const auto is_weight = [&](const Edge& input) { return ChoiceOf(*input.node).gives_weights; };
    Choice& choice = ChoiceOf(node);
    if (node.Is(kMatchShapesOp)) std::ranges::fill(choice.inputs, Memory::kEither);
    for (int i = 0; i < node.num_outputs(); ++i) {
      choice.inputs[node.Is("IdentityN") ? i : 0] = Memory::kEither;
      if (IsOnDevice(PassedInput(node, i))) Move(choice.outputs[i]);
    }
    choice.gives_weights = node.Is("IdentityN") ? std::ranges::all_of(node.inputs, is_weight)
                                                : is_weight(node.inputs[0]);
  }

  void AssignMerge(const Node& node) {
    if (std::ranges::none_of(node.inputs, [&](const Edge& input) { return IsOnDevice(input); }))
      return;
    Choice& choice = ChoiceOf(node);
    std::ranges::fill(choice.inputs, Memory::kDevice);
    Move(choice.outputs[0]);
  }

  void AssignComputation(Node& node) {
    if (ChoiceOf(node).on_device || node.def == nullptr || refused_.contains(&node)) return;
    std::optional<Residence> residence = accelerator_.Accept(node);
    if (!residence.has_value()) {
      refused_.insert(&node);
      return;
    }
    // Logic on a mix of host and device flags stays on the host, since the device's flag must be
    // copied back either way.
    const auto is_flag = [&](const Edge& edge) {
      return edge.dtype() == DataType::kBool && shapes_[edge].shape.is_scalar();
    };
    if (!residence->is_required && node.op.starts_with("Logical") &&
        std::ranges::all_of(node.inputs, is_flag) &&
        !std::ranges::all_of(node.inputs, [&](const Edge& input) { return IsOnDevice(input); }))
      return;
    bool moves = residence->is_required;
    for (int i = 0; i < node.num_inputs(); ++i) {
      moves |= residence->inputs[i] == Memory::kDevice &&
               (IsOnDevice(node.inputs[i]) || !IsBookkeeping(node.inputs[i]));
    }
    for (int i = 0; i < node.num_outputs(); ++i) moves |= !IsBookkeeping(node.output(i));
    if (!moves) return;
    ChoiceOf(node) = {true, std::move(residence->inputs), std::move(residence->outputs)};
    changed_ = true;
  }

  static bool IsInvariant(const Node& loop, const CallLayout& layout, int operand) {
    const std::unique_ptr<Region>& body = loop.regions[layout.body];
    return IsSound(body) && SourceOf(body->results()[operand]).node ==
                                body->arguments[layout.first_argument + operand];
  }

  void AssignCall(const Node& node, const CallLayout& layout) {
    for (int i = 0; i < layout.Operands(node); ++i) {
      const Edge& input = node.inputs[layout.first_input + i];
      // A bound or a count that the device has computed comes back once, before the loop.
      const bool is_counter = layout.is_loop() && kIndexTypes.contains(input.dtype()) &&
                              shapes_[input].shape.is_scalar();
      const bool is_carried_on_device =
          layout.is_loop() && ChoiceOf(node).outputs[i] == Memory::kDevice;
      if ((IsOnDevice(input) && !is_counter) || is_carried_on_device)
        Move(ChoiceOf(node).inputs[layout.first_input + i]);
      const Memory memory = ChoiceOf(node).inputs[layout.first_input + i];
      if (layout.is_loop() && memory == Memory::kDevice) Move(ChoiceOf(node).outputs[i]);
      const bool is_weight = ChoiceOf(*input.node).gives_weights &&
                             (!layout.is_loop() || IsInvariant(node, layout, i));
      for (const std::unique_ptr<Region>& callee : node.regions) {
        if (!IsSound(callee)) continue;
        Choice& argument = ChoiceOf(*callee->arguments[layout.first_argument + i]);
        argument.outputs[0] = memory;
        argument.gives_weights = is_weight;
      }
    }
    for (int index = 0; index < std::ssize(node.regions); ++index) {
      if (!IsSound(node.regions[index])) continue;
      const Region& callee = *node.regions[index];
      Sweep(callee);
      if (layout.is_loop() && index != layout.body) continue;  // The host reads a condition.
      for (int i = 0; i < node.num_outputs(); ++i) {
        if (IsOnDevice(callee.results()[i])) Move(ChoiceOf(node).outputs[i]);
      }
      ChoiceOf(*callee.sink).inputs = ChoiceOf(node).outputs;
    }
  }

  struct Demand {
    bool host = false, device = false;
  };

  // Moves the loop invariants that only the device reads, so that they are copied before the loop.
  // Returns where each of the region's tensors is needed, leaving aside its use as a result.
  absl::flat_hash_map<Edge, Demand> MoveInvariants(const Region& region) {
    absl::flat_hash_map<Edge, Demand> demands;
    for (Node* node : region.graph.nodes()) {
      if (node == region.sink) continue;
      const std::vector<Demand> wanted = InputDemands(*node);
      for (int i = 0; i < node->num_inputs(); ++i) {
        Demand& demand = demands[SourceOf(node->inputs[i])];
        demand = {demand.host || wanted[i].host, demand.device || wanted[i].device};
      }
    }
    return demands;
  }

  std::vector<Demand> InputDemands(const Node& node) {
    std::vector<Demand> wanted;
    for (const Memory memory : ChoiceOf(node).inputs)
      wanted.push_back({memory == Memory::kHost, memory == Memory::kDevice});
    const std::optional<CallLayout> layout = CallLayout::Of(node);
    if (!layout.has_value() || !HasAllRegions(node)) return wanted;

    const std::span<Demand> operands = std::span(wanted).subspan(layout->first_input);
    for (Demand& operand : operands) operand.host = false;
    for (const std::unique_ptr<Region>& callee : node.regions) {
      if (!IsSound(callee)) continue;
      absl::flat_hash_map<Edge, Demand> inner = MoveInvariants(*callee);
      for (size_t i = 0; i < operands.size(); ++i) {
        const Demand demand = inner[callee->arguments[layout->first_argument + i]->output()];
        operands[i] = {operands[i].host || demand.host, operands[i].device || demand.device};
      }
    }
    for (int i = 0; layout->is_loop() && i < std::ssize(operands); ++i) {
      if (operands[i].device && !operands[i].host && IsInvariant(node, *layout, i))
        Move(ChoiceOf(node).outputs[i]);
    }
    return wanted;
  }

  const Accelerator& accelerator_;
  StaticShapes shapes_;
  Assignment result_;
  absl::flat_hash_set<const Node*> refused_;
  bool changed_ = false;
};

}  // namespace

Assignment Assign(const Region& region, const Device& device) {
  return Assigner(device).Run(region);
}

}  // namespace runnel
