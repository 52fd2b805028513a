#ifndef RUNNEL_KERNELS_CONTRACTION_PACKED_WEIGHTS_H_
#define RUNNEL_KERNELS_CONTRACTION_PACKED_WEIGHTS_H_

#include <cstdint>
#include <memory>
#include <string>
#include <utility>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "framework/execution/buffer_pool.h"
#include "framework/tensor/tensor.h"

namespace runnel {

struct Edge;
class Weight;

// Returns the Weight behind `edge`, or null if the edge is not a constant. A small constant is
// wrapped in a new Weight.
std::shared_ptr<Weight> ConstantWeightOf(const Edge& edge);

// PlainWeights gives a contraction its weights in row-major order, whether or not they are
// constant.
class PlainWeights {
 public:
  explicit PlainWeights(std::shared_ptr<Weight> constant) : constant_(std::move(constant)) {}

  // The result is valid for as long as this object and `operand` are.
  absl::StatusOr<const Tensor*> Get(const Tensor& operand);

 private:
  std::shared_ptr<Weight> constant_;
  Tensor plain_;
};

// PackedWeights gives a contraction its weights in a layout of the contraction's own. Constant
// weights are packed once, and others are packed into scratch memory on each run.
class PackedWeights {
 public:
  // `form` is a name for Weight::Form.
  PackedWeights(std::shared_ptr<Weight> constant, std::string form, DataType dtype, int64_t size)
      : constant_(std::move(constant)), form_(std::move(form)), dtype_(dtype), size_(size) {}

  // `pack` gets the plain weights, in the shape of `operand`, and fills its other tensor. The
  // result is valid for as long as this object and `scratch` are.
  absl::StatusOr<const Tensor*> Get(const Tensor& operand, Scratch& scratch,
                                    absl::FunctionRef<absl::Status(const Tensor&, Tensor&)> pack);

 private:
  std::shared_ptr<Weight> constant_;
  std::string form_;
  DataType dtype_;
  int64_t size_;
  Tensor packed_;
};

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CONTRACTION_PACKED_WEIGHTS_H_
