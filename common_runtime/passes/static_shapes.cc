#include "common_runtime/passes/static_shapes.h"

#include <algorithm>

#include "common_runtime/executor/step_frame.h"
#include "common_runtime/graph/calls.h"
#include "framework/base/errors.h"
#include "framework/graph/shape_context.h"
#include "framework/ops/value_ops.h"

namespace runnel {
namespace {

// Shape arithmetic works on vectors and paddings, never on more elements than this.
constexpr int64_t kMaxValueSize = int64_t{2} * kMaxRank;

bool IsSmall(const Shape& shape) {
  return shape.IsFullyKnown() && shape.num_elements() <= kMaxValueSize;
}

Tensor IntTensor(DataType dtype, const Shape& shape, const Ints& values) {
  Tensor tensor = Tensor::Allocate(dtype, shape).value();
  VisitType<int32_t, int64_t>(dtype,
                              [&]<typename T>() { std::ranges::copy(values, tensor.data<T>()); });
  return tensor;
}

// Returns what is known of a tensor's value. A small index tensor always has one, with
// kUnknownValue for the elements that are not known.
Tensor PartialValue(const StaticTensor& tensor, DataType dtype) {
  if (tensor.value.has_value() || !kIndexTypes.contains(dtype) || !IsSmall(tensor.shape))
    return tensor.value;
  return IntTensor(dtype, tensor.shape, Ints(tensor.shape.num_elements(), kUnknownValue));
}

// Whether input `index` is only moved to the outputs, so that its unknown elements stay marked.
bool PassesThrough(const Node& node, int index) {
  if (node.Is("Pack")) return true;
  if (node.Is("ConcatV2")) return index + 1 < node.num_inputs();
  if (node.Is("Cast")) return kIndexTypes.contains(node.output_types[0]);
  return index == 0 &&
         (node.Is("StridedSlice") || node.Is("Slice") || node.Is("GatherV2") || node.Is("Unpack") ||
          node.Is("Identity") || node.Is("Reshape") || node.Is("ExpandDims") || node.Is("Squeeze"));
}

// Whether a kernel takes a node of a user's graph as it is. The legalizer would first widen narrow
// dtypes, and compose ops that have another layout or a special case.
bool FitsKernel(const Node& node, std::span<const StaticTensor> inputs) {
  constexpr TypeSet kWideTypes = {DataType::kInt32, DataType::kInt64, DataType::kFloat32,
                                  DataType::kFloat64, DataType::kBool};
  const auto is_wide = [&](DataType dtype) { return kWideTypes.contains(dtype); };
  if (!node.def->widens && node.def->composition == nullptr) return true;
  if (!std::ranges::all_of(node.input_types, is_wide) ||
      !std::ranges::all_of(node.output_types, is_wide))
    return false;
  const auto has_no_layout = [](const StaticTensor& input) { return input.shape.rank() <= 2; };
  return node.def->composition == nullptr ||
         (std::ranges::all_of(inputs, has_no_layout) && !node.attrs["Truncate"].boolean());
}

// The elements of a Shape, Size or Rank node's output.
Ints Describe(const Node& node, const Shape& shape) {
  Ints values(shape.dims().begin(), shape.dims().end());
  if (node.Is("Size")) values = {shape.num_elements()};
  if (node.Is("Rank")) values = {shape.rank()};
  std::ranges::replace(values, kUnknownDim, kUnknownValue);
  return values;
}

// Whether the region is the branch that HoistInvariants makes for a loop of no iterations. Nothing
// reads its results, so their shapes do not count.
bool GivesUnreadResults(const Region* region) {
  return region != nullptr && !region->results().empty() &&
         std::ranges::all_of(region->results(), [](const Edge& result) {
           return result.node->Is("FakeParam") && result.node->attrs[kUnreadAttr].boolean();
         });
}

}  // namespace

absl::StatusOr<std::vector<Tensor>> EvaluateConstant(const Node& node,
                                                     std::span<const Tensor> inputs,
                                                     const Device& device) {
  BufferPool buffers;
  Workers caller;
  RunContext run = {.buffers = &buffers, .workers = &caller};
  return EvaluateNode(node, inputs, device, run);
}

absl::StatusOr<std::vector<Shape>> CheckedOutputShapes(const Node& node,
                                                       std::span<const StaticTensor> inputs) {
  std::vector<Shape> unknown(node.num_outputs(), Shape::UnknownRank());
  if (node.def == nullptr || !node.def->shape_function) return unknown;
  std::vector<ShapeContext::Input> described;
  for (const StaticTensor& input : inputs) {
    if (!input.shape.has_rank() && !node.def->accepts_unknown_ranks) return unknown;
    described.push_back({&input.shape, nullptr});
  }
  std::vector<Tensor> values(inputs.size());
  for (const int index : ShapeValueInputs(node)) {
    values[index] = PartialValue(inputs[index], node.input_types[index]);
    const bool is_whole = inputs[index].value.has_value() && !inputs[index].is_partial;
    if (!values[index].has_value() || (!is_whole && !node.def->accepts_unknown_values))
      return unknown;
    described[index].value = &values[index];
  }
  std::vector<Shape> outputs = unknown;
  ShapeContext context(node.attrs, described, outputs, nullptr);
  RETURN_IF_ERROR(node.def->shape_function(context));
  const auto is_possible = [](const Shape& shape) {
    return shape.rank() <= kMaxRank && (!shape.IsFullyKnown() || shape.CheckConcrete().ok());
  };
  return std::ranges::all_of(outputs, is_possible) ? outputs : unknown;
}

std::vector<Shape> InferOutputShapes(const Node& node, std::span<const StaticTensor> inputs) {
  absl::StatusOr<std::vector<Shape>> shapes = CheckedOutputShapes(node, inputs);
  return shapes.ok() ? *std::move(shapes) : std::vector(node.num_outputs(), Shape::UnknownRank());
}

void StaticShapes::SetShape(const Edge& edge, const Shape& shape) {
  std::vector<StaticTensor>& outputs = tensors_[edge.node];
  if (edge.index < std::ssize(outputs)) outputs[edge.index].shape = shape;
}

const StaticTensor& StaticShapes::operator[](const Edge& edge) const {
  static const auto* const unknown = new StaticTensor;
  const auto found = tensors_.find(edge.node);
  return found != tensors_.end() && edge.index < std::ssize(found->second)
             ? found->second[edge.index]
             : *unknown;
}

void StaticShapes::Infer(const Region& region) {
  for (const Node* argument : region.arguments) {
    const AttrValue& declared = argument->attrs["shape"];
    tensors_[argument] = {
        {declared.kind() == AttrKind::kShape ? declared.shape() : Shape::UnknownRank()}};
  }
  Infer(region.graph.nodes());
}

void StaticShapes::Infer(std::span<Node* const> nodes, int loop_depth) {
  for (const Node* node : nodes) {
    if (node->Is(kArgumentOp) || node->Is(kReturnOp)) continue;
    std::vector<StaticTensor> outputs = InferNode(*node, loop_depth);
    if (trust_ == Trust::kHints) ApplyHints(*node, outputs);
    tensors_[node] = std::move(outputs);
  }
}

std::vector<StaticTensor> StaticShapes::InferNode(const Node& node, int loop_depth) {
  std::vector<StaticTensor> inputs, outputs;
  // Inference also runs on a user's graph, whose nodes have not been checked.
  const bool is_sound = node.status.ok() && node.def != nullptr &&
                        std::ranges::equal(node.inputs, node.input_types, {}, &Edge::dtype);
  if (!is_sound) return std::vector<StaticTensor>(node.num_outputs());
  for (const Edge& input : node.inputs) {
    const bool is_back_edge = trust_ == Trust::kHints && node.Is("Merge") &&
                              input.node->Is("NextIteration") && !inputs.empty();
    inputs.push_back(is_back_edge ? inputs.front() : (*this)[input]);
  }
  const bool calls = !node.regions.empty();
  for (const Shape& shape : calls ? InferCall(node, loop_depth) : InferOutputShapes(node, inputs))
    outputs.push_back({shape});
  if (!calls) InferValues(node, inputs, outputs);
  return outputs;
}

void StaticShapes::InferValues(const Node& node, std::span<const StaticTensor> inputs,
                               std::span<StaticTensor> outputs) const {
  if (outputs.empty() || !std::ranges::all_of(outputs, IsSmall, &StaticTensor::shape)) return;
  const auto set = [&](size_t index, Tensor value, bool may_be_partial) {
    outputs[index].is_partial =
        may_be_partial && std::ranges::count(value.ToInts(), kUnknownValue) > 0;
    outputs[index].value = std::move(value);
  };
  if (node.Is("Const"))
    return set(0, node.attrs["value"].literal().Expand().value_or(Tensor()), false);
  if (node.Is("Shape") || node.Is("ShapeN") || node.Is("Size") || node.Is("Rank")) {
    for (size_t i = 0; i < outputs.size(); ++i) {
      if (inputs[i].shape.has_rank())
        set(i, IntTensor(node.output_types[i], outputs[i].shape, Describe(node, inputs[i].shape)),
            true);
    }
    return;
  }
  if (!IsPure(node) || inputs.empty() || node.Is("Switch") || node.Is("Merge") ||
      node.Is("PlaceholderWithDefault"))
    return;
  if (trust_ == Trust::kHints && !FitsKernel(node, inputs)) return;
  std::vector<Tensor> values;
  bool is_partial = false;
  for (int i = 0; i < node.num_inputs(); ++i) {
    const bool is_whole = inputs[i].value.has_value() && !inputs[i].is_partial;
    values.push_back(is_whole || PassesThrough(node, i)
                         ? PartialValue(inputs[i], node.input_types[i])
                         : Tensor());
    if (!values.back().has_value()) return;
    is_partial = is_partial || !is_whole;
  }
  absl::StatusOr<std::vector<Tensor>> results = EvaluateConstant(node, values, device_);
  for (size_t i = 0; results.ok() && i < outputs.size(); ++i) set(i, (*results)[i], is_partial);
}

std::vector<Shape> StaticShapes::InferRegion(const Region* region, const Node& caller,
                                             const std::vector<Shape>& operands, int loop_depth) {
  std::vector<Shape> results(caller.num_outputs(), Shape::UnknownRank());
  if (region == nullptr) return results;
  const size_t first = region->arguments.size() - operands.size();
  for (size_t i = 0; i < region->arguments.size(); ++i)
    tensors_[region->arguments[i]] = {{i < first ? Shape() : operands[i - first]}};
  Infer(region->graph.nodes(), loop_depth);
  results.clear();
  for (const Edge& result : region->results()) results.push_back((*this)[result].shape);
  return results;
}

std::vector<Shape> StaticShapes::InferCall(const Node& node, int loop_depth) {
  const CallLayout layout = CallLayout::Of(node).value_or(CallLayout());
  std::vector<Shape> operands;
  for (int i = layout.first_input; i < node.num_inputs(); ++i)
    operands.push_back((*this)[node.inputs[i]].shape);
  const auto widen = [](std::vector<Shape> shapes, const std::vector<Shape>& others) {
    std::ranges::transform(shapes, others, shapes.begin(), CommonShape);
    return shapes;
  };
  if (!layout.is_loop()) {
    std::vector<Shape> results = InferRegion(node.regions[0].get(), node, operands, loop_depth);
    for (size_t i = 1; i < node.regions.size(); ++i) {
      if (!GivesUnreadResults(node.regions[i].get()))
        results = widen(results, InferRegion(node.regions[i].get(), node, operands, loop_depth));
    }
    return results;
  }
  // A body is inferred again until its shapes settle, so the cost is exponential in the nesting.
  constexpr int kMaxLoopDepth = 3, kMaxRounds = 4;
  for (int round = 0;; ++round) {
    if (loop_depth >= kMaxLoopDepth || round == kMaxRounds)
      operands.assign(operands.size(), Shape::UnknownRank());
    std::vector<Shape> next = widen(
        operands, InferRegion(node.regions[layout.body].get(), node, operands, loop_depth + 1));
    if (next == operands) break;
    operands = std::move(next);
  }
  if (layout.body > 0) InferRegion(node.regions[0].get(), node, operands, loop_depth + 1);
  return operands;
}

void StaticShapes::ApplyHints(const Node& node, std::span<StaticTensor> outputs) const {
  const auto apply = [&](std::span<const Shape> hints) {
    for (size_t i = 0; hints.size() == outputs.size() && i < hints.size(); ++i) {
      outputs[i].shape = Unify(outputs[i].shape, hints[i]).value_or(outputs[i].shape);
    }
  };
  apply(node.attrs["_output_shapes"].shapes());
  apply(node.attrs["output_shapes"].shapes());
  if (node.Is("ReadVariableOp") && node.num_inputs() == 1)
    apply(node.inputs[0].node->attrs["shape"].shapes());
}

}  // namespace runnel
