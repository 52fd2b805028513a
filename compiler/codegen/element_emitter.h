#ifndef RUNNEL_COMPILER_CODEGEN_ELEMENT_EMITTER_H_
#define RUNNEL_COMPILER_CODEGEN_ELEMENT_EMITTER_H_

#include <map>
#include <vector>

#include "absl/functional/function_ref.h"
#include "compiler/codegen/code.h"
#include "compiler/codegen/memory.h"
#include "compiler/schedule/program.h"
#include "compiler/schedule/target.h"

namespace runnel::codegen {

// A stretch of one axis.
struct Range {
  Code begin, count;
};

// Covers `range` with vectors of `lanes`, and then the rest. `body` gets each start and width.
void ForVectors(Range range, int lanes, absl::FunctionRef<void(Code, int)> body);

// Emits expressions at one point of a nest, or at a vector of neighbouring points, and remembers
// their values. An inner loop works on a copy of the emitter, which reuses the values computed so
// far but does not leak its own to code outside that loop.
class ElementEmitter {
 public:
  ElementEmitter(Memory& memory, const schedule::Target& target)
      : memory_(&memory), target_(&target) {}

  // Returns an emitter with the next axis fixed at `coordinate`. At most one axis has several
  // lanes.
  ElementEmitter At(Code coordinate, int lanes = 1) const;

  Code Emit(const schedule::Expr& expr);
  void Define(const schedule::Expr& expr, Code value) { values_[&expr] = value; }
  // Computes the parts of `expr` that the axes so far decide, so that inner loops need not.
  void Hoist(const schedule::Expr& expr);
  void EmitStores(const std::vector<schedule::Store>& stores);
  // Returns the address of a view's element in the first lane.
  Code AddressOf(const schedule::Expr& view);

  // Returns how many lanes the nest's last axis should be vectorized with.
  int LanesFor(const schedule::Nest& nest) const;
  // Decides whether a nest's reduction is vectorized along its own last axis, and not the nest's.
  bool ChooseReduction(const schedule::Nest& nest) {
    return reduces_across_lanes_ = ReducesAcrossLanes(nest);
  }

 private:
  bool ReducesAcrossLanes(const schedule::Nest& nest) const;
  Code Compute(const schedule::Expr& expr);
  Code Position(const schedule::Expr& expr, bool of_each_lane);
  ir::Dim LaneStride(const schedule::Expr& expr) const {
    return lanes_ == 1 ? 0 : expr.layout.strides[lane_axis_];
  }
  bool HasIndexForEachLane(const schedule::Expr& view);
  Code EmitLoad(const schedule::Expr& view);
  Code EmitReduce(const schedule::Expr& reduce);
  void Accumulate(const schedule::Expr& reduce, size_t axis, int lanes,
                  const std::map<int, std::vector<Variable>>& totals);

  Memory* memory_;
  const schedule::Target* target_;
  std::vector<Code> coordinates_;
  size_t lane_axis_ = 0;
  int lanes_ = 1;
  bool reduces_across_lanes_ = false;
  std::map<const schedule::Expr*, Code> values_;
};

}  // namespace runnel::codegen

#endif  // RUNNEL_COMPILER_CODEGEN_ELEMENT_EMITTER_H_
