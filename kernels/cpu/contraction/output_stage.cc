#include "kernels/cpu/contraction/output_stage.h"

namespace runnel {

OutputStage OutputStage::Of(const Epilogue& epilogue, DataType dtype) {
  switch (epilogue.activation) {
    case Activation::kNone:
      return {};
    case Activation::kRelu:
      return {.low = 0};
    case Activation::kRelu6:
      return {.low = 0, .high = 6};
    default:
      return {.activation = FindUnaryLoop(ActivationName(epilogue.activation), dtype),
              .alpha = epilogue.alpha};
  }
}

}  // namespace runnel
