#ifndef RUNNEL_COMPILER_LOWERING_ASSUMPTIONS_H_
#define RUNNEL_COMPILER_LOWERING_ASSUMPTIONS_H_

#include <cstdint>
#include <optional>
#include <set>
#include <vector>

#include "compiler/ir/dim.h"
#include "framework/tensor/shape.h"

namespace runnel::lowering {

// Lets a rule branch on symbolic sizes. Each question is answered for one example call, and a
// *guard* is recorded that other calls must satisfy for the answer to hold. The compiled code then
// serves only the calls that pass all the guards.
class Assumptions {
 public:
  explicit Assumptions(std::vector<int64_t> examples) : examples_(std::move(examples)) {}

  // Example returns a size's value in the example call, and records no guard.
  int64_t Example(const ir::Dim& dim) const { return dim.Evaluate(examples_); }
  Shape Example(const ir::Dims& dims) const;

  bool AtMost(const ir::Dim& a, const ir::Dim& b);
  bool Equal(const ir::Dim& a, const ir::Dim& b);
  bool Equal(const ir::Dims& a, const ir::Dims& b);
  ir::Dim Clamp(const ir::Dim& x, const ir::Dim& low, const ir::Dim& high);
  // Returns a / b, rounded down, for a >= 0 and b > 0. An inexact division pins both.
  ir::Dim Quotient(const ir::Dim& a, const ir::Dim& b);
  // Returns the example's value of `dim`, and marks its symbols as *pinned*. The lowering then
  // starts again with those symbols as constants.
  int64_t Pin(const ir::Dim& dim);

  const std::set<int>& pinned() const { return pinned_; }
  // A call passes the guards if none of these expressions is negative.
  const ir::Dims& guards() const { return guards_; }

 private:
  std::vector<int64_t> examples_;
  std::set<int> pinned_;
  ir::Dims guards_;
};

}  // namespace runnel::lowering

#endif  // RUNNEL_COMPILER_LOWERING_ASSUMPTIONS_H_
