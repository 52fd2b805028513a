#ifndef RUNNEL_FRAMEWORK_OPS_SIGNAL_FOURIER_OPS_H_
#define RUNNEL_FRAMEWORK_OPS_SIGNAL_FOURIER_OPS_H_

#include <cstdint>
#include <vector>

#include "framework/graph/op_def.h"
#include "framework/tensor/shape.h"

namespace runnel {

// A discrete Fourier transform along one axis, which is cut or padded with zeros to fit.
struct FourierPass {
  int axis = 0;
  int64_t length = 0;
  bool is_inverse = false;
  bool is_real = false;  // The signal is real, and its spectrum has only length / 2 + 1 bins.
  Shape output = {};
};

// A FourierPlan lists the passes in the order in which they run.
using FourierPlan = std::vector<FourierPass>;

void DefineFourierOps(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_SIGNAL_FOURIER_OPS_H_
