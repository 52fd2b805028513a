#include "api/serving/server/server.h"

#include <cstdio>
#include <thread>

#include "absl/base/thread_annotations.h"
#include "absl/strings/str_cat.h"
#include "absl/synchronization/mutex.h"
#include "api/json/write_tensor.h"
#include "api/serving/core/log.h"
#include "api/serving/core/scheduler.h"
#include "api/serving/protocol/config_files.h"
#include "api/serving/protocol/rest_api.h"
#include "api/serving/protocol/route.h"
#include "api/serving/protocol/status_page.h"
#include "api/serving/protocol/warmup.h"
#include "api/serving/server/library_model.h"
#include "api/serving/transport/grpc_server.h"
#include "api/serving/transport/http_server.h"
#include "common_runtime/formats/file.h"
#include "common_runtime/threads/machine.h"
#include "framework/base/errors.h"

namespace runnel::serving {
namespace {

using std::chrono::seconds;

VersionManager::Options VersionOptions(const Flags& flags) {
  return {.poll_interval = seconds(std::max(flags.file_system_poll_wait_seconds, 0)),
          .max_retries = flags.load_retry_interval_micros < 0 ? 0 : flags.max_num_load_retries,
          .retry_interval = std::chrono::microseconds(flags.load_retry_interval_micros),
          .allows_labels_for_unavailable = flags.allow_version_labels_for_unavailable_models};
}

// Compiling ahead for many signatures would hold back a version for some that nobody calls.
void PrepareExamples(const Servable& servable) {
  constexpr size_t kFewSignatures = 4;
  const auto& signatures = servable.model().signatures();
  for (const auto& [name, signature] : signatures) {
    if (name != kDefaultSignature && signatures.size() > kFewSignatures) continue;
    if (const absl::StatusOr<Call> call = Call::Example(signature); call.ok())
      servable.Prepare(*call);
  }
}

class Server {
 public:
  Server(const Flags& flags, const std::atomic<bool>& stop)
      : flags_(flags),
        stop_(stop),
        versions_(std::bind_front(&Server::Load, this), VersionOptions(flags)),
        budget_(std::min(std::max(2 * max_request_bytes_, size_t{64} << 20), UsableMemory() / 4)) {}

  absl::Status Run() {
    RETURN_IF_ERROR(ReadSettings());
    RETURN_IF_ERROR(ApplyConfig());
    // Someone at a terminal wants to hear of a failure now; a deployment waits for its files.
    const absl::Status loaded =
        versions_.AwaitModels(!flags_.is_runnel_serve, {.cancelled = &stop_});
    if (stop_) return absl::OkStatus();
    RETURN_IF_ERROR(loaded);
    RETURN_IF_ERROR(Listen());
    Announce();
    FollowConfig();
    Drain();
    return absl::OkStatus();
  }

 private:
  absl::Status ReadSettings() {
    ProtocolOptions& options = backend_.options;
    options = {.max_request_bytes = max_request_bytes_,
               .checks_method_names = flags_.enable_signature_method_name_check,
               .replies_with_tensor_content = flags_.enable_serialization_as_tensor_content,
               .allows_cors = flags_.rest_api_enable_cors_support};
    ASSIGN_OR_RETURN(options.metrics_path, ReadMetricsPath(flags_.monitoring_config_file));
    if (flags_.is_runnel_serve && flags_.monitoring_config_file.empty())
      options.metrics_path = kDefaultMetricsPath;
    backend_.check_remote_config = [this](const ModelConfigs& requested) {
      const absl::MutexLock lock(mutex_);
      return CheckFoldersAreNear(requested, operators_configs_, flags_.reload_folders);
    };
    if (flags_.enable_profiler) {
      backend_.start_trace = StartLibraryTrace;
      backend_.stop_trace = StopLibraryTrace;
    }
    if (flags_.enable_batching) {
      ASSIGN_OR_RETURN(batching_, ReadBatchingOptions(flags_.batching_parameters_file, cpus_));
    }
    if (!flags_.ssl_config_file.empty()) {
      ASSIGN_OR_RETURN(tls_, ReadTlsConfig(flags_.ssl_config_file));
    }
    const int threads = flags_.tensorflow_intra_op_parallelism > 0
                            ? flags_.tensorflow_intra_op_parallelism
                            : flags_.tensorflow_session_parallelism;
    library_.tags = flags_.saved_model_tags;
    ASSIGN_OR_RETURN(library_.session_config,
                     ReadSessionConfig(flags_.tensorflow_session_config_file, threads,
                                       flags_.per_process_gpu_memory_fraction));
    return absl::OkStatus();
  }

  absl::Status ApplyConfig() {
    ModelConfigs configs = {{flags_.model_name, flags_.model_base_path}};
    if (!flags_.model_config_file.empty()) {
      ASSIGN_OR_RETURN(configs, ReadModelConfigs(flags_.model_config_file));
    }
    RETURN_IF_ERROR(versions_.Configure(configs));
    const absl::MutexLock lock(mutex_);
    operators_configs_ = std::move(configs);
    return absl::OkStatus();
  }

  absl::StatusOr<std::optional<BatchingOptions>> BatchingFor(const std::string& folder) const {
    if (!flags_.enable_batching || !flags_.enable_per_model_batching_parameters) return batching_;
    const std::string path = JoinPath(folder, "batching_params.pbtxt");
    if (!Exists(path)) return std::nullopt;
    ASSIGN_OR_RETURN(const BatchingOptions options, ReadBatchingOptions(path, cpus_));
    return options;
  }

  absl::StatusOr<std::shared_ptr<const Servable>> Load(const std::string& name, int64_t version,
                                                       const std::string& folder,
                                                       const RunLimits& limits) {
    ASSIGN_OR_RETURN(const std::optional<BatchingOptions> batching, BatchingFor(folder));
    ASSIGN_OR_RETURN(std::unique_ptr<Model> model, LoadLibraryModel(folder, library_));
    const auto servable =
        std::make_shared<Servable>(name, version, std::move(model), batching, metrics_);
    absl::StatusOr<int> records = 0;
    const Clock::time_point start = Clock::now();
    if (flags_.enable_model_warmup) {
      servable->set_warming(true);
      records = ReplayWarmupRequests(backend_, servable, folder,
                                     std::max(flags_.num_request_iterations_for_warmup, 1), limits);
      servable->set_warming(false);
    }
    RETURN_IF_ERROR(limits.Check());
    if (records.ok() && *records == 0) {
      PrepareExamples(*servable);
    } else {
      metrics_.RecordWarmup(folder, records.status(), Clock::now() - start);
    }
    RETURN_IF_ERROR(records.status());
    return servable;
  }

  Scheduler::Options SchedulerOptions() const {
    constexpr int64_t kMaxThreads = 1024;
    const int given = std::max(flags_.rest_api_num_threads, flags_.grpc_max_threads);
    int64_t threads = given > 0 ? given : 4 * cpus_;
    // A request holds its thread while its batch fills, so there must be threads for the batches
    // that run and for one more.
    if (batching_.has_value()) {
      threads = std::max(threads,
                         std::min(batching_->max_batch_rows * (batching_->max_running_batches + 1),
                                  kMaxThreads / 2));
    }
    return {.threads = static_cast<int>(std::min(threads, kMaxThreads)),
            .max_wait = std::chrono::milliseconds(flags_.max_queue_ms),
            .sure_places = flags_.max_queue_ms == 0 ? 0 : static_cast<size_t>(16 * cpus_)};
  }

  absl::Status Listen() {
    constexpr int kMaxEventLoops = 32;
    scheduler_.emplace(SchedulerOptions());
    const TransportOptions common = {flags_.host, max_request_bytes_, flags_.max_connections,
                                     seconds(flags_.idle_timeout_seconds)};
    if (flags_.port != 0 || !flags_.grpc_socket_path.empty()) {
      const GrpcServer::Options options = {flags_.port, flags_.grpc_socket_path, tls_,
                                           flags_.grpc_channel_arguments,
                                           flags_.enable_grpc_healthcheck_service};
      ASSIGN_OR_RETURN(grpc_, GrpcServer::Start(common, options, backend_, *scheduler_, budget_));
    }
    if (flags_.rest_api_port != 0) {
      const int threads =
          flags_.rest_api_num_threads > 0 ? flags_.rest_api_num_threads : kMaxEventLoops;
      const HttpServer::Options options = {
          flags_.rest_api_port, std::min(cpus_, threads),
          std::chrono::milliseconds(flags_.rest_api_timeout_in_ms)};
      ASSIGN_OR_RETURN(http_, HttpServer::Start(common, options, rest_, *scheduler_, budget_));
    }
    return absl::OkStatus();
  }

  void Announce() const {
    const std::string host = flags_.host.empty() ? "0.0.0.0" : flags_.host;
    const bool is_everywhere = host == "0.0.0.0" || host == "::";
    const std::string grpc = AddressOf(host, flags_.port);
    const std::string http = AddressOf(is_everywhere ? "localhost" : host, flags_.rest_api_port);
    if (!flags_.is_runnel_serve) {
      // Scripts wait for the original's words.
      if (flags_.port != 0) LogLine("Running gRPC ModelServer at " + grpc + " ...");
      if (!flags_.grpc_socket_path.empty())
        LogLine("Running gRPC ModelServer at UNIX socket " + flags_.grpc_socket_path + " ...");
      if (http_ != nullptr) LogLine("Exporting HTTP/REST API at:" + http + " ...");
      return;
    }
    const auto say = [](const std::string& line) { std::puts(Printable(line).c_str()); };
    if (flags_.port != 0) say("gRPC  " + grpc);
    if (!flags_.grpc_socket_path.empty()) say("gRPC  unix:" + flags_.grpc_socket_path);
    if (http_ != nullptr) say("HTTP  http://" + http + "/");
    const ModelConfigs configs = versions_.configs();
    if (http_ != nullptr && !configs.empty())
      say("Try   " + FirstCommand(http, configs.front().name));
    std::fflush(stdout);
  }

  // An empty string is seldom a valid image or tf.Example, so such a model is asked for its
  // metadata.
  std::string FirstCommand(const std::string& address, const std::string& name) const {
    const auto servable = versions_.Find({name}).value_or(nullptr);
    const SignatureSpec* signature =
        servable == nullptr ? nullptr : servable->model().FindSignature("");
    const auto fits_json = [](const TensorSpec& spec) { return HasJsonForm(spec.dtype); };
    const auto takes_zeros = [&](const TensorSpec& spec) {
      return fits_json(spec) && spec.dtype != DataType::kString;
    };
    if (signature != nullptr && std::ranges::all_of(signature->inputs, takes_zeros) &&
        std::ranges::all_of(signature->outputs, fits_json))
      return CurlLine(address, name, *signature);
    return absl::StrCat("curl 'http://", address, "/v1/models/", PercentEncode(name), "/metadata'");
  }

  void FollowConfig() {
    const seconds interval(
        flags_.model_config_file.empty() ? 0 : flags_.model_config_file_poll_wait_seconds);
    absl::Status reported;
    for (Clock::time_point due = Clock::now() + interval; !stop_;) {
      std::this_thread::sleep_for(std::chrono::milliseconds(50));
      if (interval.count() <= 0 || Clock::now() < due) continue;
      const absl::Status status = ApplyConfig();
      if (!status.ok() && status != reported)
        LogLine("the config stays as it was: " + status.ToString());
      reported = status;
      due = Clock::now() + interval;
    }
  }

  void Drain() {
    LogLine("stopping, once the requests that have begun are answered");
    backend_.is_draining = true;
    const Clock::time_point deadline = Clock::now() + seconds(flags_.drain_seconds);
    const std::jthread other([&] {
      if (grpc_ != nullptr) grpc_->Drain(deadline);
    });
    if (http_ != nullptr) http_->Drain(deadline);
  }

  const Flags& flags_;
  const std::atomic<bool>& stop_;
  const int cpus_ = UsableCpus();
  const size_t max_request_bytes_ = static_cast<size_t>(flags_.max_request_mb) << 20;
  std::optional<BatchingOptions> batching_;
  std::optional<TlsConfig> tls_;
  LibraryOptions library_;
  absl::Mutex mutex_;
  ModelConfigs operators_configs_ ABSL_GUARDED_BY(mutex_);

  // Each of these uses those before it, but for the backend, which a load needs to the end.
  Metrics metrics_;
  Backend backend_{versions_, metrics_, ByteBudget(UsableMemory() / 2)};
  VersionManager versions_;
  RestApi rest_{backend_};
  ByteBudget budget_;
  std::optional<Scheduler> scheduler_;
  std::unique_ptr<GrpcServer> grpc_;
  std::unique_ptr<HttpServer> http_;
};

}  // namespace

absl::Status Serve(const Flags& flags, const std::atomic<bool>& stop) {
  return Server(flags, stop).Run();
}

}  // namespace runnel::serving
