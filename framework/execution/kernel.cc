#include "framework/execution/kernel.h"

#include <utility>

#include "framework/base/errors.h"

namespace runnel {

absl::StatusOr<Tensor> KernelContext::TakeWritableInput(int index) {
  if (inputs_[index].is_last_use && input(index).is_exclusive()) return TakeInput(index);
  ASSIGN_OR_RETURN(Tensor copy, buffers().Allocate(input(index).dtype(), input(index).shape()));
  CopyElements(input(index), 0, copy, 0, copy.size());
  return copy;
}

absl::Status KernelContext::AllocateOutput(int index, const Shape& shape) {
  ASSIGN_OR_RETURN(output(index), buffers().Allocate(output_dtype(index), shape));
  return absl::OkStatus();
}

}  // namespace runnel
