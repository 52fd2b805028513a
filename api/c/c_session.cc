#include <algorithm>
#include <atomic>
#include <memory>
#include <string>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "api/c/c_buffer.h"
#include "api/c/c_devices.h"
#include "api/c/c_options.h"
#include "api/c/c_status.h"
#include "api/c/c_tensor.h"
#include "api/c/client_graph.h"
#include "api/c/metadata_tracer.h"
#include "common_runtime/formats/client_options.h"
#include "common_runtime/loader.h"
#include "common_runtime/session.h"
#include "framework/errors.h"
#include "tensorflow/c/c_api.h"

struct TF_Session {
  std::shared_ptr<runnel::ClientGraph> graph;
  std::unique_ptr<runnel::Session> session;
  // Every run has this as the flag of its limits, so that closing the session cancels it.
  std::unique_ptr<std::atomic<bool>> is_closed = std::make_unique<std::atomic<bool>>(false);
};

namespace runnel {
namespace {

template <typename T>
using Few = absl::InlinedVector<T, 4>;

absl::Status AddEdges(const ClientGraph& graph, std::span<const TF_Output> outputs,
                      std::string_view role, Few<Edge>& edges) {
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

}  // namespace
}  // namespace runnel

const char* TF_Version() { return "2.19.1"; }

TF_Session* TF_NewSession(TF_Graph* graph, const TF_SessionOptions* options, TF_Status* status) {
  return runnel::ReportNew<TF_Session>(status, [&]() -> absl::StatusOr<TF_Session> {
    ASSIGN_OR_RETURN(const runnel::SessionOptions resolved, runnel::SessionOptionsOf(options));
    return TF_Session{graph->graph,
                      std::make_unique<runnel::Session>(graph->graph->model(), resolved)};
  });
}

TF_Session* TF_LoadSessionFromSavedModel(const TF_SessionOptions* options,
                                         const TF_Buffer* run_options, const char* folder,
                                         const char* const* tags, int num_tags, TF_Graph* graph,
                                         TF_Buffer* meta_graph_def, TF_Status* status) {
  return runnel::ReportNew<TF_Session>(status, [&]() -> absl::StatusOr<TF_Session> {
    if (meta_graph_def != nullptr && meta_graph_def->data != nullptr)
      return runnel::InvalidArgument("the buffer for the MetaGraphDef must be empty");
    ASSIGN_OR_RETURN(const runnel::SessionOptions resolved, runnel::SessionOptionsOf(options));
    ASSIGN_OR_RETURN(const runnel::ClientOptions given, runnel::ParseOptions(run_options));
    std::string serialized;
    ASSIGN_OR_RETURN(
        runnel::MetaGraph meta,
        runnel::ReadSavedModel(folder, std::vector<std::string>(tags, tags + std::max(num_tags, 0)),
                               meta_graph_def == nullptr ? nullptr : &serialized));
    RETURN_IF_ERROR(graph->graph->Import(std::move(meta.graph)).status());
    ASSIGN_OR_RETURN(
        std::unique_ptr<runnel::Session> opened,
        runnel::OpenSavedModel(graph->graph->model(), meta, resolved, runnel::LimitsOf(given)));
    if (meta_graph_def != nullptr) RETURN_IF_ERROR(runnel::FillBuffer(meta_graph_def, serialized));
    return TF_Session{graph->graph, std::move(opened)};
  });
}

void TF_SessionRun(TF_Session* session, const TF_Buffer* run_options, const TF_Output* inputs,
                   TF_Tensor* const* input_values, int num_inputs, const TF_Output* outputs,
                   TF_Tensor** output_values, int num_outputs, const TF_Operation* const* targets,
                   int num_targets, TF_Buffer* run_metadata, TF_Status* status) {
  runnel::Report(status, [&]() -> absl::Status {
    if (std::min({num_inputs, num_outputs, num_targets}) < 0)
      return runnel::InvalidArgument("a count of inputs, outputs or targets is negative");
    std::fill_n(output_values, num_outputs, nullptr);
    if (session == nullptr)
      return runnel::InvalidArgument(
          "the session is null; check the status of the call that made it");
    runnel::Few<runnel::Edge> feeds, fetches;
    RETURN_IF_ERROR(
        runnel::AddEdges(*session->graph, {inputs, inputs + num_inputs}, "input", feeds));
    RETURN_IF_ERROR(
        runnel::AddEdges(*session->graph, {outputs, outputs + num_outputs}, "output", fetches));
    runnel::Few<runnel::Node*> nodes;
    for (int i = 0; i < num_targets; ++i) {
      ASSIGN_OR_RETURN(nodes.emplace_back(), session->graph->NodeOf(targets[i]));
    }
    runnel::Few<runnel::Tensor> values(num_inputs), results(num_outputs);
    for (int i = 0; i < num_inputs; ++i) {
      if (input_values[i] == nullptr)
        return runnel::InvalidArgument("the tensor for '%s' is null", feeds[i].name());
      ASSIGN_OR_RETURN(values[i], runnel::FromC(*input_values[i]));
    }
    ASSIGN_OR_RETURN(const runnel::ClientOptions given, runnel::ParseOptions(run_options));
    runnel::RunOptions options = {runnel::LimitsOf(given)};
    options.limits.cancelled = session->is_closed.get();
    runnel::MetadataTracer tracer;
    if (given.wants_trace && run_metadata != nullptr) {
      if (run_metadata->data != nullptr)
        return runnel::InvalidArgument("the buffer for the RunMetadata must be empty");
      options.tracer = &tracer;
    }
    RETURN_IF_ERROR(session->session->Run({feeds, fetches, nodes}, values, results, options));
    if (options.tracer != nullptr)
      RETURN_IF_ERROR(runnel::FillBuffer(run_metadata, tracer.Serialize()));
    return runnel::HandOver(results, output_values);
  });
}

TF_DeviceList* TF_SessionListDevices(TF_Session* session, TF_Status* status) {
  return runnel::ReportNew<TF_DeviceList>(
      status, [&] { return TF_DeviceList(session->session->options()); });
}

void TF_CloseSession(TF_Session* session, TF_Status* status) {
  runnel::Report(status, [&] {
    if (session == nullptr) return absl::OkStatus();
    *session->is_closed = true;
    session->session->Close();
    return absl::OkStatus();
  });
}

void TF_DeleteSession(TF_Session* session, TF_Status* status) {
  runnel::Report(status, [&] {
    delete session;
    return absl::OkStatus();
  });
}
