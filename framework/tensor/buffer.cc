#include "framework/tensor/buffer.h"

#include <algorithm>
#include <cstdlib>
#include <new>

namespace runnel {
namespace {

// Calls `visit(first, count)` on strings or objects, and does nothing for plain elements.
template <typename Visitor>
void VisitObjects(DataType dtype, void* data, size_t bytes, Visitor visit) {
  if (dtype == DataType::kString) {
    visit(static_cast<std::string*>(data), bytes / sizeof(std::string));
  } else if (!kPlainTypes.contains(dtype)) {
    visit(static_cast<ObjectRef*>(data), bytes / sizeof(ObjectRef));
  }
}

// A small buffer and its elements share one allocation, since a separate aligned allocation costs
// several times as much.
bool HoldsElements(const Allocator& allocator, size_t bytes) {
  return bytes <= 512 && &allocator == &HostAllocator();
}

}  // namespace

Buffer* Buffer::Create(Allocator& allocator, size_t bytes, DataType dtype) {
  // An empty tensor still gets an address, which spares its users a special case.
  bytes = std::max<size_t>(bytes, 1);
  const bool is_inline = HoldsElements(allocator, bytes);
  size_t room = is_inline ? kBufferAlignment + bytes : 0;
  void* const header = std::malloc(sizeof(Buffer) + room);
  if (header == nullptr) return nullptr;
  auto* const buffer = new (header) Buffer(allocator, bytes, dtype);
  if (!allocator.host_accessible() || buffer->charge_.Set(bytes + kOverhead)) {
    void* rest = buffer + 1;
    buffer->data_ =
        is_inline ? std::align(kBufferAlignment, bytes, rest, room) : allocator.Allocate(bytes);
  }
  if (buffer->data_ == nullptr) {
    buffer->~Buffer();
    std::free(header);
    return nullptr;
  }
  VisitObjects(dtype, buffer->data_, bytes, [](auto* first, size_t count) {
    std::uninitialized_value_construct_n(first, count);
  });
  return buffer;
}

void Buffer::Destroy() {
  if (is_plain()) return Free();
  // Objects can hold buffers in chains of any length. Freeing a chain recursively would overflow
  // the stack, so its buffers wait in a list.
  thread_local Buffer* waiting = nullptr;
  thread_local bool is_freeing = false;
  next_to_free_ = std::exchange(waiting, this);
  if (std::exchange(is_freeing, true)) return;
  while (waiting != nullptr) std::exchange(waiting, waiting->next_to_free_)->Free();
  is_freeing = false;
}

void Buffer::Free() {
  VisitObjects(dtype_, data_, size_,
               [](auto* first, size_t count) { std::destroy_n(first, count); });
  if (!HoldsElements(*allocator_, size_)) allocator_->Deallocate(data_, size_);
  this->~Buffer();
  std::free(this);
}

}  // namespace runnel
