#include <algorithm>
#include <memory>

#include "framework/base/errors.h"
#include "framework/execution/kernel_registry.h"
#include "framework/graph/graph.h"
#include "framework/graph/graph_builder.h"
#include "framework/ops/gather_ops.h"
#include "framework/weights/weight.h"
#include "kernels/cpu/core_kernels.h"
#include "kernels/cpu/simd/binary_loops.h"

namespace runnel {
namespace {

template <typename T>
void CopySlice(const T* from, T* to, int64_t count) {
  if (count == 1) {
    *to = *from;
  } else {
    std::copy_n(from, count, to);
  }
}

// Fills `positions` with the indices as int64, each of which must be in [0, limit).
absl::Status ReadIndices(const Tensor& indices, int64_t limit, Scratch& positions) {
  RETURN_IF_ERROR(positions.Allocate(DataType::kInt64, {indices.size()}));
  const std::span<int64_t> values = positions->flat<int64_t>();
  VisitIntegerType(indices.dtype(), [&]<typename Index>() {
    std::ranges::copy(indices.flat<Index>(), values.begin());
  });
  const auto bad =
      std::ranges::find_if(values, [&](int64_t index) { return index < 0 || index >= limit; });
  if (bad == values.end()) return absl::OkStatus();
  return InvalidArgument("indices[%d] = %d is not in [0, %d)", bad - values.begin(), *bad, limit);
}

absl::Status Gather(KernelContext& c) {
  const auto [batches, outer, limit, inner, count, checks_empty] = c.plan<GatherPlan>();
  if (c.output(0).size() == 0 && !checks_empty) return absl::OkStatus();
  Scratch positions(c.buffers());
  RETURN_IF_ERROR(ReadIndices(c.input(1), limit, positions));
  VisitStorageType(c.output_dtype(0), [&]<typename T>() {
    ParallelFor(
        c.workers(), batches * outer * count, 2 + 0.03 * static_cast<double>(inner * sizeof(T)),
        [&](int64_t begin, int64_t end) {
          for (int64_t table = begin / count; begin < end; ++table) {
            const T* params = c.input(0).data<T>() + table * limit * inner;
            const int64_t* index =
                positions->data<int64_t>() + table / outer * count + (begin - table * count);
            T* out = c.output(0).data<T>();
            for (const int64_t stop = std::min(end, (table + 1) * count); begin < stop; ++begin)
              CopySlice(params + *index++ * inner, out + begin * inner, inner);
          }
        });
  });
  return absl::OkStatus();
}

class GatherFromWeight final : public Kernel {
 public:
  explicit GatherFromWeight(std::shared_ptr<Weight> table)
      : Kernel(Outputs::kAllocated), table_(std::move(table)) {}

  static std::unique_ptr<Kernel> Create(const Node& node) {
    const Literal* table = ConstantLiteral(node.inputs[0]);
    if (table == nullptr || table->weight == nullptr)
      return MakeKernel(Gather, Outputs::kAllocated);
    return std::make_unique<GatherFromWeight>(table->weight);
  }

  bool holds_weight(int input) const override { return input == 0; }

  absl::Status Run(KernelContext& c) const override {
    const auto& plan = c.plan<GatherPlan>();
    Scratch positions(c.buffers());
    RETURN_IF_ERROR(ReadIndices(c.input(1), plan.limit, positions));
    table_->ReadRows(
        plan.inner, plan.count, [&](int64_t i) { return positions->data<int64_t>()[i]; },
        c.output(0).data(), c.workers());
    return absl::OkStatus();
  }

 private:
  const std::shared_ptr<Weight> table_;
};

constexpr int64_t kIgnored = -1;

// Fills `offsets` with where each index tuple's slice starts, or kIgnored.
absl::Status LocateSlices(const SlicesPlan& plan, const Tensor& indices, Scratch& offsets) {
  RETURN_IF_ERROR(offsets.Allocate(DataType::kInt64, {plan.count}));
  const int depth = plan.bounds.rank();
  for (int64_t i = 0; i < plan.count; ++i) {
    int64_t slice = 0;
    bool inside = true;
    for (int axis = 0; axis < depth; ++axis) {
      const int64_t index = indices.IntAt(i * depth + axis);
      inside = inside && index >= 0 && index < plan.bounds.dim(axis);
      slice = slice * plan.bounds.dim(axis) + index;
    }
    if (!inside && !plan.ignores_bad_indices) {
      return InvalidArgument("indices[%d] = %s does not index into %v", i,
                             FormatInts(indices.View({depth}, i * depth).ToInts()), plan.bounds);
    }
    offsets->data<int64_t>()[i] = inside ? slice * plan.slice_size : kIgnored;
  }
  return absl::OkStatus();
}

absl::Status GatherNd(KernelContext& c) {
  const auto& plan = c.plan<SlicesPlan>();
  Scratch offsets(c.buffers());
  RETURN_IF_ERROR(LocateSlices(plan, c.input(1), offsets));
  if (plan.ignores_bad_indices) Clear(c.output(0));
  VisitStorageType(c.output_dtype(0), [&]<typename T>() {
    for (int64_t i = 0; i < plan.count; ++i) {
      const int64_t offset = offsets->data<int64_t>()[i];
      if (offset != kIgnored)
        CopySlice(c.input(0).data<T>() + offset, c.output(0).data<T>() + i * plan.slice_size,
                  plan.slice_size);
    }
  });
  return absl::OkStatus();
}

// ScatterNd, which starts from zeros, and the TensorScatter ops. Updates apply in order.
class ScatterKernel final : public Kernel {
 public:
  static std::unique_ptr<Kernel> Create(const Node& node) {
    if (node.Is("TensorScatterUpdate")) return std::make_unique<ScatterKernel>(BinaryLoop(), false);
    const DataType dtype = node.output_types[0];
    const std::string_view sum = dtype == DataType::kBool ? "LogicalOr" : "Add";
    const BinaryLoop combine = FindBinaryLoop(node.op.ends_with("Sub")   ? "Sub"
                                              : node.op.ends_with("Min") ? "Minimum"
                                              : node.op.ends_with("Max") ? "Maximum"
                                                                         : sum,
                                              dtype);
    return combine.run == nullptr ? nullptr
                                  : std::make_unique<ScatterKernel>(combine, node.Is("ScatterNd"));
  }
  ScatterKernel(const BinaryLoop& combine, bool from_zeros)
      : Kernel(Outputs::kSetByKernel), combine_(combine), from_zeros_(from_zeros) {}

  absl::Status Run(KernelContext& c) const override {
    const auto& plan = c.plan<SlicesPlan>();
    const Tensor &indices = c.input(from_zeros_ ? 0 : 1), &updates = c.input(from_zeros_ ? 1 : 2);
    Scratch offsets(c.buffers());
    RETURN_IF_ERROR(LocateSlices(plan, indices, offsets));
    Tensor& out = c.output(0);
    ASSIGN_OR_RETURN(out, from_zeros_ ? c.buffers().Allocate(updates.dtype(), c.output_shape(0))
                                      : c.TakeWritableInput(0));
    if (from_zeros_) Clear(out);
    const size_t bytes = ElementSize(out.dtype());
    for (int64_t i = 0; i < plan.count; ++i) {
      const int64_t offset = offsets->data<int64_t>()[i];
      if (offset == kIgnored) continue;
      if (combine_.run == nullptr) {
        CopyElements(updates, i * plan.slice_size, out, offset, plan.slice_size);
      } else {
        char* slice = out.data<char>() + offset * bytes;
        combine_.run({slice}, {updates.data<char>() + i * plan.slice_size * bytes}, slice, 1,
                     plan.slice_size);
      }
    }
    return absl::OkStatus();
  }

 private:
  BinaryLoop combine_;  // Null to replace.
  bool from_zeros_;
};

}  // namespace

void RegisterGatherKernels(KernelRegistry& kernels) {
  kernels.Add("Gather", Gather);
  kernels.Add("GatherV2", Gather);
  kernels.AddFactory(kGatherFromWeightOp, GatherFromWeight::Create);
  kernels.Add("GatherNd", GatherNd);
  for (const char* op : {"ScatterNd", "TensorScatterUpdate", "TensorScatterAdd", "TensorScatterSub",
                         "TensorScatterMin", "TensorScatterMax"}) {
    kernels.AddFactory(op, ScatterKernel::Create);
  }
}

}  // namespace runnel
