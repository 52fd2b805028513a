#ifndef RUNNEL_FRAMEWORK_OPS_PARSING_EXAMPLE_OPS_H_
#define RUNNEL_FRAMEWORK_OPS_PARSING_EXAMPLE_OPS_H_

#include <array>
#include <cstdint>
#include <vector>

#include "framework/graph/op_def.h"
#include "framework/tensor/shape.h"

namespace runnel {

enum class FeatureLayout : uint8_t {
  kDense,   // Outputs values, and for a feature list the numbers of steps.
  kSparse,  // Outputs indices, values and a shape.
  kRagged,  // Outputs values, and then splits from the outermost in.
};

// A FeaturePlan describes one feature to take from each example. Its integers are indices of the
// node's inputs and outputs.
struct FeaturePlan {
  // Returns whether this is a dense feature that is padded to the longest one in the batch.
  bool is_padded() const { return shape.rank() > 0 && shape.dim(0) == kUnknownDim; }

  FeatureLayout layout;
  bool is_list;  // One of a SequenceExample's feature lists, which has values for each step.
  DataType dtype;
  int keys;  // The key is element `index` of this input.
  int index;
  // For a dense feature, this input has the default or, for lists, says whether each may be
  // missing.
  int fallback = 0;
  Shape shape = {};  // For a dense feature, this is the shape of one example or one step.
  std::array<int, 3> outputs = {};
};

struct ExamplePlan {
  bool is_sequence;
  std::vector<FeaturePlan> features = {};
};

void DefineExampleOps(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_PARSING_EXAMPLE_OPS_H_
