#ifndef RUNNEL_COMPILER_SCHEDULE_PACK_WEIGHTS_H_
#define RUNNEL_COMPILER_SCHEDULE_PACK_WEIGHTS_H_

#include <map>

#include "absl/status/statusor.h"
#include "compiler/schedule/program.h"

namespace runnel::schedule {

// Packs the constant right operands of a program's matmuls into panels of columns, and adds those
// to the program as buffers.
class WeightPacker {
 public:
  explicit WeightPacker(Program& program) : program_(program) {}

  bool CanPack(const Nest& matmul) const;
  // Returns the factor in panels of `panel` columns. Its layout holds only at a panel's first
  // column, which the others follow.
  absl::StatusOr<ExprRef> Pack(const Nest& matmul, int64_t panel);

 private:
  Program& program_;
  std::map<int, std::shared_ptr<Weight>> weights_;  // The key is the index of the weight's buffer.
  std::map<const void*, int> buffers_;              // The key is the address of the packed data.
};

// Gives a literal to each weight that the generated code still reads in its own order.
absl::Status LoadWeights(Program& program);

}  // namespace runnel::schedule

#endif  // RUNNEL_COMPILER_SCHEDULE_PACK_WEIGHTS_H_
