#ifndef RUNNEL_FRAMEWORK_TENSOR_TENSOR_H_
#define RUNNEL_FRAMEWORK_TENSOR_TENSOR_H_

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/statusor.h"
#include "framework/memory/allocator.h"
#include "framework/tensor/buffer.h"
#include "framework/tensor/data_type.h"
#include "framework/tensor/shape.h"

namespace runnel {

// A Tensor is a dense row-major array. Copies share their elements, so write only to a tensor that
// you have just allocated or that `is_exclusive`. A default or moved-from tensor holds no value.
class Tensor {
 public:
  Tensor() = default;
  Tensor(const Tensor& other);
  Tensor(Tensor&& other) noexcept { *this = std::move(other); }
  Tensor& operator=(const Tensor& other);
  Tensor& operator=(Tensor&& other) noexcept;
  ~Tensor() {
    if (buffer_ != nullptr) buffer_->Unref();
  }

  // Allocates a tensor. Elements of a plain dtype are left uninitialized.
  static absl::StatusOr<Tensor> Allocate(DataType dtype, const Shape& shape,
                                         Allocator& allocator = HostAllocator());
  // Returns a view of host memory that the caller keeps alive and unchanged. Runnel never writes to
  // that memory.
  static Tensor Borrow(DataType dtype, const Shape& shape, const void* data);

  // Makes a small tensor from values that are written out in code.
  template <typename T>
  static Tensor Of(const Shape& shape, std::initializer_list<T> values) {
    return Borrow(kDataTypeOf<T>, shape, values.begin()).Copy().value();
  }
  template <typename T>
  static Tensor Scalar(T value) {
    return Of<T>({}, {std::move(value)});
  }
  static Tensor OfObject(DataType dtype, ObjectRef object);

  bool has_value() const { return dtype_ != DataType::kInvalid; }
  DataType dtype() const { return dtype_; }
  const Shape& shape() const { return shape_; }
  int rank() const { return shape_.rank(); }
  int64_t dim(int axis) const { return shape_.dim(axis); }
  int64_t size() const { return size_; }
  size_t byte_size() const { return static_cast<size_t>(size_) * ElementSize(dtype_); }

  template <typename T = void>
  T* data() {
    return static_cast<T*>(data_);
  }
  template <typename T = void>
  const T* data() const {
    return static_cast<const T*>(data_);
  }
  template <typename T>
  std::span<T> flat() {
    return {data<T>(), static_cast<size_t>(size_)};
  }
  template <typename T>
  std::span<const T> flat() const {
    return {data<T>(), static_cast<size_t>(size_)};
  }
  template <typename T>
  const T& scalar() const {
    return *data<T>();
  }
  // Returns the bytes of a host tensor of a plain dtype.
  std::string_view bytes() const { return {data<char>(), byte_size()}; }
  // Returns one element of a tensor of any integer dtype.
  int64_t IntAt(int64_t index) const;
  Ints ToInts() const;

  bool is_borrowed() const { return buffer_ == nullptr; }
  // Returns whether no other tensor shares the elements, so that they may be overwritten.
  bool is_exclusive() const { return buffer_ != nullptr && buffer_->is_unique(); }
  bool host_accessible() const {
    return buffer_ == nullptr || buffer_->allocator().host_accessible();
  }
  const Buffer* buffer() const { return buffer_; }

  // Returns a view of the elements from `offset` on, with `shape`, which must fit.
  Tensor View(const Shape& shape, int64_t offset = 0) const;
  // Returns a view of the sub-tensor at `index` of the first axis.
  Tensor Row(int64_t index) const;
  // `shape` must have as many elements as this tensor.
  void Reshape(const Shape& shape) { shape_ = shape; }

  // Has the effect of assigning `other.View(shape)`, for a shape of the same size, but makes no
  // temporary.
  void ShareAs(const Tensor& other, const Shape& shape);

  // Returns a deep copy in host memory.
  absl::StatusOr<Tensor> Copy() const;

  // Charges the budget for what strings or objects hold outside the buffer, if the tensor is
  // exclusive.
  absl::Status ChargeContents();
  // Stops charging the budget for an exclusive tensor that leaves its session.
  void Uncharge() { buffer_->charge().Set(0); }

  // Returns the dtype and shape, as in "float32[2,3]".
  std::string Describe() const;

 private:
  friend class BufferPool;

  // Takes over a reference to `buffer`.
  void Adopt(DataType dtype, const Shape& shape, int64_t size, Buffer* buffer);

  Buffer* buffer_ = nullptr;
  void* data_ = nullptr;
  int64_t size_ = 0;
  DataType dtype_ = DataType::kInvalid;
  Shape shape_;
};

// Object is the base class of whatever an element of a resource or variant tensor points to.
class Object {
 public:
  virtual ~Object() = default;
  // Returns the memory that the object takes beyond its tensors' elements. Only objects for which
  // that can be large override this.
  virtual size_t overhead_bytes() const { return 0; }
};

// Returns the bytes that such a tensor takes, or an error that says why it cannot exist.
absl::StatusOr<size_t> TensorBytes(DataType dtype, const Shape& shape);

// Copies `count` elements in host memory. Offsets are in elements.
void CopyElements(const Tensor& from, int64_t from_offset, Tensor& to, int64_t to_offset,
                  int64_t count);

// Sets `count` elements of `to` to the first element of `value`.
void FillElements(const Tensor& value, Tensor& to, int64_t offset, int64_t count);

// Sets every element to zero, false, the empty string or null.
void Clear(Tensor& tensor);

// Calls `visit.template operator()<T>()` with a type that can move elements of `dtype`.
template <typename Visitor>
void VisitStorageType(DataType dtype, Visitor&& visit) {
  struct Pair {
    uint64_t halves[2];
  };
  if (dtype == DataType::kString) return visit.template operator()<std::string>();
  if (!kPlainTypes.contains(dtype)) return visit.template operator()<ObjectRef>();
  switch (ElementSize(dtype)) {
    case 1:
      return visit.template operator()<uint8_t>();
    case 2:
      return visit.template operator()<uint16_t>();
    case 4:
      return visit.template operator()<uint32_t>();
    case 8:
      return visit.template operator()<uint64_t>();
    default:
      return visit.template operator()<Pair>();
  }
}

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_TENSOR_TENSOR_H_
