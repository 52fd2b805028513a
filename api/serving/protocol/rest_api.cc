#include "api/serving/protocol/rest_api.h"

#include "absl/strings/match.h"
#include "api/engine/guard.h"
#include "api/serving/protocol/examples_json.h"
#include "api/serving/protocol/inference_json.h"
#include "api/serving/protocol/model_service.h"
#include "api/serving/protocol/predict_json.h"
#include "api/serving/protocol/route.h"
#include "api/serving/protocol/status_page.h"
#include "common_runtime/formats/compression.h"
#include "framework/base/errors.h"

namespace runnel::serving {
namespace {

using enum Route::Action;

Api ApiOf(Route::Action action) {
  switch (action) {
    case kPredict:
      return Api::kPredict;
    case kClassify:
      return Api::kClassify;
    case kRegress:
      return Api::kRegress;
    case kInfer:
      return Api::kInfer;
    default:
      return Api::kOther;
  }
}

// The result views the request's own body, or `storage`.
absl::StatusOr<std::string_view> DecodedBody(const HttpRequest& request, size_t max_bytes,
                                             std::string& storage) {
  const std::string& encoding = request.content_encoding;
  if (encoding.empty() || absl::EqualsIgnoreCase(encoding, "identity")) return request.body;
  const bool is_gzip = absl::EqualsIgnoreCase(encoding, "gzip");
  if (!is_gzip && !absl::EqualsIgnoreCase(encoding, "deflate"))
    return InvalidArgument("Content-Encoding is '%s', but must be gzip or deflate", encoding);
  absl::StatusOr<std::string> inflated =
      is_gzip ? InflateGzip(request.body, max_bytes) : InflateZlib(request.body, max_bytes);
  if (!inflated.ok())
    return InvalidArgument("the body cannot be inflated: %s", inflated.status().message());
  storage = *std::move(inflated);
  return storage;
}

// About what a body's document and tensors take. Each value follows one of these characters.
size_t DecodingBytes(std::string_view body) {
  constexpr size_t kNegligible = 64 << 10, kBytesPerValue = 64;
  if (body.size() <= kNegligible) return 0;
  const auto is_separator = [](char c) { return c == ',' || c == '[' || c == ':'; };
  return 2 * body.size() + kBytesPerValue * std::ranges::count_if(body, is_separator);
}

absl::Status RunModel(Exchange& exchange, const Route& route, const HttpRequest& request,
                      HttpResponse& response) {
  RETURN_IF_ERROR(exchange.Find(route.query));
  std::string storage;
  ASSIGN_OR_RETURN(const std::string_view body,
                   DecodedBody(request, exchange.SpareBytes(), storage));
  RETURN_IF_ERROR(exchange.memory.Grow(storage.size() + DecodingBytes(body)));
  if (route.action == kInfer)
    return InferJson(exchange, route.query, body, request.inference_header_length, response);
  ASSIGN_OR_RETURN(response.body, route.action == kPredict    ? PredictJson(exchange, body)
                                  : route.action == kClassify ? ClassifyJson(exchange, body)
                                                              : RegressJson(exchange, body));
  return absl::OkStatus();
}

absl::StatusOr<std::string> Trace(const Backend& backend, Route::Action action,
                                  const HttpRequest& request) {
  if (backend.start_trace == nullptr)
    return absl::PermissionDeniedError("tracing is off; start the server with --enable_profiler");
  // Any web page can have its visitor's browser send a POST.
  if (!request.origin.empty())
    return absl::PermissionDeniedError("a web page may not trace the server");
  if (action == kStopTrace) return backend.stop_trace();
  RETURN_IF_ERROR(backend.start_trace());
  return "{}\n";
}

// The body of a JSON reply that runs no model.
absl::StatusOr<std::string> Describe(Exchange& exchange, const Route& route,
                                     const HttpRequest& request) {
  switch (route.action) {
    case kStatus:
      return ModelStatusJson(exchange, route.query);
    case kMetadata:
      return ModelMetadataJson(exchange, route.query);
    case kServerMetadata:
      return ServerMetadataJson();
    case kInferMetadata:
      return InferMetadataJson(exchange, route.query);
    case kServerLive:
      return "{\"live\": true}\n";
    case kServerReady:
      if (exchange.backend.is_ready()) return "{\"ready\": true}\n";
      return FailedPrecondition("the server is stopping, or a model has no version");
    case kModelReady:
      RETURN_IF_ERROR(exchange.Find(route.query));
      return "{\"ready\": true}\n";
    case kExample: {
      RETURN_IF_ERROR(exchange.Find(route.query));
      const SignatureSpec* signature = exchange.servable->model().FindSignature(route.signature);
      if (signature == nullptr) return NotFound("there is no signature '%s'", route.signature);
      return ExampleRequestJson(*signature);
    }
    case kStartTrace:
    case kStopTrace:
      return Trace(exchange.backend, route.action, request);
    case kPreflight:
      if (request.origin.starts_with("http://") || request.origin.starts_with("https://"))
        return "";
      return FailedPrecondition("Origin header is missing in CORS preflight");
    case kMalformed:
      return InvalidArgument("Malformed request: %s %s", request.method, request.target);
    default:
      return NotFound("there is nothing at %s %s; GET / lists the models", request.method,
                      request.target);
  }
}

absl::Status Answer(Exchange& exchange, const Route& route, const HttpRequest& request,
                    HttpResponse& response) {
  const Backend& backend = exchange.backend;
  if (ApiOf(route.action) != Api::kOther) return RunModel(exchange, route, request, response);
  if (std::string_view(request.target).substr(0, request.target.find('?')) ==
          backend.options.metrics_path &&
      !backend.options.metrics_path.empty()) {
    response = {.content_type = "text/plain; version=0.0.4; charset=utf-8",
                .body = backend.metrics.Prometheus()};
  } else if (route.action == kPage) {
    response = {.content_type = "text/html; charset=utf-8",
                .headers =
                    "Content-Security-Policy: default-src 'none'; style-src 'unsafe-inline'; "
                    "img-src data:\r\nCache-Control: no-store\r\n",
                .body = StatusPage(backend, request.host)};
  } else {
    ASSIGN_OR_RETURN(response.body, Describe(exchange, route, request));
  }
  return absl::OkStatus();
}

void Conclude(Exchange& exchange, const Route& route, const HttpRequest& request,
              const absl::Status& status, HttpResponse& response) {
  if (!status.ok()) response = ErrorResponse(status);
  if (exchange.backend.options.allows_cors && route.action != kPage) {
    response.headers +=
        "Access-Control-Allow-Origin: *\r\nAccess-Control-Allow-Methods: POST, GET\r\n"
        "Access-Control-Allow-Headers: Content-Type\r\n";
  }
  if (route.query.name.empty()) return;
  exchange.model_name = route.query.name;
  exchange.Record(ApiOf(route.action), Entrypoint::kRest, status, request.arrival);
}

}  // namespace

bool RestApi::IsQuick(const HttpRequest& request) const {
  constexpr size_t kMaxQuickBytes = 64 << 10;
  const Route route = Route::Parse(request.method, request.target);
  // Probes and metrics are thus answered under overload too.
  if (ApiOf(route.action) == Api::kOther)
    return route.action != kExample && route.action != kStopTrace;
  if (request.body.size() > kMaxQuickBytes || !request.content_encoding.empty()) return false;
  const auto servable = backend_.versions.Find(route.query);
  return !servable.ok() || (*servable)->is_quick();
}

HttpResponse RestApi::Handle(const HttpRequest& request, const RunLimits& limits) const {
  const Route route = Route::Parse(request.method, request.target);
  Exchange exchange = {backend_, limits};
  HttpResponse response;
  const absl::Status status = Guard([&] { return Answer(exchange, route, request, response); });
  Conclude(exchange, route, request, status, response);
  return response;
}

HttpResponse RestApi::Refuse(const HttpRequest& request, const absl::Status& reason) const {
  Exchange exchange = {backend_};
  HttpResponse response;
  Conclude(exchange, Route::Parse(request.method, request.target), request, reason, response);
  return response;
}

}  // namespace runnel::serving
