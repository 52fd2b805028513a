#include <map>
#include <utility>
#include <vector>

#include "api/c/c_buffer.h"
#include "api/c/c_status.h"
#include "api/c/client_graph.h"
#include "framework/base/errors.h"
#include "tensorflow/c/c_api_experimental.h"

struct TF_ImportGraphDefOptions {
  runnel::ImportOptions options;
  // These can be checked only against the graph.
  std::map<runnel::TensorName, TF_Output> replacements;
  std::vector<const TF_Operation*> control_inputs;
  absl::Status first_error;
};

struct TF_ImportGraphDefResults {
  std::vector<TF_Output> outputs;
  std::vector<TF_Operation*> operations;
  std::vector<runnel::TensorName> unknown;
  std::vector<const char*> unknown_names;
  std::vector<int> unknown_indices;
};

namespace runnel {

namespace {

absl::StatusOr<ImportOptions> OptionsFor(const ClientGraph& graph,
                                         const TF_ImportGraphDefOptions* given) {
  if (given == nullptr) return ImportOptions();
  RETURN_IF_ERROR(given->first_error);
  ImportOptions options = given->options;
  ASSIGN_OR_RETURN(options.control_inputs, graph.NodesOf(given->control_inputs));
  for (const auto& [name, output] : given->replacements) {
    if (name.second == kControlIndex) {
      ASSIGN_OR_RETURN(options.replacements[name].node, graph.NodeOf(output.oper));
    } else {
      ASSIGN_OR_RETURN(options.replacements[name], graph.EdgeOf(output));
    }
  }
  return options;
}

absl::StatusOr<TF_ImportGraphDefResults> Import(ClientGraph& graph, const TF_Buffer* bytes,
                                                const TF_ImportGraphDefOptions* given) {
  ASSIGN_OR_RETURN(const ImportOptions options, OptionsFor(graph, given));
  ASSIGN_OR_RETURN(GraphDef def, ParseGraphDef(BytesOf(bytes)));
  ASSIGN_OR_RETURN(Imported imported, graph.Import(std::move(def), options));
  TF_ImportGraphDefResults results;
  for (const Edge& edge : imported.outputs) results.outputs.push_back(graph.OutputOf(edge));
  for (const Node* node : imported.nodes) results.operations.push_back(graph.OperationOf(node));
  results.unknown = std::move(imported.unknown_replacements);
  for (const auto& [name, index] : results.unknown) {
    results.unknown_names.push_back(name.c_str());
    results.unknown_indices.push_back(index);
  }
  return results;
}

}  // namespace

}  // namespace runnel

TF_ImportGraphDefOptions* TF_NewImportGraphDefOptions() {
  return new (std::nothrow) TF_ImportGraphDefOptions;
}

void TF_DeleteImportGraphDefOptions(TF_ImportGraphDefOptions* options) { delete options; }

void TF_ImportGraphDefOptionsSetPrefix(TF_ImportGraphDefOptions* options, const char* prefix) {
  runnel::Defer(options->first_error, [&] { options->options.prefix = prefix; });
}

void TF_ImportGraphDefOptionsSetDefaultDevice(TF_ImportGraphDefOptions* options,
                                              const char* device) {
  runnel::Defer(options->first_error, [&] { options->options.default_device = device; });
}

void TF_ImportGraphDefOptionsSetUniquifyNames(TF_ImportGraphDefOptions* options,
                                              unsigned char enable) {
  options->options.uniquify_names = enable != 0;
}

void TF_ImportGraphDefOptionsSetUniquifyPrefix(TF_ImportGraphDefOptions* options,
                                               unsigned char enable) {
  options->options.uniquify_prefix = enable != 0;
}

void TF_ImportGraphDefOptionsSetValidateColocationConstraints(TF_ImportGraphDefOptions* /*options*/,
                                                              unsigned char /*enable*/) {}

void TF_ImportGraphDefOptionsAddInputMapping(TF_ImportGraphDefOptions* options, const char* name,
                                             int index, TF_Output replacement) {
  runnel::Defer(options->first_error, [&] { options->replacements[{name, index}] = replacement; });
}

void TF_ImportGraphDefOptionsRemapControlDependency(TF_ImportGraphDefOptions* options,
                                                    const char* name, TF_Operation* replacement) {
  runnel::Defer(options->first_error, [&] {
    options->replacements[{name, runnel::kControlIndex}] = {replacement, runnel::kControlIndex};
  });
}

void TF_ImportGraphDefOptionsAddControlDependency(TF_ImportGraphDefOptions* options,
                                                  TF_Operation* source) {
  runnel::Defer(options->first_error, [&] { options->control_inputs.push_back(source); });
}

void TF_ImportGraphDefOptionsAddReturnOutput(TF_ImportGraphDefOptions* options, const char* name,
                                             int index) {
  runnel::Defer(options->first_error,
                [&] { options->options.wanted_outputs.emplace_back(name, index); });
}

void TF_ImportGraphDefOptionsAddReturnOperation(TF_ImportGraphDefOptions* options,
                                                const char* name) {
  runnel::Defer(options->first_error, [&] { options->options.wanted_nodes.emplace_back(name); });
}

int TF_ImportGraphDefOptionsNumReturnOutputs(const TF_ImportGraphDefOptions* options) {
  return static_cast<int>(options->options.wanted_outputs.size());
}

int TF_ImportGraphDefOptionsNumReturnOperations(const TF_ImportGraphDefOptions* options) {
  return static_cast<int>(options->options.wanted_nodes.size());
}

void TF_GraphImportGraphDef(TF_Graph* graph, const TF_Buffer* graph_def,
                            const TF_ImportGraphDefOptions* options, TF_Status* status) {
  runnel::Report(status,
                 [&] { return runnel::Import(*graph->graph, graph_def, options).status(); });
}

void TF_GraphImportGraphDefWithReturnOutputs(TF_Graph* graph, const TF_Buffer* graph_def,
                                             const TF_ImportGraphDefOptions* options,
                                             TF_Output* outputs, int num_outputs,
                                             TF_Status* status) {
  runnel::Report(status, [&]() -> absl::Status {
    const int wanted = options == nullptr ? 0 : TF_ImportGraphDefOptionsNumReturnOutputs(options);
    if (num_outputs != wanted)
      return runnel::InvalidArgument("there is room for %d outputs, but the options ask for %d",
                                     num_outputs, wanted);
    ASSIGN_OR_RETURN(const TF_ImportGraphDefResults results,
                     runnel::Import(*graph->graph, graph_def, options));
    std::ranges::copy(results.outputs, outputs);
    return absl::OkStatus();
  });
}

TF_ImportGraphDefResults* TF_GraphImportGraphDefWithResults(TF_Graph* graph,
                                                            const TF_Buffer* graph_def,
                                                            const TF_ImportGraphDefOptions* options,
                                                            TF_Status* status) {
  return runnel::ReportNew<TF_ImportGraphDefResults>(
      status, [&] { return runnel::Import(*graph->graph, graph_def, options); });
}

void TF_ImportGraphDefResultsReturnOutputs(TF_ImportGraphDefResults* results, int* count,
                                           TF_Output** outputs) {
  *count = static_cast<int>(results->outputs.size());
  *outputs = results->outputs.data();
}

void TF_ImportGraphDefResultsReturnOperations(TF_ImportGraphDefResults* results, int* count,
                                              TF_Operation*** operations) {
  *count = static_cast<int>(results->operations.size());
  *operations = results->operations.data();
}

void TF_ImportGraphDefResultsMissingUnusedInputMappings(TF_ImportGraphDefResults* results,
                                                        int* count, const char*** names,
                                                        int** indices) {
  *count = static_cast<int>(results->unknown.size());
  *names = results->unknown_names.data();
  *indices = results->unknown_indices.data();
}

void TF_DeleteImportGraphDefResults(TF_ImportGraphDefResults* results) { delete results; }
