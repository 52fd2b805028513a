#ifndef RUNNEL_COMPILER_SCHEDULE_NEST_H_
#define RUNNEL_COMPILER_SCHEDULE_NEST_H_

#include <cstdint>
#include <optional>
#include <set>
#include <vector>

#include "absl/functional/function_ref.h"
#include "compiler/schedule/program.h"
#include "compiler/schedule/target.h"

namespace runnel::schedule {

// Visits each expression once, with the dimensions that its layout runs over. Places are left out,
// but their indices are not.
void ForEachExpr(const Nest& nest, absl::FunctionRef<void(const Expr&, const Dims&)> visit);

// Rebuilds all of a nest's expressions and places, from the leaves up. `replace` gets each with its
// operands rebuilt, and whether it is a place.
void RewriteExprs(Nest& nest, absl::FunctionRef<ExprRef(Expr, bool)> replace);

// The nest's reduction or matmul, if it has one.
const Expr* AnchorOf(const Nest& nest);
bool HasMatMul(const Nest& nest);

// Bit i is set if the value changes along axis i.
uint64_t AxesOf(const Expr& expr);

// The same nest over other dimensions of the same size, if its layouts allow.
std::optional<Nest> Reindex(const Nest& nest, const Dims& dims);

struct Access {
  const Expr* view;
  Dims dims;
  bool writes;
};

std::vector<Access> AccessesOf(const Nest& nest);
// Whether each point of the nest touches one element, the same in both.
bool AreAligned(const Nest& nest, const Expr& a, const Expr& b);

// What a statement and those in it touch.
struct Footprint {
  explicit Footprint(const Statement& statement);

  bool ConflictsWith(const Footprint& other) const;

  std::set<int> reads, writes;
  bool is_indexed = false;  // Only the checks before it keep it in bounds.
  bool may_stop = false;
};

// A rough count of the instructions for one element, which bounds unrolling and routines.
int CodeSizeOf(const Expr& expr);
int CodeSizeOf(const Nest& nest);
// Fusion stops at this size. A nest cannot be cut into routines, and LLVM's time grows with the
// square of its size.
inline constexpr int kMostNestSize = 600;
// A rough guess at the time on one core.
double Nanoseconds(const Nest& nest, const Program& program, const Target& target);

}  // namespace runnel::schedule

#endif  // RUNNEL_COMPILER_SCHEDULE_NEST_H_
