#include "kernels/gpu/runtime/gpu_stream.h"

#include <algorithm>
#include <cstring>
#include <limits>
#include <utility>

#include "framework/errors.h"

namespace runnel::gpu {
namespace {

// The first batch is short, so that the device starts early, and later ones longer.
constexpr int kLastBatchSize = 512;
constexpr size_t kStagingBytes = size_t{8} << 20, kStagingAlignment = 256;
constexpr size_t kMaxSites = size_t{1} << (62 - Fault::kPositionBits);

}  // namespace

GpuStream::GpuStream(std::unique_ptr<Queue> queue, Allocator& lasting_memory)
    : queue_(std::move(queue)),
      lasting_memory_(lasting_memory),
      pool_(queue_->device_memory(), [this] {
        Flush();
        status_.Update(queue_->Wait());
      }) {}

GpuStream::~GpuStream() {
  if (is_busy_) queue_->Wait().IgnoreError();
  if (staging_ != nullptr) queue_->pinned_memory().Deallocate(staging_, kStagingBytes);
}

void GpuStream::Flush() {
  if (commands_.size() == 0) return;
  if (status_.ok()) status_ = queue_->Submit(commands_);
  commands_.Clear();
  is_busy_ = true;
  batch_size_ = std::min(2 * batch_size_, kLastBatchSize);
}

absl::StatusOr<std::span<char>> GpuStream::Stage(size_t bytes) {
  if (staging_ == nullptr) {
    staging_ = static_cast<char*>(queue_->pinned_memory().Allocate(kStagingBytes));
    if (staging_ == nullptr) return ResourceExhausted("no pinned memory for copies to the GPU");
    staged_ = kStagingAlignment;
  }
  if (staged_ == kStagingBytes) RETURN_IF_ERROR(Wait());
  const std::span<char> piece(staging_ + staged_, std::min(bytes, kStagingBytes - staged_));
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

absl::Status GpuStream::CopyToHost(const void* from, void* to, size_t bytes) {
  for (size_t done = 0; done < bytes;) {
    ASSIGN_OR_RETURN(const std::span<char> piece, Stage(bytes - done));
    Record(Transfer{static_cast<const char*>(from) + done, piece.data(), std::ssize(piece), 1});
    RETURN_IF_ERROR(Wait());
    std::memcpy(static_cast<char*>(to) + done, piece.data(), piece.size());
    done += piece.size();
  }
  return status_;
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
      MoveSlabs<Unit> program = {};
      std::ranges::fill(program.starts, std::numeric_limits<int64_t>::max());
      int64_t threads = 0;
      for (size_t i = 0; i < batch.size(); ++i) {
        program.starts[i] = threads;
        program.slabs[i] = batch[i];
        threads += batch[i].rows * batch[i].width / int64_t{sizeof(Unit)};
      }
      Launch(threads, program);
    });
  }
}

void GpuStream::LaunchTogether(const DeviceCode& code, int blocks, int threads,
                               std::span<const int64_t> parameters) {
  GeneratedKernel kernel = {code, blocks, threads, {}};
  std::ranges::copy(parameters, kernel.parameters);
  Record(kernel);
}

absl::StatusOr<Fault> GpuStream::AddCheck(const Check& check) {
  if (sites_.size() == kMaxSites) RETURN_IF_ERROR(Wait());
  if (!fault_record_.has_value()) {
    ASSIGN_OR_RETURN(fault_record_, Allocate(DataType::kInt64, {}));
  }
  if (!fault_record_is_clear_) {
    RETURN_IF_ERROR(CopyToDevice(&Fault::kNone, fault_record_.data(), sizeof(int64_t)));
    fault_record_is_clear_ = true;
  }
  sites_.push_back({node_, check});
  return Fault{fault_record_.data<int64_t>(), std::ssize(sites_) - 1};
}

absl::Status GpuStream::DescribeFault(int64_t code) const {
  const auto& [node, check] = sites_.at(code >> Fault::kPositionBits);
  const int64_t position = code & ((int64_t{1} << Fault::kPositionBits) - 1);
  if (check.rejection != nullptr) return InvalidArgument("%s: %s", *node, check.rejection);
  if (check.bounds.rank() == 1)
    return InvalidArgument("%s: indices[%d] is not in [0, %d)", *node, position,
                           check.bounds.dim(0));
  return InvalidArgument("%s: indices[%d] does not index into %v", *node, position, check.bounds);
}

absl::Status GpuStream::Wait() {
  if (!sites_.empty()) Record(Transfer{fault_record_.data(), staging_, sizeof(int64_t), 1});
  Flush();
  if (std::exchange(is_busy_, false)) status_.Update(queue_->Wait());
  if (!sites_.empty() && status_.ok()) {
    int64_t code = 0;
    std::memcpy(&code, staging_, sizeof(code));
    if (code != Fault::kNone) status_ = DescribeFault(code);
  }
  if (!status_.ok()) fault_record_is_clear_ = false;
  sites_.clear();
  staged_ = kStagingAlignment;
  batch_size_ = kFirstBatchSize;
  return status_;
}

absl::Status GpuStream::WaitForChecks() { return sites_.empty() ? status_ : Wait(); }

absl::Status GpuStream::EndRun() {
  absl::Status status = Wait();
  status_ = absl::OkStatus();
  held_.clear();
  pool_.Trim();
  queue_->Trim();
  return status;
}

}  // namespace runnel::gpu
