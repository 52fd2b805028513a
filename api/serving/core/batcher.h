#ifndef RUNNEL_API_SERVING_CORE_BATCHER_H_
#define RUNNEL_API_SERVING_CORE_BATCHER_H_

#include <cstdint>
#include <deque>
#include <memory>
#include <span>
#include <vector>

#include "absl/base/thread_annotations.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "api/serving/core/metrics.h"
#include "api/serving/core/model.h"

namespace runnel::serving {

struct BatchingOptions {
  absl::Status Check() const;

  int64_t max_request_rows = 1000;
  int64_t max_batch_rows = 1000;  // A request with more is split.
  std::chrono::microseconds timeout{0};
  int64_t max_enqueued_batches = 10;
  int64_t max_running_batches = 1;
  std::vector<int64_t> allowed_sizes = {};
  bool pads_inputs = false;
};

// Joins calls of one model on their first axis. It has no threads: the first caller of a batch runs
// it, and the others wait. If a batch fails, or takes far longer than batches do, each of its calls
// runs alone, so that one call's input cannot fail another.
class Batcher {
 public:
  // `model` and `queuing` must outlive the batcher.
  Batcher(const Model& model, BatchingOptions options, Histogram& queuing)
      : model_(model), options_(std::move(options)), queuing_(queuing) {}

  // Thread-safe.
  absl::StatusOr<Outputs> Run(const Call& call, const RunLimits& limits);
  // Compiles for each allowed size of a batch of calls like this one.
  void Prepare(const Call& call) const;

 private:
  struct Task;
  struct Batch;

  std::shared_ptr<Batch> Enqueue(const std::shared_ptr<Task>& task)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void Withdraw(const std::shared_ptr<Task>& task, Batch& batch)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  bool MayStart(const Batch& batch) const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void WakeWaitingBatches() const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  // Runs the batch, and releases the mutex while the model runs.
  void Execute(Batch& batch) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  // Returns the outputs of each call.
  absl::StatusOr<std::vector<Outputs>> RunJoined(std::span<const Call* const> calls,
                                                 const RunLimits& limits) const;
  absl::StatusOr<Outputs> RunAlone(const Call& call, const RunLimits& limits) const;
  absl::StatusOr<Outputs> RunInPieces(const Call& call, int64_t rows,
                                      const RunLimits& limits) const;

  const Model& model_;
  const BatchingOptions options_;
  Histogram& queuing_;

  absl::Mutex mutex_;  // The mutex also guards every Batch and Task.
  std::deque<std::shared_ptr<Batch>> waiting_ ABSL_GUARDED_BY(mutex_);  // The oldest first.
  int64_t waiting_rows_ ABSL_GUARDED_BY(mutex_) = 0;
  int64_t running_ ABSL_GUARDED_BY(mutex_) = 0;
  Clock::duration slowest_row_ ABSL_GUARDED_BY(mutex_){
      0};  // Among the batches that have succeeded.
};

}  // namespace runnel::serving

#endif  // RUNNEL_API_SERVING_CORE_BATCHER_H_
