#include "compiler/schedule/assign_buffers.h"

#include <algorithm>
#include <set>
#include <vector>

#include "compiler/schedule/liveness.h"
#include "compiler/schedule/nest.h"
#include "framework/allocator.h"

namespace runnel::schedule {
namespace {

int64_t BytesOf(const Buffer& buffer, const Program& program) {
  return program.Typical(buffer.size) * static_cast<int64_t>(ElementSize(buffer.dtype));
}

// Returns the buffers that are left for the arena.
std::vector<int> Classify(Program& program) {
  constexpr int64_t kMostBytesEach = 512;
  int64_t stack_left = 32 << 10;
  std::set<int> used(program.results.begin(), program.results.end()), escaping;
  ForEachStatement(program.body, [&](const Statement& statement) {
    const Footprint footprint(statement);
    const bool escapes =
        statement.kind == Statement::Kind::kCall || statement.kind == Statement::Kind::kParallel;
    for (const std::set<int>* buffers : {&footprint.reads, &footprint.writes}) {
      used.insert(buffers->begin(), buffers->end());
      if (escapes) escaping.insert(buffers->begin(), buffers->end());
    }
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

void AssignBuffers(Program& program) {
  const std::vector<std::set<int>> interference = FindInterference(program, false);
  std::vector<int> buffers = Classify(program);
  std::ranges::stable_sort(buffers, std::greater(),
                           [&](int i) { return BytesOf(program.buffers[i], program); });
  for (const int i : buffers) {
    std::set<int> taken;
    for (const int other : interference[i]) taken.insert(program.buffers[other].slot);
    int& slot = program.buffers[i].slot;
    for (slot = 0; taken.contains(slot);) ++slot;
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
