#include <limits>
#include <memory>
#include <utility>

#include "absl/base/thread_annotations.h"
#include "absl/synchronization/mutex.h"
#include "framework/base/errors.h"
#include "kernels/cpu/data/dataset_kernel.h"
#include "kernels/cpu/data/family.h"
#include "kernels/cpu/random/philox.h"
#include "kernels/cpu/random/streams.h"

namespace runnel {

// Datasets that draw random numbers. With seeds, they draw those that TensorFlow's do.
namespace {

// Gives each pass over a dataset its random numbers. Thread-safe.
class SeedGenerator final : public Object {
 public:
  SeedGenerator(int64_t seed, int64_t seed2, bool varies)
      : start_(StreamOfSeeds(seed, seed2)), varies_(varies), seeds_(start_) {}

  PhiloxWords NextStream() {
    if (!varies_) return PhiloxWords(start_);
    const absl::MutexLock lock(mutex_);
    const uint32_t seed = seeds_.Next();
    return PhiloxWords(Philox::OfSeeds(seed, seeds_.Next()));
  }

 private:
  const Philox start_;
  const bool varies_;
  absl::Mutex mutex_;
  PhiloxWords seeds_ ABSL_GUARDED_BY(mutex_);
};

absl::Status NewSeedGenerator(KernelContext& c) {
  const bool varies = c.num_inputs() < 3 || c.input(2).scalar<bool>();
  *c.output(0).data<ObjectRef>() =
      std::make_shared<SeedGenerator>(c.input(0).IntAt(0), c.input(1).IntAt(0), varies);
  Clear(c.output(1));
  return absl::OkStatus();
}

// The generator that the op is given, or else one of the dataset's own.
std::shared_ptr<SeedGenerator> GeneratorOf(const DatasetInputs& in, bool varies) {
  if (in.has("seed_generator")) {
    const ObjectRef& given = in.tensor("seed_generator").scalar<ObjectRef>();
    if (auto generator = std::dynamic_pointer_cast<SeedGenerator>(given)) return generator;
  }
  return std::make_shared<SeedGenerator>(in.integer("seed"), in.integer("seed2"), varies);
}

absl::StatusOr<Sequence> RandomNumbers(const DatasetInputs& in) {
  auto open = [generator = GeneratorOf(in, in.attr("rerandomize_each_iteration").boolean())] {
    return Iterator([words = generator->NextStream()](RunContext& run,
                                                      Element& element) mutable -> Stepped {
      ASSIGN_OR_RETURN(element.emplace_back(), PooledScalar<int64_t>(words.Next(), *run.buffers));
      return true;
    });
  };
  return Sequence{kInfinite, open};
}

absl::StatusOr<Sequence> Shuffle(const DatasetInputs& in) {
  // A buffer of "unknown cardinality" holds the whole dataset.
  int64_t size = std::numeric_limits<int64_t>::max();
  if (in.integer("buffer_size") != kUnknownCardinality) {
    ASSIGN_OR_RETURN(size, in.AtLeast("buffer_size", 1));
  }
  auto open = [input = in.input(), size,
               generator = GeneratorOf(in, in.attr("reshuffle_each_iteration").boolean())] {
    return Iterator(
        [source = input->open(), size, words = generator->NextStream(), buffer = ElementBuffer()](
            RunContext& run, Element& element) mutable -> Stepped {
          RETURN_IF_ERROR(source.Fill(run, size, buffer));
          if (buffer.empty()) return false;
          std::swap(buffer[0], buffer[words.Next() % buffer.size()]);
          element = buffer.PopFront();
          return true;
        });
  };
  const Sequence shuffled = {in.input()->cardinality, open};
  if (!in.has("count")) return shuffled;
  if (in.integer("count") == 0 || in.integer("count") < -1)
    return InvalidArgument("count is %d, but must be positive or -1", in.integer("count"));
  return Repeat(shuffled, in.integer("count"));
}

absl::StatusOr<Sequence> Sample(const DatasetInputs& in) {
  return Sequence{.open = [input = in.input(), rate = in.tensor("rate").scalar<float>(),
                           generator = GeneratorOf(in, /*varies=*/false)] {
    return Iterator([source = input->open(), rate, words = generator->NextStream()](
                        RunContext& run, Element& element) mutable -> Stepped {
      while (true) {
        ASSIGN_OR_RETURN(const bool has_element, source.Next(run, element));
        if (!has_element || words.NextFloat() < rate) return has_element;
      }
    });
  }};
}

}  // namespace

void RegisterRandomDatasets(KernelRegistry& kernels) {
  kernels.Add("AnonymousSeedGenerator", NewSeedGenerator);
  kernels.Add("AnonymousRandomSeedGenerator", NewSeedGenerator);
  AddDatasetKernel(kernels, {"RandomDataset", "RandomDatasetV2", "ExperimentalRandomDataset"},
                   RandomNumbers);
  AddDatasetKernel(kernels,
                   {"ShuffleDataset", "ShuffleDatasetV2", "ShuffleDatasetV3",
                    "ShuffleAndRepeatDataset", "ShuffleAndRepeatDatasetV2"},
                   Shuffle);
  AddDatasetKernel(kernels, {"SamplingDataset"}, Sample);
}

}  // namespace runnel
