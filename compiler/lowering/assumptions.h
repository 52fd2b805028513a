#ifndef RUNNEL_COMPILER_LOWERING_ASSUMPTIONS_H_
#define RUNNEL_COMPILER_LOWERING_ASSUMPTIONS_H_

#include <cstdint>
#include <optional>
#include <set>
#include <vector>

#include "compiler/ir/dim.h"
#include "framework/shape.h"

namespace runnel::lowering {

// Answers questions about symbolic sizes as they stand in one example call, and records what other
// calls must satisfy for the answers to hold.
class Assumptions {
 public:
  explicit Assumptions(std::vector<int64_t> examples) : examples_(std::move(examples)) {}

  // These two record nothing.
  int64_t Example(const ir::Dim& dim) const { return dim.Evaluate(examples_); }
  Shape Example(const ir::Dims& dims) const;

  bool AtMost(const ir::Dim& a, const ir::Dim& b);
  bool Equal(const ir::Dim& a, const ir::Dim& b);
  bool Equal(const ir::Dims& a, const ir::Dims& b);
  ir::Dim Clamp(const ir::Dim& x, const ir::Dim& low, const ir::Dim& high);
  // Of a number that is not negative by a positive one, rounded down.
  ir::Dim Quotient(const ir::Dim& a, const ir::Dim& b);
  // The example's value. The symbols in `dim` must become constants, and the lowering start again.
  int64_t Pin(const ir::Dim& dim);

  const std::set<int>& pinned() const { return pinned_; }
  // None of these may be negative.
  const ir::Dims& guards() const { return guards_; }

 private:
  std::vector<int64_t> examples_;
  std::set<int> pinned_;
  ir::Dims guards_;
};

}  // namespace runnel::lowering

#endif  // RUNNEL_COMPILER_LOWERING_ASSUMPTIONS_H_
