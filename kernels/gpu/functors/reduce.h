#ifndef RUNNEL_KERNELS_GPU_FUNCTORS_REDUCE_H_
#define RUNNEL_KERNELS_GPU_FUNCTORS_REDUCE_H_

#include <cmath>
#include <cstdint>
#include <limits>

#include "kernels/gpu/functors/team.h"
#include "kernels/gpu/functors/type_list.h"
#include "kernels/math/binary.h"
#include "kernels/math/float_math.h"

namespace runnel::gpu {

template <typename Op>
struct Combine {
  template <typename T>
  RUNNEL_ELEMENTWISE T operator()(T a, T b) const {
    return Op::Apply(a, b);
  }
};

// Reduces [outer, length, inner] to [outer, chunks, inner], a chunk of the length at a time.
template <typename T>
struct Reduce : TeamFunctor {
  using Ops =
      std::conditional_t<std::is_same_v<T, bool>, TypeList<binary::LogicalAnd, binary::LogicalOr>,
                         TypeList<binary::Add, binary::Maximum, binary::Minimum, binary::Mul>>;

  template <typename Team>
  RUNNEL_ELEMENTWISE void operator()(int64_t item, Team team) const {
    const int64_t line = item / inner, first = line % chunks * chunk_length;
    const T* x = in + (line / chunks * length + first) * inner + item % inner;
    Ops::Visit(op, [&](auto which) {
      using Op = typename decltype(which)::type;
      const T total = team.Reduce(
          math::AtMost(chunk_length, length - first), binary::IdentityOf<Op, T>(),
          [&](int64_t i) { return x[i * inner]; }, Combine<Op>());
      if (team.leads())
        out[item] = divisor == 1 ? total : static_cast<T>(total / static_cast<T>(divisor));
    });
  }

  const T* in;
  T* out;
  int64_t op, length, inner, chunks, chunk_length, divisor;
};

// The first of equal extremes wins, and NaN never does.
template <typename T>
struct ArgExtreme : TeamFunctor {
  struct Candidate {
    T value;
    int64_t position;
  };

  template <typename Team>
  RUNNEL_ELEMENTWISE void operator()(int64_t item, Team team) const {
    const T* x = in + item / inner * length * inner + item % inner;
    const auto beats = [&](T a, T b) { return largest != 0 ? a > b : a < b; };
    const Candidate none = {
        largest != 0 ? std::numeric_limits<T>::lowest() : std::numeric_limits<T>::max(), 0};
    const Candidate best = team.Reduce(
        length, none,
        [&](int64_t i) {
          return beats(x[i * inner], none.value) ? Candidate{x[i * inner], i} : none;
        },
        [&](Candidate a, Candidate b) {
          return beats(b.value, a.value) || (b.value == a.value && b.position < a.position) ? b : a;
        });
    if (!team.leads()) return;
    if (out_bytes == 4) {
      static_cast<int32_t*>(out)[item] = static_cast<int32_t>(best.position);
    } else {
      static_cast<int64_t*>(out)[item] = best.position;
    }
  }

  const T* in;
  void* out;
  int64_t out_bytes, largest, length, inner;
};

template <typename T>
struct Softmax : TeamFunctor {
  template <typename Team>
  RUNNEL_ELEMENTWISE void operator()(int64_t row, Team team) const {
    const T* x = in + row * length;
    const T largest = team.Reduce(
        length, binary::IdentityOf<binary::Maximum, T>(), [&](int64_t i) { return x[i]; },
        Combine<binary::Maximum>());
    const T sum = team.Reduce(
        length, T(0), [&](int64_t i) { return math::Exp(x[i] - largest); }, Combine<binary::Add>());
    const T shift = std::log(sum), scale = 1 / sum;
    team.ForEach(length, [&](int64_t i) {
      out[row * length + i] =
          logarithm != 0 ? x[i] - largest - shift : math::Exp(x[i] - largest) * scale;
    });
  }

  const T* in;
  T* out;
  int64_t length, logarithm;
};

// A thread for each line, so that terms are summed in the CPU's order.
template <typename T>
struct Scan {
  RUNNEL_ELEMENTWISE void operator()(int64_t line) const {
    const int64_t start = line / inner * length * inner + line % inner;
    T total = multiplies != 0 ? 1 : 0;
    for (int64_t i = 0; i < length; ++i) {
      const int64_t at = start + (reverse != 0 ? length - 1 - i : i) * inner;
      const T next = multiplies != 0 ? total * in[at] : total + in[at];
      out[at] = exclusive != 0 ? total : next;
      total = next;
    }
  }

  const T* in;
  T* out;
  int64_t length, inner, multiplies, exclusive, reverse;
};

}  // namespace runnel::gpu

#endif  // RUNNEL_KERNELS_GPU_FUNCTORS_REDUCE_H_
