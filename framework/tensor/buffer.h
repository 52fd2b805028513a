#ifndef RUNNEL_FRAMEWORK_TENSOR_BUFFER_H_
#define RUNNEL_FRAMEWORK_TENSOR_BUFFER_H_

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

#include "framework/memory/allocator.h"
#include "framework/memory/budget.h"
#include "framework/tensor/data_type.h"

namespace runnel {

class Object;
// An ObjectRef is one element of a resource or variant tensor, and may be null.
using ObjectRef = std::shared_ptr<Object>;

// A Buffer is the reference-counted memory behind one or more tensors.
class Buffer {
 public:
  // Each buffer is charged this many bytes beyond its elements, so that tiny buffers count against
  // the budget too.
  static constexpr size_t kOverhead = 128;

  // Returns a buffer with one reference, or null. For a dtype that is not plain, the buffer
  // holds constructed elements, and `allocator` must be the host's. Host memory is charged to the
  // thread's budget.
  static Buffer* Create(Allocator& allocator, size_t bytes, DataType dtype);

  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;

  void Ref() { references_.fetch_add(1, std::memory_order_relaxed); }
  void Unref() {
    if (is_unique() || references_.fetch_sub(1, std::memory_order_acq_rel) == 1) Destroy();
  }
  bool is_unique() const { return references_.load(std::memory_order_acquire) == 1; }

  void* data() const { return data_; }
  size_t size() const { return size_; }
  Allocator& allocator() const { return *allocator_; }
  bool is_plain() const { return kPlainTypes.contains(dtype_); }
  Charge& charge() { return charge_; }

 private:
  Buffer(Allocator& allocator, size_t size, DataType dtype)
      : dtype_(dtype), size_(size), allocator_(&allocator) {}
  ~Buffer() = default;
  void Destroy();
  void Free();

  std::atomic<int32_t> references_ = 1;
  DataType dtype_;
  void* data_ = nullptr;
  size_t size_;
  Allocator* allocator_;
  Charge charge_;
  Buffer* next_to_free_ = nullptr;
};

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_TENSOR_BUFFER_H_
