#include "framework/buffer.h"

#include <algorithm>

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

}  // namespace

Buffer* Buffer::Create(Allocator& allocator, size_t bytes, DataType dtype) {
  // An empty tensor still gets an address, which spares its users a special case.
  bytes = std::max<size_t>(bytes, 1);
  void* data = allocator.Allocate(bytes);
  if (data == nullptr) return nullptr;
  VisitObjects(dtype, data, bytes, [](auto* first, size_t count) {
    std::uninitialized_value_construct_n(first, count);
  });
  return new Buffer(allocator, data, bytes, dtype);
}

void Buffer::Destroy() {
  VisitObjects(dtype_, data_, size_,
               [](auto* first, size_t count) { std::destroy_n(first, count); });
  allocator_->Deallocate(data_, size_);
  delete this;
}

}  // namespace runnel
