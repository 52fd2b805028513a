#ifndef RUNNEL_KERNELS_COMMON_TENSOR_ARRAY_H_
#define RUNNEL_KERNELS_COMMON_TENSOR_ARRAY_H_

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "framework/execution/kernel.h"
#include "framework/tensor/tensor.h"

namespace runnel {

// What the handle of a TensorArray refers to. Kernels get at it through OnArray, which locks it.
class TensorArray final : public Object {
 public:
  using Adder = absl::StatusOr<Tensor> (*)(const Tensor&, const Tensor&, Workers&);

  struct Options {
    DataType dtype = DataType::kInvalid;
    Shape element_shape = {};
    bool grows = false, clears_after_read = true, identical_shapes = false;
    std::shared_ptr<Stream> stream = nullptr;  // Whose memory the elements are in, if any.
    Adder add = nullptr;                       // Set for a gradient, whose writes add up.
  };

  explicit TensorArray(Options options) : options_(std::move(options)) {}

  // Calls `operation` on the array of input 0.
  static absl::Status Use(KernelContext& c,
                          absl::Status (*operation)(KernelContext&, TensorArray&));

  int64_t size() const { return std::ssize(elements_); }
  bool grows() const { return options_.grows; }
  absl::Status Resize(int64_t size);
  absl::Status CheckType(DataType wanted) const;
  // Adds to what is known of the elements' shape.
  absl::Status Narrow(const Shape& shape);

  absl::Status Write(int64_t index, const Tensor& value, KernelContext& c);
  absl::StatusOr<Tensor> Read(int64_t index, KernelContext& c);
  absl::Status Close();

  // The array that `source` keeps this one's gradient in. Its elements start as zeros, with the
  // `leading` axes before those of their counterparts. This array can grow no more.
  absl::StatusOr<ObjectRef> Gradient(const std::string& source, const Shape& leading, Adder add);

 private:
  enum class State : uint8_t { kUnwritten, kWritten, kRead, kCleared };

  void NoteShape(int64_t index, const Shape& shape);
  // That which the element has, had or is to have, if that is known.
  Shape ShapeOf(int64_t index) const;

  // Loops that run concurrently may share an array, so Use holds this mutex around each operation.
  // The members carry no annotations, since Clang cannot follow a lock through a function pointer.
  absl::Mutex mutex_;
  Options options_;
  bool closed_ = false, has_sums_ = false;
  std::vector<Tensor> elements_;
  std::vector<State> states_;
  std::vector<Shape> noted_shapes_;  // Of the elements that hold no value.
  std::map<std::string, std::shared_ptr<TensorArray>> gradients_;
};

template <absl::Status (*kOperation)(KernelContext&, TensorArray&)>
absl::Status OnArray(KernelContext& c) {
  return TensorArray::Use(c, kOperation);
}

}  // namespace runnel

#endif  // RUNNEL_KERNELS_COMMON_TENSOR_ARRAY_H_
