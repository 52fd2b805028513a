#ifndef RUNNEL_FRAMEWORK_MEMORY_ALLOCATOR_H_
#define RUNNEL_FRAMEWORK_MEMORY_ALLOCATOR_H_

#include <cstddef>

namespace runnel {

// Every buffer is aligned to this many bytes, which clients of the C API may assume.
inline constexpr size_t kBufferAlignment = 64;

// An Allocator is a source of host or device memory. Implementations are thread-safe, and outlive
// their allocations.
class Allocator {
 public:
  virtual ~Allocator() = default;

  // Returns null if the memory cannot be had.
  virtual void* Allocate(size_t bytes) = 0;
  virtual void Deallocate(void* data, size_t bytes) = 0;
  // Whether the host may dereference what Allocate returns.
  virtual bool host_accessible() const = 0;
};

Allocator& HostAllocator();

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_MEMORY_ALLOCATOR_H_
