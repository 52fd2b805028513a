#include "api/c/c_graph.h"

#include <algorithm>

#include "api/c/c_buffer.h"
#include "api/c/c_status.h"
#include "api/engine/settings.h"
#include "common_runtime/float_mode.h"
#include "common_runtime/formats/tensor_proto.h"
#include "common_runtime/graph/order.h"
#include "framework/errors.h"
#include "framework/ops/standard_ops.h"
#include "framework/resolve.h"

using runnel::NodeOf;

struct TF_ImportGraphDefOptions {};

namespace runnel {
namespace {

absl::StatusOr<Shape> StaticShapeOf(TF_Graph& graph, TF_Output output) {
  Node* const node = NodeOf(output.oper);
  if (node == nullptr) return InvalidArgument("the operation is null");
  if (output.index < 0 || (node->status.ok() && output.index >= node->num_outputs())) {
    return absl::OutOfRangeError(
        absl::StrFormat("%s has no output %d", node->Describe(), output.index));
  }
  const std::lock_guard lock(graph.shapes_mutex);
  if (graph.shapes == nullptr)
    graph.shapes = std::make_unique<StaticShapes>(CpuDevice(), StaticShapes::Trust::kHints);
  const ModelGraph::View view = graph.graph->Read();
  if (node->id >= view.graph.size() || view.graph.node(node->id) != node)
    return InvalidArgument("%s is not in this graph", node->Describe());
  const ScopedFloatMode float_mode;
  graph.shapes->Infer(Ancestors(view.graph, {&node, 1},
                                [&](const Node& other) { return graph.shapes->Knows(other); }));
  return (*graph.shapes)[node->output(output.index)].shape;
}

TF_DataType TypeAt(const std::vector<DataType>& types, int index, bool is_ref) {
  if (index < 0 || index >= std::ssize(types)) return TF_DataType{};
  return static_cast<TF_DataType>(static_cast<int>(types[index]) +
                                  (is_ref ? kRefDataTypeOffset : 0));
}

}  // namespace
}  // namespace runnel

TF_Graph* TF_NewGraph() {
  return new TF_Graph{std::make_shared<runnel::ModelGraph>(runnel::StandardOps()), {}, nullptr};
}

void TF_DeleteGraph(TF_Graph* graph) { delete graph; }

TF_ImportGraphDefOptions* TF_NewImportGraphDefOptions() { return new TF_ImportGraphDefOptions; }

void TF_DeleteImportGraphDefOptions(TF_ImportGraphDefOptions* options) { delete options; }

void TF_GraphImportGraphDef(TF_Graph* graph, const TF_Buffer* graph_def,
                            const TF_ImportGraphDefOptions* /*options*/, TF_Status* status) {
  runnel::Report(status, [&]() -> absl::Status {
    ASSIGN_OR_RETURN(runnel::GraphDef def, runnel::ParseGraphDef(runnel::BytesOf(graph_def)));
    return graph->graph->Import(std::move(def));
  });
}

TF_Operation* TF_GraphOperationByName(TF_Graph* graph, const char* name) {
  return runnel::OperationOf(graph->graph->FindNode(name));
}

TF_Operation* TF_GraphNextOperation(TF_Graph* graph, size_t* position) {
  runnel::Node* node = graph->graph->NodeAt(*position);
  if (node != nullptr) ++*position;
  return runnel::OperationOf(node);
}

int TF_GraphGetTensorNumDims(TF_Graph* graph, TF_Output output, TF_Status* status) {
  int rank = -1;
  runnel::Report(status, [&]() -> absl::Status {
    ASSIGN_OR_RETURN(const runnel::Shape shape, runnel::StaticShapeOf(*graph, output));
    if (shape.has_rank()) rank = shape.rank();
    return absl::OkStatus();
  });
  return rank;
}

void TF_GraphGetTensorShape(TF_Graph* graph, TF_Output output, int64_t* dims, int num_dims,
                            TF_Status* status) {
  runnel::Report(status, [&]() -> absl::Status {
    ASSIGN_OR_RETURN(const runnel::Shape shape, runnel::StaticShapeOf(*graph, output));
    if (num_dims != (shape.has_rank() ? shape.rank() : -1))
      return runnel::InvalidArgument("num_dims is %d, but the shape is %v", num_dims, shape);
    std::ranges::copy(shape.dims(), dims);
    return absl::OkStatus();
  });
}

const char* TF_OperationName(TF_Operation* operation) { return NodeOf(operation)->name.c_str(); }

const char* TF_OperationOpType(TF_Operation* operation) { return NodeOf(operation)->op.c_str(); }

const char* TF_OperationDevice(TF_Operation* operation) {
  return NodeOf(operation)->device.c_str();
}

int TF_OperationNumInputs(TF_Operation* operation) { return NodeOf(operation)->num_inputs(); }

int TF_OperationNumOutputs(TF_Operation* operation) { return NodeOf(operation)->num_outputs(); }

TF_DataType TF_OperationInputType(TF_Input input) {
  const runnel::Node& node = *NodeOf(input.oper);
  return runnel::TypeAt(node.input_types, input.index, runnel::IsRefInput(node, input.index));
}

TF_DataType TF_OperationOutputType(TF_Output output) {
  const runnel::Node& node = *NodeOf(output.oper);
  return runnel::TypeAt(node.output_types, output.index, runnel::IsRefOutput(node, output.index));
}
