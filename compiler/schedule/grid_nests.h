#ifndef RUNNEL_COMPILER_SCHEDULE_GRID_NESTS_H_
#define RUNNEL_COMPILER_SCHEDULE_GRID_NESTS_H_

#include <cstdint>
#include <vector>

#include "absl/functional/function_ref.h"
#include "compiler/schedule/program.h"

// What the stages of a GPU's schedule ask about nests, and how they make new ones.
namespace runnel::schedule {

// A rough count of the operations at all of a nest's points.
int64_t WorkOf(const Nest& nest, const Program& program);

// Counts the work of a nest statement, or of all the nests of a parallel statement.
int64_t WorkOf(const Statement& statement, const Program& program);

// The most points that one of the nests has, where each term of a reduction counts as a point.
int64_t MostElements(const Statements& nests, const Program& program);

// The typical number of a parallel statement's tasks.
int64_t TasksOf(const Statement& group, const Program& program);

// What a buffer of a fixed size takes of a block's shared memory.
int64_t SharedBytesOf(const Buffer& buffer);

// Visits a kernel's nests and parallel statements, but not the nests within the latter. `visit`
// also learns whether a loop encloses each.
void ForEachUnit(Statements& body, absl::FunctionRef<void(Statement&, bool)> visit);

// On a GPU a nest may have several, which all have the same axes.
std::vector<const Expr*> ReductionsOf(const Nest& nest);
// The reductions' partial results of one thread take at most this many bytes, so that those of a
// block fit in its shared memory.
inline constexpr size_t kMostPartialBytes = 32;
size_t PartialBytesOf(const Nest& nest);

// The views that change along the nest's reductions.
std::vector<const Expr*> TermsOf(const Nest& nest);
// Those of them that read a constant at positions which are known when the code is made.
std::vector<const Expr*> WeightsOf(const Nest& nest, const Program& program);

// Whether two points that differ along `axis` may store to one element.
bool Collides(const Nest& nest, size_t axis);
bool Collides(const Nest& nest);

// Whether the store gives each element of its buffer a value, in order.
bool FillsBuffer(const Nest& nest, const Store& store, const Program& program);

void ForEachKernel(Statements& body, absl::FunctionRef<void(Statement&)> visit);
// The kernel statements, by their numbers.
std::vector<const Statement*> KernelsOf(const Program& program);
bool Contains(const Statement& statement, absl::FunctionRef<bool(const Statement&)> is_wanted);
bool ContainsLoop(const Statement& statement);

ExprRef ViewOf(int buffer, Layout layout, const Program& program);
// The nest that fills `buffer` with the value at each point.
Statement Fill(int buffer, const Dims& dims, ExprRef value, const Program& program);
Statement CopyOf(int from, int to, const Program& program);
// Adds a temporary of the same dtype and size.
int AddLike(int buffer, Program& program);

}  // namespace runnel::schedule

#endif  // RUNNEL_COMPILER_SCHEDULE_GRID_NESTS_H_
