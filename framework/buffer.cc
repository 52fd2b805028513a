#include "framework/buffer.h"

#include <algorithm>
#include <cstdlib>
#include <new>

namespace runnel {
namespace {

// Calls `visit(first, count)` on the elements, unless they are plain.
template <typename Visitor>
void VisitObjects(DataType dtype, void* data, size_t bytes, Visitor visit) {
  if (dtype == DataType::kString) {
    visit(static_cast<std::string*>(data), bytes / sizeof(std::string));
  } else if (!kPlainTypes.contains(dtype)) {
    visit(static_cast<ObjectRef*>(data), bytes / sizeof(ObjectRef));
  }
}

// A small buffer's elements follow it in one allocation, since an aligned one costs several times
// as much.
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
  void* rest = static_cast<char*>(header) + sizeof(Buffer);
  void* const data =
      is_inline ? std::align(kBufferAlignment, bytes, rest, room) : allocator.Allocate(bytes);
  if (data == nullptr) {
    std::free(header);
    return nullptr;
  }
  VisitObjects(dtype, data, bytes, [](auto* first, size_t count) {
    std::uninitialized_value_construct_n(first, count);
  });
  return new (header) Buffer(allocator, data, bytes, dtype);
}

void Buffer::Destroy() {
  VisitObjects(dtype_, data_, size_,
               [](auto* first, size_t count) { std::destroy_n(first, count); });
  if (!HoldsElements(*allocator_, size_)) allocator_->Deallocate(data_, size_);
  this->~Buffer();
  std::free(this);
}

}  // namespace runnel
