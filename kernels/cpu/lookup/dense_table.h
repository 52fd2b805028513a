#ifndef RUNNEL_KERNELS_CPU_LOOKUP_DENSE_TABLE_H_
#define RUNNEL_KERNELS_CPU_LOOKUP_DENSE_TABLE_H_

#include <cstdint>
#include <memory>

#include "absl/status/statusor.h"
#include "kernels/cpu/lookup/lookup_table.h"

namespace runnel {

struct DenseTableOptions {
  Tensor empty_key;    // Marks a bucket that was never used.
  Tensor deleted_key;  // Marks one whose key was removed.
  int64_t buckets;
  float max_load_factor;
};

// A table whose keys may be vectors. It exports its buckets, and checkpoints hold those, so it
// hashes, probes and grows exactly as TensorFlow's does.
absl::StatusOr<std::shared_ptr<LookupTable>> MakeDenseTable(TableType type,
                                                            DenseTableOptions options);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_LOOKUP_DENSE_TABLE_H_
