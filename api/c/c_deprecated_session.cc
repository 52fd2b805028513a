// TensorFlow's older kind of session, as a graph and a session of the present kind.

#include <algorithm>
#include <memory>
#include <vector>

#include "api/c/c_status.h"
#include "api/c/client_graph.h"
#include "framework/errors.h"
#include "tensorflow/c/c_api.h"

struct TF_DeprecatedSession {
  TF_Graph graph = {std::make_shared<runnel::ClientGraph>()};
  TF_Session* session = nullptr;
};

namespace runnel {
namespace {

absl::StatusOr<std::vector<TF_Output>> FindTensors(ClientGraph& graph, const char** names,
                                                   int count) {
  std::vector<TF_Output> outputs;
  for (const char* name : ArrayOf(names, count)) {
    ASSIGN_OR_RETURN(const Edge edge, graph.model()->FindTensor(name));
    outputs.push_back(graph.OutputOf(edge));
  }
  return outputs;
}

}  // namespace
}  // namespace runnel

TF_DeprecatedSession* TF_NewDeprecatedSession(const TF_SessionOptions* options, TF_Status* status) {
  auto* made =
      runnel::ReportNew<TF_DeprecatedSession>(status, [] { return TF_DeprecatedSession(); });
  if (made == nullptr) return nullptr;
  made->session = TF_NewSession(&made->graph, options, status);
  if (made->session != nullptr) return made;
  delete made;
  return nullptr;
}

void TF_ExtendGraph(TF_DeprecatedSession* session, const void* graph_def, size_t length,
                    TF_Status* status) {
  runnel::Report(status, [&]() -> absl::Status {
    ASSIGN_OR_RETURN(runnel::GraphDef def,
                     runnel::ParseGraphDef({static_cast<const char*>(graph_def), length}));
    return session->graph.graph->Extend(std::move(def));
  });
}

void TF_Run(TF_DeprecatedSession* session, const TF_Buffer* run_options, const char** input_names,
            TF_Tensor** inputs, int num_inputs, const char** output_names, TF_Tensor** outputs,
            int num_outputs, const char** target_names, int num_targets, TF_Buffer* run_metadata,
            TF_Status* status) {
  std::fill_n(outputs, num_outputs, nullptr);
  std::vector<TF_Output> feeds, fetches;
  std::vector<const TF_Operation*> targets;
  const bool is_found = runnel::Report<bool>(status, false, [&]() -> absl::StatusOr<bool> {
    runnel::ClientGraph& graph = *session->graph.graph;
    ASSIGN_OR_RETURN(feeds, runnel::FindTensors(graph, input_names, num_inputs));
    ASSIGN_OR_RETURN(fetches, runnel::FindTensors(graph, output_names, num_outputs));
    for (const char* name : runnel::ArrayOf(target_names, num_targets)) {
      if (targets.emplace_back(TF_GraphOperationByName(&session->graph, name)) == nullptr)
        return runnel::NotFound("the graph has no node named '%s'", name);
    }
    return true;
  });
  if (!is_found) return;
  TF_SessionRun(session->session, run_options, feeds.data(), inputs, num_inputs, fetches.data(),
                outputs, num_outputs, targets.data(), num_targets, run_metadata, status);
}

TF_DeviceList* TF_DeprecatedSessionListDevices(TF_DeprecatedSession* session, TF_Status* status) {
  return TF_SessionListDevices(session->session, status);
}

void TF_CloseDeprecatedSession(TF_DeprecatedSession* session, TF_Status* status) {
  TF_CloseSession(session == nullptr ? nullptr : session->session, status);
}

void TF_DeleteDeprecatedSession(TF_DeprecatedSession* session, TF_Status* status) {
  TF_DeleteSession(session == nullptr ? nullptr : session->session, status);
  delete session;
}
