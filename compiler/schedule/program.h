#ifndef RUNNEL_COMPILER_SCHEDULE_PROGRAM_H_
#define RUNNEL_COMPILER_SCHEDULE_PROGRAM_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "compiler/ir/ir.h"

namespace runnel::schedule {

using ir::Dim;
using ir::Dims;
using ir::Layout;
using ir::Opcode;

struct Buffer {
  enum class Kind : uint8_t {
    kUnused,
    kArgument,
    kResult,
    kConstant,
    kTemporary,  // In the call's arena.
    kStack,
    kScratch,  // In the arena too, but each worker has only the rows of its present task.
  };

  bool is_fixed() const { return kind == Kind::kArgument || kind == Kind::kConstant; }
  // This is 0 for a buffer of another kind.
  size_t constant_bytes() const {
    return kind == Kind::kConstant ? size.constant() * ElementSize(dtype) : 0;
  }

  Kind kind;
  DataType dtype;
  Dim size;             // In elements. For scratch, those of one worker.
  Tensor literal = {};  // Of a constant.
  Dim pitch = 0;        // Of scratch: the elements of one row.
  int slot = -1;        // In the arena. Buffers that are never live together share one.
  // A large constant has this too. It has no literal if only kernels or a GPU read it, or until
  // LoadWeights has run.
  std::shared_ptr<Weight> weight = nullptr;
};

struct Expr;
using ExprRef = std::shared_ptr<const Expr>;

// One element, at each point of a nest. The opcode is elementwise, or:
//   kConstant  the scalar `literal`
//   kIota      the position that `layout` gives
//   kView      what `buffer` holds there, or further on by each operand times its scale
//   kReduce    the operand, combined over `axes`
//   kDot       the product of the two operands, summed over one axis
// Below the last two, layouts have a stride for each of those axes as well.
struct Expr {
  Opcode opcode;
  DataType dtype;
  std::vector<ExprRef> operands = {};
  Tensor literal = {};
  int buffer = -1;
  Layout layout = {};
  Dims scales = {};
  Dims axes = {};
  Opcode combiner = Opcode::kAdd;
};

inline ExprRef Share(Expr expr) { return std::make_shared<const Expr>(std::move(expr)); }

struct Store {
  ExprRef place;  // A view.
  ExprRef value;
  std::optional<Opcode> combiner = {};
  bool begins = false;  // What the buffer held before no longer matters.
};

// The block of a product that is summed in registers.
struct Tile {
  int rows = 1;
  int columns = 1;
  // About half of the left factor's one row is zeros, and their weights need not be read.
  bool skips_zeros = false;
  // If the right factor is packed, this is the width of its panels. A tile may span several.
  int panel_columns = 0;
};

// At each point of `dims`, computes the values of all the stores, and then makes them. It has at
// most one reduction or product. The last two axes of one with a product are its rows and columns.
struct Nest {
  Dims dims;
  std::vector<Store> stores;
  Tile tile = {};
};

// The threads of a GPU that do something together. With the first two, each thread or block does
// all of it.
enum class Reach : uint8_t { kThread, kBlock, kGrid };

// On a GPU: the threads that work together on each point of a nest, and share its reductions.
struct Team {
  int size = 1;
  // Neighbouring threads belong to neighbouring points, and not to one point.
  bool is_strided = false;
  // If not 0, the weights repeat after this many points, and each thread keeps its own in
  // registers.
  int64_t resident_columns = 0;
  bool adds_atomically = false;
};

// On a GPU: the start of a constant, which the grid asks the cache for once it has done a nest.
struct Prefetch {
  int buffer = -1;
  int64_t bytes = 0;
};

struct Statement;
using Statements = std::vector<Statement>;

struct Statement {
  enum class Kind : uint8_t {
    kNest,
    kCopy,         // From `reads` to `writes`.
    kCheck,        // That the flag in `reads` is set.
    kCall,         // To `site`.
    kWhile,        // Runs the first block, and while that sets the flag in `reads`, the second.
    kConditional,  // Runs the block that `reads` names, or else the last.
    kParallel,     // Runs a block of nests in tasks.
    kRoutine,      // Runs its block, which is compiled apart as routine number `site`.
    kKernel,       // Runs its block as GPU kernel number `site`.
    kBarrier,      // For the threads in `reach`.
  };

  Kind kind;
  Nest nest = {};
  std::vector<int> reads = {};
  std::vector<int> writes = {};
  std::vector<Statements> blocks = {};
  int site = 0;
  // Each nest's `axis` is a multiple of `rows` long, or on a GPU the number of its points is. A
  // task takes that of `chunk` rows, and on a GPU `chunk` divides `rows`.
  size_t axis = 0;
  Dim rows = 0;
  int64_t chunk = 0;
  // If the rows vary, and are too few to give each worker a chunk, a task takes as few as this.
  int64_t least_chunk = 0;
  // On a GPU: who shares out a nest's points.
  Reach reach = Reach::kThread;
  Team team = {};
  Prefetch prefetch = {};
};

struct CallSite {
  int callee;
  std::vector<ir::Type> types;  // Of the operands, and then the results.
  std::vector<int> buffers;     // Likewise.
  size_t operands;
};

// A module as loops over memory.
struct Program {
  // An estimate of a size, for choosing between strategies that are all correct. It is at least 1,
  // and small enough to scale, whatever the typical symbols are.
  int64_t Typical(const Dim& dim) const;
  int AddBuffer(Buffer buffer);

  std::vector<int64_t> symbols;  // A typical value of each.
  std::vector<Buffer> buffers;
  std::vector<int> arguments, results;
  std::vector<ir::Type> result_types;
  std::vector<CallSite> sites;
  std::vector<std::string> loops;  // The name of each in a trace, by its statement's `site`.
  int slots = 0;
  int routines = 1;  // The body itself is routine 0.
  Statements body;
};

// Visits each block after those that are nested in it.
void ForEachBlock(Statements& block, absl::FunctionRef<void(Statements&)> visit);
// Visits each statement before those that are nested in it.
void ForEachStatement(const Statements& block, absl::FunctionRef<void(const Statement&)> visit);

}  // namespace runnel::schedule

#endif  // RUNNEL_COMPILER_SCHEDULE_PROGRAM_H_
