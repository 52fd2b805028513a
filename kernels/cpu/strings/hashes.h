#ifndef RUNNEL_KERNELS_CPU_STRINGS_HASHES_H_
#define RUNNEL_KERNELS_CPU_STRINGS_HASHES_H_

#include <cstdint>
#include <string_view>

namespace runnel {

// Trained weights are indexed by these hashes, so none of them may ever change.

// FarmHash's 64-bit fingerprint.
uint64_t Fingerprint64(std::string_view bytes);

uint64_t SipHash24(uint64_t key0, uint64_t key1, std::string_view bytes);

// MurmurHash64A, with the seed that TensorFlow gives it.
uint64_t MurmurHash64(std::string_view bytes);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_STRINGS_HASHES_H_
