#include "compiler/lowering/known_values.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "compiler/ir/elements.h"
#include "compiler/ir/evaluator.h"

namespace runnel::lowering {
namespace {

using enum ir::Opcode;
using ir::Dim;
using ir::Dims;

constexpr int kMaxDepth = 64;
constexpr int64_t kMostElements = 1024;

bool IsSmall(const ir::Value* value) {
  return ir::AreConstant(value->type.dims) && value->type.size().constant() <= kMostElements;
}

bool IsPlain(const ir::Instruction* it) {
  return it != nullptr && it->blocks.empty() && !ir::HasEffects(*it);
}

Dim PositionOf(int64_t element, const Dims& dims, const ir::Layout& layout) {
  Dim position = layout.offset;
  for (size_t axis = dims.size(); axis-- > 0; element /= dims[axis].constant())
    position += layout.strides[axis] * (element % dims[axis].constant());
  return position;
}

}  // namespace

Terms KnownValues::Analyze(const ir::Value* value, bool specializes, int depth) {
  if (!IsSmall(value)) return {};
  if (aliases_.contains(value)) return Analyze(aliases_[value], specializes, depth);
  if (const auto found = terms_.find({value, specializes}); found != terms_.end())
    return found->second;
  const bool is_integral =
      kIntegerTypes.contains(value->type.dtype) || value->type.dtype == DataType::kBool;
  Terms terms = is_integral && depth < kMaxDepth ? Derive(value, specializes, depth + 1) : Terms();
  for (int64_t i = std::ssize(terms); i < value->type.size().constant(); ++i)
    terms.push_back({value, i});
  return terms_[{value, specializes}] = terms;
}

// Returns terms for the leading elements of `value`. The caller treats any others as unknown.
Terms KnownValues::Derive(const ir::Value* value, bool specializes, int depth) {
  Terms terms;
  const ir::Instruction* it = value->source;
  const int64_t size = value->type.size().constant();
  if (!kIndexTypes.contains(value->type.dtype) && value->type.dtype != DataType::kBool)
    return terms;
  if (const auto found = arguments_.find(value); found != arguments_.end() && specializes) {
    for (const Dim& element : found->second->elements) terms.push_back({.offset = element});
    found->second->elements_matter = !terms.empty();
  }
  if (!IsPlain(it) || it->opcode == kDot) return terms;

  std::vector<Terms> operands;
  for (const ir::Value* operand : it->operands) {
    if (operands.emplace_back(Analyze(operand, specializes, depth)).empty()) return terms;
  }
  // Returns the position that a view or update gives an element. A position out of bounds counts as
  // unknown, since a check ends any call that would reach it.
  const auto place_of = [&](int64_t element, const Dims& dims) -> std::optional<size_t> {
    Dim position = PositionOf(element, dims, it->layout);
    for (size_t j = 0; j < it->scales.size(); ++j) {
      const Terms& indices = std::span(operands).last(it->scales.size())[j];
      const Term& index = indices[indices.size() == 1 ? 0 : element];
      if (index.source != nullptr || !index.offset.is_constant() ||
          std::abs(index.offset.constant() / 2) > kMostElements)
        return std::nullopt;
      position += index.offset * it->scales[j];
    }
    const auto place = static_cast<size_t>(assume_.Pin(position));
    return place < operands[0].size() ? std::optional(place) : std::nullopt;
  };
  if (it->opcode == kUpdate) {
    terms = operands[0];
    for (int64_t i = 0; i < std::ssize(operands[1]); ++i) {
      const std::optional<size_t> place = place_of(i, it->operands[1]->type.dims);
      if (!place.has_value() || it->combiner.has_value()) return {};
      terms[*place] = operands[1][i];
    }
    return terms;
  }
  for (int64_t i = 0; i < size && it->opcode != kUndefined; ++i) {
    std::optional<Term> term;
    if (it->opcode == kConstant) {
      term = {.offset = it->type().dtype == DataType::kBool ? it->literal.data<bool>()[i]
                                                            : it->literal.IntAt(i)};
    } else if (it->opcode == kIota) {
      term = {.offset = PositionOf(i, value->type.dims, it->layout)};
    } else if (it->opcode == kView) {
      if (const std::optional<size_t> place = place_of(i, value->type.dims))
        term = operands[0][*place];
    } else if (it->opcode == kReduce) {
      const int64_t length = std::ssize(operands[0]) / size;
      term = operands[0][i * length];
      for (int64_t j = 1; j < length && term.has_value(); ++j)
        term = Combine(*it->combiner, {*term, operands[0][i * length + j]});
    } else if (it->opcode != kConvert || it->type().dtype != DataType::kBool) {
      Terms elements;
      for (const Terms& operand : operands)
        elements.push_back(operand[operand.size() == 1 ? 0 : i]);
      term = Combine(it->opcode, elements);
    }
    terms.push_back(term.value_or(Term{value, i}));
  }
  return terms;
}

// Applies an opcode to terms. It returns nothing if the result could wrap around in int32.
std::optional<Term> KnownValues::Combine(ir::Opcode opcode, const Terms& operands) {
  const auto fits = [&](const Dim& number) {
    return assume_.AtMost(INT32_MIN, number) && assume_.AtMost(number, INT32_MAX);
  };
  const auto result = [&](Term term) {
    return fits(term.offset) ? std::optional(std::move(term)) : std::nullopt;
  };
  const Term &left = operands.front(), &right = operands.back();
  const Dim &a = left.offset, &b = right.offset;
  if (!fits(a) || !fits(b)) return std::nullopt;
  if (opcode == kAdd && right.source == nullptr) return result({left.source, left.element, a + b});
  if (opcode == kAdd && left.source == nullptr) return result({right.source, right.element, a + b});
  if (opcode == kSub && right.source == nullptr) return result({left.source, left.element, a - b});
  if (opcode == kSelect && left.source == nullptr) return operands[a == 0 ? 2 : 1];
  if (left.source != nullptr || right.source != nullptr) return std::nullopt;
  const auto number = [&](Dim offset) { return result({.offset = std::move(offset)}); };
  switch (opcode) {
    case kConvert:
      return left;
    case kNeg:
      return number(-a);
    case kAnd:
    case kMul:
      return number(a * b);
    case kNot:
      return number(1 - a);
    case kOr:
      return number(a + b - a * b);
    case kMax:
      return number(assume_.AtMost(b, a) ? a : b);
    case kMin:
      return number(assume_.AtMost(a, b) ? a : b);
    case kEqual:
      return number(assume_.Equal(a, b));
    case kNotEqual:
      return number(!assume_.Equal(a, b));
    case kLess:
      return number(!assume_.AtMost(b, a));
    case kLessEqual:
      return number(assume_.AtMost(a, b));
    case kDiv:
    case kRem:
      if (!assume_.AtMost(0, a) || !assume_.AtMost(1, b)) return std::nullopt;
      return number(opcode == kDiv ? assume_.Quotient(a, b) : a - assume_.Quotient(a, b) * b);
    default:
      return std::nullopt;
  }
}

std::optional<Dims> KnownValues::Integers(const ir::Value* value) {
  for (const Dim& dim : value->type.dims) assume_.Pin(dim);
  const Terms terms = Analyze(value, true, 0);
  Dims integers;
  for (const Term& term : terms) {
    if (term.source == nullptr) integers.push_back(term.offset);
  }
  if (std::ssize(integers) == value->type.size()) return integers;
  const std::optional<Tensor> constant = Constant(value);
  if (!constant.has_value() || !kIntegerTypes.contains(constant->dtype())) return std::nullopt;
  const Ints numbers = constant->ToInts();
  return Dims(numbers.begin(), numbers.end());
}

std::optional<Tensor> KnownValues::ComputeArgument(const ir::Value* parameter) {
  const auto found = arguments_.find(parameter);
  if (found == arguments_.end() || std::ssize(found->second->elements) != parameter->type.size())
    return std::nullopt;
  found->second->elements_matter = true;
  Tensor tensor = Tensor::Allocate(parameter->type.dtype, parameter->type.ShapeAt({})).value();
  const size_t size = ElementSize(tensor.dtype());
  for (int64_t i = 0; i < tensor.size(); ++i) {
    const int64_t bits = assume_.Pin(found->second->elements[i]);
    std::memcpy(tensor.data<char>() + i * size, &bits, size);
  }
  return tensor;
}

std::optional<Tensor> KnownValues::Compute(const ir::Value* value, int depth) {
  if (value->literal() != nullptr) return *value->literal();
  if (aliases_.contains(value)) return Compute(aliases_[value], depth);
  if (const auto found = constants_.find(value); found != constants_.end()) return found->second;
  const ir::Instruction* it = value->source;
  if (!IsSmall(value) || depth > kMaxDepth) return std::nullopt;
  if (!IsPlain(it)) return ComputeArgument(value);
  std::vector<Tensor> operands;
  for (const ir::Value* operand : it->operands) {
    const std::optional<Tensor> known = Compute(operand, depth + 1);
    if (!known.has_value()) return constants_[value] = std::nullopt;
    operands.push_back(*known);
  }
  for (const Dim& dim : ir::Join(ir::Join(it->scales, it->layout.strides), {{it->layout.offset}}))
    assume_.Pin(dim);
  if (!assume_.pinned().empty()) return std::nullopt;
  const absl::StatusOr<Tensor> result = ir::EvaluateInstruction(*it, operands);
  return constants_[value] = result.ok() ? std::optional(*result) : std::nullopt;
}

}  // namespace runnel::lowering
