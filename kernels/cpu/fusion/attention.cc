#include <algorithm>
#include <utility>

#include "framework/base/errors.h"
#include "kernels/cpu/fusion/attention_loops.h"
#include "kernels/cpu/fusion/fused_plan.h"
#include "kernels/cpu/fusion/tile_program.h"
#include "kernels/fusion/attention_form.h"

namespace runnel::fusion {
namespace {

constexpr int64_t kKeyBlock = AttentionLoops::kKeyBlock;
constexpr int64_t kCacheLine = 64;

struct TilePrograms {
  TileProgram queries, keys, weights, values;
};

struct Tiling {
  explicit Tiling(const AttentionSizes& sizes) {
    // The scores of a tile should stay in the second cache, and those of a strip in the first.
    constexpr int64_t kLongSequence = 1024, kStripElements = 2048, kMultiple = 6;
    const int64_t tiles = CeilDiv(sizes.queries(), sizes.keys <= kLongSequence ? 48 : 24);
    tile_rows = std::min(RoundUp(CeilDiv(sizes.queries(), tiles), kMultiple), sizes.queries());
    strip_rows = std::clamp<int64_t>(kStripElements / sizes.keys, 1, tile_rows);
  }

  int64_t tile_rows;   // The queries that go through the matmuls together.
  int64_t strip_rows;  // Those that go through the masks and the softmax together.
};

// Where the heads of a token lie side by side, a head's rows are too short for the processor to see
// a stream in them. So each head fetches the rows of the next.
void PrefetchNextHead(const RowOperand& rows, int64_t count, int64_t length) {
  if (rows.row_stride < 2 * length) return;
  for (int64_t row = 0; row < count; ++row) {
    const float* next = static_cast<const float*>(rows.data) + row * rows.row_stride + length;
    for (int64_t i = 0; i < length; i += kCacheLine / int64_t{sizeof(float)})
      __builtin_prefetch(next + i, 0, 2);
  }
}

class Attention final : public FusedPlan {
 public:
  Attention(AttentionSizes sizes, TilePrograms programs, Ints output_strides, Precision precision)
      : sizes_(std::move(sizes)),
        tiling_(sizes_),
        programs_(std::move(programs)),
        output_strides_(std::move(output_strides)),
        padded_width_(RoundUp(sizes_.width, loops_.lanes)) {
    // Packing repays its pass over the keys and values only if several queries share it.
    constexpr int64_t kFewQueries = 4;
    packs_ = sizes_.queries() > kFewQueries || sizes_.depth % loops_.lanes != 0 ||
             sizes_.width != padded_width_;
    constexpr int64_t kLeastNarrowScores = 1 << 10;
    is_narrow_ = precision != Precision::kExact && loops_.bfloat16.has_value() &&
                 sizes_.queries() > kFewQueries &&
                 sizes_.queries() * sizes_.keys >= kLeastNarrowScores;
    const auto reserve = [&](int64_t floats) {
      return std::exchange(scratch_bytes_,
                           scratch_bytes_ + RoundUp(floats * int64_t{sizeof(float)}, kCacheLine));
    };
    scratch_bytes_ =
        std::max({programs_.queries.scratch_bytes(), programs_.keys.scratch_bytes(),
                  programs_.weights.scratch_bytes(), programs_.values.scratch_bytes()});
    queries_at_ = reserve(tiling_.tile_rows * sizes_.depth);
    scores_at_ = reserve(tiling_.tile_rows * sizes_.keys + loops_.lanes);
    sums_at_ = reserve(tiling_.tile_rows * padded_width_);
    keys_at_ = reserve(packs_ ? RoundUp(sizes_.keys, kKeyBlock) * Packed(sizes_.depth) : 0);
    values_at_ = reserve(packs_ ? Packed(sizes_.keys) * padded_width_ : 0);
    pairs_at_ = reserve(is_narrow_ ? std::max(tiling_.tile_rows, kKeyBlock) *
                                         Packed(std::max(sizes_.keys, sizes_.depth))
                                   : 0);
  }

  absl::Status Run(std::span<const Tensor* const> inputs, Tensor& output, Workers& workers,
                   BufferPool& buffers) const override {
    const int64_t heads = sizes_.heads(), tiles = CeilDiv(sizes_.queries(), tiling_.tile_rows);
    // With fewer tasks than threads, a scratch for each thread would be mostly waste.
    const int64_t slots = std::min<int64_t>(heads * tiles, workers.size());
    Scratch scratch(buffers);
    RETURN_IF_ERROR(scratch.Allocate(DataType::kUint8, {slots, scratch_bytes_}));
    Ints packed_heads(slots, -1);
    const auto run_task = [&](int64_t task, int worker) {
      const int64_t head = task / tiles, first = task % tiles * tiling_.tile_rows,
                    rows = std::min(tiling_.tile_rows, sizes_.queries() - first);
      const int64_t slot = slots == heads * tiles ? task : worker;
      const Ints matrix = CoordinatesOf(head, sizes_.outer, sizes_.query_axis);
      const Place place = {inputs, matrix, scratch->data<char>() + slot * scratch_bytes_};
      if (packs_ && packed_heads[slot] != head) {
        Pack(place);
        packed_heads[slot] = head;
      }
      programs_.queries.RunInto(place, first, rows, At(place, queries_at_));
      packs_ ? ScorePacked(place, rows) : ScoreInPlace(place, rows);
      for (int64_t row = 0; row < rows; row += tiling_.strip_rows) {
        const int64_t count = std::min(tiling_.strip_rows, rows - row);
        float* const scores = At(place, scores_at_) + row * sizes_.keys;
        programs_.weights.RunInto(place, first + row, count, scores);
        if (is_narrow_) RoundRows(place, {scores, 1, sizes_.keys}, row, count, sizes_.keys);
      }
      SumValues(place, rows);
      Store(place, first, rows, output.data<float>());
    };
    ParallelTasks(workers, heads * tiles, static_cast<double>(heads) * NanosecondsPerHead(),
                  run_task);
    return absl::OkStatus();
  }

 private:
  using Place = TileProgram::Place;

  static float* At(const Place& place, int64_t offset) {
    return reinterpret_cast<float*>(place.scratch + offset);
  }

  double NanosecondsPerHead() const {
    const auto elements = static_cast<double>(sizes_.keys * (sizes_.depth + sizes_.width));
    return 100 + 0.1 * elements +
           static_cast<double>(sizes_.queries()) *
               (0.02 * elements + programs_.weights.nanoseconds_per_row());
  }

  // The floats that so many factors take along a matmul's depth.
  int64_t Packed(int64_t factors) const { return is_narrow_ ? CeilDiv(factors, 2) : factors; }

  void Multiply(const AttentionLoops::MatMul& matmul) const {
    (is_narrow_ ? loops_.bfloat16->multiply : loops_.multiply)(matmul);
  }

  // Rounds `count` rows to those of the matrix of pairs from `first` on, and returns that matrix.
  RowOperand RoundRows(const Place& place, const RowOperand& rows, int64_t first, int64_t count,
                       int64_t length) const {
    for (int64_t i = 0; i < count; ++i) {
      loops_.bfloat16->round(static_cast<const float*>(rows.data) + i * rows.row_stride, length,
                             At(place, pairs_at_) + (first + i) * Packed(length));
    }
    return {At(place, pairs_at_), 1, Packed(length)};
  }

  void Pack(const Place& place) const {
    const int64_t depth = Packed(sizes_.depth);
    for (int64_t key = 0; key < sizes_.keys; key += kKeyBlock) {
      const int64_t count = std::min(kKeyBlock, sizes_.keys - key);
      RowOperand keys = programs_.keys.Run(place, key, count);
      PrefetchNextHead(keys, count, sizes_.depth);
      if (is_narrow_) keys = RoundRows(place, keys, 0, count, sizes_.depth);
      loops_.pack_keys(static_cast<const float*>(keys.data), keys.row_stride, count, depth,
                       At(place, keys_at_) + key * depth);
      const RowOperand values = programs_.values.Run(place, key, count);
      PrefetchNextHead(values, count, sizes_.width);
      for (int64_t i = 0; i < count; i += is_narrow_ ? 2 : 1) {
        const float* from = static_cast<const float*>(values.data) + i * values.row_stride;
        float* row = At(place, values_at_) + Packed(key + i) * padded_width_;
        if (is_narrow_) {
          loops_.bfloat16->join_rows(from, i + 1 < count ? from + values.row_stride : nullptr,
                                     sizes_.width, row);
        } else {
          std::copy_n(from, sizes_.width, row);
        }
        std::fill(row + sizes_.width, row + padded_width_, 0.0F);
      }
    }
  }

  // The last block of keys goes first, since its last vector may spill into the next row.
  void ScorePacked(const Place& place, int64_t rows) const {
    const int64_t blocks = CeilDiv(sizes_.keys, kKeyBlock), depth = Packed(sizes_.depth);
    if (is_narrow_)
      RoundRows(place, {At(place, queries_at_), 1, sizes_.depth}, 0, rows, sizes_.depth);
    for (int64_t turn = 0; turn < blocks; ++turn) {
      const int64_t key = (turn == 0 ? blocks - 1 : turn - 1) * kKeyBlock;
      Multiply({At(place, is_narrow_ ? pairs_at_ : queries_at_), depth,
                At(place, keys_at_) + key * depth, kKeyBlock, At(place, scores_at_) + key,
                sizes_.keys, rows, depth, std::min(kKeyBlock, sizes_.keys - key)});
    }
  }

  void ScoreInPlace(const Place& place, int64_t rows) const {
    for (int64_t key = 0, count = 0; key < sizes_.keys; key += count) {
      count = programs_.keys.RowsInOnePart(place, key, std::min(kKeyBlock, sizes_.keys - key));
      const RowOperand keys = programs_.keys.Run(place, key, count);
      for (int64_t row = 0; row < rows; ++row)
        loops_.score_keys(At(place, queries_at_) + row * sizes_.depth,
                          static_cast<const float*>(keys.data), keys.row_stride, count,
                          sizes_.depth, At(place, scores_at_) + row * sizes_.keys + key);
    }
  }

  void SumValues(const Place& place, int64_t rows) const {
    const int64_t length = Packed(sizes_.keys);
    for (int64_t key = 0, count = 0; key < length; key += count) {
      count = std::min(kKeyBlock, length - key);
      if (!packs_) count = programs_.values.RowsInOnePart(place, key, count);
      const RowOperand values =
          packs_ ? RowOperand{At(place, values_at_) + key * padded_width_, 1, padded_width_}
                 : programs_.values.Run(place, key, count);
      Multiply({At(place, is_narrow_ ? pairs_at_ : scores_at_) + key, length,
                static_cast<const float*>(values.data), values.row_stride, At(place, sums_at_),
                padded_width_, rows, count, sizes_.width, key > 0});
    }
  }

  void Store(const Place& place, int64_t first, int64_t rows, float* output) const {
    for (size_t axis = 0; axis < place.matrix.size(); ++axis)
      output += place.matrix[axis] * output_strides_[axis];
    const int64_t step = output_strides_.back();
    for (int64_t row = 0; row < rows; ++row) {
      const float* from = At(place, sums_at_) + row * padded_width_;
      float* to = output + (first + row) * output_strides_[sizes_.query_axis];
      if (step == 1) std::copy_n(from, sizes_.width, to);
      for (int64_t i = 0; i < sizes_.width && step != 1; ++i) to[i * step] = from[i];
    }
  }

  const AttentionLoops loops_ = AttentionLoops::Active();
  const AttentionSizes sizes_;
  const Tiling tiling_;
  const TilePrograms programs_;
  const Ints output_strides_;  // Along the outer axes, and then the width.
  const int64_t padded_width_;
  bool packs_;
  bool is_narrow_;  // Both matmuls take pairs of bfloat16.
  // A worker's scratch starts with that of the programs, and these are offsets in it.
  int64_t queries_at_, scores_at_, sums_at_, keys_at_, values_at_, pairs_at_, scratch_bytes_;
};

}  // namespace

std::unique_ptr<FusedPlan> PlanAttention(const Expression& result, int64_t size,
                                         Precision precision) {
  const std::optional<AttentionForm> form = FindAttentionForm(result, size);
  if (!form.has_value()) return nullptr;
  const auto compile = [](const AttentionForm::Matrices& matrices, int64_t most_rows) {
    return TileProgram::Compile(*matrices.expression, matrices.grid, most_rows);
  };
  const Tiling tiling(form->sizes);
  const int64_t block = std::min(kKeyBlock, form->sizes.keys);
  auto of_queries = compile(form->queries, tiling.tile_rows), of_keys = compile(form->keys, block),
       of_weights = compile(form->weights, tiling.strip_rows),
       of_values = compile(form->values, block);
  if (!of_queries.has_value() || !of_keys.has_value() || !of_weights.has_value() ||
      !of_values.has_value())
    return nullptr;
  return std::make_unique<Attention>(form->sizes,
                                     TilePrograms{*std::move(of_queries), *std::move(of_keys),
                                                  *std::move(of_weights), *std::move(of_values)},
                                     form->output_strides, precision);
}

}  // namespace runnel::fusion
