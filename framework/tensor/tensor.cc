#include "framework/tensor/tensor.h"

#include <algorithm>
#include <limits>

#include "absl/strings/str_cat.h"
#include "framework/base/errors.h"

namespace runnel {

Tensor::Tensor(const Tensor& other)
    : buffer_(other.buffer_),
      data_(other.data_),
      size_(other.size_),
      dtype_(other.dtype_),
      shape_(other.shape_) {
  if (buffer_ != nullptr) buffer_->Ref();
}

Tensor& Tensor::operator=(const Tensor& other) {
  if (this != &other) ShareAs(other, other.shape_);
  return *this;
}

Tensor& Tensor::operator=(Tensor&& other) noexcept {
  // The old buffer is released last, since it may be what keeps `other` alive.
  Buffer* const old = std::exchange(buffer_, std::exchange(other.buffer_, nullptr));
  data_ = other.data_;
  size_ = other.size_;
  dtype_ = std::exchange(other.dtype_, DataType::kInvalid);
  // The executor's slots see the same shape call after call, and comparing is cheaper than
  // assigning.
  if (shape_ != other.shape_) shape_ = other.shape_;
  if (old != nullptr) old->Unref();
  return *this;
}

void Tensor::Adopt(DataType dtype, const Shape& shape, int64_t size, Buffer* buffer) {
  if (shape_ != shape) shape_ = shape;
  if (buffer_ != nullptr) buffer_->Unref();
  buffer_ = buffer;
  data_ = buffer->data();
  size_ = size;
  dtype_ = dtype;
}

absl::StatusOr<size_t> TensorBytes(DataType dtype, const Shape& shape) {
  const auto element_size = static_cast<int64_t>(ElementSize(dtype));
  if (element_size == 0) return Unimplemented("tensors of %v are not supported", dtype);
  RETURN_IF_ERROR(shape.CheckConcrete());
  // This limit lies beyond the address space, and enforcing it here keeps all later size arithmetic
  // in range.
  constexpr int64_t kMaxBytes = int64_t{1} << 47;
  const int64_t bytes = MultiplyDims(shape.num_elements(), element_size);
  if (bytes > kMaxBytes) return ResourceExhausted("no memory for a tensor %v%v", dtype, shape);
  return static_cast<size_t>(bytes);
}

absl::StatusOr<Tensor> Tensor::Allocate(DataType dtype, const Shape& shape, Allocator& allocator) {
  ASSIGN_OR_RETURN(const size_t bytes, TensorBytes(dtype, shape));
  Buffer* buffer = Buffer::Create(allocator, bytes, dtype);
  if (buffer == nullptr) return NoMemory(absl::StrCat("a tensor ", dtype, shape));
  Tensor tensor;
  tensor.Adopt(dtype, shape, shape.num_elements(), buffer);
  return tensor;
}

Tensor Tensor::Borrow(DataType dtype, const Shape& shape, const void* data) {
  Tensor tensor;
  tensor.data_ = const_cast<void*>(data);
  tensor.size_ = shape.num_elements();
  tensor.dtype_ = dtype;
  tensor.shape_ = shape;
  return tensor;
}

Tensor Tensor::OfObject(DataType dtype, ObjectRef object) {
  Tensor tensor = Allocate(dtype, {}).value();
  *tensor.data<ObjectRef>() = std::move(object);
  return tensor;
}

int64_t Tensor::IntAt(int64_t index) const {
  int64_t value = 0;
  VisitIntegerType(LevelType(dtype_),
                   [&]<typename T>() { value = static_cast<int64_t>(+data<T>()[index]); });
  return value;
}

Ints Tensor::ToInts() const {
  Ints values(size_);
  VisitIntegerType(LevelType(dtype_),
                   [&]<typename T>() { std::ranges::copy(flat<T>(), values.begin()); });
  return values;
}

Tensor Tensor::View(const Shape& shape, int64_t offset) const {
  Tensor view = *this;
  view.shape_ = shape;
  view.size_ = shape.num_elements();
  view.data_ = static_cast<char*>(data_) + offset * ElementSize(dtype_);
  return view;
}

void Tensor::ShareAs(const Tensor& other, const Shape& shape) {
  if (other.buffer_ != nullptr) other.buffer_->Ref();
  Buffer* const old = std::exchange(buffer_, other.buffer_);
  data_ = other.data_;
  size_ = other.size_;
  dtype_ = other.dtype_;
  if (shape_ != shape) shape_ = shape;
  if (old != nullptr) old->Unref();
}

Tensor Tensor::Row(int64_t index) const {
  return View(shape_.From(1), index * shape_.ElementsFrom(1));
}

absl::StatusOr<Tensor> Tensor::Copy() const {
  ASSIGN_OR_RETURN(Tensor copy, Allocate(dtype_, shape_));
  CopyElements(*this, 0, copy, 0, size_);
  return copy;
}

absl::Status Tensor::ChargeContents() {
  if (!has_value() || !is_exclusive() || buffer_->is_plain()) return absl::OkStatus();
  size_t bytes = Buffer::kOverhead + buffer_->size();
  if (dtype_ == DataType::kString) {
    for (const std::string& text : flat<std::string>()) bytes += text.size();
  } else {
    for (const ObjectRef& object : flat<ObjectRef>())
      bytes += object == nullptr ? 0 : object->overhead_bytes();
  }
  return buffer_->charge().Set(bytes) ? absl::OkStatus()
                                      : NoMemory("the contents of " + Describe());
}

std::string Tensor::Describe() const { return absl::StrCat(dtype_, shape_); }

void CopyElements(const Tensor& from, int64_t from_offset, Tensor& to, int64_t to_offset,
                  int64_t count) {
  VisitStorageType(from.dtype(), [&]<typename T>() {
    std::copy_n(from.data<T>() + from_offset, count, to.data<T>() + to_offset);
  });
}

void FillElements(const Tensor& value, Tensor& to, int64_t offset, int64_t count) {
  VisitStorageType(to.dtype(), [&]<typename T>() {
    std::fill_n(to.data<T>() + offset, count, T(value.scalar<T>()));
  });
}

void Clear(Tensor& tensor) {
  VisitStorageType(tensor.dtype(), [&]<typename T>() { std::ranges::fill(tensor.flat<T>(), T{}); });
}

}  // namespace runnel
