#include "framework/allocator.h"

#include <sys/mman.h>

#include <cstdlib>

namespace runnel {
namespace {

class SystemAllocator final : public Allocator {
 public:
  void* Allocate(size_t bytes) override {
    // Huge pages make loading weights, and streaming through them, markedly faster.
    constexpr size_t kHugePage = size_t{2} << 20;
    const bool huge = bytes >= kHugePage;
    void* data = nullptr;
    if (posix_memalign(&data, huge ? kHugePage : kBufferAlignment, bytes) != 0) return nullptr;
    if (huge) madvise(data, bytes / kHugePage * kHugePage, MADV_HUGEPAGE);
    return data;
  }
  void Deallocate(void* data, size_t /*bytes*/) override { std::free(data); }
  bool host_accessible() const override { return true; }
};

}  // namespace

Allocator& HostAllocator() {
  // Never destroyed: the host may release tensors from its own static destructors.
  static auto* const allocator = new SystemAllocator;
  return *allocator;
}

}  // namespace runnel
