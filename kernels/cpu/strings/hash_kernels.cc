#include <algorithm>
#include <cstring>
#include <string>
#include <vector>

#include "framework/base/errors.h"
#include "framework/execution/kernel_registry.h"
#include "kernels/cpu/strings/family.h"
#include "kernels/cpu/strings/hashes.h"

namespace runnel {

namespace {

template <typename Hash>
absl::Status HashToBuckets(KernelContext& c, Hash hash) {
  constexpr double kNanosecondsEach = 15;
  const int64_t buckets = c.attr("num_buckets").integer();
  if (buckets < 1) return InvalidArgument("num_buckets is %d, but must be positive", buckets);
  const std::string* texts = c.input(0).data<std::string>();
  int64_t* ids = c.output(0).data<int64_t>();
  ParallelFor(c.workers(), c.input(0).size(), kNanosecondsEach, [&](int64_t begin, int64_t end) {
    for (int64_t i = begin; i < end; ++i) ids[i] = static_cast<int64_t>(hash(texts[i]) % buckets);
  });
  return absl::OkStatus();
}

absl::Status OldBuckets(KernelContext& c) { return HashToBuckets(c, MurmurHash64); }

absl::Status FastBuckets(KernelContext& c) { return HashToBuckets(c, Fingerprint64); }

absl::Status StrongBuckets(KernelContext& c) {
  const std::span<const int64_t> key = c.attr("key").integers();
  if (key.size() != 2) return InvalidArgument("key must have 2 numbers, but has %d", key.size());
  return HashToBuckets(c, [&](std::string_view text) { return SipHash24(key[0], key[1], text); });
}

uint64_t FingerprintOfRow(const Tensor& row) {
  if (row.dtype() != DataType::kString) return Fingerprint64(row.bytes());
  if (row.size() == 1) return Fingerprint64(row.scalar<std::string>());
  std::vector<uint64_t> parts(row.size());
  std::ranges::transform(row.flat<std::string>(), parts.begin(), Fingerprint64);
  return Fingerprint64({reinterpret_cast<const char*>(parts.data()), parts.size() * 8});
}

absl::Status Fingerprint(KernelContext& c) {
  if (const auto& method = c.input(1).scalar<std::string>(); method != "farmhash64")
    return InvalidArgument("method is '%s', but must be 'farmhash64'", method);
  for (int64_t i = 0; i < c.input(0).dim(0); ++i) {
    const uint64_t fingerprint = FingerprintOfRow(c.input(0).Row(i));
    std::memcpy(c.output(0).data<uint64_t>() + i, &fingerprint, sizeof(fingerprint));
  }
  return absl::OkStatus();
}

}  // namespace

void RegisterHashKernels(KernelRegistry& kernels) {
  kernels.Add("StringToHashBucket", OldBuckets);
  kernels.Add("StringToHashBucketFast", FastBuckets);
  kernels.Add("StringToHashBucketStrong", StrongBuckets);
  kernels.Add("Fingerprint", Fingerprint, Outputs::kAllocated,
              kPlainTypes | TypeSet{DataType::kString});
}

}  // namespace runnel
