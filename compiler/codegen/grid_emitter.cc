#include "compiler/codegen/grid_emitter.h"

#include <algorithm>
#include <map>
#include <vector>

#include "compiler/codegen/grid_nest_emitter.h"
#include "compiler/codegen/grid_team.h"
#include "compiler/codegen/memory.h"

namespace runnel::codegen {
namespace {

using schedule::ControlWords;
using schedule::GridKernel;
using schedule::Space;
using schedule::Statement;
using Kind = Statement::Kind;

class GridMemory final : public Memory {
 public:
  GridMemory(Function& f, const schedule::GridProgram& grid, const GridKernel& kernel,
             GridDialect& dialect)
      : Memory(f, grid.program), grid_(grid), kernel_(kernel), dialect_(dialect) {}

  Code Base(int index) override {
    const auto& [space, offset] = grid_.homes[index];
    if (space == Space::kGlobal) {
      const auto position =
          std::ranges::lower_bound(kernel_.buffers, index) - kernel_.buffers.begin();
      return dialect_.Pointer(
          static_cast<int>(GridKernel::kFirstSymbol + program().symbols.size() + position));
    }
    if (space == Space::kShared) {
      const schedule::Buffer& buffer = program().buffers[index];
      const Code start =
          Advance(dialect_.SharedBuffers(), DataType::kUint8, function().Index(offset));
      if (buffer.kind != schedule::Buffer::Kind::kScratch) return start;
      return Advance(start, buffer.dtype, first_row_ * -buffer.pitch.constant());
    }
    if (!own_.contains(index))
      own_[index] = function().Allocate(function().MemoryTypeOf(program().buffers[index].dtype));
    return own_[index];
  }
  Code Symbol(int index) override { return dialect_.Integer(GridKernel::kFirstSymbol + index); }

  // Scratch holds only the rows of the present task.
  void set_first_row(Code row) { first_row_ = row; }

 private:
  const schedule::GridProgram& grid_;
  const GridKernel& kernel_;
  GridDialect& dialect_;
  std::map<int, Code> own_;
  Code first_row_;
};

// Every thread takes the same way through the statements, so all meet at each barrier, and all stop
// at one check.
class KernelEmitter {
 public:
  KernelEmitter(const Statement& statement, const schedule::GridProgram& grid, GridDialect& dialect,
                Function& f)
      : body_(statement.blocks[0]),
        number_(statement.site),
        kernel_(grid.kernels[number_]),
        dialect_(dialect),
        f_(f),
        memory_(f, grid, kernel_, dialect),
        iterations_(f.Index(0)),
        polls_(f.Index(0)),
        fail_(f.NewBlock()),
        end_(f.NewBlock()) {}

  void Emit() {
    if (kernel_.skips_after_failure) {
      // The kernel's own failure does not count, since its other threads may not have seen it.
      const Code failure = LoadWord(ControlWord(ControlWords::kFailure));
      ContinueIf((failure == 0) | (failure == number_ + 1), end_);
    }
    schedule::ForEachStatement(body_, [&](const Statement& statement) {
      if (statement.team.resident_columns > 0)
        weights_[&statement] = LoadResidentWeights(statement, kernel_, dialect_, memory_);
    });
    EmitBlock(body_);
    LLVMBuildBr(f_.builder(), end_);
    f_.Enter(fail_);
    f_.If(IsFirstThread(), [&] {
      Store(ControlWord(ControlWords::kFailure), DataType::kInt64, f_.Index(number_ + 1));
    });
    LLVMBuildBr(f_.builder(), end_);
    f_.Enter(end_);
  }

 private:
  Code ControlWord(int index) {
    return Advance(dialect_.Pointer(GridKernel::kControl), DataType::kInt64, f_.Index(index));
  }
  // Another thread, or the host, may be writing the word.
  static Code LoadWord(Code address) {
    const Code word = Load(address, DataType::kInt64, 1);
    LLVMSetVolatile(word.value(), 1);
    return word;
  }
  Code IsFirstThread() { return (dialect_.Thread() | dialect_.Block()) == 0; }

  void ContinueIf(Code condition, LLVMBasicBlockRef otherwise) {
    LLVMBasicBlockRef next = f_.NewBlock();
    LLVMBuildCondBr(f_.builder(), condition.value(), next, otherwise);
    f_.Enter(next);
  }

  Code FlagOf(const Statement& statement) {
    const int buffer = statement.reads[0];
    return Load(memory_.Base(buffer), memory_.program().buffers[buffer].dtype, 1);
  }

  // One thread reads the host's flag, and tells the rest. It names the poll, because a block that
  // is still at the last one must not stop before the others.
  void PollNowAndThen() {
    iterations_.Set(iterations_.Get() + 1);
    f_.If(iterations_.Get() == kernel_.poll_interval, [&] {
      iterations_.Set(f_.Index(0));
      polls_.Set(polls_.Get() + 1);
      const Code stop = ControlWord(ControlWords::kStop);
      f_.If(IsFirstThread(), [&] {
        f_.If(LoadWord(dialect_.Pointer(GridKernel::kStopFlag)) != 0,
              [&] { Store(stop, DataType::kInt64, polls_.Get()); });
      });
      dialect_.Barrier(kernel_.blocks > 1 ? schedule::Reach::kGrid : schedule::Reach::kBlock);
      ContinueIf(LoadWord(stop) != polls_.Get(), fail_);
    });
  }

  // The blocks take the tasks in turns.
  void EmitRowGroup(const Statement& group) {
    const ir::Dim tasks = ir::ExactQuotient(group.rows, group.chunk).value();
    const Code block = Widen(dialect_.Block());
    const Code turns = (memory_.Emit(tasks) - block + (kernel_.blocks - 1)) / kernel_.blocks;
    f_.For(block, turns, kernel_.blocks, 0, [&](Code task) {
      memory_.set_first_row(task * group.chunk);
      for (const Statement& member : group.blocks[0]) {
        if (member.kind == Kind::kBarrier) {
          dialect_.Barrier(member.reach);
        } else {
          EmitPartOfGridNest(member, task, tasks, kernel_, dialect_, memory_);
        }
      }
    });
  }

  // The first thread of each block's warps asks for one piece.
  void EmitPrefetch(const schedule::Prefetch& prefetch) {
    constexpr int64_t kAlignment = 16, kLineBytes = 128;
    const int64_t warps = kernel_.threads / schedule::kWarpSize,
                  bytes = prefetch.bytes / kAlignment * kAlignment,
                  piece = RoundUp(CeilDiv(bytes, warps * kernel_.blocks), kLineBytes);
    const Code thread = Widen(dialect_.Thread());
    const Code start =
        (thread / schedule::kWarpSize * kernel_.blocks + Widen(dialect_.Block())) * piece;
    f_.If(((thread & (schedule::kWarpSize - 1)) == 0) & (start < bytes), [&] {
      dialect_.Prefetch(Advance(memory_.Base(prefetch.buffer), DataType::kUint8, start),
                        Select(start + piece > bytes, bytes - start, piece));
    });
  }

  void EmitBlock(const schedule::Statements& block) {
    for (const Statement& statement : block) {
      if (statement.kind == Kind::kCheck) {
        ContinueIf(FlagOf(statement), fail_);
      } else if (statement.kind == Kind::kWhile) {
        const auto test = [&] {
          EmitBlock(statement.blocks[0]);
          return FlagOf(statement);
        };
        f_.While(test, [&] {
          EmitBlock(statement.blocks[1]);
          PollNowAndThen();
        });
      } else if (statement.kind == Kind::kConditional) {
        f_.Switch(FlagOf(statement), statement.blocks.size(),
                  [&](size_t branch) { EmitBlock(statement.blocks[branch]); });
      } else if (statement.kind == Kind::kBarrier) {
        dialect_.Barrier(statement.reach);
      } else if (statement.kind == Kind::kParallel) {
        EmitRowGroup(statement);
      } else {
        EmitGridNest(statement, weights_[&statement], kernel_, dialect_, memory_);
        if (statement.prefetch.bytes > 0) EmitPrefetch(statement.prefetch);
      }
    }
  }

  const schedule::Statements& body_;
  const int number_;
  const GridKernel& kernel_;
  GridDialect& dialect_;
  Function& f_;
  GridMemory memory_;
  const Variable iterations_, polls_;
  LLVMBasicBlockRef fail_, end_;
  std::map<const Statement*, std::vector<Code>> weights_;
};

}  // namespace

void EmitKernel(const schedule::Statement& kernel, const schedule::GridProgram& grid,
                GridDialect& dialect, Function& f) {
  KernelEmitter(kernel, grid, dialect, f).Emit();
}

}  // namespace runnel::codegen
