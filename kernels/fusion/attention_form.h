#ifndef RUNNEL_KERNELS_FUSION_ATTENTION_FORM_H_
#define RUNNEL_KERNELS_FUSION_ATTENTION_FORM_H_

#include <optional>

#include "kernels/fusion/grid.h"

namespace runnel::fusion {

// A *head* is a set of queries that share their keys and values. Where several of a model's heads
// share theirs, and each has one query, they are one head here.
struct AttentionSizes {
  int64_t queries() const { return outer[query_axis]; }
  int64_t heads() const { return Shape(outer).num_elements() / queries(); }

  Ints outer;  // The axes that number the rows of scores.
  int query_axis;
  int64_t keys, depth, width;
};

// A traced attention, taken apart into the matrices that each head works on.
struct AttentionForm {
  struct Matrices {
    ExpressionRef expression;
    Grid grid;
  };

  AttentionSizes sizes;
  // Each has a row for each query or for each key. The weights are made from the scores.
  Matrices queries, keys, weights, values;
  Ints output_strides;  // Along the outer axes, and then the width.
};

// Takes the expression of a result of `size` elements, and returns nothing if it is no attention.
std::optional<AttentionForm> FindAttentionForm(const Expression& result, int64_t size);

}  // namespace runnel::fusion

#endif  // RUNNEL_KERNELS_FUSION_ATTENTION_FORM_H_
