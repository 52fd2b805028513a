#include "kernels/gpu/runtime/gpu_stream.h"

#include <algorithm>
#include <cstring>
#include <limits>
#include <new>
#include <utility>

#include "framework/base/errors.h"

namespace runnel::gpu {
namespace {

// The first batch is short, so that the device starts early, and later ones longer.
constexpr int kLastBatchSize = 512;
constexpr size_t kMaxSites = size_t{1} << (62 - Fault::kPositionBits);

}  // namespace

GpuStream::GpuStream(std::unique_ptr<Queue> queue, std::shared_ptr<DeviceMemory> memory)
    : queue_(std::move(queue)),
      memory_(std::move(memory)),
      header_(*new (queue_->staging()) StagingHeader{}),
      dispatcher_(*queue_, header_.dispatcher_words),
      counted_(queue_->device_memory(), *memory_),
      pool_(counted_, [this] { Drain(); }) {}

GpuStream::~GpuStream() {
  if (is_busy_) queue_->Wait([] {}).IgnoreError();
}

void GpuStream::FreeIdle() {
  device_state_ = Tensor();
  faults_are_clear_ = false;
  pool_.FreeIdle();
}

void GpuStream::Flush() {
  if (commands_.size() == 0) return;
  int64_t* const outcome =
      device_state_.has_value() ? &device_state_.data<DeviceState>()->guard_outcome : nullptr;
  if (status_.ok()) status_ = dispatcher_.Submit(commands_, outcome);
  commands_.Clear();
  is_busy_ = true;
  batch_size_ = std::min(2 * batch_size_, kLastBatchSize);
}

void GpuStream::Drain() {
  if (open_guards_ == 0) {
    Flush();
  } else {
    // Half of a loop cannot run. With this status, none of the batch will.
    status_.Update(ResourceExhausted("a loop on the GPU needs more memory than is free"));
  }
  if (std::exchange(is_busy_, false)) status_.Update(dispatcher_.Wait());
}

absl::StatusOr<std::span<char>> GpuStream::Stage(size_t bytes) {
  if (staged_ == Queue::kStagingBytes) RETURN_IF_ERROR(Wait());
  const std::span<char> piece(queue_->staging() + staged_,
                              std::min(bytes, Queue::kStagingBytes - staged_));
  staged_ += (piece.size() + kStagingAlignment - 1) / kStagingAlignment * kStagingAlignment;
  return piece;
}

absl::Status GpuStream::CopyToDevice(const void* from, void* to, size_t bytes) {
  for (size_t done = 0; done < bytes;) {
    ASSIGN_OR_RETURN(const std::span<char> piece, Stage(bytes - done));
    std::memcpy(piece.data(), static_cast<const char*>(from) + done, piece.size());
    Record(Transfer{piece.data(), static_cast<char*>(to) + done, std::ssize(piece), 0});
    done += piece.size();
  }
  return status_;
}

absl::Status GpuStream::CopyToHost(std::span<const Piece> pieces) {
  std::vector<Piece> arrivals;
  const auto deliver = [&]() -> absl::Status {
    RETURN_IF_ERROR(Wait());
    for (const auto& [from, to, bytes] : std::exchange(arrivals, {})) std::memcpy(to, from, bytes);
    return absl::OkStatus();
  };
  for (const auto& [from, to, bytes] : pieces) {
    for (size_t done = 0; done < bytes;) {
      if (staged_ == Queue::kStagingBytes) RETURN_IF_ERROR(deliver());
      ASSIGN_OR_RETURN(const std::span<char> piece, Stage(bytes - done));
      Record(Transfer{static_cast<const char*>(from) + done, piece.data(), std::ssize(piece), 1});
      arrivals.push_back({piece.data(), static_cast<char*>(to) + done, piece.size()});
      done += piece.size();
    }
  }
  return arrivals.empty() ? status_ : deliver();
}

void GpuStream::CopyOnDevice(std::span<const Piece> pieces) {
  std::vector<Slab> slabs;
  for (const auto& [from, to, bytes] : pieces) {
    const Slab next = {static_cast<const char*>(from),
                       static_cast<char*>(to),
                       1,
                       static_cast<int64_t>(bytes),
                       0,
                       0};
    Slab* const last = slabs.empty() ? nullptr : &slabs.back();
    if (last != nullptr && next.to == last->to + last->width &&
        next.from == (last->from == nullptr ? nullptr : last->from + last->width)) {
      last->width += next.width;
    } else if (bytes > 0) {
      slabs.push_back(next);
    }
  }
  CopySlabs(slabs);
}

void GpuStream::CopySlabs(std::span<const Slab> slabs) {
  constexpr size_t kMaxSlabs = MoveSlabs<uint8_t>::kMaxSlabs;
  for (size_t first = 0; first < slabs.size(); first += kMaxSlabs) {
    const std::span<const Slab> batch =
        slabs.subspan(first, std::min(kMaxSlabs, slabs.size() - first));
    uint64_t alignment = 0;
    for (const Slab& slab : batch)
      alignment |= AddressOf(slab.from) | AddressOf(slab.to) | slab.width | slab.from_stride |
                   slab.to_stride;
    VisitUnit(alignment, [&]<typename Unit>() {
      MoveSlabs<Unit> functor = {};
      std::ranges::fill(functor.starts, std::numeric_limits<int64_t>::max());
      int64_t threads = 0;
      for (size_t i = 0; i < batch.size(); ++i) {
        functor.starts[i] = threads;
        functor.slabs[i] = batch[i];
        threads += batch[i].rows * batch[i].width / int64_t{sizeof(Unit)};
      }
      Launch(threads, functor);
    });
  }
}

void GpuStream::Launch(const DeviceCode& code, std::span<const int64_t> parameters) {
  commands_.Add(GeneratedKernel{code, std::ssize(parameters)});
  commands_.Extend(parameters);
  FlushIfFull();
}

absl::Status GpuStream::Multiply(DataType dtype, const Gemm& gemm) {
  // This is the size that cuBLAS asks for on the largest GPUs.
  constexpr int64_t kWorkspaceBytes = int64_t{32} << 20;
  ASSIGN_OR_RETURN(Tensor workspace, Allocate(DataType::kUint8, {kWorkspaceBytes}));
  Record(LibraryGemm{gemm, static_cast<int64_t>(dtype), {workspace.data(), kWorkspaceBytes}});
  return status_;
}

absl::Status GpuStream::Multiply(const MatMul& matmul) {
  const auto& [dtype, batch, m, n, k, a, b, c] = matmul;
  return Multiply(dtype, {batch,
                          m,
                          n,
                          k,
                          {a.data, a.batch_stride, a.row_stride, a.column_stride},
                          {b.data, b.batch_stride, b.row_stride, b.column_stride},
                          c,
                          m * n,
                          n});
}

absl::Status GpuStream::RunIf(const Condition& condition,
                              absl::FunctionRef<absl::Status()> queue_work) {
  ASSIGN_OR_RETURN(const DeviceState* state, PrepareDeviceState());
  const int guard = commands_.size();
  commands_.Add(Guard{{condition.flag, condition.has_failed, &state->faults, stop_flag()},
                      condition.repeats ? 1 : 0,
                      0});
  ++open_guards_;
  status_.Update(queue_work());
  --open_guards_;
  commands_.CloseGuard(guard);
  return status_;
}

absl::StatusOr<GpuStream::DeviceState*> GpuStream::PrepareDeviceState() {
  if (!device_state_.has_value()) {
    ASSIGN_OR_RETURN(device_state_, Allocate(DataType::kUint8, {sizeof(DeviceState)}));
  }
  auto* const state = device_state_.data<DeviceState>();
  if (!faults_are_clear_) {
    const FaultRecord none;
    RETURN_IF_ERROR(CopyToDevice(&none, &state->faults, sizeof(none)));
    faults_are_clear_ = true;
  }
  return state;
}

absl::StatusOr<Fault> GpuStream::AddCheck(const Check& check) {
  if (sites_.size() == kMaxSites) RETURN_IF_ERROR(Wait());
  ASSIGN_OR_RETURN(DeviceState * state, PrepareDeviceState());
  sites_.push_back({node_, check});
  return Fault{&state->faults, std::ssize(sites_) - 1};
}

absl::Status GpuStream::DescribeFault(const FaultRecord& record) const {
  const auto& [node, check] = sites_.at(record.code >> Fault::kPositionBits);
  const int64_t position = record.code & ((int64_t{1} << Fault::kPositionBits) - 1);
  if (check.rejection != nullptr) return InvalidArgument("%s: %s", *node, check.rejection);
  if (check.bounds.rank() == 1)
    return InvalidArgument("%s: indices[%d] = %d is not in [0, %d)", *node, position,
                           record.values[0], check.bounds.dim(0));
  return InvalidArgument("%s: indices[%d] = %s does not index into %v", *node, position,
                         FormatInts(std::span(record.values).first(check.bounds.rank())),
                         check.bounds);
}

absl::Status GpuStream::Wait() {
  if (!sites_.empty())
    Record(Transfer{&device_state_.data<DeviceState>()->faults, &header_.faults,
                    sizeof(FaultRecord), 1});
  Drain();
  if (!sites_.empty() && status_.ok() && header_.faults.code != FaultRecord::kNone)
    status_ = DescribeFault(header_.faults);
  if (!status_.ok()) faults_are_clear_ = false;
  sites_.clear();
  staged_ = kStagingAlignment;
  batch_size_ = kFirstBatchSize;
  return status_;
}

absl::Status GpuStream::WaitForChecks() { return sites_.empty() ? status_ : Wait(); }

void GpuStream::Recover() {
  Wait().IgnoreError();
  status_ = absl::OkStatus();
}

absl::Status GpuStream::EndRun() {
  absl::Status status = Wait();
  status_ = absl::OkStatus();
  held_.clear();
  pool_.Trim();
  dispatcher_.EndRun();
  return status;
}

}  // namespace runnel::gpu
