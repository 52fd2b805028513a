#include "api/c/c_function.h"

#include <algorithm>
#include <functional>
#include <map>
#include <utility>

#include "absl/strings/str_cat.h"
#include "api/c/c_attr_value.h"
#include "api/c/c_buffer.h"
#include "api/c/c_status.h"
#include "api/c/client_graph.h"
#include "common_runtime/formats/fragments.h"
#include "common_runtime/graph/expand_loops.h"
#include "common_runtime/graph/graph_to_function.h"
#include "framework/base/errors.h"
#include "tensorflow/c/c_api_experimental.h"

namespace runnel {

namespace {

std::vector<Node*> AllNodesBut(const ClientGraph& graph, std::span<const Edge> inputs) {
  std::vector<Node*> nodes = graph.model()->Read().graph.nodes();
  std::erase_if(nodes, [&](Node* node) {
    return node->num_outputs() <= 1 && std::ranges::count(inputs, node->output()) > 0;
  });
  return nodes;
}

absl::Status RenameOutputs(Function& function, const char* const* names) {
  if (names == nullptr) return absl::OkStatus();
  std::map<std::string, std::string> results;
  for (ArgDef& output : function.signature.outputs) {
    const std::string source = function.results.at(output.name);
    output.name = *names++;
    if (!results.emplace(output.name, source).second)
      return InvalidArgument("two outputs are named '%s'", output.name);
  }
  function.results = std::move(results);
  return absl::OkStatus();
}

absl::Status RenameControlOutputs(Function& function, std::span<Node* const> nodes,
                                  const char* const* names) {
  if (names == nullptr) return absl::OkStatus();
  // A node keeps its name in the function unless an argument has that.
  for (const Node* node : nodes) {
    auto entry = function.control_results.extract(node->name);
    const char* const name = *names++;
    if (entry.empty()) continue;
    entry.key() = name;
    if (!function.control_results.insert(std::move(entry)).inserted)
      return InvalidArgument("two control outputs are named '%s'", name);
  }
  return absl::OkStatus();
}

absl::Status CopyFunction(ClientGraph& graph, Function function, const Function* gradient) {
  if (gradient == nullptr)
    return graph.Import({.nodes = {}, .functions = {std::move(function)}}).status();
  std::optional<std::string> old_link;
  {
    const ModelGraph::View view = graph.model()->Read();
    if (const Function* known = view.library.Find(function.name()))
      old_link = known->attrs[kGradientAttr].text();
  }
  if (!old_link.value_or("").empty() && *old_link != gradient->name())
    return InvalidArgument("function '%s' has the gradient '%s' already", function.name(),
                           *old_link);
  function.attrs.Set(kGradientAttr, gradient->name());
  RETURN_IF_ERROR(graph.Import({.nodes = {}, .functions = {function, *gradient}}).status());
  return old_link == "" ? graph.ReplaceFunction(function.name(), function) : absl::OkStatus();
}

}  // namespace

void AppendHashToName(Function& function) {
  const size_t hash = std::hash<std::string>()(SerializeFunction(function));
  absl::StrAppend(&function.signature.name, "_", absl::Hex(hash));
}

}  // namespace runnel

using runnel::ArrayOf;
using runnel::Report;

TF_Function* TF_GraphToFunctionWithControlOutputs(
    const TF_Graph* graph, const char* name, unsigned char append_hash, int num_operations,
    const TF_Operation* const* operations, int num_inputs, const TF_Output* inputs, int num_outputs,
    const TF_Output* outputs, const char* const* output_names, int num_control_outputs,
    const TF_Operation* const* control_outputs, const char* const* control_output_names,
    const TF_FunctionOptions* /*options*/, const char* /*description*/, TF_Status* status) {
  return runnel::ReportNew<TF_Function>(status, [&]() -> absl::StatusOr<TF_Function> {
    const runnel::ClientGraph& source = *graph->graph;
    runnel::Subgraph body;
    ASSIGN_OR_RETURN(body.inputs, source.EdgesOf(ArrayOf(inputs, num_inputs)));
    ASSIGN_OR_RETURN(body.outputs, source.EdgesOf(ArrayOf(outputs, num_outputs)));
    ASSIGN_OR_RETURN(body.control_outputs,
                     source.NodesOf(ArrayOf(control_outputs, num_control_outputs)));
    ASSIGN_OR_RETURN(body.nodes, source.NodesOf(ArrayOf(operations, num_operations)));
    if (num_operations < 0) body.nodes = runnel::AllNodesBut(source, body.inputs);
    runnel::Graph copies;
    RETURN_IF_ERROR(runnel::ExpandOwnedLoops(body, source.model()->Read().library, copies));
    ASSIGN_OR_RETURN(runnel::Function function, runnel::GraphToFunction(name, body));
    RETURN_IF_ERROR(runnel::RenameOutputs(function, output_names));
    RETURN_IF_ERROR(
        runnel::RenameControlOutputs(function, body.control_outputs, control_output_names));
    if (append_hash != 0) runnel::AppendHashToName(function);
    return TF_Function{std::move(function)};
  });
}

TF_Function* TF_GraphToFunction(const TF_Graph* graph, const char* name, unsigned char append_hash,
                                int num_operations, const TF_Operation* const* operations,
                                int num_inputs, const TF_Output* inputs, int num_outputs,
                                const TF_Output* outputs, const char* const* output_names,
                                const TF_FunctionOptions* options, const char* description,
                                TF_Status* status) {
  return TF_GraphToFunctionWithControlOutputs(
      graph, name, append_hash, num_operations, operations, num_inputs, inputs, num_outputs,
      outputs, output_names, 0, nullptr, nullptr, options, description, status);
}

TF_Function* TF_FunctionImportFunctionDef(const void* message, size_t length, TF_Status* status) {
  return runnel::ReportNew<TF_Function>(status, [&]() -> absl::StatusOr<TF_Function> {
    ASSIGN_OR_RETURN(runnel::Function function,
                     runnel::ParseFunction(runnel::TextOf(message, length)));
    return TF_Function{std::move(function)};
  });
}

void TF_DeleteFunction(TF_Function* function) { delete function; }

const char* TF_FunctionName(TF_Function* function) { return function->function.name().c_str(); }

void TF_FunctionToFunctionDef(TF_Function* function, TF_Buffer* function_def, TF_Status* status) {
  Report(status, [&] {
    return runnel::FillBuffer(function_def, runnel::SerializeFunction(function->function));
  });
}

void TF_FunctionSetAttrValueProto(TF_Function* function, const char* name, const void* message,
                                  size_t length, TF_Status* status) {
  Report(status, [&]() -> absl::Status {
    ASSIGN_OR_RETURN(runnel::AttrValue value,
                     runnel::ParseAttrValue(runnel::TextOf(message, length)));
    function->function.attrs.Set(name, std::move(value));
    return absl::OkStatus();
  });
}

void TF_FunctionGetAttrValueProto(TF_Function* function, const char* name, TF_Buffer* attr_value,
                                  TF_Status* status) {
  Report(status, [&] {
    const runnel::AttrValue* value = function->function.attrs.Find(name);
    if (value == nullptr)
      return runnel::InvalidArgument("function '%s' has no attribute '%s'",
                                     function->function.name(), name);
    return runnel::FillBuffer(attr_value, runnel::SerializeAttrValue(*value));
  });
}

void TF_GraphCopyFunction(TF_Graph* graph, const TF_Function* function, const TF_Function* gradient,
                          TF_Status* status) {
  Report(status, [&] {
    if (function == nullptr) return runnel::InvalidArgument("the function is null");
    return runnel::CopyFunction(*graph->graph, function->function,
                                gradient == nullptr ? nullptr : &gradient->function);
  });
}

int TF_GraphNumFunctions(TF_Graph* graph) {
  return static_cast<int>(graph->graph->model()->Read().library.functions().size());
}

int TF_GraphGetFunctions(TF_Graph* graph, TF_Function** functions, int limit, TF_Status* status) {
  int count = 0;
  Report(status, [&] {
    const runnel::ModelGraph::View view = graph->graph->model()->Read();
    for (const auto& [name, function] : view.library.functions()) {
      if (count >= limit) break;
      functions[count] = new TF_Function{*function};
      functions[count++]->function.attrs.Erase(runnel::kGradientAttr);
    }
    return absl::OkStatus();
  });
  return count;
}

void TF_GraphRemoveFunction(TF_Graph* graph, const char* name, TF_Status* status) {
  Report(status, [&] { return graph->graph->ReplaceFunction(name, std::nullopt); });
}
