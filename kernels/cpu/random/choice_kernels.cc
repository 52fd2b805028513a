#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <span>
#include <utility>

#include "framework/base/errors.h"
#include "framework/execution/kernel_registry.h"
#include "framework/graph/graph.h"
#include "kernels/cpu/random/family.h"
#include "kernels/cpu/random/streams.h"

namespace runnel {

namespace {

// The running sums of the classes' weights. A logit that is not finite has none.
template <typename T>
void Accumulate(const T* logits, std::span<double> sums) {
  T largest = std::numeric_limits<T>::lowest();
  for (size_t i = 0; i < sums.size(); ++i) {
    if (std::isfinite(logits[i])) largest = std::max(largest, logits[i]);
  }
  double sum = 0;
  for (size_t i = 0; i < sums.size(); ++i) {
    if (std::isfinite(logits[i])) sum += std::exp(static_cast<double>(logits[i]) - largest);
    sums[i] = sum;
  }
}

absl::Status Multinomial(KernelContext& c) {
  const Tensor& logits = c.input(0);
  Tensor& out = c.output(0);
  if (out.size() == 0) return absl::OkStatus();
  const int64_t rows = out.dim(0), samples = out.dim(1), classes = logits.dim(1);
  ASSIGN_OR_RETURN(const Philox stream,
                   ReserveBlocks(c, rows * RoundUp(samples, 4) * 2 * kBlocksPerSample));
  ASSIGN_OR_RETURN(Tensor scratch,
                   c.buffers().Allocate(DataType::kFloat64, {c.workers().size(), classes}));
  const double nanoseconds =
      8 * static_cast<double>(logits.size()) + 30 * static_cast<double>(out.size());
  ParallelTasks(c.workers(), rows, nanoseconds, [&](int64_t row, int worker) {
    const std::span<double> sums = scratch.flat<double>().subspan(worker * classes, classes);
    VisitType<float, double>(
        logits.dtype(), [&]<typename T>() { Accumulate(logits.data<T>() + row * classes, sums); });
    // The rows follow each other in the stream, two samples to a block.
    const int64_t first = row * samples;
    PhiloxWords words(stream.After(first / 2));
    if (first % 2 == 1) words.NextDouble();
    for (int64_t i = first; i < first + samples; ++i) {
      const int64_t chosen =
          std::ranges::upper_bound(sums, words.NextDouble() * sums.back()) - sums.begin();
      VisitType<int32_t, int64_t>(out.dtype(),
                                  [&]<typename T>() { out.data<T>()[i] = static_cast<T>(chosen); });
    }
  });
  return absl::OkStatus();
}

absl::Status Shuffle(KernelContext& c) {
  const Tensor& input = c.input(0);
  if (input.size() <= 1 || input.dim(0) == 1) {
    c.output(0) = input;
    return absl::OkStatus();
  }
  const int64_t rows = input.dim(0), width = input.size() / rows;
  ASSIGN_OR_RETURN(const Philox stream, ReserveBlocks(c, CeilDiv(rows - 1, 4)));
  ASSIGN_OR_RETURN(Tensor scratch, c.buffers().Allocate(DataType::kInt64, {rows}));
  RETURN_IF_ERROR(c.AllocateOutput(0, input.shape()));
  const std::span<int64_t> order = scratch.flat<int64_t>();
  std::iota(order.begin(), order.end(), 0);
  PhiloxWords words(stream);
  for (int64_t i = 0; i < rows; ++i) {
    std::swap(order[i], order[i + words.Next() % (rows - i)]);
    CopyElements(input, order[i] * width, c.output(0), i * width, width);
  }
  return absl::OkStatus();
}

}  // namespace

void RegisterChoiceKernels(KernelRegistry& kernels) {
  for (const char* op : {"Multinomial", "StatelessMultinomial"}) {
    kernels.AddFactory(op, [](const Node& node) {
      return kFloatTypes.contains(node.input_types[0])
                 ? MakeKernel(Multinomial, Outputs::kAllocated)
                 : nullptr;
    });
  }
  for (const char* op : {"RandomShuffle", "StatelessShuffle"})
    kernels.Add(op, Shuffle, Outputs::kSetByKernel);
}

}  // namespace runnel
