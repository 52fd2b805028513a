#ifndef RUNNEL_KERNELS_CPU_DATA_DATASET_KERNEL_H_
#define RUNNEL_KERNELS_CPU_DATA_DATASET_KERNEL_H_

#include <initializer_list>
#include <span>
#include <string_view>
#include <vector>

#include "framework/execution/kernel_registry.h"
#include "framework/graph/op_def.h"
#include "kernels/cpu/data/dataset.h"

namespace runnel {

// The inputs of a node that makes a dataset. They go by name, since the versions of an op differ in
// which they have. The shape function has checked their ranks, and none is borrowed.
class DatasetInputs {
 public:
  struct Argument {
    std::string_view name;
    int first, count;
  };

  DatasetInputs(KernelContext& c, std::span<const Argument> arguments,
                std::span<const Tensor> tensors, const StoredFunctions& functions)
      : c_(c), arguments_(arguments), tensors_(tensors), functions_(functions) {}

  // Empty if this version of the op has no such input.
  std::span<const Tensor> list(std::string_view name) const;
  bool has(std::string_view name) const { return !list(name).empty(); }
  const Tensor& tensor(std::string_view name) const { return list(name).front(); }

  // In these three, an input that the op lacks is `absent`, false or empty.
  int64_t integer(std::string_view name, int64_t absent = 0) const;
  bool flag(std::string_view name) const;
  std::string text(std::string_view name) const;
  // Fails unless the input is at least `least`.
  absl::StatusOr<int64_t> AtLeast(std::string_view name, int64_t least) const;

  // Inputs that the op declares as variants are known to be datasets.
  std::vector<DatasetRef> datasets(std::string_view name) const;
  DatasetRef input() const { return datasets("input_dataset").front(); }
  // The elements of input(), which it shares.
  Sequence sequence() const;

  // The op's function number `index`, and the input with what that has captured.
  Closure closure(int index = 0, std::string_view captured = "other_arguments") const;

  const AttrValue& attr(std::string_view name) const { return c_.attr(name); }
  RunContext& run() const { return c_.run(); }

 private:
  KernelContext& c_;
  std::span<const Argument> arguments_;
  std::span<const Tensor> tensors_;
  const StoredFunctions& functions_;
};

using DatasetMaker = absl::StatusOr<Sequence> (*)(const DatasetInputs&);

void AddDatasetKernel(KernelRegistry& kernels, std::initializer_list<std::string_view> ops,
                      DatasetMaker make);

// For an op that calls its functions itself.
using KernelOfFunctions = absl::Status (*)(KernelContext&, const StoredFunctions&);
void AddKernelWithFunctions(KernelRegistry& kernels, std::string_view op, KernelOfFunctions run);

// What one op does after another, where an op does the work of two.
Sequence Repeat(Sequence input, int64_t count);
Sequence Batch(Sequence input, int64_t size, bool drops_remainder);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_DATA_DATASET_KERNEL_H_
