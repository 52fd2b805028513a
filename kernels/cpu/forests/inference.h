#ifndef RUNNEL_KERNELS_CPU_FORESTS_INFERENCE_H_
#define RUNNEL_KERNELS_CPU_FORESTS_INFERENCE_H_

#include <cstdint>

#include "absl/status/status.h"
#include "framework/base/parallel.h"
#include "kernels/cpu/forests/examples.h"
#include "kernels/cpu/forests/keyed_trees.h"

namespace runnel {

// Writes a row for each example, with a column for each of the forest's labels. Leaves are added in
// the order of the trees, so a row depends neither on the rest of the batch nor on the threads.
absl::Status Predict(const KeyedTrees& trees, const Examples& examples, Workers& workers,
                     float* predictions);

// Writes a row for each example, with the index within each tree of the leaf that it reaches.
absl::Status FindLeafIndices(const KeyedTrees& trees, const Examples& examples, Workers& workers,
                             int32_t* indices);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_FORESTS_INFERENCE_H_
