#include "kernels/cpu/retrieval/coded_points.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "framework/base/errors.h"
#include "framework/platform/dispatch.h"
#include "kernels/cpu/simd/lookup_loops.h"

namespace runnel {

namespace {

// A rounded distance lies in [-kMostSteps, kMostSteps], and is kept as a byte above kZeroByte.
constexpr float kMostSteps = 127;
constexpr int kZeroByte = 128;

int32_t NameOf(const int32_t* names, int64_t place) {
  return names == nullptr ? static_cast<int32_t>(place) : names[place];
}

struct FillTables {
  template <int kBytes>
  RUNNEL_LOOP static void Run(const float* centers, int64_t table_size,
                              std::span<const int64_t> block_sizes, std::span<const float> query,
                              Metric metric, float* __restrict table) {
    size_t dimension = 0;
    for (const int64_t block_size : block_sizes) {
      for (int64_t i = 0; i < block_size; ++i, ++dimension, centers += table_size) {
        const float x = dimension < query.size() ? query[dimension] : 0;
        const auto add = [&](int64_t j) __attribute__((always_inline)) {
          table[j] +=
              metric == Metric::kDotProduct ? -x * centers[j] : (x - centers[j]) * (x - centers[j]);
        };
        // The usual size is spelled out, so that it becomes a few whole vectors.
        if (table_size == 16) {
          for (int j = 0; j < 16; ++j) add(j);
        } else {
          for (int64_t j = 0; j < table_size; ++j) add(j);
        }
      }
      table += table_size;
    }
  }
};

// Replaces each distance with a whole number of steps, as ScaNN does, and returns the size of a
// step.
struct RoundToSteps {
  template <int kBytes>
  RUNNEL_LOOP static float Run(std::span<float> distances, ScannConfig::Rounding rounding) {
    // Magnitudes order as their bits do, and a maximum of integers vectorizes.
    uint32_t largest = std::bit_cast<uint32_t>(std::sqrt(std::numeric_limits<float>::epsilon()));
    for (const float x : distances)
      largest = std::max(largest, std::bit_cast<uint32_t>(std::abs(x)));
    const float multiplier = kMostSteps / std::bit_cast<float>(largest);
    const bool truncates = rounding == ScannConfig::Rounding::kTowardZero;
    for (float& x : distances)
      x = truncates ? std::trunc(x * multiplier) : std::round(x * multiplier);
    return 1 / multiplier;
  }
};

}  // namespace

absl::StatusOr<CodedPoints> CodedPoints::Make(const ScannCodebook& codebook, const Tensor& codes,
                                              std::span<const int32_t> order,
                                              const ScannConfig& config) {
  CodedPoints points;
  points.metric_ = config.metric;
  points.rounding_ = config.table_rounding;
  RETURN_IF_ERROR(points.SetCenters(codebook));
  RETURN_IF_ERROR(points.SetCodes(codes, order));
  return points;
}

absl::Status CodedPoints::SetCenters(const ScannCodebook& codebook) {
  int64_t dimensions = 0;
  for (const Tensor& block : codebook.blocks) dimensions += block_sizes_.emplace_back(block.dim(1));
  ASSIGN_OR_RETURN(centers_,
                   Tensor::Allocate(DataType::kFloat32, {dimensions, codebook.blocks[0].dim(0)}));
  float* to = centers_.data<float>();
  for (const Tensor& block : codebook.blocks) {
    for (int64_t dimension = 0; dimension < block.dim(1); ++dimension) {
      for (int64_t center = 0; center < block.dim(0); ++center)
        *to++ = block.data<float>()[center * block.dim(1) + dimension];
    }
  }
  return absl::OkStatus();
}

absl::Status CodedPoints::SetCodes(const Tensor& codes, std::span<const int32_t> order) {
  const int64_t count = std::ssize(order), width = blocks();
  if (codes.shape() != Shape{count, width})
    return InvalidArgument("hashed_dataset is %v, but must be [%d,%d]", codes.shape(), count,
                           width);
  if (const int largest = std::ranges::max(codes.flat<uint8_t>()); largest >= table_size())
    return InvalidArgument("hashed_dataset names center %d of only %d", largest, table_size());
  const Shape packed = {CeilDiv(count, kPointsInGroup), pairs(), kPointsInGroup};
  ASSIGN_OR_RETURN(codes_,
                   Tensor::Allocate(DataType::kUint8, is_packed() ? packed : codes.shape()));
  Clear(codes_);
  for (int64_t i = 0; i < count; ++i) {
    const uint8_t* const row = codes.data<uint8_t>() + order[i] * width;
    if (!is_packed()) {
      std::copy_n(row, width, codes_.data<uint8_t>() + i * width);
      continue;
    }
    uint8_t* const to = codes_.data<uint8_t>() + i / kPointsInGroup * pairs() * kPointsInGroup +
                        ByteOfPoint(static_cast<int>(i % kPointsInGroup));
    for (int64_t block = 0; block < width; ++block)
      to[block / 2 * kPointsInGroup] |= row[block] << (block % 2 * 4);
  }
  return absl::OkStatus();
}

double CodedPoints::nanoseconds_for_each_point() const {
  return static_cast<double>(blocks()) * (is_packed() ? 0.02 : 0.3);
}

CodedPoints::Tables CodedPoints::Prepare(std::span<const float> query) const {
  Tables tables;
  tables.distances.resize(blocks() * table_size());
  Vectorized<FillTables>()(centers_.data<float>(), table_size(), block_sizes_, query, metric_,
                           tables.distances.data());
  if (rounds()) tables.step = Vectorized<RoundToSteps>()(tables.distances, rounding_);
  // A query so large that a distance overflows has no neighbors, and needs no bytes.
  if (!is_packed() || !std::isfinite(tables.step)) return tables;
  // After an odd number of blocks comes a table of zeros.
  tables.bytes.resize(pairs() * 2 * table_size());
  std::ranges::transform(tables.distances, tables.bytes.begin(), [](float steps) {
    return static_cast<uint8_t>(static_cast<int>(steps) + kZeroByte);
  });
  return tables;
}

void CodedPoints::SearchPacked(const Tables& tables, const int32_t* names, int64_t begin,
                               int64_t end, float bias, Nearest& nearest) const {
  if (tables.bytes.empty()) return;
  const LookupLoop look_up = FindLookupLoop();
  const auto zero = static_cast<int32_t>(kZeroByte * blocks());
  const auto most = static_cast<float>(zero);
  for (int64_t first = begin - begin % kPointsInGroup; first < end; first += kPointsInGroup) {
    // One step more allows for rounding. Offer makes the exact comparison.
    const float steps = (nearest.limit() - bias) / tables.step + 1;
    const int32_t limit = zero + static_cast<int32_t>(steps < most ? std::max(steps, -most) : most);
    int32_t sums[kPointsInGroup];
    uint64_t within = look_up(codes_.data<uint8_t>() + first * pairs(), tables.bytes.data(),
                              pairs(), limit, sums);
    if (first < begin) within &= ~uint64_t{0} << (begin - first);
    if (end - first < kPointsInGroup) within &= ~(~uint64_t{0} << (end - first));
    for (; within != 0; within &= within - 1) {
      const int point = std::countr_zero(within);
      nearest.Offer(static_cast<float>(sums[point] - zero) * tables.step + bias,
                    NameOf(names, first + point));
    }
  }
}

void CodedPoints::Search(const Tables& tables, const int32_t* names, int64_t begin, int64_t end,
                         float bias, Nearest& nearest) const {
  if (is_packed()) return SearchPacked(tables, names, begin, end, bias, nearest);
  // Several sums go on at once, since each addition waits for the one before.
  constexpr int kSums = 6;
  const int64_t width = blocks(), size = table_size();
  for (int64_t first = begin; first < end; first += kSums) {
    const uint8_t* rows[kSums];
    for (int i = 0; i < kSums; ++i)
      rows[i] = codes_.data<uint8_t>() + std::min(first + i, end - 1) * width;
    float sums[kSums] = {};
    const float* table = tables.distances.data();
    for (int64_t block = 0; block < width; ++block, table += size) {
      for (int i = 0; i < kSums; ++i) sums[i] += table[rows[i][block]];
    }
    for (int i = 0; i < kSums && first + i < end; ++i)
      nearest.Offer(sums[i] * tables.step + bias, NameOf(names, first + i));
  }
}

}  // namespace runnel
