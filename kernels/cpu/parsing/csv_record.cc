#include "kernels/cpu/parsing/csv_record.h"

#include <algorithm>
#include <functional>

#include "absl/status/statusor.h"
#include "absl/strings/strip.h"
#include "framework/base/errors.h"
#include "kernels/cpu/strings/parse_element.h"

namespace runnel {
namespace {

class FieldReader {
 public:
  FieldReader(std::string_view record, const CsvFormat& format)
      : rest_(record),
        delimiter_(format.delimiter[0]),
        has_quotes_(format.has_quotes),
        has_empty_field_(format.blank_record_has_field) {}

  // Moves to the start of the next field, if there is one.
  bool Advance() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of("\r\n"), rest_.size()));
    return !rest_.empty() || has_empty_field_;
  }

  // The view lasts until the next call.
  absl::StatusOr<std::string_view> Read() {
    const bool is_quoted = has_quotes_ && absl::ConsumePrefix(&rest_, "\"");
    ASSIGN_OR_RETURN(const std::string_view field, is_quoted ? ReadQuoted() : ReadPlain());
    if (!rest_.empty() && rest_.front() != delimiter_)
      return InvalidArgument("a quote inside a quoted field must be doubled");
    has_empty_field_ = rest_.size() == 1;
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
  bool has_empty_field_;  // Whether a field remains even if no text does.
  std::string unquoted_;
};

bool AreRisingColumns(const Ints& columns) {
  return columns.empty() ||
         (columns[0] >= 0 &&
          std::ranges::adjacent_find(columns, std::greater_equal()) == columns.end());
}

}  // namespace

absl::Status CsvFormat::Check() const {
  if (delimiter.size() != 1) return InvalidArgument("field_delim '%s' is not one byte", delimiter);
  if (!selected.empty() && (std::ssize(selected) != fields || !AreRisingColumns(selected))) {
    return InvalidArgument("select_cols %s must be %d columns, in rising order",
                           FormatInts(selected), fields);
  }
  if (!excluded.empty() && (!selected.empty() || !AreRisingColumns(excluded))) {
    return InvalidArgument("exclude_cols %s must be in rising order, and come without select_cols",
                           FormatInts(excluded));
  }
  return absl::OkStatus();
}

absl::Status CsvFormat::ForEachField(
    std::string_view record, absl::FunctionRef<absl::Status(int, std::string_view)> visit) const {
  FieldReader reader(record, *this);
  int index = 0;
  int64_t column = 0;
  for (; (index < fields || selected.empty()) && reader.Advance(); ++column) {
    ASSIGN_OR_RETURN(const std::string_view text, reader.Read());
    if (selected.empty() ? std::ranges::binary_search(excluded, column) : selected[index] != column)
      continue;
    if (index == fields) return InvalidArgument("it has more than %d fields", column);
    if (const absl::Status status = visit(index++, text == absent ? "" : text); !status.ok())
      return WithContext(status, absl::StrFormat("field %d", column));
  }
  return index == fields ? absl::OkStatus() : InvalidArgument("it has only %d fields", column);
}

absl::Status StoreCsvField(std::string_view text, const Tensor& fallback, Tensor& tensor,
                           int64_t index) {
  if (!text.empty()) return ParseElement(text, tensor, index);
  if (fallback.size() != 1) return InvalidArgument("it is required, but is empty");
  CopyElements(fallback, 0, tensor, index, 1);
  return absl::OkStatus();
}

}  // namespace runnel
