#ifndef RUNNEL_COMPILER_IR_OPCODE_H_
#define RUNNEL_COMPILER_IR_OPCODE_H_

#include <cstdint>
#include <optional>
#include <string_view>

#include "framework/tensor/data_type.h"

namespace runnel::ir {

// The operations of the IR, which docs/compiler.md defines. The predicates below rely on their
// order.
enum class Opcode : uint8_t {
  kConstant,
  kUndefined,
  kIota,
  kView,
  kUpdate,
  kReduce,
  kDot,
  kWhile,
  kConditional,
  kCheck,
  kLibraryCall,
  // The remaining opcodes are elementwise, and never fail: an integer over zero is 0, and so is its
  // remainder.
  kConvert,
  kSelect,
  kNot,
  kAnd,
  kOr,
  kEqual,
  kNotEqual,
  kLess,
  kLessEqual,
  kNeg,
  kAbs,
  kAdd,
  kSub,
  kMul,
  kDiv,
  kRem,
  kMax,
  kMin,
  // The opcodes from here on take only floats.
  kFloor,
  kCeil,
  kRound,
  kTrunc,
  kSqrt,
  kExp,
  kExpm1,
  kLog,
  kLog1p,
  kTanh,
  kErf,
  kErfc,
  // The opcodes from here on call the C library's function of the same name. In float64, so do
  // those from kExp on.
  kSin,
  kCos,
  kTan,
  kAsin,
  kAcos,
  kAtan,
  kSinh,
  kCosh,
  kAsinh,
  kAcosh,
  kAtanh,
  kAtan2,
  kPow,
};

inline constexpr TypeSet kRealArithmeticTypes = {DataType::kFloat32, DataType::kFloat64};
inline constexpr TypeSet kArithmeticTypes = kRealArithmeticTypes | kIndexTypes;
// A dtype without arithmetic can still be moved, compared for equality and converted.
inline constexpr TypeSet kNativeValueTypes =
    kRealArithmeticTypes | kIntegerTypes | TypeSet{DataType::kBool};
// The 16-bit floats can only be moved, and converted to and from float32.
inline constexpr TypeSet kValueTypes = kNativeValueTypes | kFloatTypes;

std::string_view NameOf(Opcode opcode);
std::optional<Opcode> OpcodeNamed(std::string_view name);

constexpr bool IsElementwise(Opcode opcode) { return opcode >= Opcode::kConvert; }
constexpr bool IsComparison(Opcode opcode) {
  return opcode >= Opcode::kEqual && opcode <= Opcode::kLessEqual;
}
constexpr bool IsTranscendental(Opcode opcode) { return opcode >= Opcode::kExp; }
// Whether each element takes a call of the C library.
constexpr bool CallsMathLibrary(Opcode opcode, DataType dtype) {
  return opcode >= (dtype == DataType::kFloat32 ? Opcode::kSin : Opcode::kExp) ||
         (opcode == Opcode::kRem && kRealArithmeticTypes.contains(dtype));
}

// These functions give an elementwise opcode's number of operands, and the dtypes that its last
// operand may have.
int ArityOf(Opcode opcode);
TypeSet OperandTypesOf(Opcode opcode);

}  // namespace runnel::ir

#endif  // RUNNEL_COMPILER_IR_OPCODE_H_
