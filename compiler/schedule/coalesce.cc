#include "compiler/schedule/coalesce.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "compiler/schedule/liveness.h"
#include "compiler/schedule/nest.h"

namespace runnel::schedule {
namespace {

struct Copy {
  int from, to, depth;
};

void FindCopies(const Statements& block, int depth, std::vector<Copy>& copies) {
  for (const Statement& statement : block) {
    if (statement.kind == Statement::Kind::kCopy)
      copies.push_back({statement.reads[0], statement.writes[0], depth});
    for (const Statements& inner : statement.blocks) FindCopies(inner, depth + 1, copies);
  }
}

}  // namespace

void CoalesceCopies(Program& program) {
  std::vector<BufferSet> interference = FindInterference(program, true);
  std::vector<int> leader(program.buffers.size());
  std::iota(leader.begin(), leader.end(), 0);
  const auto find = [&](int buffer) {
    while (leader[buffer] != buffer) buffer = leader[buffer] = leader[leader[buffer]];
    return buffer;
  };
  std::vector<Copy> copies;
  FindCopies(program.body, 0, copies);
  std::ranges::stable_sort(copies, std::greater(), &Copy::depth);
  for (const Copy& copy : copies) {
    int kept = find(copy.from), merged = find(copy.to);
    if (program.buffers[merged].kind != Buffer::Kind::kTemporary) std::swap(kept, merged);
    if (kept == merged || program.buffers[kept].is_fixed() ||
        program.buffers[merged].kind != Buffer::Kind::kTemporary)
      continue;
    bool interferes = false;
    interference[merged].ForEach([&](int other) { interferes |= find(other) == kept; });
    if (interferes) continue;
    leader[merged] = kept;
    interference[kept].merge(interference[merged]);
  }

  ForEachBlock(program.body, [&](Statements& block) {
    for (Statement& statement : block) {
      for (int& buffer : statement.reads) buffer = find(buffer);
      for (int& buffer : statement.writes) buffer = find(buffer);
      RewriteExprs(statement.nest, [&](Expr expr, bool /*is_place*/) {
        if (expr.buffer >= 0) expr.buffer = find(expr.buffer);
        return Share(std::move(expr));
      });
    }
    std::erase_if(block, [](const Statement& statement) {
      return statement.kind == Statement::Kind::kCopy && statement.reads == statement.writes;
    });
  });
}

void ExpandCopies(Program& program) {
  ForEachBlock(program.body, [&](Statements& block) {
    for (Statement& statement : block) {
      if (statement.kind != Statement::Kind::kCopy) continue;
      const Buffer& to = program.buffers[statement.writes[0]];
      const Dims dims = to.size == 1 ? Dims() : Dims{to.size};
      const auto all_of = [&](int buffer) {
        return Share({.opcode = Opcode::kView,
                      .dtype = to.dtype,
                      .buffer = buffer,
                      .layout = Layout::Dense(dims)});
      };
      statement = {Statement::Kind::kNest,
                   {dims,
                    {{.place = all_of(statement.writes[0]),
                      .value = all_of(statement.reads[0]),
                      .begins = true}}}};
      if (to.size == 0) statement.nest = {};
    }
  });
}

}  // namespace runnel::schedule
