#include "framework/resident_weights.h"

#include "framework/device_memory.h"
#include "framework/errors.h"
#include "framework/stream.h"

namespace runnel {

absl::StatusOr<Tensor> ResidentWeights::Get(const Tensor& weights, Stream& stream) {
  const std::lock_guard lock(mutex_);
  Copies& copies = copies_[weights.buffer()];
  copies.original = weights;
  Tensor& copy = copies.by_extent[{weights.data(), weights.byte_size()}];
  if (!copy.has_value()) {
    std::erase_if(copies_, [](const auto& entry) { return entry.second.original.is_exclusive(); });
    ASSIGN_OR_RETURN(Tensor fresh, Tensor::Allocate(weights.dtype(), weights.shape(),
                                                    stream.memory()->lasting()));
    RETURN_IF_ERROR(stream.CopyToDevice(weights.data(), fresh.data(), weights.byte_size()));
    RETURN_IF_ERROR(stream.Wait());
    copy = std::move(fresh);
  }
  return copy.View(weights.shape());
}

void ResidentWeights::DropUnused() {
  const std::lock_guard lock(mutex_);
  for (auto& [buffer, copies] : copies_)
    std::erase_if(copies.by_extent, [](const auto& entry) { return entry.second.is_exclusive(); });
  std::erase_if(copies_, [](const auto& entry) { return entry.second.by_extent.empty(); });
}

}  // namespace runnel
