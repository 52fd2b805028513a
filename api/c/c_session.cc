#include <algorithm>
#include <memory>
#include <string>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "api/c/c_buffer.h"
#include "api/c/c_graph.h"
#include "api/c/c_status.h"
#include "api/c/c_tensor.h"
#include "api/engine/settings.h"
#include "common_runtime/formats/client_options.h"
#include "common_runtime/loader.h"
#include "common_runtime/session.h"
#include "common_runtime/thread_pool.h"
#include "framework/errors.h"
#include "tensorflow/c/c_api.h"

struct TF_SessionOptions {
  runnel::ClientOptions config;
};

struct TF_Session {
  std::unique_ptr<runnel::Session> session;
};

namespace runnel {
namespace {

template <typename T>
using Few = absl::InlinedVector<T, 4>;

absl::StatusOr<SessionOptions> Resolve(const TF_SessionOptions* given) {
  const ClientOptions config = given == nullptr ? ClientOptions() : given->config;
  Settings settings;
  if (config.threads > 0) settings.threads = std::min(config.threads, ThreadPool::kMaxSize);
  ASSIGN_OR_RETURN(SessionOptions options, MakeSessionOptions(settings));
  options.timeout = config.timeout;
  return options;
}

absl::Status AddEdges(std::span<const TF_Output> outputs, std::string_view role, Few<Edge>& edges) {
  for (const TF_Output& output : outputs) {
    if (output.oper == nullptr)
      return InvalidArgument(
          "%s %d has a null operation; check the name given to TF_GraphOperationByName", role,
          edges.size());
    edges.push_back({NodeOf(output.oper), output.index});
  }
  return absl::OkStatus();
}

absl::StatusOr<RunOptions> ParseOptions(const TF_Buffer* buffer) {
  RunOptions options;
  if (BytesOf(buffer).empty()) return options;
  ASSIGN_OR_RETURN(const ClientOptions given, ParseRunOptions(BytesOf(buffer)));
  if (given.timeout.count() > 0) options.limits.deadline = DeadlineAfter(given.timeout);
  return options;
}

absl::Status HandOver(std::span<Tensor> results, std::span<TF_Tensor*> outputs) {
  for (size_t i = 0; i < results.size(); ++i) {
    const absl::StatusOr<TF_Tensor*> output = ToC(std::move(results[i]));
    outputs[i] = output.value_or(nullptr);
    if (output.ok()) continue;
    for (TF_Tensor*& made : outputs) TF_DeleteTensor(std::exchange(made, nullptr));
    return output.status();
  }
  return absl::OkStatus();
}

}  // namespace
}  // namespace runnel

const char* TF_Version() { return "2.19.1"; }

TF_SessionOptions* TF_NewSessionOptions() { return new TF_SessionOptions; }

void TF_DeleteSessionOptions(TF_SessionOptions* options) { delete options; }

void TF_SetConfig(TF_SessionOptions* options, const void* config, size_t length,
                  TF_Status* status) {
  runnel::Report(status, [&]() -> absl::Status {
    ASSIGN_OR_RETURN(options->config,
                     runnel::ParseConfigProto({static_cast<const char*>(config), length}));
    return absl::OkStatus();
  });
}

TF_Session* TF_NewSession(TF_Graph* graph, const TF_SessionOptions* options, TF_Status* status) {
  TF_Session* session = nullptr;
  runnel::Report(status, [&]() -> absl::Status {
    ASSIGN_OR_RETURN(const runnel::SessionOptions resolved, runnel::Resolve(options));
    session = new TF_Session{std::make_unique<runnel::Session>(graph->graph, resolved)};
    return absl::OkStatus();
  });
  return session;
}

TF_Session* TF_LoadSessionFromSavedModel(const TF_SessionOptions* options,
                                         const TF_Buffer* /*run_options*/, const char* folder,
                                         const char* const* tags, int num_tags, TF_Graph* graph,
                                         TF_Buffer* meta_graph_def, TF_Status* status) {
  TF_Session* session = nullptr;
  runnel::Report(status, [&]() -> absl::Status {
    if (meta_graph_def != nullptr && meta_graph_def->data != nullptr)
      return runnel::InvalidArgument("the buffer for the MetaGraphDef must be empty");
    ASSIGN_OR_RETURN(const runnel::SessionOptions resolved, runnel::Resolve(options));
    std::string serialized;
    ASSIGN_OR_RETURN(
        runnel::MetaGraph meta,
        runnel::ReadSavedModel(folder, std::vector<std::string>(tags, tags + std::max(num_tags, 0)),
                               meta_graph_def == nullptr ? nullptr : &serialized));
    RETURN_IF_ERROR(graph->graph->Import(std::move(meta.graph)));
    ASSIGN_OR_RETURN(std::unique_ptr<runnel::Session> opened,
                     runnel::OpenSavedModel(graph->graph, meta, resolved));
    if (meta_graph_def != nullptr && !runnel::FillBuffer(*meta_graph_def, serialized))
      return runnel::ResourceExhausted("no memory for the MetaGraphDef");
    session = new TF_Session{std::move(opened)};
    return absl::OkStatus();
  });
  return session;
}

void TF_SessionRun(TF_Session* session, const TF_Buffer* run_options, const TF_Output* inputs,
                   TF_Tensor* const* input_values, int num_inputs, const TF_Output* outputs,
                   TF_Tensor** output_values, int num_outputs, const TF_Operation* const* targets,
                   int num_targets, TF_Buffer* /*run_metadata*/, TF_Status* status) {
  runnel::Report(status, [&]() -> absl::Status {
    if (std::min({num_inputs, num_outputs, num_targets}) < 0)
      return runnel::InvalidArgument("a count of inputs, outputs or targets is negative");
    std::fill_n(output_values, num_outputs, nullptr);
    if (session == nullptr)
      return runnel::InvalidArgument(
          "the session is null; check the status of the call that made it");
    runnel::Few<runnel::Edge> feeds, fetches;
    RETURN_IF_ERROR(runnel::AddEdges({inputs, inputs + num_inputs}, "input", feeds));
    RETURN_IF_ERROR(runnel::AddEdges({outputs, outputs + num_outputs}, "output", fetches));
    runnel::Few<runnel::Node*> nodes;
    for (int i = 0; i < num_targets; ++i) {
      if (targets[i] == nullptr) return runnel::InvalidArgument("target %d is null", i);
      nodes.push_back(runnel::NodeOf(targets[i]));
    }
    runnel::Few<runnel::Tensor> values(num_inputs), results(num_outputs);
    for (int i = 0; i < num_inputs; ++i) {
      if (input_values[i] == nullptr)
        return runnel::InvalidArgument("the tensor for '%s' is null", feeds[i].name());
      ASSIGN_OR_RETURN(values[i], runnel::FromC(*input_values[i]));
    }
    ASSIGN_OR_RETURN(const runnel::RunOptions options, runnel::ParseOptions(run_options));
    RETURN_IF_ERROR(session->session->Run({feeds, fetches, nodes}, values, results, options));
    return runnel::HandOver(results, {output_values, output_values + num_outputs});
  });
}

void TF_CloseSession(TF_Session* session, TF_Status* status) {
  runnel::Report(status, [&] {
    if (session != nullptr) session->session->Close();
    return absl::OkStatus();
  });
}

void TF_DeleteSession(TF_Session* session, TF_Status* status) {
  runnel::Report(status, [&] {
    delete session;
    return absl::OkStatus();
  });
}
