#ifndef RUNNEL_KERNELS_CPU_PARSING_CSV_RECORD_H_
#define RUNNEL_KERNELS_CPU_PARSING_CSV_RECORD_H_

#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "framework/tensor/tensor.h"

namespace runnel {

// How to take the wanted fields out of a record of comma-separated values.
struct CsvFormat {
  absl::Status Check() const;

  // Calls `visit(index, text)` on each wanted field. The text of an absent one is empty. The format
  // must have passed its check.
  absl::Status ForEachField(std::string_view record,
                            absl::FunctionRef<absl::Status(int, std::string_view)> visit) const;

  std::string delimiter;
  bool has_quotes;
  std::string absent;  // What stands for an absent value, besides nothing.
  int fields;          // How many are wanted.
  Ints selected;       // Their columns. If it is empty, they are all that are not `excluded`.
  Ints excluded = {};
  bool blank_record_has_field = false;
};

// Sets one element of `tensor` to what `text` spells, or if that is empty, to `fallback`'s.
absl::Status StoreCsvField(std::string_view text, const Tensor& fallback, Tensor& tensor,
                           int64_t index);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_PARSING_CSV_RECORD_H_
