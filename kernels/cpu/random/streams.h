#ifndef RUNNEL_KERNELS_CPU_RANDOM_STREAMS_H_
#define RUNNEL_KERNELS_CPU_RANDOM_STREAMS_H_

#include <cstdint>

#include "absl/status/statusor.h"
#include "framework/execution/kernel_registry.h"
#include "kernels/cpu/random/philox.h"

namespace runnel {

// What is set aside for each sample, so that one that takes many attempts disturbs no other.
inline constexpr uint64_t kBlocksPerSample = 256;

// The stream that an op's two seeds stand for. If both are zero, it is a new one each time.
Philox StreamOfSeeds(int64_t seed, int64_t seed2);

// The bits that this call of a node draws from, as its Seeding says. A stream that has state moves
// on by `blocks`.
absl::StatusOr<Philox> ReserveBlocks(KernelContext& c, uint64_t blocks);

// The same for any node with the attributes seed and seed2, whatever its plan.
Philox ReserveFromOwnStream(KernelContext& c, uint64_t blocks);

void RegisterGeneratorStateKernels(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_RANDOM_STREAMS_H_
