#include "kernels/cpu/forests/family.h"

#include <algorithm>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "absl/base/thread_annotations.h"
#include "absl/strings/str_cat.h"
#include "absl/synchronization/mutex.h"
#include "common_runtime/formats/file.h"
#include "common_runtime/formats/forest/read_forest.h"
#include "framework/base/errors.h"
#include "framework/base/file_access.h"
#include "framework/execution/kernel_registry.h"
#include "framework/memory/budget.h"
#include "kernels/common/named_resource.h"
#include "kernels/cpu/forests/inference.h"

namespace runnel {

namespace {

enum Input : uint8_t { kSetItems = 3, kSetSplits, kExampleSplits, kHandle };

struct LoadedForest {
  KeyedTrees trees;
  Charge charge = {};
};

// What a handle leads to. A load replaces the forest, and runs under way finish with the old one.
class ForestResource final : public Object {
 public:
  std::shared_ptr<const LoadedForest> forest() const {
    const absl::ReaderMutexLock lock(mutex_);
    return forest_;
  }

  void set_forest(std::shared_ptr<const LoadedForest> forest) {
    const absl::MutexLock lock(mutex_);
    forest_.swap(forest);
  }

 private:
  mutable absl::Mutex mutex_;
  std::shared_ptr<const LoadedForest> forest_ ABSL_GUARDED_BY(mutex_);
};

using Resource = std::shared_ptr<ForestResource>;

constexpr std::string_view kNamePrefix = "forest:";

ObjectRef NewResource() { return std::make_shared<ForestResource>(); }

absl::Status CreateResource(KernelContext& c) {
  return OpenNamedResource(c, kNamePrefix, NewResource);
}

// The input of that index is the handle, but in the older ops, which have a name instead.
absl::StatusOr<Resource> ResourceAt(KernelContext& c, int index) {
  if (index < c.num_inputs() && c.input(index).dtype() == DataType::kResource)
    return ResourceOf<ForestResource>(c.input(index), "forest");
  const std::string name =
      absl::StrCat(kNamePrefix, "simple_ml_model_serving/", c.attr("model_identifier").text());
  const ObjectRef resource = NamedSlot(c.run(), name)->GetOrCreate(NewResource);
  return ResourceOf<ForestResource>(Tensor::OfObject(DataType::kResource, resource), "forest");
}

absl::Status Load(KernelContext& c) {
  ASSIGN_OR_RETURN(const Resource resource, ResourceAt(c, 0));
  // The op without a handle loads only once.
  if (c.num_inputs() == 1 && resource->forest() != nullptr) return absl::OkStatus();
  const auto read = [&](const std::string& file) -> absl::StatusOr<std::string> {
    ASSIGN_OR_RETURN(const std::string path, c.run().files->ForReading(file));
    return ReadFile(path);
  };
  const std::string& folder = c.input(c.num_inputs() - 1).scalar<std::string>();
  const std::string prefix = JoinPath(folder, c.attr("file_prefix").text());
  ASSIGN_OR_RETURN(Forest forest, ReadForest(prefix, read));
  if (c.attr("output_types").strings().empty()) forest.ImputeAsFastEngines();
  auto loaded = std::make_shared<LoadedForest>(KeyedTrees(std::move(forest)));
  if (!loaded->charge.Set(loaded->trees.bytes())) return NoMemory("a forest");
  resource->set_forest(std::move(loaded));
  return absl::OkStatus();
}

absl::StatusOr<std::shared_ptr<const LoadedForest>> ForestOf(KernelContext& c) {
  ASSIGN_OR_RETURN(const Resource resource, ResourceAt(c, kHandle));
  if (auto forest = resource->forest()) return forest;
  return NotFound("the forest has not been loaded; run the model's initializer first");
}

absl::Status CheckSets(const KernelContext& c, int64_t batch, int64_t width) {
  const std::span<const int64_t> sets = c.input(kSetSplits).flat<int64_t>(),
                                 examples = c.input(kExampleSplits).flat<int64_t>();
  bool is_regular = std::ssize(examples) == batch + 1 && (std::ssize(sets) - 1) / width >= batch;
  for (int64_t i = 0; is_regular && i < batch; ++i) is_regular = examples[i] == i * width;
  if (!is_regular)
    return InvalidArgument("the row splits must give each of %d examples %d sets", batch, width);
  if (sets.front() < 0 || !std::ranges::is_sorted(sets) || sets.back() > c.input(kSetItems).size())
    return InvalidArgument("the row splits of the sets must rise, and stay within their values");
  return absl::OkStatus();
}

absl::StatusOr<Examples> ExamplesOf(const KernelContext& c, const Forest& forest) {
  constexpr const char* kNames[] = {"numerical", "boolean", "categorical"};
  const int64_t batch = c.output_shape(0).dim(0);
  for (int kind = 0; kind < std::ssize(kNames); ++kind) {
    const Shape& shape = c.input(kind).shape();
    const int64_t width = forest.features_of_kind[kind];
    if (shape.dim(1) != width || (width > 0 && shape.dim(0) != batch)) {
      return InvalidArgument("the %s features are %v, but the forest needs [%d,%d]", kNames[kind],
                             shape, batch, width);
    }
  }
  if (const int64_t sets = forest.features_of_kind[Forest::kCategoricalSet]; sets > 0 && batch > 0)
    RETURN_IF_ERROR(CheckSets(c, batch, sets));
  return Examples{.count = batch,
                  .widths = forest.features_of_kind,
                  .numerical = c.input(Forest::kNumerical).data<float>(),
                  .boolean = c.input(Forest::kBoolean).data<float>(),
                  .categorical = c.input(Forest::kCategorical).data<int32_t>(),
                  .set_items = c.input(kSetItems).data<int32_t>(),
                  .set_splits = c.input(kSetSplits).data<int64_t>()};
}

absl::Status Infer(KernelContext& c) {
  ASSIGN_OR_RETURN(const auto loaded, ForestOf(c));
  const Forest& forest = loaded->trees.forest();
  ASSIGN_OR_RETURN(const Examples examples, ExamplesOf(c, forest));
  if (c.output(1).size() != std::ssize(forest.labels)) {
    return InvalidArgument("dense_output_dim is %d, but the forest has %d outputs",
                           c.output(1).size(), forest.labels.size());
  }
  std::ranges::copy(forest.labels, c.output(1).data<std::string>());
  return Predict(loaded->trees, examples, c.workers(), c.output(0).data<float>());
}

absl::Status InferLeaves(KernelContext& c) {
  ASSIGN_OR_RETURN(const auto loaded, ForestOf(c));
  const Forest& forest = loaded->trees.forest();
  ASSIGN_OR_RETURN(const Examples examples, ExamplesOf(c, forest));
  RETURN_IF_ERROR(c.AllocateOutput(0, {examples.count, std::ssize(forest.trees)}));
  return FindLeafIndices(loaded->trees, examples, c.workers(), c.output(0).data<int32_t>());
}

}  // namespace

void RegisterForestsFamily(KernelRegistry& kernels) {
  kernels.Add("SimpleMLCreateModelResource", CreateResource, Outputs::kSetByKernel);
  kernels.Add("SimpleMLLoadModelFromPath", Load);
  kernels.Add("SimpleMLLoadModelFromPathWithHandle", Load);
  kernels.Add("SimpleMLInferenceOp", Infer);
  kernels.Add("SimpleMLInferenceOpWithHandle", Infer);
  kernels.Add("SimpleMLInferenceLeafIndexOpWithHandle", InferLeaves, Outputs::kSetByKernel);
}

}  // namespace runnel
