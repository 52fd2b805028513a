#include "api/serving/core/batcher.h"

#include <algorithm>
#include <optional>

#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"
#include "api/engine/guard.h"
#include "api/serving/core/join_calls.h"
#include "framework/base/errors.h"

namespace runnel::serving {
namespace {

// How often a waiting call looks at its limits.
constexpr std::chrono::milliseconds kPollInterval{20};
// A batch of several calls is given up after this long, or after this many times what the slowest
// rows so far would take, whichever is longer.
constexpr std::chrono::seconds kLeastPatience{1};
constexpr int kPatienceFactor = 10;
constexpr size_t kMaxPaddingBytes = size_t{1} << 30;

}  // namespace

// A task has its own copy of the call, since a caller may leave while the batch runs.
struct Batcher::Task {
  Call call;
  int64_t rows;
  RunLimits limits;
  Clock::time_point arrival = Clock::now();
  std::optional<absl::StatusOr<Outputs>> result = {};  // A batch that fails leaves none.
};

struct Batcher::Batch {
  enum class State : uint8_t { kOpen, kClosed, kRunning, kDone };

  State state = State::kOpen;
  std::vector<std::shared_ptr<Task>> tasks;
  int64_t rows = 0;
  Clock::time_point due;
  absl::CondVar changed;
};

absl::Status BatchingOptions::Check() const {
  constexpr int64_t kMost = int64_t{1} << 31;
  for (const int64_t count :
       {max_request_rows, max_batch_rows, max_enqueued_batches, max_running_batches}) {
    if (count < 1 || count > kMost)
      return InvalidArgument("batching's sizes and counts must be from 1 to 2^31, but one is %d",
                             count);
  }
  if (timeout.count() < 0 || timeout > std::chrono::hours(24))
    return InvalidArgument("batch_timeout_micros must be from 0 to a day");
  if (max_batch_rows > max_request_rows)
    return InvalidArgument("max_execution_batch_size must not be more than max_batch_size");
  if (allowed_sizes.empty()) return absl::OkStatus();
  if (allowed_sizes[0] < 1 ||
      std::ranges::adjacent_find(allowed_sizes, std::greater_equal<>()) != allowed_sizes.end())
    return InvalidArgument("allowed_batch_sizes must be positive and rising");
  if (allowed_sizes.back() != max_batch_rows) {
    return InvalidArgument(
        "Last entry in allowed_batch_sizes must match max_batch_size; last entry was %d; expected "
        "%d",
        allowed_sizes.back(), max_batch_rows);
  }
  return absl::OkStatus();
}

absl::StatusOr<Outputs> Batcher::Run(const Call& call, const RunLimits& limits) {
  ASSIGN_OR_RETURN(const int64_t rows, RowsOf(call));
  if (rows > options_.max_request_rows) {
    return InvalidArgument("Task size %d is larger than maximum input batch size %d", rows,
                           options_.max_request_rows);
  }
  if (rows == 0) return model_.Run(call, limits);
  if (rows > options_.max_batch_rows) return RunInPieces(call, rows, limits);

  const auto task = std::make_shared<Task>(call, rows, limits);
  absl::ReleasableMutexLock lock(mutex_);
  if (waiting_rows_ + rows > options_.max_enqueued_batches * options_.max_batch_rows)
    return absl::UnavailableError(
        "The batch scheduling queue to which this task was submitted is full");
  const std::shared_ptr<Batch> batch = Enqueue(task);
  while (batch->state != Batch::State::kDone) {
    if (absl::Status stop = limits.Check(); !stop.ok()) {
      if (batch->state != Batch::State::kRunning) Withdraw(task, *batch);
      return stop;
    }
    if (batch->tasks.front() == task && MayStart(*batch)) {
      Execute(*batch);
    } else {
      const Clock::time_point now = Clock::now(), poll = now + kPollInterval;
      const Clock::time_point wake = batch->due > now ? std::min(batch->due, poll) : poll;
      batch->changed.WaitWithTimeout(&mutex_, absl::FromChrono(wake - now));
    }
  }
  if (task->result.has_value()) return *std::move(task->result);
  lock.Release();
  RETURN_IF_ERROR(limits.Check());
  return RunAlone(call, limits);
}

std::shared_ptr<Batcher::Batch> Batcher::Enqueue(const std::shared_ptr<Task>& task) {
  const auto close = [](Batch& batch) {
    batch.state = Batch::State::kClosed;
    batch.changed.SignalAll();
  };
  auto found = std::ranges::find_if(waiting_, [&](const auto& batch) {
    return batch->state == Batch::State::kOpen &&
           CanJoin(batch->tasks.front()->call, task->call, options_.pads_inputs);
  });
  if (found != waiting_.end() && (*found)->rows + task->rows > options_.max_batch_rows) {
    close(**found);
    found = waiting_.end();
  }
  const std::shared_ptr<Batch> batch =
      found != waiting_.end() ? *found : waiting_.emplace_back(std::make_shared<Batch>());
  if (batch->tasks.empty()) batch->due = task->arrival + options_.timeout;
  batch->tasks.push_back(task);
  batch->rows += task->rows;
  waiting_rows_ += task->rows;
  if (batch->rows == options_.max_batch_rows) close(*batch);
  return batch;
}

void Batcher::Withdraw(const std::shared_ptr<Task>& task, Batch& batch) {
  std::erase(batch.tasks, task);
  batch.rows -= task->rows;
  waiting_rows_ -= task->rows;
  std::erase_if(waiting_, [](const auto& other) { return other->tasks.empty(); });
  WakeWaitingBatches();
}

bool Batcher::MayStart(const Batch& batch) const {
  if (running_ >= options_.max_running_batches) return false;
  const Clock::time_point now = Clock::now();
  const auto first_ready = std::ranges::find_if(waiting_, [&](const auto& other) {
    return other->state == Batch::State::kClosed || other->due <= now;
  });
  return first_ready != waiting_.end() && first_ready->get() == &batch;
}

void Batcher::WakeWaitingBatches() const {
  for (const auto& batch : waiting_) {
    if (MayStart(*batch)) return batch->changed.SignalAll();
  }
}

void Batcher::Execute(Batch& batch) {
  batch.state = Batch::State::kRunning;
  std::erase_if(waiting_, [&](const auto& other) { return other.get() == &batch; });
  waiting_rows_ -= batch.rows;
  ++running_;
  WakeWaitingBatches();
  const Clock::time_point start = Clock::now();
  const bool is_alone = batch.tasks.size() == 1;
  RunLimits limits = batch.tasks.front()->limits;
  if (!is_alone) {
    limits = {.deadline = start + std::max<Clock::duration>(
                                      kLeastPatience, kPatienceFactor * batch.rows * slowest_row_)};
  }
  mutex_.unlock();

  std::vector<Outputs> outputs;
  const absl::Status status = Guard([&]() -> absl::Status {
    std::vector<const Call*> calls;
    for (const auto& task : batch.tasks) {
      calls.push_back(&task->call);
      queuing_.Add(start - task->arrival);
    }
    ASSIGN_OR_RETURN(outputs, RunJoined(calls, limits));
    return absl::OkStatus();
  });

  mutex_.lock();
  // A batch that was given up counts too, so that a model that is simply slow soon gets its time.
  if (status.ok() || (!is_alone && absl::IsDeadlineExceeded(status) && slowest_row_.count() == 0))
    slowest_row_ = std::max(slowest_row_, (Clock::now() - start) / batch.rows);
  for (size_t i = 0; i < outputs.size(); ++i) batch.tasks[i]->result = std::move(outputs[i]);
  if (is_alone && !status.ok()) batch.tasks.front()->result = status;
  batch.state = Batch::State::kDone;
  batch.changed.SignalAll();
  --running_;
  WakeWaitingBatches();
}

absl::StatusOr<std::vector<Outputs>> Batcher::RunJoined(std::span<const Call* const> calls,
                                                        const RunLimits& limits) const {
  int64_t given_rows = 0;
  for (const Call* call : calls) given_rows += call->inputs[0].dim(0);
  const auto allowed = std::ranges::lower_bound(options_.allowed_sizes, given_rows);
  const int64_t rows = allowed == options_.allowed_sizes.end() ? given_rows : *allowed;
  Call joined = *calls.front();
  for (size_t i = 0; i < joined.inputs.size(); ++i) {
    std::vector<Tensor> parts;
    for (const Call* call : calls) parts.push_back(call->inputs[i]);
    ASSIGN_OR_RETURN(joined.inputs[i], JoinRows(parts, rows, kMaxPaddingBytes));
  }
  ASSIGN_OR_RETURN(const Outputs outputs, model_.Run(joined, limits));
  std::vector<Outputs> split(calls.size());
  for (const Tensor& output : outputs) {
    if (output.rank() == 0) return FailedPrecondition("Batched output tensor has 0 dimensions");
    if (output.dim(0) != rows) {
      return FailedPrecondition(
          "Batched output tensor's 0th dimension does not equal the sum of the 0th dimension sizes "
          "of the input tensors");
    }
    for (int64_t i = 0, first = 0; i < std::ssize(calls); ++i) {
      split[i].push_back(SliceRows(output, first, calls[i]->inputs[0].dim(0)));
      first += calls[i]->inputs[0].dim(0);
    }
  }
  return split;
}

absl::StatusOr<Outputs> Batcher::RunAlone(const Call& call, const RunLimits& limits) const {
  const Call* const only = &call;
  ASSIGN_OR_RETURN(std::vector<Outputs> outputs, RunJoined({&only, 1}, limits));
  return std::move(outputs.front());
}

absl::StatusOr<Outputs> Batcher::RunInPieces(const Call& call, int64_t rows,
                                             const RunLimits& limits) const {
  std::vector<std::vector<Tensor>> parts(call.outputs.size());
  for (int64_t first = 0; first < rows; first += options_.max_batch_rows) {
    RETURN_IF_ERROR(limits.Check());
    Call piece = call;
    for (Tensor& input : piece.inputs)
      input = SliceRows(input, first, std::min(options_.max_batch_rows, rows - first));
    ASSIGN_OR_RETURN(const Outputs outputs, RunAlone(piece, limits));
    for (size_t i = 0; i < outputs.size(); ++i) {
      if (first > 0 && outputs[i].shape().From(1) != parts[i][0].shape().From(1))
        return FailedPrecondition("the outputs for the pieces of a split request differ in shape");
      parts[i].push_back(outputs[i]);
    }
  }
  Outputs outputs;
  for (const std::vector<Tensor>& pieces : parts) {
    ASSIGN_OR_RETURN(outputs.emplace_back(), JoinRows(pieces, rows, 0));
  }
  return outputs;
}

void Batcher::Prepare(const Call& call) const {
  if (options_.allowed_sizes.empty() || RowsOf(call).value_or(0) == 0) return model_.Prepare(call);
  for (const int64_t rows : options_.allowed_sizes) {
    Call sized = call;
    for (Tensor& input : sized.inputs) {
      const Tensor row = SliceRows(input, 0, 1);
      absl::StatusOr<Tensor> filled = JoinRows({&row, 1}, rows, kMaxPaddingBytes);
      if (!filled.ok()) return;
      input = *std::move(filled);
    }
    model_.Prepare(sized);
  }
}

}  // namespace runnel::serving
