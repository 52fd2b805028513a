#ifndef RUNNEL_KERNELS_CPU_TEXT_BATCH_H_
#define RUNNEL_KERNELS_CPU_TEXT_BATCH_H_

#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "framework/execution/kernel.h"
#include "kernels/cpu/text/tokens.h"

namespace runnel {

// The text kernels treat each string of a batch alone, and these functions do the rest.

// Calls `visit(index)` for each of `strings`, in parallel if they are long enough.
absl::Status ForEachString(KernelContext& c, const Tensor& strings, double nanoseconds_per_byte,
                           absl::FunctionRef<absl::Status(int64_t)> visit);

// What an output of a tokenizer holds.
enum class Column : uint8_t { kTexts, kIds, kStarts, kEnds, kSplits, kRowLengths };

// Likewise calls `tokenize(index, tokens)` and ends a row, and then sets the op's outputs to
// `columns`. Any columns beyond the last output are ignored.
absl::Status OutputTokens(KernelContext& c, const Tensor& strings, double nanoseconds_per_byte,
                          std::initializer_list<Column> columns,
                          absl::FunctionRef<absl::Status(int64_t, Tokens&)> tokenize);

// Moves `strings` into a vector at output `index`.
absl::Status OutputStrings(KernelContext& c, int index, std::span<std::string> strings);

// Input `splits`, once it is known to cut the vector at input `values` into rows.
absl::StatusOr<Ints> CheckedSplits(const KernelContext& c, int splits, int values);

template <typename T>
std::span<const T> RowOf(const Tensor& values, const Ints& splits, int64_t row) {
  return values.flat<T>().subspan(splits[row], splits[row + 1] - splits[row]);
}

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_TEXT_BATCH_H_
