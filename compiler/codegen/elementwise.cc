#include "compiler/codegen/elementwise.h"

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include "compiler/ir/elements.h"
#include "framework/ops/precision.h"
#include "kernels/math/float_math.h"
#include "kernels/math/narrow_floats.h"

namespace runnel::codegen {
namespace {

using enum ir::Opcode;

bool IsUnsigned(DataType dtype) {
  using enum DataType;
  return TypeSet{kBool, kUint8, kUint16, kUint32, kUint64}.contains(dtype);
}

// This follows math::Convert: a value out of range becomes the least int32 or int64.
Code RealToInteger(Code x, DataType to) {
  Function& f = x.function();
  const int bits = ElementSize(to) < 4 || to == DataType::kInt32 ? 32 : 64;
  const double least = -std::ldexp(1.0, bits - 1);
  LLVMTypeRef wide = LLVMIntTypeInContext(f.context(), bits);
  Code result = Select((x >= least) & (x < -least), x, least).Cast(LLVMFPToSI, wide);
  if (to == DataType::kUint64) {
    const Code is_high = (x >= -least) & (x < -2 * least);
    result = Select(is_high, Select(is_high, x, 0).Cast(LLVMFPToUI, wide), result);
  }
  return result.Cast(LLVMTrunc, f.TypeOf(to));
}

// The processor traps on a divisor of zero, and on the least integer over -1.
Code Divide(bool wants_remainder, Code x, Code y) {
  const Code is_special = (y == 0) | (y == -1), divisor = Select(is_special, 1, y);
  return wants_remainder ? x % divisor : Select(is_special, x * y, x / divisor);
}

Code CallMathLibrary(ir::Opcode opcode, DataType dtype, const std::vector<Code>& operands) {
  Function& f = operands[0].function();
  const std::string name = std::string(opcode == kRem ? "fmod" : ir::NameOf(opcode)) +
                           (dtype == DataType::kFloat32 ? "f" : "");
  const int lanes = std::max(operands.front().lanes(), operands.back().lanes());
  const auto call = [&](Code lane) {
    std::vector<Code> arguments;
    for (const Code& x : operands)
      arguments.push_back(
          x.is_vector() ? f(LLVMBuildExtractElement(f.builder(), x.value(), lane.value(), "")) : x);
    return f.CallExternal(name, f.TypeOf(dtype), arguments);
  };
  if (lanes == 1) return call({});
  const Variable result(operands[0].Splat(lanes));
  f.For(f.Index(0), f.Index(lanes), 1, 0, [&](Code lane) {
    const Code element = call(lane);
    result.Set(f(LLVMBuildInsertElement(f.builder(), result.Get().value(), element.value(),
                                        lane.value(), "")));
  });
  return result.Get();
}

Code Transcendental(ir::Opcode opcode, Code x) {
  x.function().contracts = true;
  const Code y = opcode == kExp     ? math::Exp(x)
                 : opcode == kExpm1 ? math::Expm1(x)
                 : opcode == kLog   ? math::Log(x)
                 : opcode == kLog1p ? math::Log1p(x)
                 : opcode == kTanh  ? math::Tanh(x)
                 : opcode == kErf   ? math::Erf(x)
                                    : math::Erfc(x);
  x.function().contracts = false;
  return y;
}

// Where `y` is NaN, the comparison alone would choose `x`.
Code KeepingNan(Code y, Code chosen) { return y.is_real() ? Select(y != y, y, chosen) : chosen; }

}  // namespace

Code EmitScalar(Function& f, const Tensor& tensor) {
  LLVMTypeRef type = f.TypeOf(tensor.dtype());
  if (ir::kRealArithmeticTypes.contains(tensor.dtype()))
    return f(LLVMConstReal(type, ir::RealAt(tensor, 0)));
  if (kNarrowFloatTypes.contains(tensor.dtype()))
    return f(LLVMConstInt(type, tensor.scalar<uint16_t>(), 0));
  return f(LLVMConstInt(type,
                        tensor.dtype() == DataType::kBool ? tensor.scalar<bool>() : tensor.IntAt(0),
                        IsUnsigned(tensor.dtype()) ? 0 : 1));
}

Code EmitConvert(Code x, DataType from, DataType to) {
  LLVMTypeRef type = x.function().TypeOf(to);
  const bool is_real = ir::kRealArithmeticTypes.contains(to),
             narrows = ElementSize(to) < ElementSize(from);
  if (kNarrowFloatTypes.contains(from)) {
    const Code bits = x.Cast(LLVMZExt, x.function().TypeOf(DataType::kInt32));
    return from == DataType::kFloat16 ? math::FromFloat16(bits) : math::FromBfloat16(bits);
  }
  if (kNarrowFloatTypes.contains(to))
    return (to == DataType::kFloat16 ? math::ToFloat16(x) : math::ToBfloat16(x))
        .Cast(LLVMTrunc, type);
  if (to == DataType::kBool) return x != 0;
  if (x.is_real())
    return is_real ? x.Cast(narrows ? LLVMFPTrunc : LLVMFPExt, type) : RealToInteger(x, to);
  if (is_real) return x.Cast(IsUnsigned(from) ? LLVMUIToFP : LLVMSIToFP, type);
  return x.Cast(narrows ? LLVMTrunc : IsUnsigned(from) ? LLVMZExt : LLVMSExt, type);
}

Code EmitElementwise(ir::Opcode opcode, DataType dtype, const std::vector<Code>& operands) {
  if (ir::CallsMathLibrary(opcode, dtype)) return CallMathLibrary(opcode, dtype, operands);
  const Code x = operands.front(), y = operands.back();
  const auto intrinsic = [&](const char* name) {
    return x.function().CallIntrinsic(name, {x.type()}, {x});
  };
  switch (opcode) {
      // clang-format off
    case kSelect: return Select(x, operands[1], y);
    case kNot: return !x;
    case kAnd: return x & y;
    case kOr: return x | y;
    case kEqual: return x == y;
    case kNotEqual: return x != y;
    case kLess: return x < y;
    case kLessEqual: return x <= y;
    case kNeg: return -x;
    case kAbs: return Absolute(x);
    case kAdd: return x + y;
    case kSub: return x - y;
    case kMul: return x * y;
    case kDiv: return x.is_real() ? x / y : Divide(false, x, y);
    case kRem: return Divide(true, x, y);
    case kMax: return KeepingNan(y, math::AtLeast(x, y));
    case kMin: return KeepingNan(y, math::AtMost(x, y));
    case kFloor: return intrinsic("llvm.floor");
    case kCeil: return intrinsic("llvm.ceil");
    case kRound: return intrinsic("llvm.rint");
    case kTrunc: return intrinsic("llvm.trunc");
    case kSqrt: return intrinsic("llvm.sqrt");
    default: return Transcendental(opcode, x);
      // clang-format on
  }
}

}  // namespace runnel::codegen
