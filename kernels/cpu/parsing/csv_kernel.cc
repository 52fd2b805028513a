#include <string>

#include "framework/base/errors.h"
#include "framework/execution/kernel_registry.h"
#include "kernels/cpu/parsing/csv_record.h"
#include "kernels/cpu/parsing/family.h"
#include "kernels/cpu/strings/parse_element.h"

namespace runnel {

namespace {

absl::Status DecodeCsv(KernelContext& c) {
  const std::span<const int64_t> selected = c.attr("select_cols").integers();
  const CsvFormat format = {.delimiter = c.attr("field_delim").text(),
                            .has_quotes = c.attr("use_quote_delim").boolean(),
                            .absent = c.attr("na_value").text(),
                            .fields = c.num_outputs(),
                            .selected = {selected.begin(), selected.end()}};
  RETURN_IF_ERROR(format.Check());
  for (int64_t i = 0; i < c.input(0).size(); ++i) {
    const absl::Status status = format.ForEachField(
        c.input(0).data<std::string>()[i], [&](int index, std::string_view text) {
          return StoreCsvField(text, c.input(index + 1), c.output(index), i);
        });
    if (!status.ok()) return WithContext(status, absl::StrFormat("record %d", i));
  }
  return absl::OkStatus();
}

}  // namespace

void RegisterCsvKernel(KernelRegistry& kernels) {
  kernels.Add("DecodeCSV", DecodeCsv, Outputs::kAllocated, kParsedTypes);
}

}  // namespace runnel
