#ifndef RUNNEL_COMPILER_SCHEDULE_NEST_H_
#define RUNNEL_COMPILER_SCHEDULE_NEST_H_

#include <cstdint>
#include <optional>
#include <set>
#include <vector>

#include "absl/functional/function_ref.h"
#include "compiler/schedule/program.h"
#include "compiler/schedule/target.h"

// Queries and rewrites of loop nests, which the scheduling passes and the code generators share.
namespace runnel::schedule {

// Visits each expression once, with the dimensions that its layout runs over. The destinations of
// stores are left out, but their indices are visited.
void ForEachExpr(const Nest& nest, absl::FunctionRef<void(const Expr&, const Dims&)> visit);

// Rebuilds all of a nest's expressions and places, from the leaves up. `replace` gets each with its
// operands rebuilt, and whether it is a place.
void RewriteExprs(Nest& nest, absl::FunctionRef<ExprRef(Expr, bool)> replace);

// Returns the nest's *anchor*, which is its reduction or matmul, or null if it has neither.
const Expr* AnchorOf(const Nest& nest);
bool HasMatMul(const Nest& nest);

// Returns a mask in which bit i is set if the value changes along axis i.
uint64_t AxesOf(const Expr& expr);

// Returns the nest reshaped to other dimensions of the same total size, if its layouts allow that.
std::optional<Nest> Reindex(const Nest& nest, const Dims& dims);

struct Access {
  const Expr* view;
  Dims dims;
  bool writes;
};

std::vector<Access> AccessesOf(const Nest& nest);
// Whether each point of the nest touches one element, the same in both.
bool AreAligned(const Nest& nest, const Expr& a, const Expr& b);

// The buffers that a statement and those nested in it touch, which decide whether two statements
// may be reordered.
struct Footprint {
  explicit Footprint(const Statement& statement);

  bool ConflictsWith(const Footprint& other) const;

  std::set<int> reads, writes;
  bool is_indexed = false;  // An indexed access is in bounds only after the checks that precede it.
  bool may_stop = false;
};

// Estimates the number of instructions for one element, which bounds unrolling and the size of
// routines.
int CodeSizeOf(const Expr& expr);
int CodeSizeOf(const Nest& nest);
// Fusion stops at this size. A nest cannot be cut into routines, and LLVM's time grows with the
// square of its size.
inline constexpr int kMostNestSize = 600;
// Estimates the nest's time on one core.
double Nanoseconds(const Nest& nest, const Program& program, const Target& target);

}  // namespace runnel::schedule

#endif  // RUNNEL_COMPILER_SCHEDULE_NEST_H_
