#ifndef RUNNEL_KERNELS_CPU_GROUPING_ROW_FOLDS_H_
#define RUNNEL_KERNELS_CPU_GROUPING_ROW_FOLDS_H_

#include <cstdint>

#include "framework/base/parallel.h"
#include "framework/tensor/tensor.h"
#include "kernels/cpu/grouping/rows.h"

namespace runnel {

// Arithmetic on the rows that Routes name, for every numeric dtype. The callers have checked the
// routes. Each function writes through `out`, whose first axis gives the size of a row.

// kMax and kMin are for real dtypes. As in TensorFlow, a NaN lasts only until the next row.
enum class Fold : uint8_t { kSum, kProd, kMax, kMin };

// Sets each element to 0, to 1, or to the finite number that loses every comparison.
void FillIdentity(Fold fold, Tensor out);

// Combines each source row with its target. The result does not depend on the number of threads.
void FoldRows(Fold fold, const Tensor& data, const Routes& routes, Tensor out, Workers& workers);

// As a sum, with the row of route i first multiplied by `weights[i]`.
void AddWeightedRows(const Tensor& data, const Routes& routes, const Tensor& weights, Tensor out,
                     Workers& workers);

// Sets each row of `out` from the rows of `data` whose id names it. An empty group's extremes are
// zero.
void ReduceGroups(Fold fold, const Tensor& data, IntSpan ids, Tensor out, Workers& workers);

enum class Divisor : uint8_t { kOne, kCount, kRootOfCount };

// Divides each row by a function of how often it occurs in `sorted_ids`.
void DivideRows(Divisor divisor, IntSpan sorted_ids, Tensor out);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_GROUPING_ROW_FOLDS_H_
