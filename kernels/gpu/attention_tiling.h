#ifndef RUNNEL_KERNELS_GPU_ATTENTION_TILING_H_
#define RUNNEL_KERNELS_GPU_ATTENTION_TILING_H_

#include <cstdint>

namespace runnel::gpu {

// Says which attentions a GPU takes a tile of queries at a time. The others are done sooner with
// all their scores in memory, since a launch then covers all heads.
class AttentionTiling {
 public:
  explicit AttentionTiling(int processors) : scores_in_tile_(int64_t{processors} << 16) {}

  // A tile's scores keep the whole GPU busy, and about fit its cache.
  int64_t scores_in_tile() const { return scores_in_tile_; }
  // No attention with so few scores is tiled.
  int64_t few_scores() const { return 8 * scores_in_tile_; }

  bool Applies(int64_t scores, int64_t heads) const {
    return scores > few_scores() && scores / heads >= scores_in_tile_ / 8;
  }

 private:
  int64_t scores_in_tile_;
};

}  // namespace runnel::gpu

#endif  // RUNNEL_KERNELS_GPU_ATTENTION_TILING_H_
