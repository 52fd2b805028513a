#include "common_runtime/formats/file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>

#include "absl/strings/str_cat.h"
#include "framework/base/errors.h"

namespace runnel {
namespace {

absl::Status SystemError(std::string_view action, const std::string& path) {
  return absl::ErrnoToStatus(errno, absl::StrCat("cannot ", action, " '", path, "'"));
}

bool WriteAll(int descriptor, std::span<const std::string_view> pieces) {
  for (std::string_view rest : pieces) {
    while (!rest.empty()) {
      const ssize_t written = write(descriptor, rest.data(), rest.size());
      if (written < 0 && errno != EINTR) return false;
      if (written > 0) rest.remove_prefix(written);
    }
  }
  return true;
}

// The next two functions do without renameat2's flags, which NFS and some other file systems lack.
// Each returns whether it succeeded, and leaves the reason in errno if not.
bool RenameIfAbsent(const char* from, const char* to) {
  // A hard link is atomic too, but neither a folder nor every file system can have one.
  if (link(from, to) == 0) return unlink(from) == 0;
  if (struct stat facts = {}; lstat(to, &facts) != 0) return rename(from, to) == 0;
  errno = EEXIST;
  return false;
}

bool SwapInSteps(const char* from, const char* to) {
  const std::string aside = absl::StrCat(to, ".replaced-", syscall(SYS_gettid));
  if (rename(to, aside.c_str()) != 0) return false;
  if (rename(from, to) == 0) return rename(aside.c_str(), from) == 0;
  const int reason = errno;
  rename(aside.c_str(), to);
  errno = reason;
  return false;
}

}  // namespace

absl::StatusOr<File> File::Open(const std::string& path) {
  // Without O_NONBLOCK, opening a named pipe would wait for a writer.
  File file(path, open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  struct stat facts = {};
  if (file.descriptor_ < 0 || fstat(file.descriptor_, &facts) != 0)
    return SystemError("open", path);
  if (!S_ISREG(facts.st_mode)) return InvalidArgument("'%s' is not a regular file", path);
  file.size_ = facts.st_size;
  return file;
}

File::~File() {
  if (descriptor_ >= 0) close(descriptor_);
}

absl::Status File::CheckRange(int64_t offset, int64_t bytes) const {
  if (offset >= 0 && bytes >= 0 && bytes <= size_ - offset) return absl::OkStatus();
  return DataLoss("'%s' has %d bytes, but %d are expected at offset %d; copy or download it again",
                  path_, size_, bytes, offset);
}

absl::Status File::Read(int64_t offset, int64_t bytes, void* into) const {
  RETURN_IF_ERROR(CheckRange(offset, bytes));
  for (int64_t done = 0; done < bytes;) {
    const ssize_t got =
        pread(descriptor_, static_cast<char*>(into) + done, bytes - done, offset + done);
    if (got < 0 && errno != EINTR) return SystemError("read", path_);
    if (got == 0) return DataLoss("'%s' was cut short while it was being read", path_);
    if (got > 0) done += got;
  }
  return absl::OkStatus();
}

absl::StatusOr<std::string> ReadFile(const std::string& path) {
  ASSIGN_OR_RETURN(const File file, File::Open(path));
  if (file.size() > kMaxWholeFileBytes)
    return InvalidArgument("'%s' is over the limit of 2 GiB", path);
  std::string contents(file.size(), '\0');
  RETURN_IF_ERROR(file.Read(0, file.size(), contents.data()));
  return contents;
}

absl::Status Rename(const std::string& from, const std::string& to, IfPresent if_present) {
  const unsigned flags = if_present == IfPresent::kFail   ? RENAME_NOREPLACE
                         : if_present == IfPresent::kSwap ? RENAME_EXCHANGE
                                                          : 0;
  bool is_done = renameat2(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), flags) == 0;
  if (!is_done && flags != 0 && (errno == EINVAL || errno == ENOSYS || errno == EOPNOTSUPP)) {
    is_done = if_present == IfPresent::kFail ? RenameIfAbsent(from.c_str(), to.c_str())
                                             : SwapInSteps(from.c_str(), to.c_str());
  }
  return is_done ? absl::OkStatus() : SystemError("write", to);
}

absl::Status WriteFile(const std::string& path, std::string_view contents, IfPresent if_present) {
  return WriteFile(path, std::span(&contents, 1), if_present);
}

absl::Status WriteFile(const std::string& path, std::span<const std::string_view> pieces,
                       IfPresent if_present) {
  // Renaming would remove a pipe or a device rather than write to it.
  if (struct stat facts = {}; stat(path.c_str(), &facts) == 0 && !S_ISREG(facts.st_mode))
    return InvalidArgument("cannot write '%s': it is not a regular file", path);
  const std::string partial = absl::StrCat(path, ".partial-", syscall(SYS_gettid));
  const int descriptor = open(partial.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (descriptor < 0) return SystemError("write", path);
  absl::Status status = WriteAll(descriptor, pieces) && fsync(descriptor) == 0
                            ? Rename(partial, path, if_present)
                            : SystemError("write", path);
  if (!status.ok()) unlink(partial.c_str());
  close(descriptor);
  return status;
}

absl::Status AppendToFile(const std::string& path, std::string_view text) {
  constexpr int kFlags = O_WRONLY | O_APPEND | O_CLOEXEC | O_NONBLOCK;
  int descriptor = open(path.c_str(), kFlags);
  // Following a link that leads nowhere would make a file in a folder that no one has checked.
  if (descriptor < 0 && errno == ENOENT)
    descriptor = open(path.c_str(), kFlags | O_CREAT | O_NOFOLLOW, 0666);
  if (descriptor < 0) return SystemError("write", path);
  absl::Status status =
      WriteAll(descriptor, {&text, 1}) ? absl::OkStatus() : SystemError("write", path);
  close(descriptor);
  return status;
}

absl::Status MakeFolders(const std::string& folder) {
  std::error_code error;
  if (!folder.empty()) std::filesystem::create_directories(folder, error);
  return absl::ErrnoToStatus(error.value(), absl::StrCat("cannot make '", folder, "'"));
}

void RemoveIfEmpty(const std::string& folder) { rmdir(folder.c_str()); }

bool Exists(const std::string& path) { return access(path.c_str(), F_OK) == 0; }

bool IsFolder(const std::string& path) {
  struct stat facts = {};
  return stat(path.c_str(), &facts) == 0 && S_ISDIR(facts.st_mode);
}

std::string FolderOf(std::string_view path) {
  return std::string(path.substr(0, path.rfind('/') + 1));
}

std::string JoinPath(std::string_view folder, std::string_view name) {
  return absl::StrCat(folder, folder.empty() || folder.ends_with('/') ? "" : "/", name);
}

}  // namespace runnel
