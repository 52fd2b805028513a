#ifndef RUNNEL_KERNELS_CPU_DATA_ELEMENTS_H_
#define RUNNEL_KERNELS_CPU_DATA_ELEMENTS_H_

#include <deque>
#include <memory>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "framework/execution/buffer_pool.h"
#include "framework/memory/budget.h"
#include "framework/tensor/tensor.h"

namespace runnel {

// What a dataset or a queue holds many of. Its tensors are its components.
using Element = std::vector<Tensor>;

// Elements that wait their turn. They may be views that cost no buffers of their own, so their
// number counts against the budget too.
class ElementBuffer {
 public:
  int64_t size() const { return std::ssize(elements_); }
  bool empty() const { return elements_.empty(); }
  Element& operator[](int64_t index) { return elements_[index]; }
  const Element& operator[](int64_t index) const { return elements_[index]; }
  auto begin() { return elements_.begin(); }
  auto end() { return elements_.end(); }

  absl::Status PushBack(Element element);
  absl::Status PushFront(Element element);
  Element PopFront();
  Element PopBack();

 private:
  absl::Status ChargeFor(const Element& element);
  Element Discharge(Element element);

  std::deque<Element> elements_;
  size_t bytes_ = 0;
  std::unique_ptr<Charge> charge_ = std::make_unique<Charge>();
};

// The size of the first axis, which all the components must have in common.
absl::StatusOr<int64_t> CountRows(std::span<const Tensor> components);
Element RowOf(std::span<const Tensor> components, int64_t row);

// Fails unless the components have these dtypes, and fit these shapes if any are given.
absl::Status CheckElement(std::span<const Tensor> components, std::span<const DataType> types,
                          std::span<const Shape> shapes);

// Joins elements of one shape along a new first axis. There must be at least one.
absl::StatusOr<Element> Stack(const ElementBuffer& rows, BufferPool& buffers);

struct Padding {
  Shape shape;   // Where a size is unknown, it is the largest among the elements.
  Tensor value;  // A scalar, or no value for zeros.
};

// As Stack, but each component is first padded at the end of each axis.
absl::StatusOr<Element> StackPadded(const ElementBuffer& rows, std::span<const Padding> paddings,
                                    BufferPool& buffers);

// A dataset gives its scalars one at a time, so they come from the pool.
template <typename T>
absl::StatusOr<Tensor> PooledScalar(T value, BufferPool& buffers) {
  absl::StatusOr<Tensor> scalar = buffers.Allocate(kDataTypeOf<T>, {});
  if (!scalar.ok()) return scalar;
  *scalar->data<T>() = std::move(value);
  if (absl::Status status = scalar->ChargeContents(); !status.ok()) return status;
  return scalar;
}

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_DATA_ELEMENTS_H_
