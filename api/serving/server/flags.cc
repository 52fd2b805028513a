#include "api/serving/server/flags.h"

#include <algorithm>
#include <filesystem>

#include "CLI/CLI.hpp"
#include "api/serving/core/log.h"

namespace runnel::serving {
namespace {

namespace fs = std::filesystem;

// These change no answer and no protection, here where the original's machinery does not exist.
constexpr const char* kIgnoredValues[] = {"mixed_precision",
                                          "num_load_threads",
                                          "num_tflite_interpreters_per_pool",
                                          "num_tflite_pools",
                                          "num_unload_threads",
                                          "tensorflow_inter_op_parallelism",
                                          "thread_pool_factory_config_file"};
constexpr const char* kIgnoredSwitches[] = {
    "flush_filesystem_caches", "remove_unused_fields_from_bundle_metagraph", "skip_initialize_tpu",
    "xla_cpu_compilation_enabled", "xla_gpu_compilation_enabled"};

class Parser {
 public:
  explicit Parser(Flags& flags)
      : flags_(flags),
        app_("Serves TensorFlow models over REST and gRPC, as TensorFlow Serving does.",
             flags.is_runnel_serve ? "runnel serve" : "tensorflow_model_server") {
    app_.option_defaults()->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
    app_.set_version_flag("--version", "runnel " RUNNEL_VERSION);
    app_.allow_extras(!flags.is_runnel_serve);
    app_.failure_message([](const CLI::App* app, const CLI::Error& error) {
      return app->get_name() + ": " + Printable(error.what()) + "\nTry --help.\n";
    });
    if (flags.is_runnel_serve)
      app_.add_option("model", model_, "A SavedModel, a folder of versions, or a config file");
    AddModelFlags();
    AddProtocolFlags();
    AddRunningFlags();
    AddLimitFlags();
    AddForeignFlags();
  }

  std::optional<int> Parse(std::vector<std::string> arguments) {
    // Scripts pass "--flag=$UNSET" for the default, and CLI11 would take the next argument for it.
    std::erase_if(arguments, [](const std::string& argument) {
      return argument.starts_with("--") && argument.find('=') == argument.size() - 1;
    });
    std::ranges::reverse(arguments);
    try {
      app_.parse(arguments);
      if (!model_.empty()) ApplyModel();
      // A trace shows the graph's nodes and the model's path, so other hosts get one only by
      // consent.
      if (app_.count("--enable_profiler") == 0) flags_.enable_profiler = flags_.host == "127.0.0.1";
      Check();
    } catch (const CLI::ParseError& error) {
      return app_.exit(error) == 0 ? 0 : flags_.is_runnel_serve ? kUsageError : kOriginalFailure;
    }
    for (const std::string& unknown : app_.remaining()) LogLine("unknown argument: " + unknown);
    for (const CLI::Option* option : ignored_) {
      if (option->count() > 0)
        LogLine("--" + option->get_lnames()[0] + " has no meaning here, and is ignored");
    }
    return std::nullopt;
  }

 private:
  template <typename T>
  CLI::Option* Value(const std::string& name, T& value, const std::string& help) {
    return app_.add_option("--" + name, value, help)->capture_default_str()->group(group_);
  }
  template <typename T>
  void Number(const std::string& name, T& value, std::type_identity_t<T> least,
              std::type_identity_t<T> most, const std::string& help) {
    Value(name, value, help)->check(CLI::Range(least, most).description(""));
  }
  void List(const std::string& name, std::vector<std::string>& values, const std::string& help) {
    const auto set = [&values](const std::string& text) { values = CLI::detail::split(text, ','); };
    app_.add_option_function<std::string>("--" + name, set, help)->type_name("A,B")->group(group_);
  }
  void Switch(const std::string& name, bool& value, const std::string& help) {
    app_.add_flag("--" + name, value, help + (value ? "; on by default" : ""))->group(group_);
  }

  void AddModelFlags() {
    constexpr int kYear = 365 * 24 * 3600;
    group_ = "Models";
    Value("model_name", flags_.model_name, "The name of the one model");
    Value("model_base_path", flags_.model_base_path, "Its folder of versions, as an absolute path");
    Value("model_config_file", flags_.model_config_file,
          "A ModelServerConfig, in place of those two");
    Number("model_config_file_poll_wait_seconds", flags_.model_config_file_poll_wait_seconds,
           -kYear, kYear, "How often to read it again; 0 is never");
    Value("file_system_poll_wait_seconds", flags_.file_system_poll_wait_seconds,
          "How often to look for versions; 0 is once");
    List("saved_model_tags", flags_.saved_model_tags, "Which of a SavedModel's graphs");
    Switch("allow_version_labels_for_unavailable_models",
           flags_.allow_version_labels_for_unavailable_models,
           "Let a new label name a version that is not loaded");
    Value("max_num_load_retries", flags_.max_num_load_retries,
          "How often to try a failed version again while its files stay the same");
    Number("load_retry_interval_micros", flags_.load_retry_interval_micros, -1,
           int64_t{kYear} * 1'000'000, "The wait before each of those tries");
    Switch("enable_model_warmup", flags_.enable_model_warmup, "Run a version's warm-up requests");
    Value("num_request_iterations_for_warmup", flags_.num_request_iterations_for_warmup,
          "How often to run each; 0 is once");
    List("reload_folders", flags_.reload_folders,
         "More folders that a reload request from another host may name");
  }

  void AddProtocolFlags() {
    group_ = "Protocols";
    Value("host", flags_.host, "The address to listen on; 0.0.0.0 is every interface");
    Number("port", flags_.port, 0, 65535, "The port for gRPC; 0 is none");
    Number("rest_api_port", flags_.rest_api_port, 0, 65535, "The port for HTTP; 0 is none");
    Value("grpc_socket_path", flags_.grpc_socket_path, "A Unix socket for gRPC");
    Value("grpc_channel_arguments", flags_.grpc_channel_arguments,
          "gRPC's own settings, as K=V,K=V");
    Value("ssl_config_file", flags_.ssl_config_file, "An SSLConfig, for gRPC over TLS");
    Value("monitoring_config_file", flags_.monitoring_config_file,
          "A MonitoringConfig, for Prometheus");
    Switch("enable_profiler", flags_.enable_profiler,
           "Let clients record traces over HTTP; on by default if --host is 127.0.0.1");
    Switch("enable_grpc_healthcheck_service", flags_.enable_grpc_healthcheck_service,
           "Serve grpc.health.v1");
    Switch("enable_serialization_as_tensor_content", flags_.enable_serialization_as_tensor_content,
           "Reply with tensor_content, not typed fields");
    Switch("enable_signature_method_name_check", flags_.enable_signature_method_name_check,
           "Refuse a signature that was exported for another method");
    Switch("rest_api_enable_cors_support", flags_.rest_api_enable_cors_support,
           "Let any web page call the server");
  }

  void AddRunningFlags() {
    group_ = "Running";
    Switch("enable_batching", flags_.enable_batching, "Join requests into batches");
    Value("batching_parameters_file", flags_.batching_parameters_file, "The BatchingParameters");
    Switch("enable_per_model_batching_parameters", flags_.enable_per_model_batching_parameters,
           "Take them from each version's batching_params.pbtxt");
    Number("rest_api_num_threads", flags_.rest_api_num_threads, 0, 1 << 20,
           "The larger of this and the next is how many requests run at once");
    Number("grpc_max_threads", flags_.grpc_max_threads, 0, 1 << 20,
           "With both at 0, four for each CPU");
    Value("tensorflow_intra_op_parallelism,--threads", flags_.tensorflow_intra_op_parallelism,
          "The threads that share one run; 0 is one for each CPU");
    Value("tensorflow_session_parallelism", flags_.tensorflow_session_parallelism,
          "The same, if that is 0");
    Value("tensorflow_session_config_file", flags_.tensorflow_session_config_file,
          "A ConfigProto, for its threads, timeout and GPU");
    Number("per_process_gpu_memory_fraction", flags_.per_process_gpu_memory_fraction, 0, 1,
           "How much of a GPU's memory a model may take; 0 is all");
  }

  void AddLimitFlags() {
    group_ = "Limits";
    Value("rest_api_timeout_in_ms", flags_.rest_api_timeout_in_ms,
          "For a request over HTTP; 0 is none");
    Number("max_request_mb", flags_.max_request_mb, 1, 2047,
           "The largest request, also once decompressed");
    Number("max_connections", flags_.max_connections, 1, 1 << 20, "For each of HTTP and gRPC");
    Number("max_queue_ms", flags_.max_queue_ms, 0, 1 << 30,
           "Refuse a request that would wait longer for its turn");
    Number("idle_timeout_seconds", flags_.idle_timeout_seconds, 1, 1 << 20,
           "Close a connection that is idle this long");
    Number("drain_seconds", flags_.drain_seconds, 0, 1 << 20,
           "How long requests may go on after SIGTERM");
  }

  // An empty group keeps a flag out of the help.
  void AddForeignFlags() {
    group_ = "";
    for (const std::string name : kIgnoredValues)
      ignored_.push_back(app_.add_option("--" + name)->group(group_));
    for (const std::string name : kIgnoredSwitches)
      ignored_.push_back(app_.add_flag("--" + name)->group(group_));
    Switch("use_alts_credentials", uses_alts_, "");
    Switch("prefer_tflite_model", prefers_tflite_, "");
    Value("platform_config_file", platform_config_file_, "");
  }

  void ApplyModel() {
    if (!flags_.model_base_path.empty() || !flags_.model_config_file.empty())
      throw CLI::ValidationError(
          "name the model once, without --model_base_path or --model_config_file");
    std::error_code error;
    fs::path path = fs::absolute(model_, error).lexically_normal();
    if (!fs::exists(path, error))
      throw CLI::ValidationError("there is no file or folder '" + model_ + "'");
    if (!path.has_filename() || (path.stem() == "saved_model" && !fs::is_directory(path, error)))
      path = path.parent_path();
    if (!fs::is_directory(path, error)) {
      if (path.extension() == ".pb")
        throw CLI::ValidationError(
            "a GraphDef cannot be served; make a SavedModel of it with `runnel extract`");
      flags_.model_config_file = path;
      return;
    }
    flags_.model_base_path = path;
    if (app_.count("--model_name") == 0) flags_.model_name = path.filename();
  }

  void Check() const {
    const std::pair<bool, std::string> faults[] = {
        {uses_alts_, "--use_alts_credentials is not supported; use --ssl_config_file"},
        {prefers_tflite_, "--prefer_tflite_model is not supported; only SavedModels are served"},
        {!platform_config_file_.empty(),
         "--platform_config_file is not supported; give its settings as flags"},
        {flags_.model_base_path.empty() && flags_.model_config_file.empty(),
         flags_.is_runnel_serve ? "name a SavedModel, a folder of versions or a config file"
                                : "give --model_base_path or --model_config_file"},
        {flags_.port == 0 && flags_.grpc_socket_path.empty() &&
             (!flags_.is_runnel_serve || flags_.rest_api_port == 0),
         "--port=0 needs --grpc_socket_path"},
        {flags_.port != 0 && flags_.port == flags_.rest_api_port,
         "--port and --rest_api_port must differ"},
        {!flags_.enable_batching && !flags_.batching_parameters_file.empty(),
         "--batching_parameters_file needs --enable_batching"}};
    for (const auto& [is_present, message] : faults) {
      if (is_present) throw CLI::ValidationError(message);
    }
  }

  Flags& flags_;
  CLI::App app_;
  std::string group_;
  std::vector<const CLI::Option*> ignored_;
  std::string model_, platform_config_file_;
  bool uses_alts_ = false, prefers_tflite_ = false;
};

}  // namespace

std::optional<int> ParseFlags(std::vector<std::string> arguments, Flags& flags) {
  if (!arguments.empty() && arguments.front() == "serve") {
    arguments.erase(arguments.begin());
    flags.is_runnel_serve = true;
    flags.host = "127.0.0.1";
    flags.rest_api_port = 8501;
    flags.saved_model_tags.clear();
    flags.allow_version_labels_for_unavailable_models = true;
    flags.enable_grpc_healthcheck_service = true;
  }
  return Parser(flags).Parse(std::move(arguments));
}

}  // namespace runnel::serving
