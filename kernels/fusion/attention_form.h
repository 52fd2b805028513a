#ifndef RUNNEL_KERNELS_FUSION_ATTENTION_FORM_H_
#define RUNNEL_KERNELS_FUSION_ATTENTION_FORM_H_

#include <optional>

#include "kernels/fusion/grid.h"

namespace runnel::fusion {

// AttentionSizes gives the dimensions of an attention. A *head* here is a set of queries that share
// their keys and values. So where several of a model's heads share keys and values, and each has
// one query, they count as one head.
struct AttentionSizes {
  int64_t queries() const { return outer[query_axis]; }
  int64_t heads() const { return Shape(outer).num_elements() / queries(); }

  Ints outer;  // These are the sizes of the axes that index the rows of scores.
  int query_axis;
  int64_t keys, depth, width;
};

// An AttentionForm is a traced attention, taken apart into the matrices that each head works on.
struct AttentionForm {
  struct Matrices {
    ExpressionRef expression;
    Grid grid;
  };

  AttentionSizes sizes;
  // Each matrix has a row for each query or for each key. The weights are computed from the scores.
  Matrices queries, keys, weights, values;
  Ints output_strides;  // The strides run along the outer axes, and then along the width.
};

// Matches the expression of a result of `size` elements, and returns nothing if it is not an
// attention.
std::optional<AttentionForm> FindAttentionForm(const Expression& result, int64_t size);

}  // namespace runnel::fusion

#endif  // RUNNEL_KERNELS_FUSION_ATTENTION_FORM_H_
