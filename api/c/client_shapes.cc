#include "api/c/client_shapes.h"

#include <algorithm>
#include <memory>
#include <optional>
#include <ranges>
#include <utility>

#include "api/c/rank_search.h"
#include "api/c/shape_hints.h"
#include "api/engine/settings.h"
#include "common_runtime/graph/direct_calls.h"
#include "common_runtime/graph/expand_loops.h"
#include "common_runtime/graph/order.h"
#include "framework/base/errors.h"
#include "framework/graph/graph_builder.h"
#include "framework/platform/float_mode.h"

namespace runnel {
namespace {

constexpr int kMaxCallDepth = 32;
constexpr int64_t kMaxFunctionNodes = 1 << 18;

// The shape that a list op's element_shape spells, in which -1 is unknown.
Shape SpelledShape(const StaticTensor& sizes) {
  if (sizes.shape.rank() != 1 || sizes.shape.dim(0) < 0 || sizes.shape.dim(0) > kMaxRank)
    return Shape::UnknownRank();
  Shape shape = Shape::OfRank(static_cast<int>(sizes.shape.dim(0)));
  for (int axis = 0; sizes.value.has_value() && axis < shape.rank(); ++axis)
    shape.set_dim(axis, std::max(sizes.value.IntAt(axis), kUnknownDim));
  return shape;
}

Shape WithRows(int64_t rows, const Shape& row) {
  return row.has_rank() ? row.WithInsertedDim(0, rows) : row;
}

// The input whose handle an output passes on, or -1.
int SourceOfHandle(const Node& node, int output) {
  if (node.Is("IdentityN") || node.Is("While") || node.Is("StatelessWhile")) return output;
  const bool passes_first = node.Is("Identity") || node.Is("Enter") || node.Is("Exit") ||
                            node.Is("Switch") || node.Is("StopGradient") || node.Is("ZerosLike");
  return passes_first ? 0 : -1;
}

// Whether the node is resolved, has the inputs that it expects, and has no placeholder attribute.
bool IsComplete(const Node& node) {
  const auto is_open = [](const auto& attr) {
    return attr.second.kind() == AttrKind::kPlaceholder;
  };
  return node.status.ok() && node.def != nullptr &&
         std::ranges::equal(node.inputs, node.input_types, {}, &Edge::dtype) &&
         std::ranges::none_of(node.attrs, is_open);
}

}  // namespace

ClientShapes::ClientShapes(const ModelGraph& model)
    : model_(model), shapes_(CpuDevice(), StaticShapes::Trust::kHints) {}

const StaticTensor& ClientShapes::Infer(const Edge& edge) {
  const auto is_known = [&](const Node& node) { return shapes_.Knows(node); };
  if (!is_known(*edge.node)) {
    const ScopedFloatMode float_mode;
    const ModelGraph::View view = model_.Read();
    function_nodes_ = 0;
    for (Node* node : Ancestors(view.graph, {&edge.node, 1}, is_known))
      InferNode(*node, view.library);
  }
  return shapes_[edge];
}

void ClientShapes::InferNode(Node& node, const FunctionLibrary& library) {
  Node* const alone = &node;
  shapes_.Infer({&alone, 1});
  const auto learn = [&](std::span<const Shape> shapes) {
    for (int i = 0; i < std::min<int>(std::ssize(shapes), node.num_outputs()); ++i)
      Learn(node.output(i), shapes[i]);
  };
  const auto lacks_ranks = [&] {
    return !std::ranges::all_of(std::views::iota(0, node.num_outputs()),
                                [&](int i) { return shapes_[node.output(i)].shape.has_rank(); });
  };
  // A TensorFlow 1 loop may change the shapes that it starts with.
  if (node.Is("Merge") && std::ranges::any_of(node.inputs, [](const Edge& input) {
        return input.node->Is("NextIteration");
      })) {
    shapes_.SetShape(node.output(), Shape::UnknownRank());
    learn(node.attrs["_output_shapes"].shapes());
  } else if (IsComplete(node)) {
    std::vector<StaticTensor> inputs;
    for (const Edge& input : node.inputs) inputs.push_back(shapes_[input]);
    InferHandles(node);
    if (node.def->shape_function && lacks_ranks()) learn(SearchOutputShapes(node, inputs));
    if (node.def->composition != nullptr && lacks_ranks()) InferByComposition(node, library);
    if (node.def->effect == Effect::kOfCallees && lacks_ranks()) InferCall(node, library);
    learn(HintedOutputShapes(node, inputs));
  }
  for (int i = 0; i < node.num_outputs(); ++i) {
    const Edge output = node.output(i);
    if (const auto found = declared_shapes_.find(output); found != declared_shapes_.end())
      Learn(output, found->second);
    if (const auto found = declared_contents_.find(output); found != declared_contents_.end())
      contents_[output] = found->second;
  }
}

void ClientShapes::InferByComposition(Node& node, const FunctionLibrary& library) {
  Graph parts;
  Node& whole = *parts.AddCopy(node);
  whole.inputs = node.inputs;
  Composer composer(parts, library.ops(), whole);
  node.def->composition(composer);
  for (int id = 1; id < parts.size(); ++id) InferNode(*parts.node(id), library);
  for (int i = 0; whole.op != node.op && i < node.num_outputs(); ++i)
    Learn(node.output(i), Shape(shapes_[whole.inputs[i]].shape));
  for (Node* part : parts.nodes()) Forget(*part);
}

void ClientShapes::InferCall(Node& node, const FunctionLibrary& library) {
  const CallLayout layout = *CallLayout::Of(node);
  const std::span<const Edge> operands = std::span(node.inputs).subspan(layout.first_input);
  if (layout.is_loop()) {
    // As in TensorFlow, a While that declares no shapes keeps those that it starts with, unless its
    // body shows otherwise. A loop of TF_FinishWhile makes no such promise.
    if (layout.first_input > 0 || !node.attrs["output_shapes"].shapes().empty() ||
        node.attrs[kOwnsFunctionsAttr].boolean())
      return;
    const auto stays = [&](const Edge& operand, const Shape& next) {
      return Compatible(shapes_[operand].shape, next);
    };
    if (!std::ranges::equal(operands, InferCallee(CalleesOf(node)[layout.body], operands, library),
                            stays))
      return;
    for (int i = 0; i < node.num_outputs(); ++i)
      Learn(node.output(i), Shape(shapes_[operands[i]].shape));
    return;
  }
  std::vector<Shape> common;
  for (const Callee& callee : CalleesOrFunctionOf(node, library)) {
    std::vector<Shape> results = InferCallee(callee, operands, library);
    if (results.empty()) return;
    if (!common.empty()) std::ranges::transform(results, common, results.begin(), CommonShape);
    common = std::move(results);
  }
  for (int i = 0; i < std::ssize(common); ++i) Learn(node.output(i), common[i]);
}

// It gives nothing if the function is faulty, or lies past the limits.
std::vector<Shape> ClientShapes::InferCallee(const Callee& callee, std::span<const Edge> operands,
                                             const FunctionLibrary& library) {
  if (call_depth_ == kMaxCallDepth || function_nodes_ > kMaxFunctionNodes) return {};
  const absl::StatusOr<std::unique_ptr<Region>> instantiated = InstantiateCallee(library, callee);
  if (!instantiated.ok()) return {};
  Region& body = **instantiated;
  function_nodes_ += body.graph.size();
  Prune(body);
  GraphBuilder builder(body.graph, library.ops());
  for (size_t i = 0; i < operands.size(); ++i)
    builder.RewriteAsIdentity(*body.arguments[i], {operands[i]});
  ++call_depth_;
  for (Node* node : body.graph.nodes()) InferNode(*node, library);
  --call_depth_;
  std::vector<Shape> results;
  for (const Edge& result : body.results()) results.push_back(shapes_[result].shape);
  for (Node* node : body.graph.nodes()) Forget(*node);
  return results;
}

void ClientShapes::PassOnContents(const Edge& from, const Edge& to) {
  const auto found = contents_.find(from);
  if (found != contents_.end()) contents_.insert_or_assign(to, std::vector(found->second));
}

void ClientShapes::InferHandles(Node& node) {
  if (node.op.starts_with("TensorArray")) return InferTensorArray(node);
  InferTable(node);
  if (node.op.starts_with("TensorList") || node.Is("EmptyTensorList")) return InferList(node);
  if (node.Is("VarHandleOp"))
    contents_[node.output()] = {{node.attrs["dtype"].type(), node.attrs["shape"].shape()}};
  if (node.Is("ReadVariableOp")) Learn(node.output(), ContentShape(node.inputs[0]));
  if (node.Is("VariableShape")) {
    const Shape shape = ContentShape(node.inputs[0]);
    Learn(node.output(), {shape.has_rank() ? shape.rank() : kUnknownDim});
  }
  for (int i = 0; i < node.num_outputs(); ++i) {
    if (const int source = SourceOfHandle(node, i); source >= 0)
      PassOnContents(node.inputs[source], node.output(i));
  }
}

void ClientShapes::InferList(Node& node) {
  // These two work on whole tensors of lists.
  if (node.Is("TensorListPushBackBatch") || node.Is("TensorListConcatLists")) {
    PassOnContents(node.inputs[0], node.output());
    return Learn(node.output(), Shape(shapes_[node.inputs[0]].shape));
  }
  Shape element = ContentShape(node.inputs[0]);
  for (int i = 0; i < node.num_inputs(); ++i) {
    if (node.def->inputs[i].name == "element_shape")
      element = Unify(element, SpelledShape(shapes_[node.inputs[i]])).value_or(element);
  }

  if (node.output_types[0] == DataType::kVariant) {
    Learn(node.output(), {});
    if (node.def->inputs[0].type == DataType::kVariant) {
      PassOnContents(node.inputs[0], node.output());
    } else {
      contents_[node.output()] = {{node.attrs["element_dtype"].type(), element}};
    }
  }
  if (node.Is("TensorListGetItem") || node.Is("TensorListPopBack")) {
    Learn(node.output(node.num_outputs() - 1), element);
  } else if (node.Is("TensorListElementShape")) {
    if (element.has_rank()) Learn(node.output(), {element.rank()});
  } else if (node.Is("TensorListStack")) {
    Learn(node.output(),
          WithRows(std::max(node.attrs["num_elements"].integer(), kUnknownDim), element));
  } else if (node.Is("TensorListGather")) {
    Learn(node.output(), WithRows(shapes_[node.inputs[1]].shape.num_elements(), element));
  } else if (node.op.starts_with("TensorListConcat")) {
    if (const Shape& declared = node.attrs["element_shape"].shape(); declared.rank() > 0)
      element = declared;
    if (element.rank() > 0) Learn(node.output(0), element.WithDim(0, kUnknownDim));
    Learn(node.output(1), {kUnknownDim});
  }
}

void ClientShapes::InferTensorArray(Node& node) {
  Shape element = node.inputs.empty() ? Shape::UnknownRank() : ContentShape(node.inputs[0]);
  if (const AttrValue* declared = node.attrs.Find("element_shape"))
    element = Unify(element, declared->shape()).value_or(element);
  if (node.Is("TensorArrayV3")) contents_[node.output()] = {{node.attrs["dtype"].type(), element}};
  if (node.Is("TensorArrayGradV3")) PassOnContents(node.inputs[0], node.output());
  if (node.Is("TensorArrayReadV3")) Learn(node.output(), element);
  if (node.Is("TensorArrayGatherV3"))
    Learn(node.output(), WithRows(shapes_[node.inputs[1]].shape.num_elements(), element));
  for (int i = 0; i < node.num_outputs(); ++i) {
    const std::string& role = node.def->outputs[i].name;
    if (role.starts_with("flow") || role == "size") Learn(node.output(i), {});
    if (role == "lengths") Learn(node.output(i), {kUnknownDim});
  }
}

// A table's contents are a key and a value.
void ClientShapes::InferTable(Node& node) {
  if (node.attrs.Find("key_dtype") != nullptr &&
      node.output_types == std::vector{DataType::kResource}) {
    const Shape key = node.inputs.empty() ? Shape() : shapes_[node.inputs[0]].shape;
    const AttrValue* value = node.attrs.Find("value_shape");
    contents_[node.output()] = {
        {node.attrs["key_dtype"].type(), key},
        {node.attrs["value_dtype"].type(), value == nullptr ? Shape() : value->shape()}};
  }
  if (!node.Is("LookupTableFindV2")) return;
  const auto table = contents_.find(node.inputs[0]);
  if (table == contents_.end() || table->second.size() != 2) return;
  const Shape keys = shapes_[node.inputs[1]].shape, key = table->second[0].shape,
              value = table->second[1].shape;
  if (keys.has_rank() && key.has_rank() && value.has_rank() && keys.rank() >= key.rank())
    Learn(node.output(), keys.Slice(0, keys.rank() - key.rank()).Concat(value));
}

Shape ClientShapes::ContentShape(const Edge& handle) const {
  const auto found = contents_.find(handle);
  return found != contents_.end() && found->second.size() == 1 ? found->second[0].shape
                                                               : Shape::UnknownRank();
}

void ClientShapes::Learn(const Edge& edge, const Shape& shape) {
  if (const std::optional<Shape> both = Unify(shapes_[edge].shape, shape))
    shapes_.SetShape(edge, *both);
}

std::vector<HandleContent> ClientShapes::ContentsOf(const Edge& handle) {
  Infer(handle);
  const auto found = contents_.find(handle);
  return found == contents_.end() ? std::vector<HandleContent>() : found->second;
}

absl::Status ClientShapes::Refine(const Edge& edge, const Shape& shape) {
  const Shape known = Infer(edge).shape;
  if (!Compatible(known, shape))
    return InvalidArgument("'%s' has the shape %v, and cannot have %v", edge.name(), known, shape);
  Shape& declared = declared_shapes_.try_emplace(edge, shape).first->second;
  declared = Unify(declared, shape).value_or(shape);
  Learn(edge, shape);
  return absl::OkStatus();
}

void ClientShapes::DeclareContents(const Edge& handle, std::vector<HandleContent> contents) {
  contents_[handle] = contents;
  declared_contents_[handle] = std::move(contents);
}

bool ClientShapes::Forget(Node& node) {
  for (int i = 0; i < node.num_outputs(); ++i) contents_.erase(node.output(i));
  return shapes_.Forget(node);
}

}  // namespace runnel
