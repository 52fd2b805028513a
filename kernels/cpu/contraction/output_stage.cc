#include "kernels/cpu/contraction/output_stage.h"

namespace runnel {

OutputStage OutputStage::Of(const Epilogue& epilogue, DataType dtype) {
  OutputStage stage = {.alpha = epilogue.alpha, .divides = epilogue.divides};
  if (epilogue.activation == Activation::kRelu || epilogue.activation == Activation::kRelu6) {
    stage.low = 0;
    if (epilogue.activation == Activation::kRelu6) stage.high = 6;
  } else if (epilogue.activation != Activation::kNone) {
    stage.activation = FindUnaryLoop(ActivationName(epilogue.activation), dtype);
  }
  return stage;
}

OutputStage OutputStage::With(const Tensor* rows, int64_t first_channel) const {
  OutputStage stage = *this;
  if (rows == nullptr) return stage;
  stage.normalization = rows->data<char>() + first_channel * ElementSize(rows->dtype());
  stage.channels = rows->dim(1);
  return stage;
}

}  // namespace runnel
