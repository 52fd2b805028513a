#ifndef RUNNEL_COMPILER_SCHEDULE_PACK_WEIGHTS_H_
#define RUNNEL_COMPILER_SCHEDULE_PACK_WEIGHTS_H_

#include <array>
#include <map>

#include "absl/status/statusor.h"
#include "compiler/schedule/program.h"

namespace runnel::schedule {

// Rearranges the constant right factors of products. Equal requests share a buffer.
class WeightPacker {
 public:
  explicit WeightPacker(Program& program) : program_(program) {}

  bool CanPack(const Nest& product) const;
  // Returns the factor in panels of `panel` columns. Its layout holds only at a panel's first
  // column, which the others follow.
  absl::StatusOr<ExprRef> Pack(const Nest& product, int64_t panel);

 private:
  Program& program_;
  std::map<std::array<int64_t, 7>, int> packed_;
};

}  // namespace runnel::schedule

#endif  // RUNNEL_COMPILER_SCHEDULE_PACK_WEIGHTS_H_
