#include "compiler/schedule/assign_buffers.h"

#include <algorithm>
#include <map>
#include <set>
#include <vector>

#include "compiler/schedule/liveness.h"
#include "compiler/schedule/nest.h"
#include "framework/memory/allocator.h"

namespace runnel::schedule {
namespace {

int64_t BytesOf(const Buffer& buffer, const Program& program) {
  return program.Typical(buffer.size) * static_cast<int64_t>(ElementSize(buffer.dtype));
}

// Finds the buffers that must outlast the stack frame of one function.
class Escapes {
 public:
  explicit Escapes(const Program& program) { Visit(program.body, 0, false); }

  bool contains(int buffer) const { return homes_.at(buffer) == kNoHome; }

 private:
  static constexpr int kNoHome = -1;

  void Visit(const Statements& block, int routine, bool is_in_loop) {
    using enum Statement::Kind;
    for (const Statement& statement : block) {
      const auto use = [&](int buffer) {
        int& home = homes_.try_emplace(buffer, routine).first->second;
        if (home != routine || statement.kind == kCall) home = kNoHome;
      };
      std::ranges::for_each(statement.reads, use);
      std::ranges::for_each(statement.writes, use);
      for (const Access& access : AccessesOf(statement.nest)) use(access.view->buffer);
      // A routine in a loop may read what it wrote on an earlier iteration.
      const bool has_no_frame =
          statement.kind == kParallel || (statement.kind == kRoutine && is_in_loop);
      const int inner_routine = has_no_frame                 ? kNoHome
                                : statement.kind == kRoutine ? statement.site
                                                             : routine;
      for (const Statements& inner : statement.blocks)
        Visit(inner, inner_routine, is_in_loop || statement.kind == kWhile);
    }
  }

  std::map<int, int> homes_;  // This maps each buffer to the one routine that uses it.
};

// Returns the buffers that are left for the arena.
std::vector<int> Classify(Program& program) {
  constexpr int64_t kMostBytesEach = 512;
  int64_t stack_left = 32 << 10;
  const Escapes escaping(program);
  std::set<int> used(program.results.begin(), program.results.end());
  ForEachStatement(program.body, [&](const Statement& statement) {
    const Footprint footprint(statement);
    used.insert(footprint.reads.begin(), footprint.reads.end());
    used.insert(footprint.writes.begin(), footprint.writes.end());
    if (statement.kind != Statement::Kind::kCall) return;
    std::vector<int>& buffers = program.sites[statement.site].buffers = statement.reads;
    buffers.insert(buffers.end(), statement.writes.begin(), statement.writes.end());
  });
  std::vector<int> in_arena;
  for (int i = 0; i < std::ssize(program.buffers); ++i) {
    Buffer& buffer = program.buffers[i];
    const int64_t bytes = BytesOf(buffer, program);
    if (!used.contains(i)) {
      buffer = {Buffer::Kind::kUnused, buffer.dtype, 0};
    } else if (buffer.kind == Buffer::Kind::kTemporary && !escaping.contains(i) &&
               buffer.size.is_constant() && bytes <= std::min(kMostBytesEach, stack_left)) {
      buffer.kind = Buffer::Kind::kStack;
      stack_left -= bytes;
    } else if (buffer.kind == Buffer::Kind::kTemporary || buffer.kind == Buffer::Kind::kScratch) {
      in_arena.push_back(i);
    }
  }
  return in_arena;
}

}  // namespace

void AssignBuffers(Program& program) { AssignSlots(program, Classify(program)); }

void AssignSlots(Program& program, std::vector<int> buffers) {
  const std::vector<BufferSet> interference = FindInterference(program, false);
  std::ranges::stable_sort(buffers, std::greater(),
                           [&](int i) { return BytesOf(program.buffers[i], program); });
  for (const int i : buffers) {
    std::vector<bool> taken(program.slots + 1);
    interference[i].ForEach([&](int other) {
      if (program.buffers[other].slot >= 0) taken[program.buffers[other].slot] = true;
    });
    const int slot = program.buffers[i].slot =
        static_cast<int>(std::find(taken.begin(), taken.end(), false) - taken.begin());
    program.slots = std::max(program.slots, slot + 1);
  }
}

std::vector<int64_t> SlotOffsets(const Program& program, std::span<const int64_t> symbol_values,
                                 int workers) {
  std::vector<int64_t> offsets(program.slots + 1);
  for (const Buffer& buffer : program.buffers) {
    if (buffer.slot < 0) continue;
    const int64_t copies = buffer.kind == Buffer::Kind::kScratch ? workers : 1;
    const int64_t bytes = MultiplyDims(buffer.size.Evaluate(symbol_values),
                                       copies * static_cast<int64_t>(ElementSize(buffer.dtype)));
    offsets[buffer.slot + 1] = std::max(offsets[buffer.slot + 1], bytes);
  }
  for (int slot = 0; slot < program.slots; ++slot)
    offsets[slot + 1] =
        AddDims(offsets[slot],
                MultiplyDims(CeilDiv(offsets[slot + 1], kBufferAlignment), kBufferAlignment));
  return offsets;
}

}  // namespace runnel::schedule
