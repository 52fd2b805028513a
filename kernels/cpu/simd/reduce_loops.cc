#include "kernels/cpu/simd/reduce_loops.h"

#include <algorithm>
#include <limits>

#include "framework/platform/dispatch.h"
#include "framework/platform/fused_multiply_add.h"
#include "kernels/math/binary.h"
#include "kernels/math/complex.h"

namespace runnel {
namespace {

using binary::IdentityOf;

// Keeps several vectors of partial results, which hides latency and slows the growth of error.
template <typename Op, int kVectorBytes, typename T>
RUNNEL_LOOP T ReduceBlock(const T* x, int64_t length) {
  constexpr int kLanes = 2 * kVectorBytes / sizeof(T);
  T result = IdentityOf<Op, T>();
  int64_t i = 0;
  if (length >= kLanes) {
    T lanes[kLanes];
    for (int lane = 0; lane < kLanes; ++lane) lanes[lane] = x[lane];
    for (i = kLanes; i + kLanes <= length; i += kLanes) {
#pragma clang loop vectorize(enable) unroll(disable)
      for (int lane = 0; lane < kLanes; ++lane) lanes[lane] = Op::Apply(lanes[lane], x[i + lane]);
    }
#pragma clang loop unroll(full)
    for (int half = kLanes / 2; half > 0; half /= 2) {
      for (int lane = 0; lane < half; ++lane)
        lanes[lane] = Op::Apply(lanes[lane], lanes[lane + half]);
    }
    result = lanes[0];
  }
  for (; i < length; ++i) result = Op::Apply(result, x[i]);
  return result;
}

template <typename Op, int kVectorBytes, typename T>
RUNNEL_LOOP T ReduceRow(const T* x, int64_t length) {
  // A float32 total stops growing once it is 2^24 times its terms, so long rows go in blocks.
  constexpr int64_t kBlock = 4096;
  std::conditional_t<std::is_same_v<T, float> && std::is_same_v<Op, binary::Add>, double, T> total =
      IdentityOf<Op, T>();
  for (int64_t first = 0; first < length; first += kBlock) {
    total = Op::Apply(total, static_cast<decltype(total)>(ReduceBlock<Op, kVectorBytes>(
                                 x + first, std::min(kBlock, length - first))));
  }
  return static_cast<T>(total);
}

template <typename Op, typename T>
struct RowsLoop {
  template <int kVectorBytes>
  RUNNEL_LOOP static void Run(const void* in, void* out, int64_t rows, int64_t length) {
    for (int64_t row = 0; row < rows; ++row) {
      static_cast<T*>(out)[row] =
          ReduceRow<Op, kVectorBytes>(static_cast<const T*>(in) + row * length, length);
    }
  }
};

template <typename Op, typename T>
struct ColumnsLoop {
  template <int kVectorBytes>
  RUNNEL_LOOP static void Run(const void* in, void* out, int64_t length, int64_t stride,
                              int64_t count) {
    // Columns are summed in blocks for the same reason as rows.
    constexpr int64_t kBlockRows = 1024, kBlockColumns = 512;
    for (int64_t column = 0; column < count; column += kBlockColumns) {
      const int64_t width = std::min(kBlockColumns, count - column);
      T *total = static_cast<T*>(out) + column, block[kBlockColumns];
      std::fill_n(total, width, IdentityOf<Op, T>());
      for (int64_t first = 0; first < length; first += kBlockRows) {
        std::fill_n(block, width, IdentityOf<Op, T>());
        for (int64_t row = first; row < std::min(first + kBlockRows, length); ++row) {
          const T* x = static_cast<const T*>(in) + row * stride + column;
          for (int64_t i = 0; i < width; ++i) block[i] = Op::Apply(block[i], x[i]);
        }
        for (int64_t i = 0; i < width; ++i) total[i] = Op::Apply(total[i], block[i]);
      }
    }
  }
};

template <typename T>
struct Softmax {
  template <int kVectorBytes>
  RUNNEL_LOOP static void Run(const void* in, void* out, int64_t rows, int64_t length,
                              bool logarithm) {
    for (int64_t row = 0; row < rows; ++row) {
      const T* x = static_cast<const T*>(in) + row * length;
      T* y = static_cast<T*>(out) + row * length;
      const T largest = ReduceRow<binary::Maximum, kVectorBytes>(x, length);
      // LogSoftmax needs its input again, which `y` may be, so its exponentials go elsewhere.
      constexpr int64_t kBlock = 1024;
      T spare[kBlock];
      double sum = 0;
      for (int64_t first = 0; first < length; first += kBlock) {
        const int64_t count = std::min(kBlock, length - first);
        T* exponentials = logarithm ? spare : y + first;
        RUNNEL_ELEMENTS_ARE_INDEPENDENT
        for (int64_t i = 0; i < count; ++i) exponentials[i] = math::Exp(x[first + i] - largest);
        sum += ReduceBlock<binary::Add, kVectorBytes>(exponentials, count);
      }
      if (logarithm) {
        const T shift = std::log(sum);
        for (int64_t i = 0; i < length; ++i) y[i] = x[i] - largest - shift;
      } else {
        const T scale = 1 / sum;
        for (int64_t i = 0; i < length; ++i) y[i] *= scale;
      }
    }
  }
};

// Attention spends much of its time here, so float32 has a loop with vectors of its own. A few rows
// take each pass together, which hides the latency of combining a vector's lanes.
struct FloatSoftmax {
  // Returns exp(x) for x <= 0. A denormal result is flushed to zero, as in the other kernels.
  template <int kBytes>
  RUNNEL_LOOP static Vector<float, kBytes> ExpOfNegative(Vector<float, kBytes> x) {
    using V = Vector<float, kBytes>;
    // Adding this leaves the biased exponent in the low bits.
    constexpr float kRounder = 0x1.8p23F + 127;
    const V lowest = V{} - 88.0F;
    x = lowest > x ? lowest : x;
    const V shifted = x * 1.44269504F + kRounder, n = shifted - kRounder;
    const V r = (x - n * math::kLn2High) - n * math::kLn2Low;
    const V power =
        __builtin_bit_cast(V, __builtin_bit_cast(Vector<uint32_t, kBytes>, shifted) << 23);
    return math::Expm1NearZero(r) * power + power;
  }

  template <typename Op, int kBytes>
  RUNNEL_LOOP static float CombineLanes(Vector<float, kBytes> x) {
    if constexpr (kBytes == 8) {
      return Op::Apply(x[0], x[1]);
    } else {
      Vector<float, kBytes / 2> halves[2];
      __builtin_memcpy(halves, &x, kBytes);
      return CombineLanes<Op, kBytes / 2>(Op::Apply(halves[0], halves[1]));
    }
  }

  // This maximum may lose a NaN, which reaches the whole row through the sum anyway.
  struct Larger {
    template <typename V>
    RUNNEL_LOOP static V Apply(V x, V y) {
      return x > y ? x : y;
    }
  };

  // In the next three functions, a row's last vector ends with the row, and so may overlap the one
  // before it.
  template <int kBytes>
  RUNNEL_LOOP static float Largest(const float* x, int64_t last) {
    constexpr int kLanes = kBytes / sizeof(float);
    Vector<float, kBytes> even = LoadVector<kBytes>(x + last), odd = even;
    for (int64_t i = 0; i < last; i += 2 * kLanes) {
      even = Larger::Apply(even, LoadVector<kBytes>(x + i));
      odd = Larger::Apply(odd, LoadVector<kBytes>(x + std::min(i + kLanes, last)));
    }
    return CombineLanes<Larger, kBytes>(Larger::Apply(even, odd));
  }

  template <int kBytes>
  RUNNEL_LOOP static float Exponentiate(const float* x, float largest, float* y, int64_t last) {
    using V = Vector<float, kBytes>;
    constexpr int kLanes = kBytes / sizeof(float);
    constexpr int64_t kBlock = 256 * kLanes;  // The sum goes in blocks, as in ReduceRow.
    const V tail = ExpOfNegative<kBytes>(LoadVector<kBytes>(x + last) - largest);
    Vector<int32_t, kBytes> lanes;
    for (int lane = 0; lane < kLanes; ++lane) lanes[lane] = lane;
    V total = lanes >= static_cast<int32_t>(-last & (kLanes - 1)) ? tail : V{};
    for (int64_t first = 0; first < last; first += kBlock) {
      V sum = {};
      for (int64_t i = first, end = std::min(first + kBlock, last); i < end; i += kLanes) {
        const V exponentials = ExpOfNegative<kBytes>(LoadVector<kBytes>(x + i) - largest);
        StoreVector(y + i, exponentials);
        sum += exponentials;
      }
      total += sum;
    }
    StoreVector(y + last, tail);
    return CombineLanes<binary::Add, kBytes>(total);
  }

  template <int kBytes>
  RUNNEL_LOOP static void Scale(float* y, float factor, int64_t last) {
    const Vector<float, kBytes> tail = LoadVector<kBytes>(y + last) * factor;
    for (int64_t i = 0; i < last; i += kBytes / sizeof(float))
      StoreVector(y + i, LoadVector<kBytes>(y + i) * factor);
    StoreVector(y + last, tail);
  }

  template <int kBytes>
  RUNNEL_LOOP static void Run(const void* in, void* out, int64_t rows, int64_t length,
                              bool logarithm) {
    constexpr int64_t kMostRows = 16, kCachedElements = 4096;
    const int64_t last = length - kBytes / static_cast<int64_t>(sizeof(float));
    if (logarithm || last < 0) return Softmax<float>::Run<kBytes>(in, out, rows, length, logarithm);
    const int64_t group = std::clamp<int64_t>(kCachedElements / length, 1, kMostRows);
    for (int64_t first = 0; first < rows; first += group) {
      const float* x = static_cast<const float*>(in) + first * length;
      float *y = static_cast<float*>(out) + first * length, of_row[kMostRows];
      const int64_t count = std::min(group, rows - first);
      for (int64_t row = 0; row < count; ++row)
        of_row[row] = Largest<kBytes>(x + row * length, last);
      for (int64_t row = 0; row < count; ++row)
        of_row[row] =
            1 / Exponentiate<kBytes>(x + row * length, of_row[row], y + row * length, last);
      for (int64_t row = 0; row < count; ++row) Scale<kBytes>(y + row * length, of_row[row], last);
    }
  }
};

template <typename Op, typename... Types>
ReduceLoops Find(DataType dtype) {
  ReduceLoops loops;
  VisitType<Types...>(dtype, [&]<typename T>() {
    loops = {Vectorized<RowsLoop<Op, T>>(), Vectorized<ColumnsLoop<Op, T>>()};
  });
  return loops;
}

// These scalar loops serve the dtypes that are seldom hot.
template <typename Op, typename T, T (*kIdentity)()>
struct Serial {
  static void Columns(const void* in, void* out, int64_t length, int64_t stride, int64_t count) {
    for (int64_t column = 0; column < count; ++column) {
      T total = kIdentity();
      for (int64_t row = 0; row < length; ++row)
        total = Op::Apply(total, static_cast<const T*>(in)[row * stride + column]);
      static_cast<T*>(out)[column] = total;
    }
  }
  static void Rows(const void* in, void* out, int64_t rows, int64_t length) {
    for (int64_t row = 0; row < rows; ++row)
      Columns(static_cast<const T*>(in) + row * length, static_cast<T*>(out) + row, length, 1, 1);
  }
  static constexpr ReduceLoops kLoops = {Rows, Columns};
};

template <typename Op>
ReduceLoops FindReal(DataType dtype) {
  if (dtype == DataType::kUint64) return Serial<Op, uint64_t, IdentityOf<Op, uint64_t>>::kLoops;
  return Find<Op, float, double, int32_t, int64_t>(dtype);
}

ReduceLoops FindProduct(DataType dtype) {
  ReduceLoops loops = FindReal<binary::Mul>(dtype);
  VisitType<Complex64, Complex128>(dtype, [&]<typename T>() {
    loops = Serial<ComplexMul, T, IdentityOf<binary::Mul, T>>::kLoops;
  });
  return loops;
}

}  // namespace

ReduceLoops FindReduceLoops(std::string_view name, DataType dtype) {
  if (name == "Sum") return FindReal<binary::Add>(dtype);
  if (name == "Prod") return FindProduct(dtype);
  if (name == "Max") return FindReal<binary::Maximum>(dtype);
  if (name == "Min") return FindReal<binary::Minimum>(dtype);
  if (name == "All") return Find<binary::LogicalAnd, bool>(dtype);
  return name == "Any" ? Find<binary::LogicalOr, bool>(dtype) : ReduceLoops();
}

SoftmaxLoop FindSoftmaxLoop(DataType dtype) {
  if (dtype == DataType::kFloat32) return Vectorized<FloatSoftmax>();
  return dtype == DataType::kFloat64 ? Portable<Softmax<double>>() : nullptr;
}

}  // namespace runnel
