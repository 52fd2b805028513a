// Changes to operations that are in a graph already.
#include <string>

#include "api/c/c_buffer.h"
#include "api/c/c_status.h"
#include "api/c/client_graph.h"
#include "common_runtime/formats/fragments.h"
#include "framework/base/errors.h"
#include "tensorflow/c/c_api.h"

namespace runnel {
namespace {

absl::Status Change(TF_Graph* graph, const TF_Operation* operation,
                    absl::FunctionRef<void(Node&)> change) {
  ASSIGN_OR_RETURN(Node* const node, graph->graph->NodeOf(operation));
  graph->graph->Change(*node, [&] { change(*node); });
  return absl::OkStatus();
}

absl::Status CheckReplacement(ClientGraph& graph, const Node& node, int index, const Edge& source) {
  if (index < 0 || index >= node.num_inputs())
    return absl::OutOfRangeError(absl::StrFormat("%s has no input %d", node.Describe(), index));
  const Edge input = node.inputs[index];
  const Shape old_shape = graph.Infer(input).shape, new_shape = graph.Infer(source).shape;
  if (source.dtype() == input.dtype() && Compatible(new_shape, old_shape)) return absl::OkStatus();
  return InvalidArgument("input %d of %s is %v%v, and cannot be '%s', which is %v%v", index,
                         node.Describe(), input.dtype(), old_shape, source.name(), source.dtype(),
                         new_shape);
}

}  // namespace
}  // namespace runnel

using runnel::Change;
using runnel::Node;
using runnel::Report;

void TF_UpdateEdge(TF_Graph* graph, TF_Output source, TF_Input input, TF_Status* status) {
  Report(status, [&]() -> absl::Status {
    ASSIGN_OR_RETURN(const runnel::Edge edge, graph->graph->EdgeOf(source));
    ASSIGN_OR_RETURN(const Node* consumer, graph->graph->NodeOf(input.oper));
    RETURN_IF_ERROR(runnel::CheckReplacement(*graph->graph, *consumer, input.index, edge));
    return Change(graph, input.oper, [&](Node& node) { node.inputs[input.index] = edge; });
  });
}

void TF_AddWhileInputHack(TF_Graph* graph, TF_Output source, TF_Operation* loop,
                          TF_Status* status) {
  Report(status, [&]() -> absl::Status {
    ASSIGN_OR_RETURN(const runnel::Edge edge, graph->graph->EdgeOf(source));
    ASSIGN_OR_RETURN(const Node* consumer, graph->graph->NodeOf(loop));
    if (consumer->op != "While" && consumer->op != "StatelessWhile")
      return runnel::InvalidArgument("%s is not a While", consumer->Describe());
    return Change(graph, loop, [&](Node& node) { node.inputs.push_back(edge); });
  });
}

void TF_AddOperationControlInput(TF_Graph* graph, TF_Operation* operation, TF_Operation* source) {
  Report(nullptr, [&]() -> absl::Status {
    ASSIGN_OR_RETURN(Node* const first, graph->graph->NodeOf(source));
    return Change(graph, operation, [&](Node& node) { node.AddControlInput(first); });
  });
}

void TF_RemoveAllControlInputs(TF_Graph* graph, TF_Operation* operation) {
  Report(nullptr,
         [&] { return Change(graph, operation, [](Node& node) { node.control_inputs.clear(); }); });
}

void TF_SetAttr(TF_Graph* graph, TF_Operation* operation, const char* name, TF_Buffer* attr_value,
                TF_Status* status) {
  Report(status, [&]() -> absl::Status {
    ASSIGN_OR_RETURN(const runnel::AttrValue value,
                     runnel::ParseAttrValue(runnel::BytesOf(attr_value)));
    return Change(graph, operation, [&](Node& node) { node.attrs.Set(name, value); });
  });
}

void TF_ClearAttr(TF_Graph* graph, TF_Operation* operation, const char* name, TF_Status* status) {
  Report(status,
         [&] { return Change(graph, operation, [&](Node& node) { node.attrs.Erase(name); }); });
}

void TF_SetRequestedDevice(TF_Graph* graph, TF_Operation* operation, const char* device) {
  Report(nullptr,
         [&] { return Change(graph, operation, [&](Node& node) { node.device = device; }); });
}

void TF_SetFullType(TF_Graph* /*graph*/, TF_Operation* /*operation*/,
                    const TF_Buffer* /*full_type*/) {}
