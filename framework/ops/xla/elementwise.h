#ifndef RUNNEL_FRAMEWORK_OPS_XLA_ELEMENTWISE_H_
#define RUNNEL_FRAMEWORK_OPS_XLA_ELEMENTWISE_H_

#include <cstdint>

#include "framework/ops/xla/value.h"

// XLA's elementwise operations, where they are more than one of TensorFlow's. None can fail at run
// time. Operands are scalars or have one shape.
namespace runnel::xla {

bool IsUnsigned(DataType dtype);
// Returns the integer dtype of `bytes` bytes.
DataType IntegerType(size_t bytes, bool is_signed);
// Returns the least or the greatest value of a real dtype: an infinity, if it has one.
Value Extreme(Builder& builder, DataType dtype, bool is_greatest);

// A float that an integer dtype cannot hold saturates, and NaN becomes 0.
Value Convert(const Value& x, DataType dtype);
Value Bitcast(const Value& x, DataType dtype);
// Rounds to the nearest value of a narrower format, and keeps the dtype.
Value ReducePrecision(const Value& x, int64_t exponent_bits, int64_t mantissa_bits);

// On booleans, a sum or a maximum is "or", and a product or a minimum is "and".
Value operator+(const Value& x, const Value& y);
Value operator-(const Value& x, const Value& y);
Value operator*(const Value& x, const Value& y);
Value Max(const Value& x, const Value& y);
Value Min(const Value& x, const Value& y);
Value operator-(const Value& x);
// An integer over zero has all bits set, and its remainder is the integer itself.
Value operator/(const Value& x, const Value& y);
Value operator%(const Value& x, const Value& y);
Value Power(const Value& x, const Value& y);
Value Atan2(const Value& y, const Value& x);
Value Abs(const Value& x);
Value Cbrt(const Value& x);
Value RoundAwayFromZero(const Value& x);

Value Real(const Value& x);
Value Imaginary(const Value& x);
Value Complex(const Value& real, const Value& imaginary);
Value Conjugate(const Value& x);

// Complex numbers compare by their real parts first.
Value operator<(const Value& x, const Value& y);
Value operator<=(const Value& x, const Value& y);
inline Value operator>(const Value& x, const Value& y) { return y < x; }
inline Value operator>=(const Value& x, const Value& y) { return y <= x; }
Value Equal(const Value& x, const Value& y);
Value NotEqual(const Value& x, const Value& y);
// Returns signed integers that compare as `x` does. Floats are in IEEE 754's total order, which
// runs from -NaN through -0 and +0 to NaN.
Value OrderKey(const Value& x);
// Only the CPU's kernels support uint64, so this function runs `compute` on uint64 operands in
// int64. The bits are the same for sums and products or, if `compares` is set, for maxima and
// minima.
Value AvoidingUint64(const Values& operands, bool compares,
                     absl::FunctionRef<Value(const Values&)> compute);
Value Select(const Value& condition, const Value& if_true, const Value& if_false);

// These are logical on booleans, and bitwise on integers.
Value operator&(const Value& x, const Value& y);
Value operator|(const Value& x, const Value& y);
Value operator^(const Value& x, const Value& y);
Value operator~(const Value& x);
// A distance counts as unsigned, and may shift all the bits out.
Value ShiftLeft(const Value& x, const Value& distance);
Value ShiftRightLogical(const Value& x, const Value& distance);
Value ShiftRightArithmetic(const Value& x, const Value& distance);
Value PopulationCount(const Value& x);
Value CountLeadingZeros(const Value& x);

}  // namespace runnel::xla

#endif  // RUNNEL_FRAMEWORK_OPS_XLA_ELEMENTWISE_H_
