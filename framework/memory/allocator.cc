#include "framework/memory/allocator.h"

#include <sys/mman.h>

#include <cstdint>
#include <cstdlib>

namespace runnel {
namespace {

class SystemAllocator final : public Allocator {
 public:
  void* Allocate(size_t bytes) override {
    void* data = nullptr;
    if (posix_memalign(&data, kBufferAlignment, bytes) != 0) return nullptr;
    // Huge pages make loading weights, and streaming through them, markedly faster. Aligning the
    // buffer to a huge page would keep malloc from reusing it, so the allocator asks only for the
    // huge pages that lie wholly inside the buffer.
    constexpr size_t kHugePage = size_t{2} << 20;
    const size_t lead = -reinterpret_cast<uintptr_t>(data) % kHugePage;
    if (bytes >= lead + kHugePage)
      madvise(static_cast<char*>(data) + lead, (bytes - lead) / kHugePage * kHugePage,
              MADV_HUGEPAGE);
    return data;
  }
  void Deallocate(void* data, size_t /*bytes*/) override { std::free(data); }
  bool host_accessible() const override { return true; }
};

}  // namespace

Allocator& HostAllocator() {
  // The allocator is never destroyed, since the host program may release tensors from its own
  // static destructors.
  static auto* const allocator = new SystemAllocator;
  return *allocator;
}

}  // namespace runnel
