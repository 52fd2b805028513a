#ifndef RUNNEL_FRAMEWORK_OPS_XLA_PRIMITIVES_H_
#define RUNNEL_FRAMEWORK_OPS_XLA_PRIMITIVES_H_

#include <cstdint>
#include <string_view>

// The few ops that XLA's operations need and TensorFlow lacks. They have kernels of their own.
namespace runnel::xla {

// Fails with its attribute `message` unless its first input is true. In that message, {0}, {1} and
// so on stand for the other inputs.
inline constexpr std::string_view kShapeAssertionOp = "_ShapeAssertion";

// These give what LAPACK's routines do, in the same packed forms.
inline constexpr std::string_view kPivotedLuOp = "_PivotedLu";                    // getrf
inline constexpr std::string_view kHouseholderQrOp = "_HouseholderQr";            // geqrf
inline constexpr std::string_view kHouseholderProductOp = "_HouseholderProduct";  // orgqr
inline constexpr std::string_view kHessenbergOp = "_Hessenberg";                  // gehrd
inline constexpr std::string_view kSchurOp = "_Schur";                            // gees
inline constexpr std::string_view kGeneralEigOp = "_GeneralEig";                  // geev

// This attribute marks a node that came from XLA, so that passes do not apply the numerical
// rewrites of TensorFlow's optimizer to it.
inline constexpr std::string_view kAsWrittenAttr = "_as_written";

// XlaRngBitGenerator's first input.
enum class RngAlgorithm : uint8_t { kPhilox = 1, kThreeFry = 2, kAutomatic = 3 };

}  // namespace runnel::xla

#endif  // RUNNEL_FRAMEWORK_OPS_XLA_PRIMITIVES_H_
