#include "kernels/cpu/update_loops.h"

#include <complex>
#include <cstdint>
#include <type_traits>

#include "kernels/cpu/rounded_float.h"
#include "kernels/math/binary.h"

namespace runnel {

namespace {

// Unlike the op, this takes -1 for no special divisor: no dtype here both is signed and traps.
struct Divide {
  template <typename T>
  static T Apply(T x, T y) {
    return x / y;
  }
};

// The unary plus widens a narrow operand.
template <typename Op, typename T>
const char* Loop(const RowOperand& x, const RowOperand& y, void* out, int64_t /*rows*/,
                 int64_t count) {
  const T *a = static_cast<const T*>(x.data), *b = static_cast<const T*>(y.data);
  for (int64_t i = 0; i < count; ++i) {
    if constexpr (std::is_integral_v<T> && std::is_same_v<Op, Divide>) {
      if (b[i * y.step] == 0) return binary::Division::kRejection;
    }
    static_cast<T*>(out)[i] = static_cast<T>(Op::Apply(+a[i * x.step], +b[i * y.step]));
  }
  return nullptr;
}

template <typename T>
BinaryLoop Find(std::string_view name) {
  constexpr double kNanoseconds = 2;
  if (name == "AddV2") return {Loop<binary::Add, T>, kNanoseconds};
  if (name == "Sub") return {Loop<binary::Sub, T>, kNanoseconds};
  if (name == "Mul") return {Loop<binary::Mul, T>, kNanoseconds};
  if (name == "Div") return {Loop<Divide, T>, kNanoseconds};
  if constexpr (requires(T x) { +x < +x; }) {
    if (name == "Minimum") return {Loop<binary::Minimum, T>, kNanoseconds};
    if (name == "Maximum") return {Loop<binary::Maximum, T>, kNanoseconds};
  }
  return {};
}

}  // namespace

BinaryLoop FindUpdateLoop(std::string_view name, DataType dtype) {
  using enum DataType;
  if (dtype == kFloat16) return Find<RoundedHalf>(name);
  if (dtype == kBfloat16) return Find<RoundedBfloat>(name);
  if (dtype == kComplex64) return Find<std::complex<float>>(name);
  if (dtype == kComplex128) return Find<std::complex<double>>(name);
  BinaryLoop loop = FindBinaryLoop(name, dtype);
  VisitType<int8_t, int16_t, uint8_t, uint16_t, uint32_t, uint64_t>(
      dtype, [&]<typename T>() { loop = Find<T>(name); });
  return loop;
}

}  // namespace runnel
