#include "compiler/passes/trip_count.h"

#include <algorithm>
#include <vector>

#include "compiler/ir/evaluator.h"

namespace runnel::ir {
namespace {

using enum Opcode;

constexpr int kMaxDepth = 8;
constexpr int64_t kMostElements = 64;

std::optional<Tensor> Compute(const Value* value, std::span<const int64_t> symbols, int depth) {
  const Instruction* source = value->source;
  if (source == nullptr || HasEffects(*source) || !source->blocks.empty() || depth > kMaxDepth ||
      value->type.size().Evaluate(symbols) > kMostElements)
    return std::nullopt;
  std::vector<Tensor> operands;
  for (const Value* operand : source->operands) {
    std::optional<Tensor> known = Compute(operand, symbols, depth + 1);
    if (!known.has_value()) return std::nullopt;
    operands.push_back(*std::move(known));
  }
  absl::StatusOr<Tensor> result = EvaluateInstruction(*source, operands, symbols);
  return result.ok() ? std::optional(*std::move(result)) : std::nullopt;
}

std::optional<int64_t> TripsWhile(const Value* condition, const Instruction& loop,
                                  std::span<const int64_t> symbols, int depth) {
  const Instruction* test = condition->source;
  if (test == nullptr || depth > kMaxDepth) return std::nullopt;
  if (test->opcode == kAnd) {
    const auto a = TripsWhile(test->operands[0], loop, symbols, depth + 1);
    const auto b = TripsWhile(test->operands[1], loop, symbols, depth + 1);
    return a.has_value() && b.has_value() ? std::min(a, b) : std::nullopt;
  }
  if (test->opcode != kLess && test->opcode != kLessEqual) return std::nullopt;
  const Values parameters = Pointers(loop.blocks[0]->parameters);
  // In `a < b`, the counter is either a rising `a` or a falling `b`.
  for (const int side : {0, 1}) {
    const size_t index = std::ranges::find(parameters, test->operands[side]) - parameters.begin();
    const int64_t sign = side == 0 ? 1 : -1;
    const int64_t step = index < parameters.size() ? sign * StepOf(loop, index).value_or(0) : 0;
    if (step <= 0) continue;
    const std::optional<Tensor> start = Compute(loop.operands[index], symbols, 0),
                                bound = Compute(test->operands[1 - side], symbols, 0);
    if (!start.has_value() || !bound.has_value()) return std::nullopt;
    const int64_t distance = sign * (bound->IntAt(0) - start->IntAt(0)) + (test->opcode != kLess);
    return CeilDiv(std::max<int64_t>(distance, 0), step);
  }
  return std::nullopt;
}

}  // namespace

std::optional<int64_t> StepOf(const Instruction& loop, size_t index) {
  const Block& body = *loop.blocks[1];
  const Value* counter = body.parameters[index].get();
  const Instruction* next = body.yields[index]->source;
  if (next == nullptr || (next->opcode != kAdd && next->opcode != kSub) ||
      next->operands[0] != counter || counter->type.rank() > 0 ||
      !kIndexTypes.contains(counter->type.dtype) || next->operands[1]->literal() == nullptr)
    return std::nullopt;
  return next->operands[1]->literal()->IntAt(0) * (next->opcode == kAdd ? 1 : -1);
}

std::optional<int64_t> TripCount(const Instruction& loop, std::span<const int64_t> symbols) {
  return TripsWhile(loop.blocks[0]->yields[0], loop, symbols, 0);
}

}  // namespace runnel::ir
