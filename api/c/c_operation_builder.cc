#include <memory>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "api/c/attr_builder.h"
#include "api/c/c_attr_value.h"
#include "api/c/c_status.h"
#include "api/c/client_graph.h"
#include "common_runtime/formats/fragments.h"
#include "framework/base/errors.h"
#include "framework/graph/infer_attrs.h"

struct TF_OperationDescription : runnel::AttrBuilder {
  std::shared_ptr<runnel::ClientGraph> graph;
  runnel::NodeDef node;
  std::vector<runnel::GivenArgument> arguments = {};
  std::vector<const TF_Operation*> control_inputs = {};
};

namespace runnel {

namespace {

void AddInputs(TF_OperationDescription& description, bool is_list,
               std::span<const TF_Output> inputs) {
  const absl::StatusOr<std::vector<Edge>> edges = description.graph->EdgesOf(inputs);
  if (!edges.ok()) return description.first_error.Update(edges.status());
  GivenArgument& argument = description.arguments.emplace_back();
  argument.is_list = is_list;
  for (const Edge& edge : *edges) {
    argument.types.push_back(edge.dtype());
    description.node.inputs.push_back(absl::StrCat(edge.node->name, ":", edge.index));
  }
}

absl::StatusOr<TF_Operation*> Finish(TF_OperationDescription& description) {
  NodeDef& node = description.node;
  RETURN_IF_ERROR(
      WithContext(description.first_error, absl::StrFormat("node '%s' (%s)", node.name, node.op)));
  ASSIGN_OR_RETURN(const std::vector<Node*> sources,
                   description.graph->NodesOf(description.control_inputs));
  for (const Node* source : sources) {
    if (std::ranges::count(node.inputs, "^" + source->name) == 0)
      node.inputs.push_back("^" + source->name);
  }
  if (const OpDef* def = description.graph->model()->Read().library.FindOp(node.op))
    node.attrs = InferAttrs(*def, description.arguments);
  for (const auto& [name, value] : description.attrs) node.attrs.Set(name, value);
  return description.graph->Add(std::move(node));
}

absl::StatusOr<AttrValue> ParseShapes(const void* const* messages, const size_t* lengths,
                                      int count) {
  std::vector<Shape> shapes;
  for (int i = 0; i < count; ++i) {
    ASSIGN_OR_RETURN(shapes.emplace_back(), ParseShape(TextOf(messages[i], lengths[i])));
  }
  return shapes;
}

}  // namespace

}  // namespace runnel

using runnel::ListAttr;
using runnel::TextOf;

TF_OperationDescription* TF_NewOperation(TF_Graph* graph, const char* op, const char* name) {
  return runnel::OrNull<TF_OperationDescription>(
      [&] { return new TF_OperationDescription{{}, graph->graph, {.name = name, .op = op}}; });
}

TF_Operation* TF_FinishOperation(TF_OperationDescription* description, TF_Status* status) {
  const std::unique_ptr<TF_OperationDescription> owned(description);
  return runnel::Report<TF_Operation*>(status, nullptr, [&] { return runnel::Finish(*owned); });
}

TF_OperationDescription* TF_NewOperationLocked(TF_Graph* graph, const char* op, const char* name) {
  return TF_NewOperation(graph, op, name);
}

TF_Operation* TF_FinishOperationLocked(TF_OperationDescription* description, TF_Status* status) {
  return TF_FinishOperation(description, status);
}

void TF_AddInput(TF_OperationDescription* description, TF_Output input) {
  runnel::Defer(description->first_error,
                [&] { runnel::AddInputs(*description, /*is_list=*/false, {&input, 1}); });
}

void TF_AddInputList(TF_OperationDescription* description, const TF_Output* inputs, int count) {
  runnel::Defer(description->first_error, [&] {
    runnel::AddInputs(*description, /*is_list=*/true, runnel::ArrayOf(inputs, count));
  });
}

void TF_AddControlInput(TF_OperationDescription* description, TF_Operation* source) {
  runnel::Defer(description->first_error, [&] { description->control_inputs.push_back(source); });
}

void TF_SetDevice(TF_OperationDescription* description, const char* device) {
  runnel::Defer(description->first_error, [&] { description->node.device = device; });
}

void TF_ColocateWith(TF_OperationDescription* description, TF_Operation* other) {
  description->SetAttr("_class", nullptr, [&]() -> absl::StatusOr<runnel::AttrValue> {
    ASSIGN_OR_RETURN(const runnel::Node* node, description->graph->NodeOf(other));
    const std::span<const std::string> known = description->attrs["_class"].strings();
    std::vector<std::string> all(known.begin(), known.end());
    all.push_back("loc:@" + node->name);
    return all;
  });
}

void TF_SetAttrInt(TF_OperationDescription* description, const char* name, int64_t value) {
  description->SetAttr(name, nullptr, [&] { return value; });
}

void TF_SetAttrFloat(TF_OperationDescription* description, const char* name, float value) {
  description->SetAttr(name, nullptr, [&] { return value; });
}

void TF_SetAttrBool(TF_OperationDescription* description, const char* name, unsigned char value) {
  description->SetAttr(name, nullptr, [&] { return value != 0; });
}

void TF_SetAttrType(TF_OperationDescription* description, const char* name, TF_DataType value) {
  description->SetAttr(name, nullptr, [&] { return runnel::TypeAttr(value); });
}

void TF_SetAttrString(TF_OperationDescription* description, const char* name, const void* value,
                      size_t length) {
  description->SetAttr(name, nullptr, [&] { return TextOf(value, length); });
}

void TF_SetAttrTensor(TF_OperationDescription* description, const char* name, TF_Tensor* value,
                      TF_Status* status) {
  description->SetAttr(name, status, [&] { return runnel::TensorAttr(value); });
}

void TF_SetAttrIntList(TF_OperationDescription* description, const char* name,
                       const int64_t* values, int count) {
  description->SetAttr(name, nullptr, [&] { return ListAttr(values, count); });
}

void TF_SetAttrFloatList(TF_OperationDescription* description, const char* name,
                         const float* values, int count) {
  description->SetAttr(name, nullptr, [&] { return ListAttr(values, count); });
}

void TF_SetAttrBoolList(TF_OperationDescription* description, const char* name,
                        const unsigned char* values, int count) {
  description->SetAttr(name, nullptr, [&] { return ListAttr(values, count); });
}

void TF_SetAttrTypeList(TF_OperationDescription* description, const char* name,
                        const TF_DataType* values, int count) {
  description->SetAttr(name, nullptr, [&] { return ListAttr(values, count); });
}

void TF_SetAttrStringList(TF_OperationDescription* description, const char* name,
                          const void* const* values, const size_t* lengths, int count) {
  description->SetAttr(name, nullptr,
                       [&] { return runnel::StringListAttr(values, lengths, count); });
}

void TF_SetAttrShape(TF_OperationDescription* description, const char* name, const int64_t* dims,
                     int num_dims) {
  description->SetAttr(name, nullptr, [&] { return runnel::ShapeAttr(dims, num_dims); });
}

void TF_SetAttrShapeList(TF_OperationDescription* description, const char* name,
                         const int64_t* const* dims, const int* num_dims, int count) {
  description->SetAttr(name, nullptr, [&] { return runnel::ShapeListAttr(dims, num_dims, count); });
}

void TF_SetAttrTensorList(TF_OperationDescription* description, const char* name,
                          TF_Tensor* const* values, int count, TF_Status* status) {
  description->SetAttr(name, status, [&] { return runnel::TensorListAttr(values, count); });
}

void TF_SetAttrFuncName(TF_OperationDescription* description, const char* name,
                        const char* function, size_t length) {
  description->SetAttr(name, nullptr,
                       [&] { return runnel::FunctionRef{TextOf(function, length)}; });
}

void TF_SetAttrPlaceholder(TF_OperationDescription* description, const char* name,
                           const char* placeholder) {
  description->SetAttr(name, nullptr, [&] { return runnel::AttrValue::Placeholder(placeholder); });
}

void TF_SetAttrValueProto(TF_OperationDescription* description, const char* name,
                          const void* message, size_t length, TF_Status* status) {
  description->SetAttr(name, status,
                       [&] { return runnel::ParseAttrValue(TextOf(message, length)); });
}

void TF_SetAttrTensorShapeProto(TF_OperationDescription* description, const char* name,
                                const void* message, size_t length, TF_Status* status) {
  description->SetAttr(name, status, [&] { return runnel::ParseShape(TextOf(message, length)); });
}

void TF_SetAttrTensorShapeProtoList(TF_OperationDescription* description, const char* name,
                                    const void* const* messages, const size_t* lengths, int count,
                                    TF_Status* status) {
  description->SetAttr(name, status, [&] { return runnel::ParseShapes(messages, lengths, count); });
}
