#include <algorithm>
#include <atomic>
#include <limits>
#include <map>
#include <string>
#include <vector>

#include "absl/base/thread_annotations.h"
#include "absl/synchronization/mutex.h"
#include "api/c/c_buffer.h"
#include "api/c/c_status.h"
#include "common_runtime/formats/client_messages.h"
#include "tensorflow/c/eager/monitoring.h"

struct TFE_MonitoringCounterCell {
  std::atomic<int64_t> value = 0;
};

struct TFE_MonitoringIntGaugeCell {
  std::atomic<int64_t> value = 0;
};

struct TFE_MonitoringBoolGaugeCell {
  std::atomic<bool> value = false;
};

struct TFE_MonitoringStringGaugeCell {
  absl::Mutex mutex;
  std::string value ABSL_GUARDED_BY(mutex);
};

struct TFE_MonitoringSamplerCell {
  explicit TFE_MonitoringSamplerCell(const std::vector<double>& limits)
      : histogram{limits, std::vector<double>(limits.size())} {}

  absl::Mutex mutex;
  runnel::Histogram histogram ABSL_GUARDED_BY(mutex);
};

struct TFE_MonitoringBuckets {
  std::vector<double> limits;
};

namespace runnel {
namespace {

template <typename Cell>
class Metric {
 public:
  // Only a sampler has `limits`.
  explicit Metric(std::vector<double> limits = {}) : limits_(std::move(limits)) {}

  Cell* Find(std::initializer_list<const char*> labels) {
    return OrNull<Cell>([&] {
      const std::vector<std::string> key(labels.begin(), labels.end());
      const absl::MutexLock lock(mutex_);
      if constexpr (std::is_default_constructible_v<Cell>) {
        return &cells_[key];
      } else {
        return &cells_.try_emplace(key, limits_).first->second;
      }
    });
  }

 private:
  const std::vector<double> limits_;
  absl::Mutex mutex_;
  std::map<std::vector<std::string>, Cell> cells_ ABSL_GUARDED_BY(mutex_);
};

template <typename Kind, typename... Limits>
Kind* NewMetric(TF_Status* status, const Limits&... limits) {
  return Report<Kind*>(status, nullptr, [&] { return new Kind(limits...); });
}

}  // namespace
}  // namespace runnel

// The API has three functions for each kind of metric and number of labels. Nothing reads a
// metric's name, its description or the names of its labels.
// NOLINTBEGIN(bugprone-macro-parentheses, misc-unused-parameters): the arguments are declarations.
#define RUNNEL_PARAMETERS_0
#define RUNNEL_PARAMETERS_1 , [[maybe_unused]] const char* label1
#define RUNNEL_PARAMETERS_2 RUNNEL_PARAMETERS_1, [[maybe_unused]] const char* label2
#define RUNNEL_PARAMETERS_3 RUNNEL_PARAMETERS_2, [[maybe_unused]] const char* label3
#define RUNNEL_PARAMETERS_4 RUNNEL_PARAMETERS_3, [[maybe_unused]] const char* label4

#define RUNNEL_METRIC_TYPE(Kind, count, ...)                                                     \
  struct TFE_Monitoring##Kind##count : runnel::Metric<TFE_Monitoring##Kind##Cell> {              \
    using Metric::Metric;                                                                        \
  };                                                                                             \
  void TFE_MonitoringDelete##Kind##count(TFE_Monitoring##Kind##count* metric) { delete metric; } \
  TFE_Monitoring##Kind##Cell* TFE_MonitoringGetCell##Kind##count(                                \
      TFE_Monitoring##Kind##count* metric RUNNEL_PARAMETERS_##count) {                           \
    return metric->Find({__VA_ARGS__});                                                          \
  }

#define RUNNEL_METRIC(Kind, count, ...)                            \
  RUNNEL_METRIC_TYPE(Kind, count, __VA_ARGS__)                     \
  TFE_Monitoring##Kind##count* TFE_MonitoringNew##Kind##count(     \
      const char* /*name*/, TF_Status* status,                     \
      const char* /*description*/ RUNNEL_PARAMETERS_##count) {     \
    return runnel::NewMetric<TFE_Monitoring##Kind##count>(status); \
  }

#define RUNNEL_SAMPLER(count, ...)                                                   \
  RUNNEL_METRIC_TYPE(Sampler, count, __VA_ARGS__)                                    \
  TFE_MonitoringSampler##count* TFE_MonitoringNewSampler##count(                     \
      const char* /*name*/, TFE_MonitoringBuckets* buckets, TF_Status* status,       \
      const char* /*description*/ RUNNEL_PARAMETERS_##count) {                       \
    return runnel::NewMetric<TFE_MonitoringSampler##count>(status, buckets->limits); \
  }

RUNNEL_METRIC(Counter, 0, )
RUNNEL_METRIC(Counter, 1, label1)
RUNNEL_METRIC(Counter, 2, label1, label2)
RUNNEL_METRIC(IntGauge, 0, )
RUNNEL_METRIC(IntGauge, 1, label1)
RUNNEL_METRIC(IntGauge, 2, label1, label2)
RUNNEL_METRIC(BoolGauge, 0, )
RUNNEL_METRIC(BoolGauge, 1, label1)
RUNNEL_METRIC(BoolGauge, 2, label1, label2)
RUNNEL_METRIC(StringGauge, 0, )
RUNNEL_METRIC(StringGauge, 1, label1)
RUNNEL_METRIC(StringGauge, 2, label1, label2)
RUNNEL_METRIC(StringGauge, 3, label1, label2, label3)
RUNNEL_METRIC(StringGauge, 4, label1, label2, label3, label4)
RUNNEL_SAMPLER(0, )
RUNNEL_SAMPLER(1, label1)
RUNNEL_SAMPLER(2, label1, label2)
// NOLINTEND(bugprone-macro-parentheses, misc-unused-parameters)

void TFE_MonitoringCounterCellIncrementBy(TFE_MonitoringCounterCell* cell, int64_t value) {
  cell->value += value;
}

int64_t TFE_MonitoringCounterCellValue(TFE_MonitoringCounterCell* cell) { return cell->value; }
void TFE_MonitoringIntGaugeCellSet(TFE_MonitoringIntGaugeCell* cell, int64_t value) {
  cell->value = value;
}
int64_t TFE_MonitoringIntGaugeCellValue(TFE_MonitoringIntGaugeCell* cell) { return cell->value; }
void TFE_MonitoringBoolGaugeCellSet(TFE_MonitoringBoolGaugeCell* cell, bool value) {
  cell->value = value;
}
bool TFE_MonitoringBoolGaugeCellValue(TFE_MonitoringBoolGaugeCell* cell) { return cell->value; }

void TFE_MonitoringStringGaugeCellSet(TFE_MonitoringStringGaugeCell* cell, const char* value) {
  runnel::Report(nullptr, [&] {
    const absl::MutexLock lock(cell->mutex);
    cell->value = value;
    return absl::OkStatus();
  });
}

void TFE_MonitoringStringGaugeCellValue(TFE_MonitoringStringGaugeCell* cell, TF_Buffer* text) {
  const absl::MutexLock lock(cell->mutex);
  runnel::FillBuffer(text, cell->value).IgnoreError();
}

void TFE_MonitoringSamplerCellAdd(TFE_MonitoringSamplerCell* cell, double value) {
  const absl::MutexLock lock(cell->mutex);
  runnel::Histogram& histogram = cell->histogram;
  const auto limits = histogram.limits.begin();
  ++histogram.counts[std::upper_bound(limits, histogram.limits.end() - 1, value) - limits];
  histogram.min = std::min(histogram.min, value);
  histogram.max = std::max(histogram.max, value);
  ++histogram.count;
  histogram.sum += value;
  histogram.sum_of_squares += value * value;
}

void TFE_MonitoringSamplerCellValue(TFE_MonitoringSamplerCell* cell, TF_Buffer* histogram) {
  runnel::Report(nullptr, [&] {
    const absl::MutexLock lock(cell->mutex);
    return runnel::FillBuffer(histogram, runnel::SerializeHistogram(cell->histogram));
  });
}

TFE_MonitoringBuckets* TFE_MonitoringNewExponentialBuckets(double scale, double growth, int count) {
  return runnel::OrNull<TFE_MonitoringBuckets>([&] {
    std::vector<double> limits;
    for (int i = 0; i < count; ++i) limits.push_back(i == 0 ? scale : limits.back() * growth);
    limits.push_back(std::numeric_limits<double>::max());
    return new TFE_MonitoringBuckets{std::move(limits)};
  });
}

void TFE_MonitoringDeleteBuckets(TFE_MonitoringBuckets* buckets) { delete buckets; }
