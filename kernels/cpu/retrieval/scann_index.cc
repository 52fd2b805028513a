#include "kernels/cpu/retrieval/scann_index.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <string>
#include <utility>

#include "framework/base/errors.h"
#include "framework/memory/budget.h"

namespace runnel {

namespace {

// Up to so many queries share each pass over the points, if what they need stays within the bytes.
constexpr int64_t kMaxQueriesAtOnce = 256, kBytesAtOnce = 1 << 20;

}  // namespace

absl::StatusOr<std::shared_ptr<ScannIndex>> ScannIndex::Make(Parts parts) {
  const auto index = std::make_shared<ScannIndex>();
  index->parts_ = std::move(parts);
  ASSIGN_OR_RETURN(const std::string_view config, index->Message(kConfig));
  ASSIGN_OR_RETURN(index->config_, ParseScannConfig(config));
  RETURN_IF_ERROR(index->Measure());
  RETURN_IF_ERROR(index->ReadPoints());
  RETURN_IF_ERROR(index->ReadLeaves());
  if (index->Has(kCodes)) RETURN_IF_ERROR(index->ReadCodes());
  return index;
}

absl::StatusOr<std::string_view> ScannIndex::Message(Part part) const {
  if (parts_[part].size() == 1) return parts_[part].scalar<std::string>();
  return InvalidArgument("a message of the index is %v, but must be one string",
                         parts_[part].shape());
}

absl::Status ScannIndex::Measure() {
  dimensions_ = config_.dimensions;
  for (const Part part : {kCodes, kInt8Points, kPoints}) {
    if (!Has(part)) continue;
    const Shape& shape = parts_[part].shape();
    if (shape.rank() != 2 || shape.num_elements() == 0 ||
        shape.dim(0) > std::numeric_limits<int32_t>::max())
      return InvalidArgument("a dataset is %v, but must be a matrix of 1 to 2^31 points", shape);
    size_ = shape.dim(0);
    if (part != kCodes) dimensions_ = shape.dim(1);
  }
  if (size_ == 0 || (config_.candidates.has_value() && !Has(kPoints) && !Has(kInt8Points))) {
    return InvalidArgument(
        "the index lacks its points, as when ScaNN saves one in bfloat16; use float32 or int8");
  }
  if (dimensions_ <= 0) return InvalidArgument("the index does not say how long a query is");
  return absl::OkStatus();
}

absl::Status ScannIndex::ReadPoints() {
  std::optional<Points> exact, rounded;
  if (Has(kPoints)) exact.emplace(parts_[kPoints], config_.metric);
  if (Has(kInt8Points)) {
    const Tensor &rows = parts_[kInt8Points], &multipliers = parts_[kMultipliers],
                 &norms = parts_[kSquaredNorms];
    const bool has_norms = Has(kSquaredNorms) && norms.size() > 0;
    if (rows.shape() != Shape{size_, dimensions_} || multipliers.shape() != Shape{dimensions_} ||
        (has_norms && norms.size() != size_)) {
      return InvalidArgument(
          "int8_dataset %v, int8_multipliers %v and dp_norms %v do not suit [%d,%d] points",
          rows.shape(), multipliers.shape(), norms.shape(), size_, dimensions_);
    }
    rounded.emplace(rows, config_.metric, multipliers.flat<float>(),
                    norms.flat<float>().first(has_norms ? size_ : 0));
  }
  const auto choose = [&](bool wants_int8) {
    return rounded.has_value() && (wants_int8 || !exact.has_value()) ? rounded : exact;
  };
  if (!Has(kCodes)) scanned_ = choose(config_.scans_int8);
  if (config_.candidates.has_value()) rescored_ = choose(config_.rescores_int8);
  return absl::OkStatus();
}

absl::Status ScannIndex::ReadLeaves() {
  if (!Has(kPartitioner)) {
    order_.resize(Has(kCodes) ? size_ : 0);
    std::iota(order_.begin(), order_.end(), 0);
    leaf_begins_ = {0, size_};
    return absl::OkStatus();
  }
  ASSIGN_OR_RETURN(const std::string_view message, Message(kPartitioner));
  ASSIGN_OR_RETURN(const ScannPartitioner partitioner, ParseScannPartitioner(message));
  const Tensor& centers = partitioner.centers;
  center_rotation_ = partitioner.rotation;
  if (center_rotation_.has_value() ? center_rotation_.shape() != Shape{centers.dim(1), dimensions_}
      : config_.truncates          ? centers.dim(1) > dimensions_
                                   : centers.dim(1) != dimensions_)
    return InvalidArgument("centers %v do not suit %d dimensions", centers.shape(), dimensions_);
  if (config_.has_int8_centers) {
    ASSIGN_OR_RETURN(centers_, Points::Quantize(centers, config_.center_metric));
  } else {
    centers_.emplace(centers, config_.center_metric);
    center_panels_.emplace(centers, config_.center_metric);
  }

  const std::span<const int32_t> leaf_of = parts_[kLeafOfPoint].flat<int32_t>();
  const auto is_leaf = [&](int32_t leaf) { return leaf >= 0 && leaf < centers.dim(0); };
  if (std::ssize(leaf_of) != size_ || !std::ranges::all_of(leaf_of, is_leaf)) {
    return InvalidArgument("datapoint_to_token must put each of %d points in one of %d leaves",
                           size_, centers.dim(0));
  }
  // After this counting sort, each entry has gone from its leaf's end to its beginning.
  leaf_begins_.resize(centers.dim(0) + 1);
  for (const int32_t leaf : leaf_of) ++leaf_begins_[leaf];
  std::partial_sum(leaf_begins_.begin(), leaf_begins_.end(), leaf_begins_.begin());
  order_.resize(size_);
  for (auto point = static_cast<int32_t>(size_); point-- > 0;)
    order_[--leaf_begins_[leaf_of[point]]] = point;
  return absl::OkStatus();
}

absl::Status ScannIndex::ReadCodes() {
  if (config_.has_residual_codes &&
      (config_.metric != Metric::kDotProduct || config_.center_metric != Metric::kDotProduct))
    return InvalidArgument("residual quantization needs the dot product");
  ASSIGN_OR_RETURN(const std::string_view message, Message(kCodebook));
  ASSIGN_OR_RETURN(const ScannCodebook codebook, ParseScannCodebook(message));
  ASSIGN_OR_RETURN(coded_, CodedPoints::Make(codebook, parts_[kCodes], order_, config_));
  code_rotation_ = codebook.rotation;
  const int64_t length =
      centers_.has_value() && config_.has_residual_codes ? centers_->dimensions() : dimensions_;
  if (code_rotation_.has_value() ? code_rotation_.dim(1) != length : coded_->dimensions() < length)
    return InvalidArgument("ah_codebook does not suit %d dimensions", length);
  return absl::OkStatus();
}

absl::StatusOr<ScannIndex::Plan> ScannIndex::PlanSearch(Effort effort, int64_t queries) const {
  const int64_t neighbors = effort.neighbors == -1 ? config_.neighbors : effort.neighbors;
  int64_t candidates = neighbors;
  if (rescored_.has_value())
    candidates = effort.candidates == -1 ? *config_.candidates : effort.candidates;
  if (neighbors <= 0 || candidates <= 0) {
    return InvalidArgument("the numbers of neighbors are %d and %d, but must be positive",
                           neighbors, candidates);
  }
  return Plan{.neighbors = std::min({neighbors, candidates, size_}),
              .candidates = std::min(candidates, size_),
              .leaves = std::min(effort.leaves > 0 ? effort.leaves : config_.leaves,
                                 std::ssize(leaf_begins_) - 1),
              .is_batch = queries > 1};
}

std::vector<float> ScannIndex::ToCenterSpace(const float* query) const {
  if (!center_rotation_.has_value()) return {query, query + centers_->dimensions()};
  return MultiplyRows(center_rotation_, query);
}

std::vector<ScannIndex::Visit> ScannIndex::PlanVisits(std::span<const std::vector<float>> projected,
                                                      const Plan& plan) const {
  std::vector<Nearest> leaves(projected.size(), Nearest(plan.leaves));
  if (!centers_.has_value()) {
    for (Nearest& only_leaf : leaves) only_leaf.Offer(0, 0);
  } else if (plan.is_batch && center_panels_.has_value()) {
    center_panels_->SearchAll(projected, leaves);
  } else {
    std::vector<Points::Query> prepared;
    for (const std::vector<float>& query : projected)
      prepared.push_back(centers_->Prepare(query.data()));
    centers_->SearchAll(prepared, leaves);
  }
  // Each query begins with its nearest leaves, which tighten its limit on candidates. The other
  // visits go leaf by leaf, so that queries find the points in the cache.
  constexpr int64_t kFirstLeaves = 2;
  std::vector<Visit> visits, later;
  for (int32_t query = 0; query < std::ssize(leaves); ++query) {
    for (int64_t rank = 0; const Neighbor leaf : std::move(leaves[query]).Sorted())
      (rank++ < kFirstLeaves ? visits : later).push_back({query, leaf});
  }
  if (projected.size() > 1)
    std::ranges::sort(later, {}, [](const Visit& visit) { return visit.leaf.index; });
  visits.insert(visits.end(), later.begin(), later.end());
  return visits;
}

void ScannIndex::FindCandidates(std::span<const float* const> queries, const Plan& plan,
                                std::span<Nearest> candidates) const {
  std::vector<std::vector<float>> projected;
  std::vector<Points::Query> prepared;
  std::vector<CodedPoints::Tables> tables;
  for (const float* query : queries) {
    std::span<const float> coded(query, dimensions_);
    projected.push_back(centers_.has_value() ? ToCenterSpace(query) : std::vector<float>());
    if (centers_.has_value() && config_.has_residual_codes) coded = projected.back();
    if (scanned_.has_value()) {
      prepared.push_back(scanned_->Prepare(query));
    } else if (code_rotation_.has_value()) {
      tables.push_back(coded_->Prepare(MultiplyRows(code_rotation_, coded.data())));
    } else {
      tables.push_back(coded_->Prepare(coded));
    }
  }
  if (scanned_.has_value() && !centers_.has_value())
    return scanned_->SearchAll(prepared, candidates);
  for (const auto [query, leaf] : PlanVisits(projected, plan)) {
    const int64_t begin = leaf_begins_[leaf.index], end = leaf_begins_[leaf.index + 1];
    if (scanned_.has_value()) {
      scanned_->Search(prepared[query], std::span(order_).subspan(begin, end - begin),
                       candidates[query]);
    } else {
      coded_->Search(tables[query], config_.breaks_ties_by_leaf ? nullptr : order_.data(), begin,
                     end, config_.has_residual_codes ? leaf.distance : 0, candidates[query]);
    }
  }
}

std::vector<Neighbor> ScannIndex::Finish(const float* query, Nearest candidates,
                                         int64_t neighbors) const {
  std::vector<Neighbor> found = std::move(candidates).Unsorted();
  if (coded_.has_value() && config_.breaks_ties_by_leaf) {
    for (Neighbor& neighbor : found) neighbor.index = order_[neighbor.index];
  }
  if (rescored_.has_value()) {
    std::vector<int32_t> indices(found.size());
    std::ranges::transform(found, indices.begin(), &Neighbor::index);
    Nearest nearest(neighbors);
    rescored_->Search(rescored_->Prepare(query), indices, nearest);
    found = std::move(nearest).Unsorted();
  }
  std::sort(found.begin(), found.end());
  while (!found.empty() && found.back().distance > config_.max_distance) found.pop_back();
  return found;
}

absl::StatusOr<std::vector<std::vector<Neighbor>>> ScannIndex::Search(const Tensor& queries,
                                                                      Effort effort,
                                                                      Workers& workers) const {
  const int64_t count = queries.dim(0);
  if (queries.dim(1) != dimensions_)
    return InvalidArgument("a query has %d dimensions, and the index %d", queries.dim(1),
                           dimensions_);
  ASSIGN_OR_RETURN(const Plan plan, PlanSearch(effort, count));
  Charge charge;
  if (!charge.Set(MultiplyDims(count, plan.neighbors * int64_t{sizeof(Neighbor)})))
    return NoMemory("the neighbors");
  std::vector<std::vector<Neighbor>> found(count);
  const int64_t bytes_for_each = 16 * (plan.candidates + plan.leaves) + 8 * dimensions_ +
                                 (coded_.has_value() ? coded_->table_bytes() : 0);
  const int64_t at_once = std::clamp<int64_t>(kBytesAtOnce / bytes_for_each, 1, kMaxQueriesAtOnce);
  const auto search = [&](int64_t begin, int64_t end) {
    for (int64_t first = begin; first < end; first += at_once) {
      std::vector<const float*> rows;
      for (int64_t i = first; i < std::min(end, first + at_once); ++i)
        rows.push_back(queries.data<float>() + i * dimensions_);
      std::vector<Nearest> candidates(rows.size(), Nearest(plan.candidates));
      FindCandidates(rows, plan, candidates);
      for (size_t i = 0; i < rows.size(); ++i) {
        if (std::all_of(rows[i], rows[i] + dimensions_, [](float x) { return std::isfinite(x); }))
          found[first + i] = Finish(rows[i], std::move(candidates[i]), plan.neighbors);
      }
    }
  };
  const auto leaves = static_cast<double>(leaf_begins_.size() - 1);
  const double exact = 1 + 0.03 * static_cast<double>(dimensions_),
               rough = coded_.has_value() ? coded_->nanoseconds_for_each_point() : exact;
  ParallelFor(workers, count,
              exact * (leaves + 10 * static_cast<double>(plan.candidates)) +
                  rough * static_cast<double>(size_ * plan.leaves) / leaves,
              search);
  return found;
}

}  // namespace runnel
