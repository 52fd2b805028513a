#ifndef RUNNEL_KERNELS_CPU_CONTRACTION_MATMUL_H_
#define RUNNEL_KERNELS_CPU_CONTRACTION_MATMUL_H_

#include <memory>

#include "kernels/contraction/contraction.h"

namespace runnel {

std::unique_ptr<Contraction> MakeMatMul(const MatMulPlan& plan, const ContractionOptions& options);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_CONTRACTION_MATMUL_H_
