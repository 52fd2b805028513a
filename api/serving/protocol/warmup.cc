#include "api/serving/protocol/warmup.h"

#include <algorithm>
#include <cstring>

#include "absl/strings/str_format.h"
#include "api/serving/proto/serving.pb.h"
#include "api/serving/protocol/prediction_service.h"
#include "api/serving/protocol/typed_rpc.h"
#include "common_runtime/formats/file.h"
#include "common_runtime/formats/sorted_table.h"
#include "crc32c/crc32c.h"
#include "framework/base/errors.h"

namespace runnel::serving {
namespace {

using tensorflow::serving::PredictionLog;

// Takes `size` bytes and their checksum from the start of `rest`.
absl::StatusOr<std::string_view> TakeChecked(std::string_view& rest, uint64_t size) {
  uint32_t stored = 0;
  if (size > rest.size() || rest.size() - size < sizeof(stored))
    return DataLoss("it is cut short, or is not in TFRecord format");
  const std::string_view bytes = rest.substr(0, size);
  std::memcpy(&stored, rest.data() + size, sizeof(stored));
  rest.remove_prefix(size + sizeof(stored));
  if (MaskChecksum(crc32c::Crc32c(bytes.data(), bytes.size())) != stored)
    return DataLoss("it is damaged, or is not in TFRecord format");
  return bytes;
}

absl::StatusOr<std::string_view> TakeRecord(std::string_view& rest) {
  uint64_t size = 0;
  ASSIGN_OR_RETURN(const std::string_view header, TakeChecked(rest, sizeof(size)));
  std::memcpy(&size, header.data(), sizeof(size));
  return TakeChecked(rest, size);
}

absl::StatusOr<std::pair<Api, const std::string*>> RequestOf(const PredictionLog& log) {
  if (log.has_predict_log()) return std::pair(Api::kPredict, &log.predict_log().request());
  if (log.has_classify_log()) return std::pair(Api::kClassify, &log.classify_log().request());
  if (log.has_regress_log()) return std::pair(Api::kRegress, &log.regress_log().request());
  if (log.has_multi_inference_log())
    return std::pair(Api::kMultiInference, &log.multi_inference_log().request());
  return Unimplemented("Unsupported log_type for warmup");
}

absl::Status ReplayNext(Exchange& exchange, std::string_view& rest, int iterations) {
  ASSIGN_OR_RETURN(const std::string_view record, TakeRecord(rest));
  PredictionLog log;
  RETURN_IF_ERROR(ParseRequest(record, log));
  ASSIGN_OR_RETURN(const auto request, RequestOf(log));
  const RpcMethod& method = *std::ranges::find(PredictionService(), request.first, &RpcMethod::api);
  std::string reply;
  for (int i = 0; i < iterations; ++i)
    RETURN_IF_ERROR(method.call(exchange, *request.second, reply));
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<int> ReplayWarmupRequests(const Backend& backend,
                                         const std::shared_ptr<const Servable>& servable,
                                         const std::string& folder, int iterations,
                                         const RunLimits& limits) {
  constexpr int kMaxRecords = 1000;
  const std::string path = JoinPath(folder, "assets.extra/tf_serving_warmup_requests");
  if (!Exists(path)) return 0;
  ASSIGN_OR_RETURN(const std::string bytes, ReadFile(path));
  Exchange exchange = {.backend = backend, .limits = limits, .servable = servable};
  int count = 0;
  for (std::string_view rest = bytes; !rest.empty();) {
    if (++count > kMaxRecords)
      return InvalidArgument("Number of warmup records exceeds the maximum (%d) at %s", kMaxRecords,
                             path);
    RETURN_IF_ERROR(WithContext(ReplayNext(exchange, rest, iterations),
                                absl::StrFormat("warm-up record %d of '%s'", count, path)));
  }
  return count;
}

}  // namespace runnel::serving
