#include "kernels/gpu/simulator/guarded_memory.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "framework/memory/size_class.h"

namespace runnel::gpu {
namespace {

size_t BlockSize(size_t bytes) {
  constexpr size_t kAlignment = 256;
  return (BytesOfClass(SizeClassOf(bytes)) + kAlignment - 1) / kAlignment * kAlignment;
}

}  // namespace

GuardedMemory::GuardedMemory(size_t capacity)
    : capacity_(capacity),
      base_(static_cast<char*>(
          mmap(nullptr, capacity, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0))) {
  // Changing the protection takes time for each page.
  madvise(base_, capacity_, MADV_HUGEPAGE);
}

GuardedMemory::~GuardedMemory() { munmap(base_, capacity_); }

void* GuardedMemory::Allocate(size_t bytes) {
  const absl::MutexLock lock(mutex_);
  const size_t size = BlockSize(bytes);
  std::vector<char*>& blocks = free_by_size_[size];
  if (blocks.empty()) {
    if (base_ == MAP_FAILED || size > capacity_ - end_) return nullptr;
    blocks.push_back(base_ + end_);
    end_ += size;
  }
  char* const data = blocks.back();
  blocks.pop_back();
  in_use_ += size;
  to_poison_.emplace_back(data, size);
  return data;
}

void GuardedMemory::Deallocate(void* data, size_t bytes) {
  const absl::MutexLock lock(mutex_);
  free_by_size_[BlockSize(bytes)].push_back(static_cast<char*>(data));
  in_use_ -= BlockSize(bytes);
}

void GuardedMemory::Access(absl::FunctionRef<void()> work) {
  const absl::MutexLock lock(mutex_);
  constexpr size_t kHugePage = size_t{2} << 20;
  const size_t extent = std::min(capacity_, (end_ / kHugePage + 1) * kHugePage);
  mprotect(base_, extent, PROT_READ | PROT_WRITE);
  for (const auto& [data, size] : std::exchange(to_poison_, {})) std::memset(data, 0xff, size);
  work();
  mprotect(base_, extent, PROT_NONE);
}

size_t GuardedMemory::bytes_in_use() const {
  const absl::MutexLock lock(mutex_);
  return in_use_;
}

}  // namespace runnel::gpu
