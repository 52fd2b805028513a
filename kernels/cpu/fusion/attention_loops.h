#ifndef RUNNEL_KERNELS_CPU_FUSION_ATTENTION_LOOPS_H_
#define RUNNEL_KERNELS_CPU_FUSION_ATTENTION_LOOPS_H_

#include <cstdint>
#include <optional>

namespace runnel::fusion {

// The inner loops of attention, for the active instruction set.
struct AttentionLoops {
  // C = A B, or C += A B. The loop reads and writes whole vectors of each row of B and C.
  struct MatMul {
    const float* a;
    int64_t a_stride;
    const float* b;
    int64_t b_stride;
    float* c;
    int64_t c_stride;
    int64_t rows, depth, columns;
    bool accumulates = false;
  };

  // The loops for factors in bfloat16. Each float of A and B then holds a pair of them, which are
  // neighbours along the depth.
  struct Bfloat16 {
    void (*multiply)(const MatMul& matmul);
    // Rounds a row of `count` floats to pairs.
    void (*round)(const float* from, int64_t count, float* pairs);
    // Makes each pair of one element of `first` and one of `second`, or of zero if that is null.
    void (*join_rows)(const float* first, const float* second, int64_t count, float* pairs);
  };

  // How many keys the loops take at once.
  static constexpr int64_t kKeyBlock = 64;

  static AttentionLoops Active();

  int64_t lanes;
  void (*multiply)(const MatMul& matmul);
  // Transposes up to kKeyBlock keys into a matrix of `depth` rows of kKeyBlock columns.
  void (*pack_keys)(const float* keys, int64_t stride, int64_t count, int64_t depth, float* packed);
  // Multiplies one query by each key as it lies. `depth` is a multiple of `lanes`.
  void (*score_keys)(const float* query, const float* keys, int64_t stride, int64_t count,
                     int64_t depth, float* scores);
  std::optional<Bfloat16> bfloat16 = std::nullopt;  // Where the processor has the instruction.
};

}  // namespace runnel::fusion

#endif  // RUNNEL_KERNELS_CPU_FUSION_ATTENTION_LOOPS_H_
