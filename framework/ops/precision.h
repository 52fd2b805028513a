#ifndef RUNNEL_FRAMEWORK_OPS_PRECISION_H_
#define RUNNEL_FRAMEWORK_OPS_PRECISION_H_

#include <cstdint>
#include <optional>
#include <string_view>

#include "framework/tensor/data_type.h"

namespace runnel {

class AttrMap;

inline constexpr TypeSet kNarrowFloatTypes = {DataType::kFloat16, DataType::kBfloat16};

// Precision is the narrowest format in which a float32 contraction may multiply its operands. Its
// sums, and all other ops, stay in float32.
enum class Precision : uint8_t { kExact, kBfloat16, kInt8 };

// Returns "exact", "bfloat16" or "int8".
std::string_view PrecisionName(Precision precision);
std::optional<Precision> PrecisionNamed(std::string_view name);

// A node is exact unless a pass has marked it, because the user chose so or because its factors
// were bfloat16 before they were widened.
Precision PrecisionOf(const AttrMap& attrs);
void SetPrecision(Precision precision, AttrMap& attrs);

// Returns whether narrow operands save more time than converting the input costs, in a contraction
// of `rows` rows by a constant of `taps * channels` rows and `columns` columns. The kernels and the
// compiler both use this function, so that compiling a model does not change which of its matmuls
// are exact.
bool RepaysNarrowFactors(int64_t rows, int64_t taps, int64_t channels, int64_t columns);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_PRECISION_H_
