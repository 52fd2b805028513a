// An operation's signature and edges.

#include <algorithm>
#include <ranges>

#include "absl/synchronization/mutex.h"
#include "api/c/c_attr_value.h"
#include "api/c/c_buffer.h"
#include "api/c/c_status.h"
#include "api/c/client_graph.h"
#include "common_runtime/formats/fragments.h"
#include "common_runtime/formats/tensor_proto.h"
#include "framework/base/errors.h"
#include "framework/graph/resolve.h"

namespace runnel {

namespace {

TF_DataType TypeAt(const std::vector<DataType>& types, int index, bool is_ref) {
  if (index < 0 || index >= std::ssize(types)) return TF_DataType{};
  return static_cast<TF_DataType>(static_cast<int>(types[index]) +
                                  (is_ref ? kRefDataTypeOffset : 0));
}

int ListLength(const Node& node, std::vector<ArgDef> OpDef::* args, const char* name,
               TF_Status* status) {
  return Report<int>(status, -1, [&]() -> absl::StatusOr<int> {
    RETURN_IF_ERROR(WithContext(node.status, node.Describe()));
    return ArgumentLength(node.def->*args, node.attrs, name);
  });
}

template <typename Range, typename T>
int Give(Range&& values, T* into, int limit) {
  int count = 0;
  for (const T& value : values) {
    if (count < limit) into[count] = value;
    ++count;
  }
  return count;
}

}  // namespace

}  // namespace runnel

const char* TF_OperationName(TF_Operation* operation) { return operation->node->name.c_str(); }

const char* TF_OperationOpType(TF_Operation* operation) { return operation->node->op.c_str(); }

const char* TF_OperationDevice(TF_Operation* operation) { return operation->node->device.c_str(); }

int TF_OperationNumInputs(TF_Operation* operation) { return operation->node->num_inputs(); }

int TF_OperationNumOutputs(TF_Operation* operation) { return operation->node->num_outputs(); }

TF_DataType TF_OperationInputType(TF_Input input) {
  const runnel::Node& node = *input.oper->node;
  return runnel::TypeAt(node.input_types, input.index, runnel::IsRefInput(node, input.index));
}

TF_DataType TF_OperationOutputType(TF_Output output) {
  const runnel::Node& node = *output.oper->node;
  return runnel::TypeAt(node.output_types, output.index, runnel::IsRefOutput(node, output.index));
}

int TF_OperationInputListLength(TF_Operation* operation, const char* argument, TF_Status* status) {
  return runnel::ListLength(*operation->node, &runnel::OpDef::inputs, argument, status);
}

int TF_OperationOutputListLength(TF_Operation* operation, const char* argument, TF_Status* status) {
  return runnel::ListLength(*operation->node, &runnel::OpDef::outputs, argument, status);
}

TF_Output TF_OperationInput(TF_Input input) {
  const runnel::Node& node = *input.oper->node;
  if (input.index < 0 || input.index >= node.num_inputs()) return {nullptr, -1};
  return input.oper->graph->OutputOf(node.inputs[input.index]);
}

void TF_OperationAllInputs(TF_Operation* operation, TF_Output* inputs, int limit) {
  for (int i = 0; i < std::min(limit, operation->node->num_inputs()); ++i)
    inputs[i] = TF_OperationInput({operation, i});
}

int TF_OperationOutputConsumers(TF_Output output, TF_Input* consumers, int limit) {
  const absl::MutexLock lock(output.oper->graph->mutex());
  const auto takes_it = [&](TF_Input input) {
    return input.oper->node->inputs[input.index].index == output.index;
  };
  return runnel::Give(output.oper->consumers | std::views::filter(takes_it), consumers, limit);
}

int TF_OperationOutputNumConsumers(TF_Output output) {
  return TF_OperationOutputConsumers(output, nullptr, 0);
}

int TF_OperationGetControlInputs(TF_Operation* operation, TF_Operation** sources, int limit) {
  const auto operation_of = [&](const runnel::Node* source) {
    return operation->graph->OperationOf(source);
  };
  return runnel::Give(operation->node->control_inputs | std::views::transform(operation_of),
                      sources, limit);
}

int TF_OperationNumControlInputs(TF_Operation* operation) {
  return TF_OperationGetControlInputs(operation, nullptr, 0);
}

int TF_OperationGetControlOutputs(TF_Operation* operation, TF_Operation** consumers, int limit) {
  const absl::MutexLock lock(operation->graph->mutex());
  return runnel::Give(operation->control_consumers, consumers, limit);
}

int TF_OperationNumControlOutputs(TF_Operation* operation) {
  return TF_OperationGetControlOutputs(operation, nullptr, 0);
}

void TF_OperationToNodeDef(TF_Operation* operation, TF_Buffer* node_def, TF_Status* status) {
  runnel::Report(status, [&] {
    return runnel::FillBuffer(node_def,
                              runnel::SerializeNodeDef(runnel::ExportNode(*operation->node)));
  });
}
