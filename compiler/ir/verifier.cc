#include "compiler/ir/verifier.h"

#include <algorithm>
#include <unordered_set>

#include "compiler/ir/builder.h"
#include "framework/base/errors.h"

namespace runnel::ir {
namespace {

using enum Opcode;

const Type kFlag = {DataType::kBool};

std::vector<Type> TypesOf(const Values& values) {
  std::vector<Type> types;
  for (const Value* value : values) types.push_back(value->type);
  return types;
}

bool IsScalarOr(const Value* value, const Dims& dims) {
  return value->type.rank() == 0 || value->type.dims == dims;
}

bool Combines(Opcode combiner, DataType dtype) {
  return IsElementwise(combiner) && ArityOf(combiner) == 2 && !IsComparison(combiner) &&
         OperandTypesOf(combiner).contains(dtype);
}

bool IsSoundElementwise(const Instruction& it) {
  if (std::ssize(it.operands) != ArityOf(it.opcode)) return false;
  const DataType dtype = it.operands.back()->type.dtype;
  for (size_t i = 0; i < it.operands.size(); ++i) {
    const DataType wanted = it.opcode == kSelect && i == 0 ? DataType::kBool : dtype;
    if (it.operands[i]->type.dtype != wanted || !IsScalarOr(it.operands[i], it.type().dims))
      return false;
  }
  return OperandTypesOf(it.opcode).contains(dtype) &&
         (it.opcode == kConvert ||
          it.type().dtype == (IsComparison(it.opcode) ? DataType::kBool : dtype));
}

// `arrays` is how many operands come before the indices.
bool IsSoundAccess(const Instruction& it, size_t arrays) {
  if (it.operands.size() != arrays + it.scales.size()) return false;
  const Dims& dims = it.opcode == kUpdate ? it.operands[1]->type.dims : it.type().dims;
  for (size_t i = 0; i < arrays; ++i) {
    if (it.operands[i]->type.dtype != it.type().dtype) return false;
  }
  return it.layout.strides.size() == dims.size() &&
         std::ranges::all_of(it.indices(), [&](const Value* index) {
           return kIndexTypes.contains(index->type.dtype) && IsScalarOr(index, dims);
         });
}

bool IsSoundReduce(const Instruction& it) {
  if (it.operands.size() != 1 || !it.combiner.has_value()) return false;
  const Type& from = it.operands[0]->type;
  const Opcode by = *it.combiner;
  return it.type() == Type{from.dtype, Part(from.dims, 0, it.type().rank())} &&
         Combines(by, from.dtype) && (by <= kAdd || by == kMul || by == kMax || by == kMin);
}

bool IsSoundDot(const Instruction& it) {
  const size_t rank = it.type().rank();
  if (it.operands.size() != 2 || rank < 2 || it.operands[0]->type.rank() != rank) return false;
  Type a = it.type(), b = it.type();
  a.dims[rank - 1] = b.dims[rank - 2] = it.operands[0]->type.dims.back();
  a.dtype = b.dtype = it.operands[0]->type.dtype;
  return TypesOf(it.operands) == std::vector{a, b} && it.type().dtype == DtypeOfSums(a.dtype) &&
         kArithmeticTypes.contains(it.type().dtype);
}

bool IsSoundControl(const Instruction& it) {
  const std::vector<Type> operands = TypesOf(it.operands), results = TypesOf(Pointers(it.results));
  const auto maps = [](const auto& block, const std::vector<Type>& from,
                       const std::vector<Type>& to) {
    return TypesOf(Pointers(block->parameters)) == from && TypesOf(block->yields) == to;
  };
  if (it.opcode == kWhile) {
    return it.blocks.size() == 2 && operands == results && maps(it.blocks[0], operands, {kFlag}) &&
           maps(it.blocks[1], operands, operands);
  }
  return !it.blocks.empty() && operands == std::vector{Type{DataType::kInt32}} &&
         std::ranges::all_of(it.blocks,
                             [&](const auto& block) { return maps(block, {}, results); });
}

bool IsSound(const Instruction& it) {
  if (it.opcode == kWhile || it.opcode == kConditional) return IsSoundControl(it);
  if (!it.blocks.empty()) return false;
  if (it.opcode == kLibraryCall) return true;
  if (it.opcode == kCheck) return it.results.empty() && TypesOf(it.operands) == std::vector{kFlag};
  if (it.results.size() != 1) return false;
  if (it.opcode != kView && it.opcode != kUpdate && !it.scales.empty()) return false;
  switch (it.opcode) {
    case kConstant:
      return it.operands.empty() &&
             (it.literal.has_value() ? TypeOf(it.literal) == it.type() : it.weight != nullptr);
    case kUndefined:
      return it.operands.empty();
    case kIota:
      return IsSoundAccess(it, 0) && kIndexTypes.contains(it.type().dtype);
    case kView:
      return IsSoundAccess(it, 1);
    case kUpdate:
      return IsSoundAccess(it, 2) && it.operands[0]->type == it.type() &&
             (!it.combiner.has_value() || Combines(*it.combiner, it.type().dtype));
    case kReduce:
      return IsSoundReduce(it);
    case kDot:
      return IsSoundDot(it);
    default:
      return IsSoundElementwise(it);
  }
}

class Verifier {
 public:
  absl::Status Run(const Block& block) {
    Values defined;
    const auto define = [&](const Values& values) {
      scope_.insert(values.begin(), values.end());
      defined.insert(defined.end(), values.begin(), values.end());
    };
    define(Pointers(block.parameters));
    for (const auto& instruction : block.instructions) {
      RETURN_IF_ERROR(CheckInScope(instruction->operands, NameOf(instruction->opcode)));
      for (const auto& inner : instruction->blocks) RETURN_IF_ERROR(Run(*inner));
      if (!IsSound(*instruction)) return Malformed(*instruction);
      define(Pointers(instruction->results));
    }
    RETURN_IF_ERROR(CheckInScope(block.yields, "yield"));
    for (const Value* value : defined) {
      if (!kValueTypes.contains(value->type.dtype))
        return Internal("a value has the dtype %v", value->type.dtype);
      scope_.erase(value);
    }
    return absl::OkStatus();
  }

 private:
  static absl::Status Malformed(const Instruction& instruction) {
    std::string types;
    for (const Value* operand : instruction.operands) types += " " + operand->type.ToString();
    types += " ->";
    for (const auto& result : instruction.results) types += " " + result->type.ToString();
    return Internal("malformed %s:%s", NameOf(instruction.opcode), types);
  }

  absl::Status CheckInScope(const Values& values, std::string_view user) const {
    for (const Value* value : values) {
      if (!scope_.contains(value)) return Internal("%s uses a value that is out of scope", user);
    }
    return absl::OkStatus();
  }

  std::unordered_set<const Value*> scope_;
};

}  // namespace

absl::Status Verify(const Module& module) { return Verifier().Run(module.body); }

}  // namespace runnel::ir
