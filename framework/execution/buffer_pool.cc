#include "framework/execution/buffer_pool.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "framework/base/errors.h"
#include "framework/memory/budget.h"

namespace runnel {

BufferPool::~BufferPool() { FreeIdle(); }

void BufferPool::FreeIdle() {
  for (size_t size_class = 0; size_class < classes_in_use_; ++size_class) {
    for (const Idle& idle : idle_[size_class]) idle.buffer->Unref();
    idle_[size_class].clear();
  }
  idle_bytes_ = 0;
}

absl::StatusOr<Tensor> BufferPool::Allocate(DataType dtype, const Shape& shape) {
  ASSIGN_OR_RETURN(const size_t bytes, TensorBytes(dtype, shape));
  Tensor tensor;
  RETURN_IF_ERROR(AllocateInto(tensor, dtype, shape, shape.num_elements(), bytes));
  return tensor;
}

absl::Status BufferPool::AllocateInto(Tensor& tensor, DataType dtype, const Shape& shape,
                                      int64_t size, size_t bytes) {
  const size_t size_class = SizeClassOf(bytes);
  const bool plain = kPlainTypes.contains(dtype);
  Buffer* buffer = nullptr;
  if (std::vector<Idle>& buffers = idle_[size_class]; plain && !buffers.empty()) {
    buffer = buffers.back().buffer;
    buffers.pop_back();
  } else {
    buffer = Buffer::Create(allocator_, plain ? BytesOfClass(size_class) : bytes, dtype);
    if (buffer == nullptr) {
      FreeIdle();
      buffer = Buffer::Create(allocator_, bytes, dtype);
    }
    if (buffer == nullptr) return NoMemory(absl::StrCat("a tensor ", dtype, shape));
    ++allocations_;
  }
  tensor.Adopt(dtype, shape, size, buffer);
  return absl::OkStatus();
}

void BufferPool::Release(Tensor& tensor) {
  tensor.dtype_ = DataType::kInvalid;
  Buffer* const buffer = std::exchange(tensor.buffer_, nullptr);
  if (buffer == nullptr) return;
  const size_t size_class = SizeClassOf(buffer->size());
  if (buffer->is_unique() && buffer->is_plain() && &buffer->allocator() == &allocator_ &&
      buffer->size() == BytesOfClass(size_class)) {
    idle_[size_class].push_back({buffer, generation_});
    classes_in_use_ = std::max(classes_in_use_, size_class + 1);
  } else {
    buffer->Unref();
  }
}

void BufferPool::Trim() {
  size_t kept = 0;
  for (size_t size_class = 0; size_class < classes_in_use_; ++size_class) {
    std::erase_if(idle_[size_class], [&](const Idle& idle) {
      if (idle.generation == generation_ && kept + idle.buffer->size() <= kMaxIdleBytes) {
        kept += idle.buffer->size();
        return false;
      }
      idle.buffer->Unref();
      return true;
    });
  }
  idle_bytes_ = kept;
  ++generation_;
}

absl::Status Scratch::Allocate(DataType dtype, const Shape& shape) {
  ASSIGN_OR_RETURN(tensor_, pool_.Allocate(dtype, shape));
  return absl::OkStatus();
}

}  // namespace runnel
