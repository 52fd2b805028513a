#ifndef RUNNEL_KERNELS_CPU_MATH_FORMULA_KERNELS_H_
#define RUNNEL_KERNELS_CPU_MATH_FORMULA_KERNELS_H_

#include <cstdint>
#include <string_view>
#include <type_traits>

#include "framework/execution/kernel_registry.h"
#include "kernels/cpu/elementwise_kernels.h"
#include "kernels/cpu/simd/scalar_loop.h"

namespace runnel {

// Makes the kernels of elementwise ops, for each of `Types`, from lambdas without captures.
template <typename... Types>
class FormulaKernels {
 public:
  // `nanoseconds` is roughly what one element takes.
  FormulaKernels(KernelRegistry& kernels, double nanoseconds)
      : kernels_(kernels), nanoseconds_(nanoseconds) {}

  template <typename Formula>
  void Unary(std::string_view op, Formula /*formula*/) const {
    (AddLoopKernel(kernels_, op, kDataTypeOf<Types>, UnaryLoop{Map<Formula, Types>, nanoseconds_}),
     ...);
  }

  template <typename Formula>
  void Binary(std::string_view op, Formula /*formula*/) const {
    (AddLoopKernel(kernels_, op, kDataTypeOf<Types>,
                   BinaryLoop{ScalarLoop<AsOp<Formula>, Types>, nanoseconds_}),
     ...);
  }

 private:
  template <typename Formula, typename T>
  static void Map(const void* in, void* out, int64_t count, float /*alpha*/) {
    auto* results = static_cast<std::invoke_result_t<Formula, T>*>(out);
    for (int64_t i = 0; i < count; ++i) results[i] = Formula()(static_cast<const T*>(in)[i]);
  }

  template <typename Formula>
  struct AsOp {
    template <typename T>
    static auto Apply(T x, T y) {
      return Formula()(x, y);
    }
  };

  KernelRegistry& kernels_;
  double nanoseconds_;
};

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_MATH_FORMULA_KERNELS_H_
