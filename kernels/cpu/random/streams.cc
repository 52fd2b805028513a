#include "kernels/cpu/random/streams.h"

#include <atomic>
#include <memory>
#include <random>

#include "absl/strings/str_cat.h"
#include "framework/base/errors.h"
#include "framework/execution/resource_table.h"
#include "framework/execution/variable.h"
#include "framework/ops/random/seeding.h"

namespace runnel {

namespace {

Philox FromEntropy() {
  std::random_device device;
  return Philox::OfSeeds(JoinWords(device(), device()), JoinWords(device(), device()));
}

class NodeStream final : public Object {
 public:
  NodeStream(int64_t seed, int64_t seed2) : start_(StreamOfSeeds(seed, seed2)) {}

  Philox Reserve(uint64_t blocks) { return start_.After(drawn_.fetch_add(blocks)); }

 private:
  const Philox start_;
  std::atomic<uint64_t> drawn_ = 0;
};

// Enciphers the seed under a fixed key, so that similar seeds give unrelated streams.
Philox FromSeed(const Tensor& seed) {
  constexpr uint64_t kScramblingKey = 0x02461E29'3EC8F720;
  const Philox::Block bits = Philox{kScramblingKey, static_cast<uint64_t>(seed.IntAt(0)),
                                    static_cast<uint64_t>(seed.IntAt(1))}
                                 .Next();
  return Philox::OfSeeds(JoinWords(bits[0], bits[1]), JoinWords(bits[2], bits[3]));
}

bool Is(const Tensor& algorithm, RandomAlgorithm which) {
  return algorithm.IntAt(0) == static_cast<int64_t>(which);
}

absl::Status CheckAlgorithm(const Tensor& algorithm) {
  if (Is(algorithm, RandomAlgorithm::kPhilox) || Is(algorithm, RandomAlgorithm::kAutomatic))
    return absl::OkStatus();
  return InvalidArgument("unsupported algorithm %d; Philox is 1", algorithm.IntAt(0));
}

// The variable holds the counter and then the key.
absl::StatusOr<Philox> ReserveFromVariable(const Tensor& handle, const Tensor& algorithm,
                                           uint64_t blocks) {
  ASSIGN_OR_RETURN(Variable * variable, VariableOf(handle));
  if (Is(algorithm, RandomAlgorithm::kThreeFry))
    return Unimplemented("there is no ThreeFry generator");
  RETURN_IF_ERROR(CheckAlgorithm(algorithm));
  Philox stream;
  RETURN_IF_ERROR(variable->Modify(DataType::kInt64, [&](Tensor& value) {
    if (value.rank() != 1 || value.size() < 3) {
      return InvalidArgument("a generator's state must be a vector of three or more, not %v",
                             value.shape());
    }
    auto* state = value.data<uint64_t>();
    stream = {.key = state[2], .counter_low = state[0], .counter_high = state[1]};
    const Philox next = stream.After(blocks);
    state[0] = next.counter_low;
    state[1] = next.counter_high;
    return absl::OkStatus();
  }));
  return stream;
}

void WriteState(const Philox& stream, uint64_t* counter, uint64_t* key) {
  counter[0] = stream.counter_low;
  counter[1] = stream.counter_high;
  *key = stream.key;
}

absl::Status GetKeyCounter(KernelContext& c) {
  WriteState(FromSeed(c.input(0)), c.output(1).data<uint64_t>(), c.output(0).data<uint64_t>());
  return absl::OkStatus();
}

absl::Status Skip(KernelContext& c) {
  ASSIGN_OR_RETURN(const Philox before,
                   ReserveBlocks(c, c.input(2).scalar<uint64_t>() * kBlocksPerSample));
  if (c.num_outputs() > 0)
    WriteState(before, c.output(0).data<uint64_t>(), c.output(0).data<uint64_t>() + 2);
  return absl::OkStatus();
}

}  // namespace

Philox StreamOfSeeds(int64_t seed, int64_t seed2) {
  return seed == 0 && seed2 == 0 ? FromEntropy() : Philox::OfSeeds(seed, seed2);
}

Philox ReserveFromOwnStream(KernelContext& c, uint64_t blocks) {
  auto& stream = c.state<ObjectRef>();
  if (stream == nullptr) {
    const int64_t seed = c.attr("seed").integer(), seed2 = c.attr("seed2").integer();
    // Ops that are run one by one share a site, and differ only in their attributes.
    const std::string name =
        absl::StrCat(c.attr(kSiteAttr).integer(), " ", seed, " ", seed2, " ", c.output_dtype(0));
    stream = c.run().resources->Slot(ResourceTable::Kind::kRandomStream, name)->GetOrCreate([&] {
      return std::make_shared<NodeStream>(seed, seed2);
    });
  }
  return static_cast<NodeStream&>(*stream).Reserve(blocks);
}

absl::StatusOr<Philox> ReserveBlocks(KernelContext& c, uint64_t blocks) {
  using enum Seeding::Source;
  const auto [source, first] = c.plan<Seeding>();
  if (source == kOwnStream) return ReserveFromOwnStream(c, blocks);
  if (source == kEntropy) return FromEntropy();
  if (source == kSeed) return FromSeed(c.input(first));
  if (source == kVariable) return ReserveFromVariable(c.input(first), c.input(first + 1), blocks);
  // The algorithm does not matter where nothing is drawn.
  if (blocks > 0) RETURN_IF_ERROR(CheckAlgorithm(c.input(first + 2)));
  const auto* counter = c.input(first + 1).data<uint64_t>();
  return Philox{c.input(first).scalar<uint64_t>(), counter[0], counter[1]};
}

void RegisterGeneratorStateKernels(KernelRegistry& kernels) {
  kernels.Add("StatelessRandomGetKeyCounter", GetKeyCounter);
  kernels.Add("RngSkip", Skip);
  kernels.Add("RngReadAndSkip", Skip);
}

}  // namespace runnel
