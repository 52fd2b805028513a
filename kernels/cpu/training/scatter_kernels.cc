#include <memory>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "framework/base/errors.h"
#include "framework/execution/kernel_registry.h"
#include "framework/execution/variable.h"
#include "framework/graph/graph.h"
#include "framework/ops/variable_ops.h"
#include "framework/tensor/variant.h"
#include "kernels/cpu/training/family.h"
#include "kernels/cpu/update_loops.h"

namespace runnel {

namespace {

// Combines the slices that the indices name with the updates, in order.
class ScatterKernel final : public Kernel {
 public:
  static std::unique_ptr<Kernel> Create(const Node& node, std::string_view combiner) {
    const bool takes_tuples = absl::ConsumePrefix(&combiner, "Nd");
    const BinaryLoop loop = FindUpdateLoop(combiner == "Add"   ? "AddV2"
                                           : combiner == "Min" ? "Minimum"
                                           : combiner == "Max" ? "Maximum"
                                                               : combiner,
                                           node.input_types[2]);
    if (loop.run == nullptr && combiner != "Update") return nullptr;
    return std::make_unique<ScatterKernel>(node, loop, takes_tuples);
  }
  ScatterKernel(const Node& node, const BinaryLoop& loop, bool takes_tuples)
      : Kernel(Outputs::kSetByKernel),
        loop_(loop),
        takes_tuples_(takes_tuples),
        ignores_bad_indices_(node.attrs["bad_indices_policy"].text() == "IGNORE") {}

  absl::Status Run(KernelContext& c) const override {
    ASSIGN_OR_RETURN(Variable * variable, VariableOf(c.input(0)));
    if (c.num_outputs() > 0) c.output(0) = c.input(0);
    const Tensor& indices = c.input(1);
    ASSIGN_OR_RETURN(const Tensor updates,
                     c.input(2).dtype() == DataType::kVariant ? Retain(c.input(2)) : c.input(2));
    return variable->Modify(updates.dtype(), [&](Tensor& value) -> absl::Status {
      ASSIGN_OR_RETURN(const int depth, Depth(value.shape(), indices.shape(), updates.shape()));
      ASSIGN_OR_RETURN(const std::vector<int64_t> slices,
                       Locate(indices, value.shape().Slice(0, depth)));
      return Combine(slices, value.shape().ElementsFrom(depth), updates, value);
    });
  }

 private:
  static constexpr int64_t kIgnored = -1;

  // How many of the variable's axes each index, or tuple of them, stands for.
  absl::StatusOr<int> Depth(const Shape& value, const Shape& indices, const Shape& updates) const {
    const bool has_tuples = takes_tuples_ && indices.rank() > 1;
    const int64_t depth = has_tuples ? indices.back() : 1;
    if (depth >= 1 && depth <= value.rank()) {
      const Shape slice = value.From(static_cast<int>(depth));
      const Shape wanted = indices.Slice(0, indices.rank() - (has_tuples ? 1 : 0)).Concat(slice);
      const bool fits = takes_tuples_
                            ? updates == wanted && indices.rank() > 0 &&
                                  (slice.num_elements() > 0 || indices.num_elements() == 0)
                            : updates == wanted || updates.is_scalar() ||
                                  (indices.num_elements() == 0 && updates.rank() == wanted.rank());
      if (fits) return static_cast<int>(depth);
    }
    return InvalidArgument("updates %v do not fit indices %v into a variable %v", updates, indices,
                           value);
  }

  // The number of each slice, or kIgnored.
  absl::StatusOr<std::vector<int64_t>> Locate(const Tensor& indices, const Shape& bounds) const {
    std::vector<int64_t> slices(indices.size() / bounds.rank());
    for (int64_t i = 0; i < indices.size(); ++i) {
      int64_t& slice = slices[i / bounds.rank()];
      const int64_t index = indices.IntAt(i),
                    size = bounds.dim(static_cast<int>(i % bounds.rank()));
      const bool is_inside = index >= 0 && index < size;
      if (!is_inside && !ignores_bad_indices_)
        return InvalidArgument("indices[%d] = %d is not in [0, %d)", i, index, size);
      slice = is_inside && slice != kIgnored ? slice * size + index : kIgnored;
    }
    return slices;
  }

  absl::Status Combine(const std::vector<int64_t>& slices, int64_t width, const Tensor& updates,
                       Tensor& value) const {
    const int64_t step = updates.rank() == 0 ? 0 : 1;
    const size_t bytes = width * ElementSize(value.dtype());
    for (int64_t i = 0; i < std::ssize(slices); ++i) {
      if (slices[i] == kIgnored) continue;
      if (loop_.run == nullptr) {
        step == 0 ? FillElements(updates, value, slices[i] * width, width)
                  : CopyElements(updates, i * width, value, slices[i] * width, width);
        continue;
      }
      char* const slice = value.data<char>() + slices[i] * bytes;
      if (const char* rejection =
              loop_.run({slice}, {updates.data<char>() + i * step * bytes, step}, slice, 1, width))
        return absl::InvalidArgumentError(rejection);
    }
    return absl::OkStatus();
  }

  BinaryLoop loop_;  // Null to replace.
  bool takes_tuples_, ignores_bad_indices_;
};

}  // namespace

void RegisterScatterKernels(KernelRegistry& kernels) {
  const auto add = [&](const char* combiner) {
    const auto create = [combiner](const Node& node) {
      return ScatterKernel::Create(node, combiner);
    };
    kernels.AddFactory(absl::StrCat("ResourceScatter", combiner), create);
    kernels.AddFactory(HandleFormOf(absl::StrCat("Scatter", combiner)), create);
  };
  for (const char* combiner : kRowCombiners) add(combiner);
  for (const char* combiner : kNdCombiners) add(combiner);
}

}  // namespace runnel
