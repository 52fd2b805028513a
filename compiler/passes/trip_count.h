#ifndef RUNNEL_COMPILER_PASSES_TRIP_COUNT_H_
#define RUNNEL_COMPILER_PASSES_TRIP_COUNT_H_

#include <cstdint>
#include <optional>
#include <span>

#include "compiler/ir/ir.h"

namespace runnel::ir {

// The constant that each trip adds to the piece of a loop's state at `index`, if it is a counter.
std::optional<int64_t> StepOf(const Instruction& loop, size_t index);

// How often the body runs at these values of the symbols, if only counters end the loop and their
// starts and bounds follow from the symbols.
std::optional<int64_t> TripCount(const Instruction& loop, std::span<const int64_t> symbols);

}  // namespace runnel::ir

#endif  // RUNNEL_COMPILER_PASSES_TRIP_COUNT_H_
