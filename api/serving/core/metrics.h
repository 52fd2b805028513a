#ifndef RUNNEL_API_SERVING_CORE_METRICS_H_
#define RUNNEL_API_SERVING_CORE_METRICS_H_

#include <array>
#include <atomic>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "absl/base/thread_annotations.h"
#include "absl/status/status.h"
#include "absl/synchronization/mutex.h"
#include "api/serving/core/model.h"

namespace runnel::serving {

// Times in microseconds, in TensorFlow Serving's buckets, whose bounds are 10 x 1.8^i.
class Histogram {
 public:
  static constexpr int kBounds = 33;

  void Add(Clock::duration time);
  void Add(const Histogram& other);
  int64_t count() const;
  // Interpolates within a bucket. The histogram must not be empty.
  double Quantile(double fraction) const;
  // Appends nothing if the histogram is empty.
  void AppendPrometheus(std::string_view name, std::string_view labels, std::string& out) const;

 private:
  std::array<std::atomic<int64_t>, kBounds + 1> buckets_ = {};
  std::atomic<int64_t> nanoseconds_ = 0;
};

enum class Api : uint8_t { kOther, kPredict, kClassify, kRegress, kMultiInference, kInfer };
enum class Entrypoint : uint8_t { kRest, kGrpc };

// What is counted for all the versions of one model. All methods are thread-safe.
class ModelMetrics {
 public:
  struct Summary {
    int64_t inferences = 0, errors = 0;
    double per_second = 0;  // Over the last minute.
    double median_ms = 0, p99_ms = 0;
  };

  void RecordRequest(Api api, Entrypoint entrypoint, absl::StatusCode code,
                     Clock::time_point start);
  void RecordRun(Api api, Clock::duration time) { runs_[static_cast<int>(api)].Add(time); }
  Summary Summarize() const;

 private:
  friend class Metrics;
  static constexpr int kApis = 6, kCodes = 17, kWindowSeconds = 60;

  const Clock::time_point since_ = Clock::now();
  std::array<std::atomic<int64_t>, kCodes> codes_ = {};
  Histogram requests_[kApis][2];
  Histogram runs_[kApis];
  // Each holds a second's number in its high half, and that second's inferences in its low half.
  std::array<std::atomic<uint64_t>, kWindowSeconds> recent_ = {};
};

// All methods are thread-safe.
class Metrics {
 public:
  // The result lasts as long as this object.
  ModelMetrics& OfModel(std::string_view name);
  // As OfModel for a name that a client chose. Past a limit, unknown names share the empty one.
  ModelMetrics& OfRequested(std::string_view name);
  void RecordWarmup(const std::string& folder, const absl::Status& status, Clock::duration time);
  Histogram& batch_queuing() { return batch_queuing_; }

  // The text format, under TensorFlow Serving's names.
  std::string Prometheus() const;

 private:
  Histogram batch_queuing_;
  mutable absl::Mutex mutex_;
  std::map<std::string, ModelMetrics, std::less<>> models_ ABSL_GUARDED_BY(mutex_);
  int unknown_names_ ABSL_GUARDED_BY(mutex_) = 0;
  std::map<std::string, Histogram> warmups_ ABSL_GUARDED_BY(mutex_);  // By their labels.
};

}  // namespace runnel::serving

#endif  // RUNNEL_API_SERVING_CORE_METRICS_H_
