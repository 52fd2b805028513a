#include "kernels/common/tensor_array.h"

#include <optional>
#include <utility>

#include "absl/synchronization/mutex.h"
#include "framework/base/errors.h"
#include "kernels/common/elements.h"

namespace runnel {

absl::Status TensorArray::Use(KernelContext& c,
                              absl::Status (*operation)(KernelContext&, TensorArray&)) {
  auto* array = c.input(0).size() == 0
                    ? nullptr
                    : dynamic_cast<TensorArray*>(c.input(0).scalar<ObjectRef>().get());
  if (array == nullptr)
    return InvalidArgument("the resource handle does not refer to a TensorArray");
  const absl::MutexLock lock(array->mutex_);
  if (array->options_.stream.get() != c.run().stream)
    return Unimplemented("a TensorArray cannot pass between runs on a GPU; set RUNNEL_DEVICE=cpu");
  if (array->closed_) return InvalidArgument("the TensorArray is closed");
  return operation(c, *array);
}

absl::Status TensorArray::Resize(int64_t size) {
  RETURN_IF_ERROR(ResizeElements(elements_, size));
  states_.resize(size);
  return absl::OkStatus();
}

absl::Status TensorArray::CheckType(DataType wanted) const {
  if (wanted == options_.dtype) return absl::OkStatus();
  return InvalidArgument("the TensorArray holds %v, not %v", options_.dtype, wanted);
}

absl::Status TensorArray::Narrow(const Shape& shape) {
  const std::optional<Shape> unified = Unify(options_.element_shape, shape);
  if (!unified.has_value()) {
    return InvalidArgument("shape %v does not fit the element shape %v", shape,
                           options_.element_shape);
  }
  options_.element_shape = *unified;
  return absl::OkStatus();
}

absl::Status TensorArray::Write(int64_t index, const Tensor& value, KernelContext& c) {
  RETURN_IF_ERROR(CheckType(value.dtype()));
  if (index < 0 || (index >= size() && !grows()))
    return InvalidArgument("cannot write element %d of a TensorArray of %d", index, size());
  if (index >= size()) RETURN_IF_ERROR(Resize(index + 1));
  if (options_.identical_shapes || !Compatible(options_.element_shape, value.shape()))
    RETURN_IF_ERROR(Narrow(value.shape()));
  const bool adds = states_[index] == State::kWritten && options_.add != nullptr;
  if (states_[index] != State::kUnwritten && !adds)
    return InvalidArgument("element %d has already been written or read", index);
  if (adds && ShapeOf(index) != value.shape())
    return InvalidArgument("cannot add %v to element %d of %v", value.shape(), index,
                           ShapeOf(index));
  states_[index] = State::kWritten;
  Tensor& element = elements_[index];
  if (!element.has_value()) {
    element = value;
    return absl::OkStatus();
  }
  if (options_.stream != nullptr)
    return Unimplemented("a TensorArray cannot add up gradients on a GPU; set RUNNEL_DEVICE=cpu");
  has_sums_ = true;
  ASSIGN_OR_RETURN(element, options_.add(element, value, c.workers()));
  return absl::OkStatus();
}

absl::StatusOr<Tensor> TensorArray::Read(int64_t index, KernelContext& c) {
  if (index >= size() && options_.add != nullptr) RETURN_IF_ERROR(Resize(index + 1));
  if (index < 0 || index >= size())
    return InvalidArgument("cannot read element %d of a TensorArray of %d", index, size());
  if (states_[index] == State::kCleared)
    return InvalidArgument("element %d has been read before, and clear_after_read is set", index);
  Tensor& element = elements_[index];
  if (!element.has_value()) {
    const Shape shape = ShapeOf(index);
    if (!shape.IsFullyKnown()) {
      return InvalidArgument("element %d is unwritten, and the element shape %v is not fully known",
                             index, shape);
    }
    ASSIGN_OR_RETURN(element, Zeros(options_.dtype, shape, c));
  }
  states_[index] = options_.clears_after_read ? State::kCleared : State::kRead;
  if (!options_.clears_after_read) return element;
  NoteShape(index, element.shape());
  return std::move(element);
}

absl::Status TensorArray::Close() {
  closed_ = true;
  return Resize(0);
}

absl::StatusOr<ObjectRef> TensorArray::Gradient(const std::string& source, const Shape& leading,
                                                Adder add) {
  options_.grows = false;
  if (has_sums_)
    return InvalidArgument("a TensorArray in which several writes have added up has no gradient");
  if (const auto found = gradients_.find(source); found != gradients_.end()) return found->second;
  Options options = options_;
  options.clears_after_read = true;
  options.add = add;
  if (options.element_shape.has_rank())
    options.element_shape = leading.Concat(options.element_shape);
  const auto gradient = std::make_shared<TensorArray>(std::move(options));
  RETURN_IF_ERROR(gradient->Resize(size()));
  for (int64_t i = 0; i < size(); ++i) {
    if (states_[i] == State::kUnwritten) continue;
    gradient->NoteShape(i, leading.Concat(ShapeOf(i)));
    gradient->states_[i] = State::kWritten;
  }
  return gradients_[source] = gradient;
}

void TensorArray::NoteShape(int64_t index, const Shape& shape) {
  if (index >= std::ssize(noted_shapes_)) noted_shapes_.resize(index + 1);
  noted_shapes_[index] = shape;
}

Shape TensorArray::ShapeOf(int64_t index) const {
  if (elements_[index].has_value()) return elements_[index].shape();
  return states_[index] == State::kUnwritten ? options_.element_shape : noted_shapes_[index];
}

}  // namespace runnel
