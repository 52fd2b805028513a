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

// A flat array in memory, which statements name by its index in Program::buffers.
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
  Dim size;             // The size counts elements. A scratch buffer has this many for each worker.
  Tensor literal = {};  // Only a constant has a literal.
  Dim pitch = 0;        // In a scratch buffer, each row has this many elements.
  int slot = -1;        // Buffers that are never live together share a slot of the arena.
  // A large constant also has a weight. Its literal is absent until LoadWeights has run, and stays
  // so if only library calls or a GPU read it.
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

// Writes `value` to `place` at each point of a nest, or combines it with what is there.
struct Store {
  ExprRef place;  // A view.
  ExprRef value;
  std::optional<Opcode> combiner = {};
  bool begins = false;  // If this is set, the buffer's earlier contents are dead.
};

// The block of a matmul's result that is accumulated in registers.
struct Tile {
  int rows = 1;
  int columns = 1;
  // This is set if the left operand is one row of which about half is zeros, as after a ReLU. The
  // weights of the zeros are then not read.
  bool skips_zeros = false;
  // If the right factor is packed, this is the width of its panels. A tile may span several.
  int panel_columns = 0;
};

// A loop nest over `dims`. At each point it computes the values of all the stores, and then writes
// them. A nest has at most one reduction or matmul, and a matmul's rows and columns are the last
// two axes.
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
  // The length of each nest's `axis` is a multiple of `rows`, and a task takes the part that
  // belongs to `chunk` rows. On a GPU it is the nest's number of points that is a multiple of
  // `rows`, and `chunk` divides `rows`.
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

// The operands and results of one library call.
struct CallSite {
  int callee;
  std::vector<ir::Type> types;  // `types` and `buffers` list the operands, and then the results.
  std::vector<int> buffers;
  size_t operands;
};

// A scheduled module: loop nests and control flow over buffers in memory. The code generators take
// this form.
struct Program {
  // Estimates a size, for choosing between strategies that are all correct. Whatever the typical
  // symbols are, the result is at least 1, and small enough to multiply without overflow.
  int64_t Typical(const Dim& dim) const;
  int AddBuffer(Buffer buffer);

  std::vector<int64_t> symbols;  // Each symbol has a typical value here.
  std::vector<Buffer> buffers;
  std::vector<int> arguments, results;
  std::vector<ir::Type> result_types;
  std::vector<CallSite> sites;
  std::vector<std::string> loops;  // A loop's `site` is the index of its name for traces.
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
