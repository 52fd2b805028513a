// A graph as a whole, and what is known of its tensors before a run.

#include <algorithm>

#include "api/c/c_attr_value.h"
#include "api/c/c_buffer.h"
#include "api/c/c_status.h"
#include "api/c/c_tensor.h"
#include "api/c/client_graph.h"
#include "api/engine/settings.h"
#include "common_runtime/formats/client_messages.h"
#include "common_runtime/formats/fragments.h"
#include "common_runtime/graph/calls.h"
#include "common_runtime/graph/order.h"
#include "common_runtime/session/session.h"
#include "framework/base/errors.h"

namespace runnel {

namespace {

absl::StatusOr<Shape> StaticShapeOf(ClientGraph& graph, TF_Output output) {
  ASSIGN_OR_RETURN(const Edge edge, graph.EdgeOf(output));
  return graph.Infer(edge).shape;
}

// No value if a feed or state can change it.
absl::StatusOr<Tensor> ConstantValueOf(ClientGraph& graph, const Edge& edge) {
  if (const StaticTensor known = graph.Infer(edge); known.value.has_value() && !known.is_partial)
    return known.value.Copy();
  const auto is_constant = [](const Node* node) {
    return node->status.ok() && IsPure(*node) && !node->op.starts_with("Placeholder");
  };
  Tensor value;
  if (!std::ranges::all_of(Ancestors(graph.model()->Read().graph, {&edge.node, 1}), is_constant))
    return value;
  Session session(graph.model(), {.device = &CpuDevice(), .threads = 1});
  RETURN_IF_ERROR(session.Run({.fetches = {&edge, 1}}, {}, {&value, 1}, {.once = true}));
  return value;
}

}  // namespace

}  // namespace runnel

using runnel::Report;

TF_Graph* TF_NewGraph() {
  return runnel::OrNull<TF_Graph>(
      [] { return new TF_Graph{std::make_shared<runnel::ClientGraph>()}; });
}

void TF_DeleteGraph(TF_Graph* graph) { delete graph; }

TF_Operation* TF_GraphOperationByName(TF_Graph* graph, const char* name) {
  return graph->graph->OperationOf(graph->graph->model()->FindNode(name));
}

TF_Operation* TF_GraphNextOperation(TF_Graph* graph, size_t* position) {
  // Clients print the position, which in TensorFlow counts a hidden source and sink.
  const size_t index = *position == 0 ? 0 : *position - 1;
  TF_Operation* operation = graph->graph->OperationAt(index);
  if (operation != nullptr) *position = index + 2;
  return operation;
}

int TF_GraphGetTensorNumDims(TF_Graph* graph, TF_Output output, TF_Status* status) {
  return Report<int>(status, -1, [&]() -> absl::StatusOr<int> {
    ASSIGN_OR_RETURN(const runnel::Shape shape, runnel::StaticShapeOf(*graph->graph, output));
    return shape.has_rank() ? shape.rank() : -1;
  });
}

void TF_GraphGetTensorShape(TF_Graph* graph, TF_Output output, int64_t* dims, int num_dims,
                            TF_Status* status) {
  Report(status, [&]() -> absl::Status {
    ASSIGN_OR_RETURN(const runnel::Shape shape, runnel::StaticShapeOf(*graph->graph, output));
    if (num_dims != (shape.has_rank() ? shape.rank() : -1))
      return runnel::InvalidArgument("num_dims is %d, but the shape is %v", num_dims, shape);
    std::ranges::copy(shape.dims(), dims);
    return absl::OkStatus();
  });
}

void TF_GraphSetTensorShape(TF_Graph* graph, TF_Output output, const int64_t* dims, int num_dims,
                            TF_Status* status) {
  Report(status, [&]() -> absl::Status {
    ASSIGN_OR_RETURN(const runnel::Edge edge, graph->graph->EdgeOf(output));
    ASSIGN_OR_RETURN(const runnel::AttrValue shape, runnel::ShapeAttr(dims, num_dims));
    return graph->graph->RefineShape(edge, shape.shape());
  });
}

unsigned char TF_TryEvaluateConstant(TF_Graph* graph, TF_Output output, TF_Tensor** result,
                                     TF_Status* status) {
  *result = Report<TF_Tensor*>(status, nullptr, [&]() -> absl::StatusOr<TF_Tensor*> {
    ASSIGN_OR_RETURN(const runnel::Edge edge, graph->graph->EdgeOf(output));
    ASSIGN_OR_RETURN(runnel::Tensor value, runnel::ConstantValueOf(*graph->graph, edge));
    if (!value.has_value()) return nullptr;
    return runnel::NewCTensor(std::move(value));
  });
  return *result != nullptr ? 1 : 0;
}

void TF_GraphToGraphDef(TF_Graph* graph, TF_Buffer* graph_def, TF_Status* status) {
  Report(status, [&]() -> absl::Status {
    ASSIGN_OR_RETURN(const std::string bytes,
                     runnel::SerializeGraphDef(graph->graph->model()->Export()));
    return runnel::FillBuffer(graph_def, bytes);
  });
}

void TF_GraphVersions(TF_Graph* /*graph*/, TF_Buffer* version_def, TF_Status* status) {
  Report(status, [&] { return runnel::FillBuffer(version_def, runnel::SerializeVersions()); });
}

TF_Buffer* TF_GetHandleShapeAndType(TF_Graph* graph, TF_Output output) {
  return runnel::NewBuffer(nullptr, [&]() -> absl::StatusOr<std::string> {
    ASSIGN_OR_RETURN(const runnel::Edge edge, graph->graph->EdgeOf(output));
    return runnel::SerializeHandleData(graph->graph->ContentsOf(edge));
  });
}

void TF_SetHandleShapeAndType(TF_Graph* graph, TF_Output output, const void* message, size_t length,
                              TF_Status* status) {
  Report(status, [&]() -> absl::Status {
    ASSIGN_OR_RETURN(const runnel::Edge edge, graph->graph->EdgeOf(output));
    ASSIGN_OR_RETURN(std::vector<runnel::HandleContent> contents,
                     runnel::ParseHandleData(runnel::TextOf(message, length)));
    graph->graph->DeclareContents(edge, std::move(contents));
    return absl::OkStatus();
  });
}

void TF_SetRequireShapeInferenceFns(TF_Graph* /*graph*/, bool /*require*/) {}
