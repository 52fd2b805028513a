#include "compiler/schedule/row_groups.h"

#include <algorithm>
#include <set>

#include "compiler/schedule/nest.h"

namespace runnel::schedule {
namespace {

// Returns how far apart the rows of an access lie, if each row touches only its own stretch of the
// buffer. The rows take up the first axes, and may end within one.
std::optional<Dim> PitchOf(const Access& access, Dim rows) {
  Dims dims = access.dims;
  const Dims& strides = access.view->layout.strides;
  size_t last = 0;
  for (; !ir::ExactQuotient(dims[last], rows).has_value(); ++last) {
    const std::optional<Dim> rest = ir::ExactQuotient(rows, dims[last]);
    if (!rest.has_value() || last + 1 == dims.size() ||
        strides[last] != strides[last + 1] * dims[last + 1])
      return std::nullopt;
    rows = *rest;
    dims[last] = 1;
  }
  dims[last] = ir::ExactQuotient(dims[last], rows).value();
  const Dim pitch = strides[last] * dims[last];
  const std::optional<ir::Extent> extent = ir::ExtentOf(dims, access.view->layout);
  if (!access.view->scales.empty() || !extent.has_value() || !extent->LiesBelow(pitch))
    return std::nullopt;
  return pitch;
}

std::set<int> Touched(const Statement& statement) {
  std::set<int> buffers(statement.reads.begin(), statement.reads.end());
  buffers.insert(statement.writes.begin(), statement.writes.end());
  for (const Access& access : AccessesOf(statement.nest)) buffers.insert(access.view->buffer);
  return buffers;
}

// Whether the group reads nothing that the buffer held before, as it might from an earlier
// iteration.
bool Begins(const Statements& group, int buffer) {
  const Statement& first = *std::ranges::find_if(
      group, [&](const Statement& member) { return Touched(member).contains(buffer); });
  return !Footprint(first).reads.contains(buffer) &&
         std::ranges::any_of(first.nest.stores, [&](const Store& store) {
           return store.place->buffer == buffer && store.begins;
         });
}

}  // namespace

std::optional<std::map<int, Dim>> SharedPitches(const Statements& nests, const Dim& rows) {
  struct Use {
    bool is_written = false, is_shared = false;
    const Statement* user = nullptr;
    std::vector<Access> accesses;
  };
  std::map<int, Use> uses;
  for (const Statement& statement : nests) {
    for (const Access& access : AccessesOf(statement.nest)) {
      Use& use = uses[access.view->buffer];
      use.is_written |= access.writes;
      use.is_shared |= use.user != nullptr && use.user != &statement;
      use.user = &statement;
      use.accesses.push_back(access);
    }
  }
  std::map<int, Dim> pitches;
  for (const auto& [buffer, use] : uses) {
    if (!use.is_written || !use.is_shared) continue;
    for (const Access& access : use.accesses) {
      const std::optional<Dim> pitch = PitchOf(access, rows);
      if (!pitch.has_value() || pitches.try_emplace(buffer, *pitch).first->second != *pitch)
        return std::nullopt;
    }
  }
  return pitches;
}

ScratchFinder::ScratchFinder(const Program& program)
    : program_(program), users_(program.buffers.size()) {
  ForEachStatement(program.body, [&](const Statement& statement) {
    for (const int buffer : Touched(statement)) ++users_[buffer];
  });
}

std::map<int, Dim> ScratchFinder::Find(const Statements& group, const Dim& rows) const {
  std::map<int, int> users;
  for (const Statement& statement : group) {
    for (const int buffer : Touched(statement)) ++users[buffer];
  }
  std::map<int, Dim> pitches = SharedPitches(group, rows).value();
  std::erase_if(pitches, [&](const auto& entry) {
    const int buffer = entry.first;
    return program_.buffers[buffer].kind != Buffer::Kind::kTemporary ||
           users[buffer] != users_[buffer] || !Begins(group, buffer);
  });
  return pitches;
}

}  // namespace runnel::schedule
