#ifndef RUNNEL_KERNELS_CPU_DATA_RECORD_FILE_H_
#define RUNNEL_KERNELS_CPU_DATA_RECORD_FILE_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "common_runtime/formats/file.h"
#include "framework/base/file_access.h"
#include "framework/memory/budget.h"

namespace runnel {

// A file that is read from its start to its end, as records of some format. A plain file is read a
// piece at a time, and a compressed one is inflated whole. What it holds counts against the budget.
class RecordFile {
 public:
  struct Layout {
    int64_t header_bytes = 0, record_bytes = 1, footer_bytes = 0;
    int64_t hop_bytes = 0;  // From the start of one record to the next, if they do not abut.
  };

  // `compression` is empty, "ZLIB" or "GZIP".
  static absl::Status CheckCompression(std::string_view compression);
  static absl::StatusOr<std::unique_ptr<RecordFile>> Open(const FileAccess& access,
                                                          std::string_view path,
                                                          std::string_view compression);

  const std::string& path() const { return file_.path(); }
  int64_t size() const { return size_; }
  int64_t position() const { return position_; }
  void Seek(int64_t position) { position_ = position; }

  // Each of these gives the next record, or nothing at the end.

  // Carriage returns are dropped wherever they are, as in TensorFlow.
  absl::StatusOr<std::optional<std::string>> NextLine();
  // A line, which may end with a carriage return alone, and goes on past any between quotes.
  absl::StatusOr<std::optional<std::string>> NextCsvRecord(char delimiter, bool has_quotes);
  absl::StatusOr<std::optional<std::string>> NextTfRecord();
  // Bytes that make no whole record are passed over.
  absl::StatusOr<std::optional<std::string>> NextFixed(const Layout& layout);

 private:
  explicit RecordFile(File file) : file_(std::move(file)), size_(file_.size()) {}

  absl::Status Inflate(std::string_view compression);
  // The next `bytes` or more, or all that are left if they are fewer. It lasts until the next call.
  absl::StatusOr<std::string_view> Peek(int64_t bytes);

  File file_;
  int64_t size_, position_ = 0;
  std::string window_;  // The bytes from `window_start_` on that are in memory.
  int64_t window_start_ = 0;
  Charge charge_;
};

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_DATA_RECORD_FILE_H_
