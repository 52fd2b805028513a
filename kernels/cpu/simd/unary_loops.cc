#include "kernels/cpu/simd/unary_loops.h"

#include <array>

#include "framework/platform/dispatch.h"
#include "framework/platform/fused_multiply_add.h"
#include "kernels/math/unary.h"

namespace runnel {
namespace {

template <typename Op, typename T>
struct Loop {
  template <int kVectorBytes>
  RUNNEL_LOOP static void Run(const void* in, void* out, int64_t count, float alpha) {
    const T* x = static_cast<const T*>(in);
    auto* y = static_cast<decltype(Op::Apply(*x, alpha))*>(out);
    if constexpr (!IsSse2(kVectorBytes)) {
      RUNNEL_ELEMENTS_ARE_INDEPENDENT
      for (int64_t i = 0; i < count; ++i) y[i] = Op::Apply(x[i], alpha);
    } else {
      for (int64_t i = 0; i < count; ++i) y[i] = Op::Apply(x[i], alpha);
    }
  }
};

// Returns the loop of an op that takes a few instructions for each element.
template <typename Op, typename... Types>
UnaryLoop Simple(DataType dtype) {
  UnaryLoop loop;
  VisitType<Types...>(dtype,
                      [&]<typename T>() { loop = {Vectorized<Loop<Op, T>>(), 0.03 * sizeof(T)}; });
  return loop;
}
template <typename Op>
constexpr auto kNumeric = Simple<Op, float, double, int32_t, int64_t>;
template <typename Op>
UnaryLoop AlsoUnsigned(DataType dtype) {
  if (dtype == DataType::kUint64) return {Portable<Loop<Op, uint64_t>>(), 0.5};
  return kNumeric<Op>(dtype);
}
template <typename Op>
constexpr auto kFloating = Simple<Op, float, double>;

// Returns the loop of an op that calls the C library for each element.
template <typename Op>
UnaryLoop Library(DataType dtype) {
  UnaryLoop loop;
  VisitType<float, double>(dtype, [&]<typename T>() { loop = {Portable<Loop<Op, T>>(), 10}; });
  return loop;
}

// Returns the loop of an op that is a polynomial in float32, and calls the C library in float64.
template <typename Op>
UnaryLoop Approximated(DataType dtype) {
  if (dtype == DataType::kFloat32) return {Vectorized<Loop<Op, float>>(), 0.5};
  return dtype == DataType::kFloat64 ? UnaryLoop{Portable<Loop<Op, double>>(), 10} : UnaryLoop();
}

struct Entry {
  std::string_view name;
  UnaryLoop (*find)(DataType);
};

constexpr auto kEntries = std::to_array<Entry>({
    {"Abs", kNumeric<unary::Abs>},
    {"Neg", kNumeric<unary::Neg>},
    {"Sign", kNumeric<unary::Sign>},
    {"Square", AlsoUnsigned<unary::Square>},
    {"Round", kNumeric<unary::Round>},
    {"Relu", AlsoUnsigned<unary::Relu>},
    {"Relu6", AlsoUnsigned<unary::Relu6>},
    {"Rint", kFloating<unary::Round>},
    {"Reciprocal", kFloating<unary::Reciprocal>},
    {"Inv", kFloating<unary::Reciprocal>},
    {"Ceil", kFloating<unary::Ceil>},
    {"Floor", kFloating<unary::Floor>},
    {"Sqrt", kFloating<unary::Sqrt>},
    {"Rsqrt", kFloating<unary::Rsqrt>},
    {"IsNan", kFloating<unary::IsNan>},
    {"IsInf", kFloating<unary::IsInf>},
    {"IsFinite", kFloating<unary::IsFinite>},
    {"LeakyRelu", kFloating<unary::LeakyRelu>},
    {"Softsign", kFloating<unary::Softsign>},
    {"Exp", Approximated<unary::Exp>},
    {"Expm1", Approximated<unary::Expm1>},
    {"Log", Approximated<unary::Log>},
    {"Log1p", Approximated<unary::Log1p>},
    {"Tanh", Approximated<unary::Tanh>},
    {"Sigmoid", Approximated<unary::Sigmoid>},
    {"Erf", Approximated<unary::Erf>},
    {"Erfc", Approximated<unary::Erfc>},
    {"Elu", Approximated<unary::Elu>},
    {"Selu", Approximated<unary::Selu>},
    {"Softplus", Approximated<unary::Softplus>},
    {"Swish", Approximated<unary::Swish>},
    {"Gelu", Approximated<unary::Gelu>},
    {"GeluTanh", Approximated<unary::GeluTanh>},
    {"Sin", Library<unary::Sin>},
    {"Cos", Library<unary::Cos>},
    {"Tan", Library<unary::Tan>},
    {"Asin", Library<unary::Asin>},
    {"Acos", Library<unary::Acos>},
    {"Atan", Library<unary::Atan>},
    {"Sinh", Library<unary::Sinh>},
    {"Cosh", Library<unary::Cosh>},
    {"Asinh", Library<unary::Asinh>},
    {"Acosh", Library<unary::Acosh>},
    {"Atanh", Library<unary::Atanh>},
    {"LogicalNot", Simple<unary::LogicalNot, bool>},
});

}  // namespace

UnaryLoop FindUnaryLoop(std::string_view name, DataType dtype) {
  for (const Entry& entry : kEntries) {
    if (entry.name == name) return entry.find(dtype);
  }
  return {};
}

std::vector<std::string_view> UnaryLoopNames() {
  std::vector<std::string_view> names;
  for (const Entry& entry : kEntries) names.push_back(entry.name);
  return names;
}

}  // namespace runnel
