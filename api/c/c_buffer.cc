#include "api/c/c_buffer.h"

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <new>

#include "api/c/c_status.h"
#include "framework/base/errors.h"

namespace runnel {

std::string_view BytesOf(const TF_Buffer* buffer) {
  return buffer == nullptr || buffer->data == nullptr
             ? std::string_view()
             : std::string_view(static_cast<const char*>(buffer->data), buffer->length);
}

absl::Status FillBuffer(TF_Buffer* buffer, std::string_view bytes) {
  if (buffer == nullptr || buffer->data != nullptr)
    return absl::InvalidArgumentError("the buffer to fill must be an empty one, from TF_NewBuffer");
  auto* copy = static_cast<char*>(std::malloc(bytes.size() + 1));
  if (copy == nullptr) return absl::ResourceExhaustedError("no memory for the buffer");
  std::ranges::copy(bytes, copy);
  *buffer = {copy, bytes.size(), [](void* data, size_t /*length*/) { std::free(data); }};
  return absl::OkStatus();
}

TF_Buffer* NewBuffer(TF_Status* status, absl::FunctionRef<absl::StatusOr<std::string>()> make) {
  return ReportNew<TF_Buffer>(status, [&]() -> absl::StatusOr<TF_Buffer> {
    TF_Buffer buffer = {};
    ASSIGN_OR_RETURN(const std::string bytes, make());
    RETURN_IF_ERROR(FillBuffer(&buffer, bytes));
    return buffer;
  });
}

}  // namespace runnel

TF_Buffer* TF_NewBuffer() { return new (std::nothrow) TF_Buffer{}; }

TF_Buffer* TF_NewBufferFromString(const void* bytes, size_t length) {
  return runnel::OrNull<TF_Buffer>([&] {
    auto buffer = std::make_unique<TF_Buffer>();
    return runnel::FillBuffer(buffer.get(), {static_cast<const char*>(bytes), length}).ok()
               ? buffer.release()
               : nullptr;
  });
}

TF_Buffer TF_GetBuffer(TF_Buffer* buffer) { return *buffer; }

void TF_DeleteBuffer(TF_Buffer* buffer) {
  if (buffer != nullptr && buffer->data_deallocator != nullptr)
    buffer->data_deallocator(const_cast<void*>(buffer->data), buffer->length);
  delete buffer;
}
