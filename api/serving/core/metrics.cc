#include "api/serving/core/metrics.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "absl/synchronization/mutex.h"
#include "api/json/quote.h"

namespace runnel::serving {
namespace {

constexpr auto kRelaxed = std::memory_order_relaxed;

constexpr auto kBucketBounds = [] {
  std::array<double, Histogram::kBounds> bounds = {10};
  for (size_t i = 1; i < bounds.size(); ++i) bounds[i] = bounds[i - 1] * 1.8;
  return bounds;
}();

// TensorFlow Serving spells a method one way for each entrypoint.
constexpr std::string_view kApiNames[][2] = {{"", ""},
                                             {"predict", "Predict"},
                                             {"classify", "Classify"},
                                             {"regress", "Regress"},
                                             {"", "MultiInference"},
                                             {"infer", "ModelInfer"}};

std::string Label(std::string_view name, std::string_view value) {
  return absl::StrCat(
      name, "=\"",
      absl::StrReplaceAll(ToUtf8(value), {{"\\", "\\\\"}, {"\"", "\\\""}, {"\n", "\\n"}}), "\"");
}

uint64_t SecondsIn(Clock::duration time) {
  return std::chrono::duration_cast<std::chrono::seconds>(time).count();
}

}  // namespace

void Histogram::Add(Clock::duration time) {
  const double microseconds = std::chrono::duration<double, std::micro>(time).count();
  const auto bucket = std::ranges::lower_bound(kBucketBounds, microseconds) - kBucketBounds.begin();
  buckets_[bucket].fetch_add(1, kRelaxed);
  nanoseconds_.fetch_add(std::chrono::nanoseconds(time).count(), kRelaxed);
}

void Histogram::Add(const Histogram& other) {
  for (size_t i = 0; i < buckets_.size(); ++i) buckets_[i] += other.buckets_[i];
  nanoseconds_ += other.nanoseconds_;
}

int64_t Histogram::count() const {
  int64_t total = 0;
  for (const auto& bucket : buckets_) total += bucket;
  return total;
}

double Histogram::Quantile(double fraction) const {
  double rank = fraction * static_cast<double>(count());
  for (int i = 0; i < kBounds; ++i) {
    const auto here = static_cast<double>(buckets_[i]);
    const double low = i == 0 ? 0 : kBucketBounds[i - 1];
    if (here > 0 && rank <= here) return low + (kBucketBounds[i] - low) * rank / here;
    rank -= here;
  }
  return kBucketBounds.back();
}

void Histogram::AppendPrometheus(std::string_view name, std::string_view labels,
                                 std::string& out) const {
  if (count() == 0) return;
  int64_t total = 0;
  for (int i = 0; i <= kBounds; ++i) {
    total += buckets_[i];
    absl::StrAppendFormat(&out, "%s_bucket{%s%sle=\"%s\"} %d\n", name, labels,
                          labels.empty() ? "" : ",",
                          i < kBounds ? absl::StrCat(kBucketBounds[i]) : "+Inf", total);
  }
  absl::StrAppendFormat(&out, "%s_sum{%s} %.3f\n%s_count{%s} %d\n", name, labels,
                        static_cast<double>(nanoseconds_) / 1e3, name, labels, total);
}

void ModelMetrics::RecordRequest(Api api, Entrypoint entrypoint, absl::StatusCode code,
                                 Clock::time_point start) {
  codes_[std::min(static_cast<int>(code), kCodes - 1)].fetch_add(1, kRelaxed);
  if (code != absl::StatusCode::kOk) return;
  const Clock::time_point now = Clock::now();
  requests_[static_cast<int>(api)][static_cast<int>(entrypoint)].Add(now - start);
  if (api == Api::kOther) return;
  const uint64_t second = SecondsIn(now - since_);
  std::atomic<uint64_t>& slot = recent_[second % kWindowSeconds];
  uint64_t seen = slot.load(kRelaxed);
  while (!slot.compare_exchange_weak(seen, (seen >> 32 == second ? seen : second << 32) + 1,
                                     kRelaxed)) {
  }
}

ModelMetrics::Summary ModelMetrics::Summarize() const {
  Histogram all;
  for (int api = 1; api < kApis; ++api) {
    for (const Histogram& histogram : requests_[api]) all.Add(histogram);
  }
  Summary summary = {.inferences = all.count()};
  for (int code = 1; code < kCodes; ++code) summary.errors += codes_[code];
  if (summary.inferences == 0) return summary;
  summary.median_ms = all.Quantile(0.5) / 1e3;
  summary.p99_ms = all.Quantile(0.99) / 1e3;
  const Clock::duration age = Clock::now() - since_;
  uint64_t recent = 0;
  for (const uint64_t slot : recent_)
    recent += (slot >> 32) + kWindowSeconds > SecondsIn(age) ? slot & 0xFFFFFFFF : 0;
  summary.per_second =
      static_cast<double>(recent) /
      std::clamp<double>(std::chrono::duration<double>(age).count(), 1, kWindowSeconds);
  return summary;
}

ModelMetrics& Metrics::OfModel(std::string_view name) {
  const absl::MutexLock lock(mutex_);
  return models_[ToUtf8(name)];
}

ModelMetrics& Metrics::OfRequested(std::string_view name) {
  constexpr int kMaxUnknownNames = 100;
  constexpr size_t kMaxNameBytes = 256;
  const absl::MutexLock lock(mutex_);
  if (const auto found = models_.find(name); found != models_.end()) return found->second;
  if (unknown_names_ == kMaxUnknownNames || name.size() > kMaxNameBytes || !IsUtf8(name))
    return models_[""];
  ++unknown_names_;
  return models_[std::string(name)];
}

void Metrics::RecordWarmup(const std::string& folder, const absl::Status& status,
                           Clock::duration time) {
  constexpr size_t kMaxWarmups = 1000;
  const std::string labels = absl::StrCat(Label("model_path", folder), ",",
                                          Label("status", absl::StatusCodeToString(status.code())));
  const absl::MutexLock lock(mutex_);
  if (warmups_.size() == kMaxWarmups) warmups_.erase(warmups_.begin());
  warmups_[labels].Add(time);
}

std::string Metrics::Prometheus() const {
  std::string out;
  const auto begin = [&](std::string_view suffix, std::string_view type) {
    std::string name = absl::StrCat(":tensorflow:serving:", suffix);
    absl::StrAppend(&out, "# TYPE ", name, " ", type, "\n");
    return name;
  };
  const absl::MutexLock lock(mutex_);
  std::string name = begin("request_count", "counter");
  for (const auto& [model, metrics] : models_) {
    for (int code = 0; code < ModelMetrics::kCodes; ++code) {
      if (metrics.codes_[code] == 0) continue;
      absl::StrAppend(
          &out, name, "{", Label("model_name", model), ",",
          Label("status", absl::StatusCodeToString(static_cast<absl::StatusCode>(code))), "} ",
          metrics.codes_[code].load(), "\n");
    }
  }
  name = begin("request_latency", "histogram");
  for (const auto& [model, metrics] : models_) {
    for (int api = 0; api < ModelMetrics::kApis; ++api) {
      for (const int grpc : {0, 1}) {
        metrics.requests_[api][grpc].AppendPrometheus(
            name,
            absl::StrCat(Label("model_name", model), ",", Label("API", kApiNames[api][grpc]), ",",
                         Label("entrypoint", grpc == 1 ? "GRPC" : "REST")),
            out);
      }
    }
  }
  name = begin("runtime_latency", "histogram");
  for (const auto& [model, metrics] : models_) {
    for (int api = 1; api < ModelMetrics::kApis; ++api) {
      // Dashboards select on "TF1", which the original reports for every SavedModel.
      metrics.runs_[api].AppendPrometheus(
          name,
          absl::StrCat(Label("model_name", model), ",", Label("API", kApiNames[api][1]), ",",
                       Label("runtime", "TF1")),
          out);
    }
  }
  name = begin("model_warmup_latency", "histogram");
  for (const auto& [labels, histogram] : warmups_) histogram.AppendPrometheus(name, labels, out);
  name = begin("batching_session:queuing_latency", "histogram");
  batch_queuing_.AppendPrometheus(name, "", out);
  return out;
}

}  // namespace runnel::serving
