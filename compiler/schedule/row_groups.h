#ifndef RUNNEL_COMPILER_SCHEDULE_ROW_GROUPS_H_
#define RUNNEL_COMPILER_SCHEDULE_ROW_GROUPS_H_

#include <map>
#include <optional>
#include <vector>

#include "compiler/schedule/program.h"

// A *row group* is a sequence of nests whose points all fall into the same number of rows, in
// order, where each row needs only what the earlier nests made of that row. A task can therefore
// take some rows through all the nests, on a core or on a GPU's block.

namespace runnel::schedule {

// Returns the *pitch*, or elements in one row, of each buffer that one of the nests writes and
// another touches. Returns nothing if the nests are not a row group.
std::optional<std::map<int, Dim>> SharedPitches(const Statements& nests, const Dim& rows);

// Finds the buffers that only one row group uses, and that need not hold more rows than its tasks
// have in hand.
class ScratchFinder {
 public:
  explicit ScratchFinder(const Program& program);

  // Returns the pitch of each such buffer, by its index.
  std::map<int, Dim> Find(const Statements& group, const Dim& rows) const;

 private:
  const Program& program_;
  std::vector<int> users_;  // How many statements touch each buffer.
};

}  // namespace runnel::schedule

#endif  // RUNNEL_COMPILER_SCHEDULE_ROW_GROUPS_H_
