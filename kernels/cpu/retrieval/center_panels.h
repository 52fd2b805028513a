#ifndef RUNNEL_KERNELS_CPU_RETRIEVAL_CENTER_PANELS_H_
#define RUNNEL_KERNELS_CPU_RETRIEVAL_CENTER_PANELS_H_

#include <cstdint>
#include <span>
#include <vector>

#include "common_runtime/formats/scann.h"
#include "framework/tensor/tensor.h"
#include "kernels/cpu/retrieval/nearest.h"

namespace runnel {

// The centers of an index's leaves, transposed for a batch of queries.
//
// ScaNN's training splits a small leaf into several whose centers differ only in their last bits,
// so rounding decides which of them a query searches. These distances therefore round as ScaNN's do
// for a batch: the terms are added one by one, and none is fused.
class CenterPanels {
 public:
  // `centers` is a float32 matrix.
  CenterPanels(const Tensor& centers, Metric metric);

  // Offers every center for each query.
  void SearchAll(std::span<const std::vector<float>> queries, std::span<Nearest> nearest) const;

 private:
  int64_t size_, dimensions_;
  Metric metric_;
  // For each panel of centers: their squared norms, and then their values in each dimension.
  std::vector<float> panels_;
};

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_RETRIEVAL_CENTER_PANELS_H_
