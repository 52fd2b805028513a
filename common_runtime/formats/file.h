#ifndef RUNNEL_COMMON_RUNTIME_FORMATS_FILE_H_
#define RUNNEL_COMMON_RUNTIME_FORMATS_FILE_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/statusor.h"

namespace runnel {

// A regular file, open for reading by any number of threads. It is read rather than mapped, since
// a mapped file that someone truncates kills the process.
class File {
 public:
  static absl::StatusOr<File> Open(const std::string& path);

  File(File&& other) noexcept
      : path_(std::move(other.path_)),
        descriptor_(std::exchange(other.descriptor_, -1)),
        size_(other.size_) {}
  ~File();

  const std::string& path() const { return path_; }
  int64_t size() const { return size_; }
  // Returns DATA_LOSS unless the file holds that range.
  absl::Status CheckRange(int64_t offset, int64_t bytes) const;
  absl::Status Read(int64_t offset, int64_t bytes, void* into) const;

 private:
  File(std::string path, int descriptor) : path_(std::move(path)), descriptor_(descriptor) {}

  std::string path_;
  int descriptor_;
  int64_t size_ = 0;
};

// The most that Protobuf can parse, and so the limit for any file that is read whole.
inline constexpr int64_t kMaxWholeFileBytes = (int64_t{1} << 31) - 1;

absl::StatusOr<std::string> ReadFile(const std::string& path);

enum class IfPresent : uint8_t { kFail, kReplace, kSwap };

// Renames a file or a folder, atomically where the file system allows.
absl::Status Rename(const std::string& from, const std::string& to, IfPresent if_present);

// Writes a file so that readers see the old contents or the new, never a part.
absl::Status WriteFile(const std::string& path, std::string_view contents,
                       IfPresent if_present = IfPresent::kReplace);
absl::Status WriteFile(const std::string& path, std::span<const std::string_view> pieces,
                       IfPresent if_present = IfPresent::kReplace);

// Appends to a file, which is created if it is missing.
absl::Status AppendToFile(const std::string& path, std::string_view text);

// Makes whichever of the folder and its ancestors are missing.
absl::Status MakeFolders(const std::string& folder);
void RemoveIfEmpty(const std::string& folder);

bool Exists(const std::string& path);
bool IsFolder(const std::string& path);
// Returns the folder part of `path`, which is empty for a bare name.
std::string FolderOf(std::string_view path);
std::string JoinPath(std::string_view folder, std::string_view name);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_FORMATS_FILE_H_
