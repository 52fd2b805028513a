// TensorFlow's older kind of session, as a graph and a session of the present kind.

#include <algorithm>
#include <memory>
#include <optional>
#include <vector>

#include "api/c/c_status.h"
#include "api/c/client_graph.h"
#include "framework/base/errors.h"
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

struct NamedRequest {
  std::vector<TF_Output> feeds, fetches;
  std::vector<const TF_Operation*> targets;
};

// Nothing if a name is not found, which `status` then says.
std::optional<NamedRequest> FindAll(TF_DeprecatedSession& session, const char** input_names,
                                    int num_inputs, const char** output_names, int num_outputs,
                                    const char** target_names, int num_targets, TF_Status* status) {
  std::optional<NamedRequest> found;
  Report(status, [&]() -> absl::Status {
    NamedRequest request;
    ASSIGN_OR_RETURN(request.feeds, FindTensors(*session.graph.graph, input_names, num_inputs));
    ASSIGN_OR_RETURN(request.fetches, FindTensors(*session.graph.graph, output_names, num_outputs));
    for (const char* name : ArrayOf(target_names, num_targets)) {
      if (request.targets.emplace_back(TF_GraphOperationByName(&session.graph, name)) == nullptr)
        return NotFound("the graph has no node named '%s'", name);
    }
    found = std::move(request);
    return absl::OkStatus();
  });
  return found;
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
  runnel::Report(status, [&] {
    return session->graph.graph->ExtendWith(
        [&] { return runnel::ParseGraphDef({static_cast<const char*>(graph_def), length}); });
  });
}

void TF_Run(TF_DeprecatedSession* session, const TF_Buffer* run_options, const char** input_names,
            TF_Tensor** inputs, int num_inputs, const char** output_names, TF_Tensor** outputs,
            int num_outputs, const char** target_names, int num_targets, TF_Buffer* run_metadata,
            TF_Status* status) {
  std::fill_n(outputs, num_outputs, nullptr);
  const auto request = runnel::FindAll(*session, input_names, num_inputs, output_names, num_outputs,
                                       target_names, num_targets, status);
  if (!request.has_value()) return;
  TF_SessionRun(session->session, run_options, request->feeds.data(), inputs, num_inputs,
                request->fetches.data(), outputs, num_outputs, request->targets.data(), num_targets,
                run_metadata, status);
}

void TF_PRunSetup(TF_DeprecatedSession* session, const char** input_names, int num_inputs,
                  const char** output_names, int num_outputs, const char** target_names,
                  int num_targets, const char** handle, TF_Status* status) {
  *handle = nullptr;
  const auto request = runnel::FindAll(*session, input_names, num_inputs, output_names, num_outputs,
                                       target_names, num_targets, status);
  if (!request.has_value()) return;
  TF_SessionPRunSetup(session->session, request->feeds.data(), num_inputs, request->fetches.data(),
                      num_outputs, request->targets.data(), num_targets, handle, status);
}

void TF_PRun(TF_DeprecatedSession* session, const char* handle, const char** input_names,
             TF_Tensor** inputs, int num_inputs, const char** output_names, TF_Tensor** outputs,
             int num_outputs, const char** target_names, int num_targets, TF_Status* status) {
  std::fill_n(outputs, num_outputs, nullptr);
  const auto request = runnel::FindAll(*session, input_names, num_inputs, output_names, num_outputs,
                                       target_names, num_targets, status);
  if (!request.has_value()) return;
  TF_SessionPRun(session->session, handle, request->feeds.data(), inputs, num_inputs,
                 request->fetches.data(), outputs, num_outputs, request->targets.data(),
                 num_targets, status);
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
