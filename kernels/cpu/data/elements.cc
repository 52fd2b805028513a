#include "kernels/cpu/data/elements.h"

#include <algorithm>
#include <utility>

#include "framework/base/errors.h"

namespace runnel {
namespace {

size_t Overhead(const Element& element) {
  return sizeof(Element) + element.size() * sizeof(Tensor);
}

absl::Status CheckAlike(const ElementBuffer& rows) {
  for (int64_t row = 1; row < rows.size(); ++row) {
    if (!std::ranges::equal(rows[row], rows[0], {}, &Tensor::dtype, &Tensor::dtype))
      return InvalidArgument("element %d of a batch has other dtypes than the first", row);
  }
  return absl::OkStatus();
}

// Copies the part of `from` that has the axes from `axis` on into the corner of a larger part.
void CopyIntoCorner(const Tensor& from, int64_t from_offset, Tensor& to, int64_t to_offset,
                    int axis) {
  const int64_t from_stride = from.shape().ElementsFrom(axis + 1),
                to_stride = to.shape().ElementsFrom(axis + 2);
  if (from_stride == to_stride)
    return CopyElements(from, from_offset, to, to_offset, from.dim(axis) * from_stride);
  for (int64_t i = 0; i < from.dim(axis); ++i)
    CopyIntoCorner(from, from_offset + i * from_stride, to, to_offset + i * to_stride, axis + 1);
}

absl::StatusOr<Shape> PaddedShape(const ElementBuffer& rows, size_t component,
                                  const Shape& wanted) {
  Shape padded = wanted;
  for (int64_t row = 0; row < rows.size(); ++row) {
    const Shape& shape = rows[row][component].shape();
    if (shape.rank() != wanted.rank()) {
      return InvalidArgument("component %d has shape %v, but is to be padded to %v", component,
                             shape, wanted);
    }
    for (int axis = 0; axis < shape.rank(); ++axis) {
      if (wanted.dim(axis) != kUnknownDim && shape.dim(axis) > wanted.dim(axis)) {
        return DataLoss("component %d has shape %v, which is larger than its padded shape %v",
                        component, shape, wanted);
      }
      padded.set_dim(axis, std::max(padded.dim(axis), shape.dim(axis)));
    }
  }
  return padded;
}

}  // namespace

absl::Status ElementBuffer::ChargeFor(const Element& element) {
  if (!charge_->Set(bytes_ + Overhead(element))) return NoMemory("a buffer of elements");
  bytes_ += Overhead(element);
  return absl::OkStatus();
}

Element ElementBuffer::Discharge(Element element) {
  charge_->Set(bytes_ -= Overhead(element));
  return element;
}

absl::Status ElementBuffer::PushBack(Element element) {
  RETURN_IF_ERROR(ChargeFor(element));
  elements_.push_back(std::move(element));
  return absl::OkStatus();
}

absl::Status ElementBuffer::PushFront(Element element) {
  RETURN_IF_ERROR(ChargeFor(element));
  elements_.push_front(std::move(element));
  return absl::OkStatus();
}

Element ElementBuffer::PopFront() {
  Element element = std::move(elements_.front());
  elements_.pop_front();
  return Discharge(std::move(element));
}

Element ElementBuffer::PopBack() {
  Element element = std::move(elements_.back());
  elements_.pop_back();
  return Discharge(std::move(element));
}

absl::StatusOr<int64_t> CountRows(std::span<const Tensor> components) {
  if (components.empty()) return InvalidArgument("there are no components");
  for (const Tensor& component : components) {
    if (component.rank() == 0) return InvalidArgument("a scalar cannot be cut into rows");
    if (component.dim(0) != components[0].dim(0)) {
      return InvalidArgument("components of shapes %v and %v differ in their number of rows",
                             components[0].shape(), component.shape());
    }
  }
  return components[0].dim(0);
}

Element RowOf(std::span<const Tensor> components, int64_t row) {
  Element element;
  element.reserve(components.size());
  for (const Tensor& component : components) element.push_back(component.Row(row));
  return element;
}

absl::Status CheckElement(std::span<const Tensor> components, std::span<const DataType> types,
                          std::span<const Shape> shapes) {
  if (components.size() != types.size() || (!shapes.empty() && shapes.size() != types.size())) {
    return InvalidArgument("an element has %d components, but %d dtypes and %d shapes are declared",
                           components.size(), types.size(), shapes.size());
  }
  for (size_t i = 0; i < components.size(); ++i) {
    const Shape& shape = shapes.empty() ? components[i].shape() : shapes[i];
    if (components[i].dtype() != types[i] || !Compatible(components[i].shape(), shape)) {
      return InvalidArgument("component %d is %s, but %v%v is expected", i,
                             components[i].Describe(), types[i], shape);
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<Element> Stack(const ElementBuffer& rows, BufferPool& buffers) {
  RETURN_IF_ERROR(CheckAlike(rows));
  Element batch;
  for (const Tensor& first : rows[0]) {
    const size_t component = batch.size();
    ASSIGN_OR_RETURN(Tensor stacked, buffers.Allocate(first.dtype(), first.shape().WithInsertedDim(
                                                                         0, rows.size())));
    for (int64_t row = 0; row < rows.size(); ++row) {
      const Tensor& part = rows[row][component];
      if (part.shape() != first.shape()) {
        return InvalidArgument(
            "cannot batch tensors of different shapes: component %d is %v in the first element, "
            "and %v in element %d",
            component, first.shape(), part.shape(), row);
      }
      CopyElements(part, 0, stacked, row * first.size(), first.size());
    }
    RETURN_IF_ERROR(stacked.ChargeContents());
    batch.push_back(std::move(stacked));
  }
  return batch;
}

absl::StatusOr<Element> StackPadded(const ElementBuffer& rows, std::span<const Padding> paddings,
                                    BufferPool& buffers) {
  RETURN_IF_ERROR(CheckAlike(rows));
  if (paddings.size() != rows[0].size())
    return InvalidArgument("there are %d paddings for %d components", paddings.size(),
                           rows[0].size());
  Element batch;
  for (const auto& [wanted, value] : paddings) {
    const size_t component = batch.size();
    const DataType dtype = rows[0][component].dtype();
    if (value.has_value() && value.dtype() != dtype)
      return InvalidArgument("component %d is %v, but its padding is %v", component, dtype,
                             value.dtype());
    ASSIGN_OR_RETURN(const Shape shape, PaddedShape(rows, component, wanted));
    ASSIGN_OR_RETURN(Tensor stacked,
                     buffers.Allocate(dtype, shape.WithInsertedDim(0, rows.size())));
    value.has_value() ? FillElements(value, stacked, 0, stacked.size()) : Clear(stacked);
    for (int64_t row = 0; row < rows.size(); ++row) {
      const Tensor& part = rows[row][component];
      const int64_t offset = row * shape.num_elements();
      if (part.rank() == 0) CopyElements(part, 0, stacked, offset, 1);
      if (part.rank() > 0 && part.size() > 0) CopyIntoCorner(part, 0, stacked, offset, 0);
    }
    RETURN_IF_ERROR(stacked.ChargeContents());
    batch.push_back(std::move(stacked));
  }
  return batch;
}

}  // namespace runnel
