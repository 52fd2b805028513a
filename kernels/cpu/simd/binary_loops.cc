#include "kernels/cpu/simd/binary_loops.h"

#include <algorithm>
#include <array>

#include "framework/platform/dispatch.h"
#include "kernels/cpu/simd/scalar_loop.h"
#include "kernels/math/binary.h"
#include "kernels/math/complex.h"

namespace runnel {
namespace {

template <typename Op, typename T>
struct VectorLoop {
  template <int kVectorBytes>
  RUNNEL_LOOP static const char* Run(const RowOperand& x, const RowOperand& y, void* out,
                                     int64_t rows, int64_t count) {
    const T *a = static_cast<const T*>(x.data), *b = static_cast<const T*>(y.data);
    auto* z = static_cast<decltype(Op::Apply(*a, *b))*>(out);
    for (; rows > 0; --rows, a += x.row_stride, b += y.row_stride, z += count) {
      if (y.step == 0) {
        const T repeated = *b;
        RUNNEL_ELEMENTS_ARE_INDEPENDENT
        for (int64_t i = 0; i < count; ++i) z[i] = Op::Apply(a[i], repeated);
      } else if (x.step == 0) {
        const T repeated = *a;
        RUNNEL_ELEMENTS_ARE_INDEPENDENT
        for (int64_t i = 0; i < count; ++i) z[i] = Op::Apply(repeated, b[i]);
      } else {
        RUNNEL_ELEMENTS_ARE_INDEPENDENT
        for (int64_t i = 0; i < count; ++i) z[i] = Op::Apply(a[i], b[i]);
      }
    }
    return nullptr;
  }
};

template <typename Op, typename... Types>
BinaryLoop Vectors(DataType dtype) {
  BinaryLoop loop;
  VisitType<Types...>(
      dtype, [&]<typename T>() { loop = {Vectorized<VectorLoop<Op, T>>(), 0.04 * sizeof(T)}; });
  return loop;
}

template <typename Op, typename... Types>
BinaryLoop Scalars(DataType dtype) {
  BinaryLoop loop;
  VisitType<Types...>(dtype, [&]<typename T>() { loop = {&ScalarLoop<Op, T>, 4}; });
  return loop;
}

// No dtype is wider than uint64, so it needs loops of its own.
template <typename Op>
BinaryLoop Real(DataType dtype) {
  return dtype == DataType::kUint64 ? Scalars<Op, uint64_t>(dtype)
                                    : Vectors<Op, float, double, int32_t, int64_t>(dtype);
}
template <typename Op>
constexpr auto kScalarReal = Scalars<Op, float, double, int32_t, int64_t, uint64_t>;
template <typename Op>
constexpr auto kComplex = Scalars<Op, Complex64, Complex128>;

template <typename Op, typename ComplexOp = Op>
BinaryLoop Numeric(DataType dtype) {
  return kComplexTypes.contains(dtype) ? kComplex<ComplexOp>(dtype) : Real<Op>(dtype);
}

// Strings are compared and joined by reference, which the other ops' signatures do not allow for.
struct Join {
  static std::string Apply(const std::string& x, const std::string& y) { return x + y; }
};
template <bool kEqual>
struct CompareText {
  static bool Apply(const std::string& x, const std::string& y) { return (x == y) == kEqual; }
};

// A name may have several entries, for different dtypes.
struct Entry {
  std::string_view name;
  BinaryLoop (*find)(DataType);
};

constexpr auto kEntries = std::to_array<Entry>({
    {"Add", Numeric<binary::Add>},
    {"Add", Scalars<Join, std::string>},
    {"AddV2", Numeric<binary::Add>},
    {"BiasAdd", Numeric<binary::Add>},
    {"Sub", Numeric<binary::Sub>},
    {"Mul", Numeric<binary::Mul, ComplexMul>},
    {"SquaredDifference", Real<binary::SquaredDifference>},
    {"Maximum", Real<binary::Maximum>},
    {"Minimum", Real<binary::Minimum>},
    {"RealDiv", Vectors<binary::Div, float, double>},
    {"RealDiv", kComplex<binary::Div>},
    {"Div", Vectors<binary::Div, float, double>},
    {"Div", Scalars<binary::Div, int32_t, int64_t, uint64_t, Complex64, Complex128>},
    {"DivNoNan", Vectors<binary::DivNoNan, float, double>},
    {"MulNoNan", Vectors<binary::MulNoNan, float, double>},
    {"TruncateDiv", kScalarReal<binary::TruncateDiv>},
    {"FloorDiv", kScalarReal<binary::FloorDiv>},
    {"FloorMod", kScalarReal<binary::FloorMod>},
    {"Mod", kScalarReal<binary::TruncateMod>},
    {"TruncateMod", kScalarReal<binary::TruncateMod>},
    {"Pow", kScalarReal<binary::Pow>},
    {"Atan2", Scalars<binary::Atan2, float, double>},
    {"Less", Real<binary::Less>},
    {"LessEqual", Real<binary::LessEqual>},
    {"Greater", Real<binary::Greater>},
    {"GreaterEqual", Real<binary::GreaterEqual>},
    {"Equal", Numeric<binary::Equal>},
    {"Equal", Scalars<binary::Equal, bool>},
    {"Equal", Scalars<CompareText<true>, std::string>},
    {"NotEqual", Numeric<binary::NotEqual>},
    {"NotEqual", Scalars<binary::NotEqual, bool>},
    {"NotEqual", Scalars<CompareText<false>, std::string>},
    {"LogicalAnd", Vectors<binary::LogicalAnd, bool>},
    {"LogicalOr", Vectors<binary::LogicalOr, bool>},
});

}  // namespace

BinaryLoop FindBinaryLoop(std::string_view name, DataType dtype) {
  for (const Entry& entry : kEntries) {
    if (entry.name != name) continue;
    if (const BinaryLoop loop = entry.find(dtype); loop.run != nullptr) return loop;
  }
  return {};
}

std::vector<std::string_view> BinaryLoopNames() {
  std::vector<std::string_view> names;
  for (const Entry& entry : kEntries) names.push_back(entry.name);
  names.erase(std::ranges::unique(names).begin(), names.end());
  return names;
}

}  // namespace runnel
