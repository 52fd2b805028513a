#include "kernels/cpu/lookup/vocabulary_file.h"

#include <vector>

#include "absl/strings/str_split.h"
#include "common_runtime/formats/file.h"
#include "framework/base/errors.h"
#include "kernels/cpu/strings/parse_element.h"

namespace runnel {

namespace {

absl::Status CheckColumn(int64_t column, DataType dtype) {
  if (column < VocabularyFormat::kWholeLine) return InvalidArgument("%d is no column", column);
  if (column == VocabularyFormat::kLineNumber && dtype != DataType::kInt64)
    return InvalidArgument("line numbers are int64, but the table wants %v", dtype);
  if (column == VocabularyFormat::kWholeLine && kFloatTypes.contains(dtype))
    return InvalidArgument("a whole line is a string or an integer, not %v", dtype);
  return absl::OkStatus();
}

absl::Status ReadCell(std::string_view line, int64_t column, const VocabularyFormat& format,
                      Tensor& cells, int64_t index) {
  if (line.empty()) return InvalidArgument("it is empty");
  const auto offset = static_cast<uint64_t>(format.offset);
  if (column == VocabularyFormat::kLineNumber) {
    cells.data<int64_t>()[index] = static_cast<int64_t>(index + offset);
    return absl::OkStatus();
  }
  for (int64_t skipped = 0; skipped < column; ++skipped) {
    const size_t end = line.find(format.delimiter);
    if (end == std::string_view::npos) return InvalidArgument("it has no column %d", column);
    line.remove_prefix(end + 1);
  }
  if (column != VocabularyFormat::kWholeLine) line = line.substr(0, line.find(format.delimiter));
  RETURN_IF_ERROR(ParseElement(line, cells, index));
  // TensorFlow adds the offset to this dtype, and to no other.
  if (cells.dtype() == DataType::kInt32) cells.data<uint32_t>()[index] += offset;
  return absl::OkStatus();
}

absl::StatusOr<Tensor> ReadColumn(const std::vector<std::string_view>& lines, int64_t column,
                                  const VocabularyFormat& format, DataType dtype) {
  RETURN_IF_ERROR(CheckColumn(column, dtype));
  ASSIGN_OR_RETURN(Tensor cells, Tensor::Allocate(dtype, {std::ssize(lines)}));
  for (int64_t i = 0; i < cells.size(); ++i) {
    if (const absl::Status status = ReadCell(lines[i], column, format, cells, i); !status.ok())
      return WithContext(status, absl::StrFormat("line %d", i + 1));
  }
  return cells;
}

absl::StatusOr<TableEntries> Parse(std::string text, const VocabularyFormat& format,
                                   const TableType& type) {
  // TensorFlow drops carriage returns wherever they stand.
  std::erase(text, '\r');
  std::vector<std::string_view> lines = absl::StrSplit(text, '\n');
  if (lines.back().empty()) lines.pop_back();
  if (format.lines < -1 || format.lines > std::ssize(lines))
    return InvalidArgument("vocab_size is %d, but there are %d lines", format.lines, lines.size());
  if (format.lines >= 0) lines.resize(format.lines);
  if (lines.empty()) return absl::OutOfRangeError("there are no lines to read");
  TableEntries entries;
  ASSIGN_OR_RETURN(entries.keys, ReadColumn(lines, format.key_column, format, type.key_dtype));
  ASSIGN_OR_RETURN(entries.values,
                   ReadColumn(lines, format.value_column, format, type.value_dtype));
  return entries;
}

}  // namespace

absl::StatusOr<TableEntries> ReadVocabulary(const std::string& path, const VocabularyFormat& format,
                                            const TableType& type) {
  ASSIGN_OR_RETURN(std::string text, ReadFile(path));
  absl::StatusOr<TableEntries> entries = Parse(std::move(text), format, type);
  if (!entries.ok()) return WithContext(entries.status(), "'" + path + "'");
  return entries;
}

}  // namespace runnel
