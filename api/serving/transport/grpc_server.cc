#include "api/serving/transport/grpc_server.h"

#include <map>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "api/engine/guard.h"
#include "api/serving/protocol/inference_service.h"
#include "api/serving/protocol/model_service.h"
#include "api/serving/protocol/peer.h"
#include "api/serving/protocol/prediction_service.h"
#include "framework/base/errors.h"
#include "grpcpp/ext/proto_server_reflection_plugin.h"
#include "grpcpp/health_check_service_interface.h"
#include "grpcpp/impl/server_callback_handlers.h"
#include "grpcpp/impl/service_type.h"
#include "grpcpp/resource_quota.h"
#include "grpcpp/security/server_credentials.h"
#include "grpcpp/server.h"
#include "grpcpp/server_builder.h"
#include "grpcpp/server_context.h"

namespace runnel::serving {
namespace {

using SystemClock = std::chrono::system_clock;

struct Resources {
  const Backend& backend;
  Scheduler& scheduler;
  ByteBudget& budget;
};

// One call, which gRPC deletes when it is done.
class UnaryCall final : public grpc::ServerUnaryReactor {
 public:
  UnaryCall(const Resources& resources, const RpcMethod& method,
            const grpc::CallbackServerContext& context, const grpc::ByteBuffer& request,
            grpc::ByteBuffer& reply)
      : method_(method),
        request_(request),
        reply_(reply),
        share_(resources.budget),
        exchange_{resources.backend, {.cancelled = &is_cancelled_}} {
    if (context.deadline() != SystemClock::time_point::max()) {
      const auto left =
          std::chrono::ceil<std::chrono::milliseconds>(context.deadline() - SystemClock::now());
      exchange_.limits.deadline = DeadlineAfter(left);
    }
    exchange_.is_local = method.may_wait && IsLocalPeer(context.peer());
    // Probes are answered here, and so under overload too.
    constexpr size_t kMaxQuickBytes = 64 << 10;
    if (method.api == Api::kOther && !method.may_wait && request.Length() <= kMaxQuickBytes) {
      Run();
      return;
    }
    const absl::Status admitted = Guard([&]() -> absl::Status {
      RETURN_IF_ERROR(share_.Grow(request.Length()));
      return resources.scheduler.Submit(exchange_.limits.deadline, [this] { Run(); });
    });
    if (!admitted.ok()) Conclude(admitted);
  }

  void OnCancel() override { is_cancelled_ = true; }
  void OnDone() override { delete this; }

 private:
  void Run() {
    Conclude(Guard([&]() -> absl::Status {
      RETURN_IF_ERROR(exchange_.limits.Check());
      grpc::Slice bytes;
      if (!request_.TrySingleSlice(&bytes).ok() && !request_.DumpToSingleSlice(&bytes).ok())
        return InvalidArgument("the call has no request");
      auto answer = std::make_unique<std::string>();
      RETURN_IF_ERROR(method_.call(
          exchange_, {reinterpret_cast<const char*>(bytes.begin()), bytes.size()}, *answer));
      share_.Set(answer->size());
      std::string* const owned = answer.release();
      const grpc::Slice slice(
          owned->data(), owned->size(), [](void* text) { delete static_cast<std::string*>(text); },
          owned);
      reply_ = grpc::ByteBuffer(&slice, 1);
      return absl::OkStatus();
    }));
  }

  void Conclude(absl::Status status) {
    // gRPC cancels a call whose deadline has passed.
    if (absl::IsCancelled(status)) {
      const absl::Status late = RunLimits{exchange_.limits.deadline}.Check();
      if (!late.ok()) status = late;
    }
    if (method_.api != Api::kOther)
      exchange_.Record(method_.api, Entrypoint::kGrpc, status, arrival_);
    // A client that is slow to read must not keep an old version in memory.
    exchange_.servable.reset();
    exchange_.memory.Set(0);
    Finish({static_cast<grpc::StatusCode>(status.code()), ShortMessage(status)});
  }

  const Clock::time_point arrival_ = Clock::now();
  const RpcMethod& method_;
  const grpc::ByteBuffer& request_;
  grpc::ByteBuffer& reply_;
  ByteBudget::Share share_;
  std::atomic<bool> is_cancelled_ = false;
  Exchange exchange_;
};

// Registers methods as gRPC's generated code does for raw callbacks. That code would add a minute
// to the build, and parse each request on gRPC's own threads before it is known to be admitted.
class RawService final : public grpc::Service {
 public:
  RawService(const Resources& resources, std::span<const RpcMethod> methods) {
    using grpc::ByteBuffer;
    for (int index = 0; const RpcMethod& method : methods) {
      AddMethod(new grpc::internal::RpcServiceMethod(
          method.path, grpc::internal::RpcMethod::NORMAL_RPC, nullptr));
      MarkMethodRawCallback(
          index++, new grpc::internal::CallbackUnaryHandler<ByteBuffer, ByteBuffer>(
                       [resources, &method](grpc::CallbackServerContext* context,
                                            const ByteBuffer* request, ByteBuffer* reply) {
                         return new UnaryCall(resources, method, *context, *request, *reply);
                       }));
    }
  }
};

std::shared_ptr<grpc::ServerCredentials> CredentialsFor(const std::optional<TlsConfig>& tls) {
  if (!tls.has_value()) return grpc::InsecureServerCredentials();
  grpc::SslServerCredentialsOptions options(
      tls->verifies_clients ? GRPC_SSL_REQUEST_AND_REQUIRE_CLIENT_CERTIFICATE_AND_VERIFY
                            : GRPC_SSL_DONT_REQUEST_CLIENT_CERTIFICATE);
  options.pem_root_certs = tls->client_authority;
  options.pem_key_cert_pairs.push_back({tls->key, tls->certificate});
  return grpc::SslServerCredentials(options);
}

absl::Status SetLimits(const TransportOptions& common, std::string_view given,
                       grpc::ServerBuilder& builder) {
  const auto idle = std::chrono::milliseconds(common.idle_timeout).count();
  std::map<std::string, std::string> arguments = {
      // A second server on the port would otherwise take some of the calls without a word.
      {GRPC_ARG_ALLOW_REUSEPORT, "0"},
      {GRPC_ARG_MAX_ALLOWED_INCOMING_CONNECTIONS, std::to_string(common.max_connections)},
      {GRPC_ARG_MAX_CONNECTION_IDLE_MS, std::to_string(idle)},
      {GRPC_ARG_MAX_CONCURRENT_STREAMS, "4096"},
      {GRPC_ARG_MAX_RECEIVE_MESSAGE_LENGTH, std::to_string(common.max_request_bytes)}};
  for (const std::string_view argument : absl::StrSplit(given, ',', absl::SkipEmpty())) {
    const size_t equals = argument.find('=');
    if (equals == std::string_view::npos)
      return InvalidArgument("--grpc_channel_arguments has '%s', which is not KEY=VALUE", argument);
    arguments[std::string(argument.substr(0, equals))] = argument.substr(equals + 1);
  }
  for (const auto& [key, value] : arguments) {
    int number = 0;
    if (!absl::SimpleAtoi(value, &number)) {
      builder.AddChannelArgument(key, value);
    } else if (key == GRPC_ARG_MAX_RECEIVE_MESSAGE_LENGTH) {
      builder.SetMaxReceiveMessageSize(number);
    } else {
      builder.AddChannelArgument(key, number);
    }
  }
  // This bounds the messages that have not yet arrived whole.
  builder.SetResourceQuota(
      grpc::ResourceQuota().Resize(std::max(4 * common.max_request_bytes, size_t{1} << 28)));
  return absl::OkStatus();
}

struct RunningServer final : GrpcServer {
  ~RunningServer() override {
    if (server != nullptr) Drain(Clock::now());
  }

  void Drain(Clock::time_point deadline) override {
    if (auto* health = server->GetHealthCheckService()) health->Shutdown();
    server->Shutdown(SystemClock::now() + (deadline - Clock::now()));
  }

  std::vector<std::unique_ptr<RawService>> services;
  std::unique_ptr<grpc::Server> server;
};

}  // namespace

absl::StatusOr<std::unique_ptr<GrpcServer>> GrpcServer::Start(const TransportOptions& common,
                                                              const Options& options,
                                                              const Backend& backend,
                                                              Scheduler& scheduler,
                                                              ByteBudget& budget) {
  grpc::EnableDefaultHealthCheckService(options.serves_health);
  grpc::reflection::InitProtoReflectionServerBuilderPlugin();
  auto running = std::make_unique<RunningServer>();
  grpc::ServerBuilder builder;
  RETURN_IF_ERROR(SetLimits(common, options.channel_arguments, builder));
  std::vector<std::string> addresses;
  if (options.port != 0)
    addresses.push_back(AddressOf(common.host.empty() ? "0.0.0.0" : common.host, options.port));
  if (!options.socket_path.empty()) addresses.push_back("unix:" + options.socket_path);
  for (const std::string& address : addresses)
    builder.AddListeningPort(address, CredentialsFor(options.tls));
  for (const auto methods : {PredictionService(), ModelService(), InferenceService()}) {
    running->services.push_back(
        std::make_unique<RawService>(Resources{backend, scheduler, budget}, methods));
    builder.RegisterService(running->services.back().get());
  }
  running->server = builder.BuildAndStart();
  if (running->server == nullptr) {
    return FailedPrecondition(
        "cannot serve gRPC on %s; choose another --port or --host%s",
        absl::StrJoin(addresses, " and "),
        options.tls.has_value() ? ", or correct the key and the certificate" : "");
  }
  if (auto* health = running->server->GetHealthCheckService()) {
    for (const std::string name : {"ModelService", "PredictionService"}) {
      health->SetServingStatus(name, true);
      health->SetServingStatus("tensorflow.serving." + name, true);
    }
    health->SetServingStatus("inference.GRPCInferenceService", true);
  }
  return running;
}

}  // namespace runnel::serving
