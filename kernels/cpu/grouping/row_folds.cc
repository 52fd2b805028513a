#include "kernels/cpu/grouping/row_folds.h"

#include <algorithm>
#include <cmath>
#include <complex>
#include <limits>
#include <type_traits>

#include "framework/platform/dispatch.h"
#include "kernels/cpu/rounded_float.h"

namespace runnel {

namespace {

template <typename Visitor>
void VisitNumber(DataType dtype, Visitor visit) {
  switch (dtype) {
    case DataType::kComplex64:
      return visit.template operator()<std::complex<float>>();
    case DataType::kComplex128:
      return visit.template operator()<std::complex<double>>();
    default:
      if (!VisitType<float, double, RoundedHalf, RoundedBfloat>(dtype, visit))
        VisitIntegerType(dtype, visit);
  }
}

template <typename T>
T Identity(Fold fold) {
  if (fold == Fold::kSum || fold == Fold::kProd) return T(fold == Fold::kProd ? 1 : 0);
  if constexpr (requires { T::Lowest(); }) {
    return fold == Fold::kMin ? T(-T::Lowest()) : T::Lowest();
  } else {
    return fold == Fold::kMin ? std::numeric_limits<T>::max() : std::numeric_limits<T>::lowest();
  }
}

struct Job {
  const void* data;
  const void* weights;  // Null if there are none.
  Routes routes;
  void* out;
  int64_t width;
};

// Follows the routes whose targets are in [first, last).
template <typename T, Fold kFold, bool kWeighted = false>
struct FoldLoop {
  template <int kVectorBytes>
  RUNNEL_LOOP static void Run(const Job& job, int64_t first, int64_t last) {
    // The rows of an embedding table are scattered, so the processor cannot foresee them.
    constexpr size_t kRowsAhead = 8;
    const auto [targets, sources] = job.routes;
    const int64_t width = job.width;
    const T* data = static_cast<const T*>(job.data);
    for (size_t i = 0; i < targets.size(); ++i) {
      if (targets[i] < first || targets[i] >= last) continue;
      if (i + kRowsAhead < sources.size())
        __builtin_prefetch(data + sources[i + kRowsAhead] * width);
      const T* __restrict x = data + (sources.empty() ? i : sources[i]) * width;
      T* __restrict y = static_cast<T*>(job.out) + targets[i] * width;
      const T weight = kWeighted ? static_cast<const T*>(job.weights)[i] : *x;
      for (int64_t j = 0; j < width; ++j) y[j] = Combine(y[j], kWeighted ? T(x[j] * weight) : x[j]);
    }
  }

  RUNNEL_LOOP static T Combine(T kept, T next) {
    if constexpr (kFold == Fold::kMax) {
      return next < kept ? kept : next;
    } else if constexpr (kFold == Fold::kMin) {
      return kept < next ? kept : next;
    } else {
      return kFold == Fold::kSum ? T(kept + next) : T(kept * next);
    }
  }
};

using Loop = void (*)(const Job&, int64_t, int64_t);

template <typename T, Fold kFold, bool kWeighted = false>
Loop LoopFor() {
  if constexpr (std::is_same_v<T, float>) {
    return Vectorized<FoldLoop<T, kFold, kWeighted>>();
  } else {
    return Portable<FoldLoop<T, kFold, kWeighted>>();
  }
}

// Each thread owns a range of the output's rows, so that every row is folded in order.
void RunJob(Loop loop, const Tensor& data, const void* weights, const Routes& routes, Tensor& out,
            Workers& workers) {
  if (out.size() == 0) return;
  const Job job = {data.data(), weights, routes, out.data(), out.shape().ElementsFrom(1)};
  const double nanoseconds =
      0.15 * static_cast<double>(routes.targets.size()) * static_cast<double>(job.width);
  // Every thread looks at every route, which short rows do not repay.
  const bool shares = job.width >= 8 && nanoseconds >= kMinParallelNanoseconds;
  const int64_t rows = out.dim(0), step = CeilDiv(rows, shares ? workers.size() : 1);
  ParallelTasks(workers, CeilDiv(rows, step), nanoseconds,
                [&](int64_t part, int) { loop(job, part * step, (part + 1) * step); });
}

}  // namespace

void FillIdentity(Fold fold, Tensor out) {
  VisitNumber(out.dtype(), [&]<typename T>() {
    const T identity = Identity<T>(fold);
    FillElements(Tensor::Borrow(out.dtype(), {}, &identity), out, 0, out.size());
  });
}

void FoldRows(Fold fold, const Tensor& data, const Routes& routes, Tensor out, Workers& workers) {
  Loop loop = nullptr;
  VisitNumber(out.dtype(), [&]<typename T>() {
    loop = fold == Fold::kSum ? LoopFor<T, Fold::kSum>() : LoopFor<T, Fold::kProd>();
    if constexpr (requires(T x) { x < x; }) {
      if (fold == Fold::kMax) loop = LoopFor<T, Fold::kMax>();
      if (fold == Fold::kMin) loop = LoopFor<T, Fold::kMin>();
    }
  });
  RunJob(loop, data, nullptr, routes, out, workers);
}

void AddWeightedRows(const Tensor& data, const Routes& routes, const Tensor& weights, Tensor out,
                     Workers& workers) {
  Loop loop = nullptr;
  VisitNumber(out.dtype(), [&]<typename T>() { loop = LoopFor<T, Fold::kSum, true>(); });
  RunJob(loop, data, weights.data(), routes, out, workers);
}

void ReduceGroups(Fold fold, const Tensor& data, IntSpan ids, Tensor out, Workers& workers) {
  FillIdentity(fold == Fold::kProd ? Fold::kProd : Fold::kSum, out);
  if (fold == Fold::kMax || fold == Fold::kMin) {
    // An extreme may start from any member, since meeting it again changes nothing.
    Ints seeds(ids.size(), -1);
    ForEachRun(ids, [&](int64_t begin, int64_t) { seeds[begin] = ids[begin]; });
    CopyRows(data, {.targets = seeds}, out);
  }
  FoldRows(fold, data, {.targets = ids}, out, workers);
}

void DivideRows(Divisor divisor, IntSpan sorted_ids, Tensor out) {
  if (divisor == Divisor::kOne) return;
  const int64_t width = out.shape().ElementsFrom(1);
  VisitNumber(out.dtype(), [&]<typename T>() {
    ForEachRun(sorted_ids, [&](int64_t begin, int64_t end) {
      const T by = divisor == Divisor::kCount ? T(end - begin) : T(std::sqrt(end - begin));
      // The count wraps around in a narrow integer.
      if (by == T(0)) return;
      for (T& x : std::span(out.data<T>() + sorted_ids[begin] * width, width)) x = T(x / by);
    });
  });
}

}  // namespace runnel
