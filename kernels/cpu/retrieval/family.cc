#include "kernels/cpu/retrieval/family.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "common_runtime/formats/scann.h"
#include "framework/base/errors.h"
#include "framework/execution/kernel_registry.h"
#include "framework/tensor/variant.h"
#include "kernels/common/named_resource.h"
#include "kernels/cpu/retrieval/scann_index.h"

namespace runnel {

namespace {

using Parts = ScannIndex::Parts;

// The op's first input is the points, and the other parts follow in order.
absl::StatusOr<Parts> GivenParts(KernelContext& c) {
  Parts parts;
  for (int i = 0; i < ScannIndex::kParts; ++i) {
    ASSIGN_OR_RETURN(parts[i], Retain(c.input((i + 1) % ScannIndex::kParts)));
  }
  return parts;
}

// Runnel trains nothing, so an index that a graph builds for itself is searched exhaustively.
absl::StatusOr<Parts> ExhaustiveParts(KernelContext& c) {
  ASSIGN_OR_RETURN(const std::string config,
                   ExhaustiveScannConfig(c.input(1).scalar<std::string>()));
  ASSIGN_OR_RETURN(const Tensor points, Retain(c.input(0)));
  const Tensor no_message = Tensor::Scalar(std::string()), no_floats = Tensor::Scalar(0.0F);
  return Parts{Tensor::Of<std::string>({1}, {config}),
               no_message,
               Tensor::Scalar(int32_t{0}),
               no_message,
               Tensor::Scalar(uint8_t{0}),
               Tensor::Scalar(int8_t{0}),
               no_floats,
               no_floats,
               points};
}

// An exported model runs this on every call. As in ScaNN, only the first looks at the inputs.
template <absl::StatusOr<Parts> (*kParts)(KernelContext&)>
absl::Status MakeIndex(KernelContext& c) {
  return OpenNamedResource(c, "scann:", [&]() -> absl::StatusOr<ObjectRef> {
    ASSIGN_OR_RETURN(Parts parts, kParts(c));
    return ScannIndex::Make(std::move(parts));
  });
}

absl::Status ToTensors(KernelContext& c) {
  ASSIGN_OR_RETURN(const auto index, ResourceOf<ScannIndex>(c.input(0), "index"));
  for (int i = 0; i < ScannIndex::kParts; ++i) c.output(i) = index->parts()[i];
  return absl::OkStatus();
}

// A query with fewer neighbors than another of its batch is padded with index 0 at NaN.
absl::Status Search(KernelContext& c) {
  ASSIGN_OR_RETURN(const auto index, ResourceOf<ScannIndex>(c.input(0), "index"));
  const Tensor& queries = c.input(1);
  if (queries.rank() == 1 &&
      !std::ranges::all_of(queries.flat<float>(), [](float x) { return std::isfinite(x); }))
    return Internal("the query holds NaN or infinity");
  ASSIGN_OR_RETURN(const std::vector<std::vector<Neighbor>> found,
                   index->Search(queries.rank() == 1 ? queries.View({1, queries.size()}) : queries,
                                 {c.input(2).scalar<int32_t>(), c.input(3).scalar<int32_t>(),
                                  c.input(4).scalar<int32_t>()},
                                 c.workers()));
  int64_t width = 0;
  for (const std::vector<Neighbor>& row : found) width = std::max(width, std::ssize(row));
  for (const int output : {0, 1})
    RETURN_IF_ERROR(c.AllocateOutput(output, queries.shape().WithDim(queries.rank() - 1, width)));
  const float sign = index->metric() == Metric::kDotProduct ? -1 : 1;
  int32_t* indices = c.output(0).data<int32_t>();
  float* distances = c.output(1).data<float>();
  for (const std::vector<Neighbor>& row : found) {
    for (int64_t i = 0; i < width; ++i) {
      const bool is_found = i < std::ssize(row);
      *indices++ = is_found ? row[i].index : 0;
      *distances++ = is_found ? sign * row[i].distance : std::numeric_limits<float>::quiet_NaN();
    }
  }
  return absl::OkStatus();
}

}  // namespace

void RegisterRetrievalFamily(KernelRegistry& kernels) {
  kernels.Add("Scann>ScannCreateSearcher", MakeIndex<ExhaustiveParts>, Outputs::kSetByKernel);
  kernels.Add("Scann>TensorsToScann", MakeIndex<GivenParts>, Outputs::kSetByKernel);
  kernels.Add("Scann>ScannToTensors", ToTensors, Outputs::kSetByKernel);
  kernels.Add("Scann>ScannSearch", Search, Outputs::kSetByKernel);
  kernels.Add("Scann>ScannSearchBatched", Search, Outputs::kSetByKernel);
}

}  // namespace runnel
