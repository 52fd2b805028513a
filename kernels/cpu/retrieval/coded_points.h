#ifndef RUNNEL_KERNELS_CPU_RETRIEVAL_CODED_POINTS_H_
#define RUNNEL_KERNELS_CPU_RETRIEVAL_CODED_POINTS_H_

#include <cstdint>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "common_runtime/formats/scann.h"
#include "framework/tensor/tensor.h"
#include "kernels/cpu/retrieval/nearest.h"

namespace runnel {

// Points under product quantization, which ScaNN calls asymmetric hashing. A query's distance from
// one is a sum with a term for each block of dimensions, which the point's code looks up in a
// table.
class CodedPoints {
 public:
  // For each block, the query's distance from each center.
  struct Tables {
    std::vector<float> distances;  // In steps.
    float step = 1;
    std::vector<uint8_t> bytes;  // The same for a LookupLoop, if the codes are packed.
  };

  // `codes` is uint8 [points, blocks]. `order` has every point once, in the order to keep them in.
  static absl::StatusOr<CodedPoints> Make(const ScannCodebook& codebook, const Tensor& codes,
                                          std::span<const int32_t> order,
                                          const ScannConfig& config);

  // Those of all the blocks. A query with fewer is taken to end in zeros.
  int64_t dimensions() const { return centers_.dim(0); }
  int64_t table_bytes() const { return blocks() * table_size() * int64_t{sizeof(float)}; }
  double nanoseconds_for_each_point() const;

  Tables Prepare(std::span<const float> query) const;
  // Offers `nearest` the points at the places [begin, end) of the order, at their distances plus
  // `bias`. Each goes by its entry in `names`, or by its place if that is null.
  void Search(const Tables& tables, const int32_t* names, int64_t begin, int64_t end, float bias,
              Nearest& nearest) const;

 private:
  CodedPoints() = default;

  int64_t blocks() const { return std::ssize(block_sizes_); }
  int64_t pairs() const { return CeilDiv(blocks(), 2); }
  int64_t table_size() const { return centers_.dim(1); }
  bool rounds() const { return rounding_ != ScannConfig::Rounding::kNone; }
  bool is_packed() const { return rounds() && table_size() == 16; }
  absl::Status SetCenters(const ScannCodebook& codebook);
  absl::Status SetCodes(const Tensor& codes, std::span<const int32_t> order);
  void SearchPacked(const Tables& tables, const int32_t* names, int64_t begin, int64_t end,
                    float bias, Nearest& nearest) const;

  Metric metric_;
  ScannConfig::Rounding rounding_;
  std::vector<int64_t> block_sizes_;
  Tensor centers_;  // [dimensions, centers of a block].
  Tensor codes_;  // In groups for a LookupLoop if `is_packed`, and otherwise a row for each point.
};

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_RETRIEVAL_CODED_POINTS_H_
