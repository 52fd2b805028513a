#include "kernels/cpu/parsing/csv_kernel.h"

#include <algorithm>
#include <functional>
#include <string>

#include "absl/strings/strip.h"
#include "framework/errors.h"
#include "kernels/cpu/strings/parse_element.h"

namespace runnel {

namespace {

class FieldReader {
 public:
  FieldReader(std::string_view record, char delimiter, bool has_quotes)
      : rest_(record), delimiter_(delimiter), has_quotes_(has_quotes) {}

  // Moves to the start of the next field, if there is one.
  bool Advance() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of("\r\n"), rest_.size()));
    return !rest_.empty() || ends_with_delimiter_;
  }

  // The view lasts until the next call.
  absl::StatusOr<std::string_view> Read() {
    const bool is_quoted = has_quotes_ && absl::ConsumePrefix(&rest_, "\"");
    ASSIGN_OR_RETURN(const std::string_view field, is_quoted ? ReadQuoted() : ReadPlain());
    if (!rest_.empty() && rest_.front() != delimiter_)
      return InvalidArgument("a quote inside a quoted field must be doubled");
    ends_with_delimiter_ = rest_.size() == 1;
    if (!rest_.empty()) rest_.remove_prefix(1);
    return field;
  }

 private:
  absl::StatusOr<std::string_view> ReadPlain() {
    const std::string_view field = rest_.substr(0, rest_.find(delimiter_));
    rest_.remove_prefix(field.size());
    const auto is_special = [&](char x) {
      return x == '\n' || x == '\r' || (x == '"' && has_quotes_);
    };
    if (std::ranges::none_of(field, is_special)) return field;
    return InvalidArgument("a field with quotes or line breaks must be quoted");
  }

  absl::StatusOr<std::string_view> ReadQuoted() {
    for (unquoted_.clear();; unquoted_ += '"') {
      const size_t quote = rest_.find('"');
      if (quote == std::string_view::npos) return InvalidArgument("a quoted field does not end");
      unquoted_ += rest_.substr(0, quote);
      rest_.remove_prefix(quote + 1);
      if (!absl::ConsumePrefix(&rest_, "\"")) return unquoted_;
    }
  }

  std::string_view rest_;
  char delimiter_;
  bool has_quotes_;
  bool ends_with_delimiter_ = false;
  std::string unquoted_;
};

absl::Status DecodeRecord(KernelContext& c, FieldReader reader, std::span<const int64_t> selected,
                          std::string_view absent, int64_t record) {
  int output = 0;
  for (int64_t column = 0; output < c.num_outputs(); ++column) {
    if (!reader.Advance()) return InvalidArgument("it has only %d fields", column);
    ASSIGN_OR_RETURN(const std::string_view field, reader.Read());
    if (!selected.empty() && selected[output] != column) continue;
    if (!field.empty() && field != absent) {
      RETURN_IF_ERROR(ParseElement(field, c.output(output), record));
    } else if (const Tensor& fallback = c.input(output + 1); fallback.size() == 1) {
      CopyElements(fallback, 0, c.output(output), record, 1);
    } else {
      return InvalidArgument("field %d is required, but is empty", column);
    }
    ++output;
  }
  if (selected.empty() && reader.Advance())
    return InvalidArgument("it has more than %d fields", output);
  return absl::OkStatus();
}

absl::Status DecodeCsv(KernelContext& c) {
  const std::string &delimiter = c.attr("field_delim").text(), &absent = c.attr("na_value").text();
  const std::span<const int64_t> selected = c.attr("select_cols").integers();
  const bool has_quotes = c.attr("use_quote_delim").boolean();
  if (delimiter.size() != 1) return InvalidArgument("field_delim '%s' is not one byte", delimiter);
  if (!selected.empty() &&
      (std::ssize(selected) != c.num_outputs() || selected[0] < 0 ||
       std::ranges::adjacent_find(selected, std::greater_equal()) != selected.end())) {
    return InvalidArgument("select_cols %s must be %d columns, in rising order",
                           FormatInts(selected), c.num_outputs());
  }
  for (int64_t i = 0; i < c.input(0).size(); ++i) {
    const absl::Status status = DecodeRecord(
        c, {c.input(0).data<std::string>()[i], delimiter[0], has_quotes}, selected, absent, i);
    if (!status.ok()) return WithContext(status, absl::StrFormat("record %d", i));
  }
  return absl::OkStatus();
}

}  // namespace

void RegisterCsvKernel(KernelRegistry& kernels) {
  kernels.Add("DecodeCSV", DecodeCsv, Outputs::kAllocated, kParsedTypes);
}

}  // namespace runnel
