#include "api/c/c_session.h"

#include <algorithm>
#include <atomic>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "api/c/c_buffer.h"
#include "api/c/c_devices.h"
#include "api/c/c_options.h"
#include "api/c/c_status.h"
#include "api/c/c_tensor.h"
#include "api/c/client_graph.h"
#include "api/c/metadata_tracer.h"
#include "common_runtime/formats/client_options.h"
#include "common_runtime/formats/run_metadata.h"
#include "common_runtime/loading/loader.h"
#include "common_runtime/session/session.h"
#include "common_runtime/tracing/span.h"
#include "framework/base/errors.h"
#include "tensorflow/c/c_api.h"
#include "tensorflow/c/c_api_experimental.h"

namespace runnel {
namespace {

// The sessions that TF_Reset closes.
struct LiveSessions {
  static LiveSessions& Get() {
    static auto* const instance = new LiveSessions;
    return *instance;
  }

  absl::Mutex mutex;
  absl::flat_hash_set<TF_Session*> sessions ABSL_GUARDED_BY(mutex);
};

absl::Status AddEdges(const ClientGraph& graph, std::span<const TF_Output> outputs,
                      std::string_view role, ClientRequest::Few<Edge>& edges) {
  for (const TF_Output& output : outputs) {
    if (output.oper == nullptr)
      return InvalidArgument(
          "%s %d has a null operation; check the name given to TF_GraphOperationByName", role,
          edges.size());
    ASSIGN_OR_RETURN(edges.emplace_back(), graph.EdgeOf(output));
  }
  return absl::OkStatus();
}

absl::StatusOr<ClientOptions> ParseOptions(const TF_Buffer* buffer) {
  return BytesOf(buffer).empty() ? ClientOptions() : ParseRunOptions(BytesOf(buffer));
}

RunLimits LimitsOf(const ClientOptions& given) {
  if (given.timeout.count() <= 0) return {};
  return {.deadline = DeadlineAfter(given.timeout)};
}

// An operation of the queues that a graph holds under these names for its host.
TF_Operation* NamedOperation(const TF_Session* session, std::string_view stem, int id) {
  if (session == nullptr) return nullptr;
  return session->graph->OperationOf(session->graph->model()->FindNode(absl::StrCat(stem, id)));
}

}  // namespace

absl::Status ClientRequest::Resolve(const TF_Session* session, const TF_Output* inputs,
                                    int num_inputs, const TF_Output* outputs, int num_outputs,
                                    const TF_Operation* const* operations, int num_targets) {
  if (std::min({num_inputs, num_outputs, num_targets}) < 0)
    return InvalidArgument("a count of inputs, outputs or targets is negative");
  if (session == nullptr)
    return InvalidArgument("the session is null; check the status of the call that made it");
  RETURN_IF_ERROR(AddEdges(*session->graph, ArrayOf(inputs, num_inputs), "input", feeds));
  RETURN_IF_ERROR(AddEdges(*session->graph, ArrayOf(outputs, num_outputs), "output", fetches));
  for (const TF_Operation* operation : ArrayOf(operations, num_targets)) {
    ASSIGN_OR_RETURN(targets.emplace_back(), session->graph->NodeOf(operation));
  }
  return absl::OkStatus();
}

absl::Status ClientRequest::Bind(TF_Tensor* const* input_values) {
  results.resize(fetches.size());
  for (size_t i = 0; i < feeds.size(); ++i) {
    if (input_values[i] == nullptr)
      return InvalidArgument("the tensor for '%s' is null", feeds[i].name());
    ASSIGN_OR_RETURN(values.emplace_back(), FromC(*input_values[i]));
  }
  return absl::OkStatus();
}

}  // namespace runnel

TF_Session::TF_Session(std::shared_ptr<runnel::ClientGraph> client_graph,
                       std::unique_ptr<runnel::Session> opened)
    : graph(std::move(client_graph)), session(std::move(opened)) {
  runnel::LiveSessions& live = runnel::LiveSessions::Get();
  const absl::MutexLock lock(live.mutex);
  live.sessions.insert(this);
}

TF_Session::~TF_Session() {
  runnel::LiveSessions& live = runnel::LiveSessions::Get();
  const absl::MutexLock lock(live.mutex);
  live.sessions.erase(this);
}

void TF_Session::Close() {
  is_closed = true;
  session->Close();
}

const char* TF_Version() { return "2.19.1"; }

TF_Session* TF_NewSession(TF_Graph* graph, const TF_SessionOptions* options, TF_Status* status) {
  return runnel::Report<TF_Session*>(status, nullptr, [&]() -> absl::StatusOr<TF_Session*> {
    ASSIGN_OR_RETURN(const runnel::SessionOptions resolved, runnel::SessionOptionsOf(options));
    return new TF_Session{graph->graph,
                          std::make_unique<runnel::Session>(graph->graph->model(), resolved)};
  });
}

TF_Session* TF_LoadSessionFromSavedModel(const TF_SessionOptions* options,
                                         const TF_Buffer* run_options, const char* folder,
                                         const char* const* tags, int num_tags, TF_Graph* graph,
                                         TF_Buffer* meta_graph_def, TF_Status* status) {
  return runnel::Report<TF_Session*>(status, nullptr, [&]() -> absl::StatusOr<TF_Session*> {
    if (meta_graph_def != nullptr && meta_graph_def->data != nullptr)
      return runnel::InvalidArgument("the buffer for the MetaGraphDef must be empty");
    ASSIGN_OR_RETURN(const runnel::SessionOptions resolved, runnel::SessionOptionsOf(options));
    ASSIGN_OR_RETURN(const runnel::ClientOptions given, runnel::ParseOptions(run_options));
    std::optional<runnel::tracing::Span> span(std::in_place, runnel::tracing::Kind::kLoad,
                                              "load graph", folder);
    std::string serialized;
    ASSIGN_OR_RETURN(
        runnel::MetaGraph meta,
        runnel::ReadSavedModel(folder, std::vector<std::string>(tags, tags + std::max(num_tags, 0)),
                               meta_graph_def == nullptr ? nullptr : &serialized));
    RETURN_IF_ERROR(graph->graph->Import(std::move(meta.graph)).status());
    span.reset();
    ASSIGN_OR_RETURN(
        std::unique_ptr<runnel::Session> opened,
        runnel::OpenSavedModel(graph->graph->model(), meta, resolved, runnel::LimitsOf(given)));
    if (meta_graph_def != nullptr) RETURN_IF_ERROR(runnel::FillBuffer(meta_graph_def, serialized));
    return new TF_Session{graph->graph, std::move(opened)};
  });
}

void TF_SessionRun(TF_Session* session, const TF_Buffer* run_options, const TF_Output* inputs,
                   TF_Tensor* const* input_values, int num_inputs, const TF_Output* outputs,
                   TF_Tensor** output_values, int num_outputs, const TF_Operation* const* targets,
                   int num_targets, TF_Buffer* run_metadata, TF_Status* status) {
  runnel::Report(status, [&]() -> absl::Status {
    std::fill_n(output_values, num_outputs, nullptr);
    runnel::ClientRequest request;
    RETURN_IF_ERROR(
        request.Resolve(session, inputs, num_inputs, outputs, num_outputs, targets, num_targets));
    RETURN_IF_ERROR(request.Bind(input_values));
    ASSIGN_OR_RETURN(const runnel::ClientOptions given, runnel::ParseOptions(run_options));
    runnel::RunOptions options = {runnel::LimitsOf(given)};
    options.limits.cancelled = &session->is_closed;
    runnel::MetadataTracer tracer;
    if (run_metadata != nullptr && run_metadata->data != nullptr)
      return runnel::InvalidArgument("the buffer for the RunMetadata must be empty");
    if (given.wants_trace && run_metadata != nullptr) options.tracer = &tracer;
    RETURN_IF_ERROR(session->session->Run({request.feeds, request.fetches, request.targets},
                                          request.values, request.results, options));
    // Even an empty message gives the buffer memory, which bindings take for granted.
    if (run_metadata != nullptr)
      RETURN_IF_ERROR(
          runnel::FillBuffer(run_metadata, runnel::SerializeRunMetadata(tracer.timings())));
    return runnel::HandOver(request.results, output_values);
  });
}

TF_DeviceList* TF_SessionListDevices(TF_Session* session, TF_Status* status) {
  return runnel::ReportNew<TF_DeviceList>(
      status, [&] { return TF_DeviceList(session->session->options()); });
}

void TF_CloseSession(TF_Session* session, TF_Status* status) {
  runnel::Report(status, [&] {
    if (session != nullptr) session->Close();
    return absl::OkStatus();
  });
}

void TF_DeleteSession(TF_Session* session, TF_Status* status) {
  runnel::Report(status, [&] {
    delete session;
    return absl::OkStatus();
  });
}

void TF_ExtendSession(TF_Session* /*session*/, TF_Status* status) {
  runnel::Report(status, absl::OkStatus);
}

void TF_Reset(const TF_SessionOptions* options, const char** /*containers*/, int /*num_containers*/,
              TF_Status* status) {
  runnel::Report(status, [&]() -> absl::Status {
    RETURN_IF_ERROR(runnel::SessionOptionsOf(options).status());
    runnel::LiveSessions& live = runnel::LiveSessions::Get();
    const absl::MutexLock lock(live.mutex);
    for (TF_Session* session : live.sessions) session->Close();
    return absl::OkStatus();
  });
}

void TF_EnqueueNamedTensor(TF_Session* session, int id, TF_Tensor* tensor, TF_Status* status) {
  const TF_Output input = {runnel::NamedOperation(session, "arg_tensor_enqueue_", id), 0};
  const TF_Operation* const target = runnel::NamedOperation(session, "fifo_queue_enqueue_", id);
  TF_SessionRun(session, nullptr, &input, &tensor, 1, nullptr, nullptr, 0, &target, 1, nullptr,
                status);
}

TF_Tensor* TF_DequeueNamedTensor(TF_Session* session, int id, TF_Status* status) {
  const TF_Output output = {runnel::NamedOperation(session, "fifo_queue_dequeue_", id), 0};
  TF_Tensor* tensor = nullptr;
  TF_SessionRun(session, nullptr, nullptr, nullptr, 0, &output, &tensor, 1, nullptr, 0, nullptr,
                status);
  return tensor;
}
