#ifndef RUNNEL_COMPILER_PASSES_TRIP_COUNT_H_
#define RUNNEL_COMPILER_PASSES_TRIP_COUNT_H_

#include <cstdint>
#include <optional>
#include <span>

#include "compiler/ir/ir.h"

namespace runnel::ir {

// Returns the constant that each iteration adds to the loop's state at `index`, or nothing if that
// value is not a counter.
std::optional<int64_t> StepOf(const Instruction& loop, size_t index);

// Returns how often the body runs for these values of the symbols. The count is known only if
// counters alone end the loop, and their starts and bounds follow from the symbols.
std::optional<int64_t> TripCount(const Instruction& loop, std::span<const int64_t> symbols);

}  // namespace runnel::ir

#endif  // RUNNEL_COMPILER_PASSES_TRIP_COUNT_H_
