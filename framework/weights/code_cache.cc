#include "framework/weights/code_cache.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <random>
#include <tuple>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/synchronization/mutex.h"
#include "crc32c/crc32c.h"
#include "framework/base/errors.h"
#include "framework/base/log.h"
#include "framework/memory/allocator.h"
#include "framework/weights/build_id.h"

namespace runnel {
namespace {

// The cache deletes no file without this ending, since the folder may hold the user's own too.
constexpr std::string_view kSuffix = ".runnel-cache";

// A cache file holds the elements, which thus start on a page boundary, and then the key, the note
// and this trailer.
struct Trailer {
  int64_t element_bytes, key_bytes, note_bytes;
  DataType dtype;
  uint32_t checksum;  // The checksum covers all the bytes that precede it.
};

// Reserves whole pages, over which Find maps a file.
class PageAllocator final : public Allocator {
 public:
  void* Allocate(size_t bytes) override {
    void* const pages = mmap(nullptr, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return pages == MAP_FAILED ? nullptr : pages;
  }
  void Deallocate(void* data, size_t bytes) override { munmap(data, bytes); }
  bool host_accessible() const override { return true; }
};

bool OthersCanWrite(const struct stat& facts) {
  return (facts.st_uid != geteuid() && facts.st_uid != 0) ||
         (facts.st_mode & (S_IWGRP | S_IWOTH)) != 0;
}

uint32_t ChecksumOf(std::string_view elements, std::string_view text, const Trailer& trailer) {
  uint32_t crc = 0;
  for (const std::string_view piece :
       {elements, text, {reinterpret_cast<const char*>(&trailer), offsetof(Trailer, checksum)}})
    crc = crc32c::Extend(crc, reinterpret_cast<const uint8_t*>(piece.data()), piece.size());
  return crc;
}

std::string FileNameOf(std::string_view key) {
  return absl::StrCat(absl::Hex(std::hash<std::string_view>()(key), absl::kZeroPad16), kSuffix);
}

bool ReadAt(int file, int64_t offset, void* into, size_t bytes) {
  return std::cmp_equal(pread(file, into, bytes, offset), bytes);
}

bool WriteAll(int file, std::initializer_list<std::string_view> pieces) {
  for (std::string_view rest : pieces) {
    while (!rest.empty()) {
      const ssize_t written = write(file, rest.data(), rest.size());
      if (written < 0 && errno != EINTR) return false;
      if (written > 0) rest.remove_prefix(written);
    }
  }
  return true;
}

// Returns a tensor without a value if the file cannot be mapped.
Tensor MapElements(int file, const Trailer& trailer) {
  static auto* const pages = new PageAllocator;
  if (!kPlainTypes.contains(trailer.dtype)) return {};
  const auto size = trailer.element_bytes / static_cast<int64_t>(ElementSize(trailer.dtype));
  Tensor elements = Tensor::Allocate(trailer.dtype, {size}, *pages).value_or(Tensor());
  const bool is_mapped =
      elements.has_value() && mmap(elements.data(), elements.byte_size(), PROT_READ | PROT_WRITE,
                                   MAP_PRIVATE | MAP_FIXED, file, 0) != MAP_FAILED;
  return is_mapped ? elements : Tensor();
}

std::optional<CodeCache::Entry> ReadEntry(int file, const std::string& whole_key) {
  struct stat facts = {};
  if (fstat(file, &facts) != 0 || !S_ISREG(facts.st_mode) || OthersCanWrite(facts))
    return std::nullopt;
  Trailer trailer = {};
  const int64_t end = facts.st_size - int64_t{sizeof(Trailer)};
  if (!ReadAt(file, end, &trailer, sizeof(trailer)) || trailer.key_bytes != std::ssize(whole_key) ||
      trailer.element_bytes < 0 || trailer.element_bytes > end || trailer.note_bytes < 0 ||
      trailer.note_bytes != end - trailer.element_bytes - trailer.key_bytes)
    return std::nullopt;
  std::string text(end - trailer.element_bytes, '\0');
  if (!ReadAt(file, trailer.element_bytes, text.data(), text.size()) ||
      !text.starts_with(whole_key))
    return std::nullopt;
  CodeCache::Entry entry = {text.substr(whole_key.size()),
                            trailer.element_bytes > 0 ? MapElements(file, trailer) : Tensor()};
  if (std::ssize(entry.elements.bytes()) != trailer.element_bytes ||
      ChecksumOf(entry.elements.bytes(), text, trailer) != trailer.checksum)
    return std::nullopt;
  futimens(file, nullptr);  // The time of last use decides which entries are evicted first.
  return entry;
}

}  // namespace

absl::StatusOr<std::shared_ptr<CodeCache>> CodeCache::Open(const std::string& folder,
                                                           int64_t max_bytes) {
  std::filesystem::path path = std::filesystem::path(folder).lexically_normal();
  if (!path.has_filename()) path = path.parent_path();
  std::error_code ignored;
  std::filesystem::create_directories(path.parent_path(), ignored);
  mkdir(path.c_str(), S_IRWXU);
  const int descriptor = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor < 0 && errno == ENOTDIR)
    return InvalidArgument("RUNNEL_CODE_CACHE is '%s', but must be a folder", folder);
  std::shared_ptr<CodeCache> cache(new CodeCache(descriptor, max_bytes));
  struct stat facts = {};
  if (fstat(descriptor, &facts) != 0 || BuildId().empty()) {
    Log([&] {
      return absl::StrCat("there is no code cache, since ",
                          descriptor < 0 ? "its folder cannot be opened"
                                         : "the program was linked without --build-id");
    });
    return nullptr;
  }
  if (OthersCanWrite(facts)) {
    return absl::PermissionDeniedError(absl::StrCat(
        "RUNNEL_CODE_CACHE is '", folder,
        "', which other users can write to, and so could put code in; name a folder that you own, "
        "and run `chmod go-w` on it"));
  }
  return cache;
}

CodeCache::~CodeCache() {
  if (folder_ >= 0) close(folder_);
}

std::optional<CodeCache::Entry> CodeCache::Find(std::string_view key) const {
  const std::string whole_key = absl::StrCat(BuildId(), key);
  // Without O_NONBLOCK, opening a named pipe would wait for a writer.
  const int file = openat(folder_, FileNameOf(whole_key).c_str(),
                          O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
  if (file < 0) return std::nullopt;
  std::optional<Entry> entry = ReadEntry(file, whole_key);
  close(file);
  return entry;
}

void CodeCache::Add(std::string_view key, std::string_view note, const Tensor& elements) {
  const std::string whole_key = absl::StrCat(BuildId(), key), text = absl::StrCat(whole_key, note);
  Trailer trailer = {std::ssize(elements.bytes()), std::ssize(whole_key), std::ssize(note),
                     elements.dtype(), 0};
  const int64_t bytes = trailer.element_bytes + std::ssize(text) + int64_t{sizeof(Trailer)};
  // A write past the limit on a file's size would raise a signal in the host program.
  struct rlimit limit = {};
  if (bytes > max_bytes_ || getrlimit(RLIMIT_FSIZE, &limit) != 0 ||
      std::cmp_greater(bytes, limit.rlim_cur))
    return;
  const std::string partial = absl::StrCat("partial-", std::random_device()(), kSuffix);
  // Weights may be private, so only their owner can read them.
  const int file =
      openat(folder_, partial.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR);
  if (file < 0) return;
  MakeRoom(bytes);
  trailer.checksum = ChecksumOf(elements.bytes(), text, trailer);
  // There is no fsync, since the checksum exposes a file that a crash has left incomplete.
  const bool is_written = WriteAll(
      file, {elements.bytes(), text, {reinterpret_cast<const char*>(&trailer), sizeof(trailer)}});
  if (close(file) != 0 || !is_written ||
      renameat(folder_, partial.c_str(), folder_, FileNameOf(whole_key).c_str()) != 0)
    unlinkat(folder_, partial.c_str(), 0);
}

void CodeCache::MakeRoom(int64_t bytes) {
  const absl::MutexLock lock(mutex_);
  if ((allowance_ -= bytes) >= 0) return;
  DIR* const listing = fdopendir(openat(folder_, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (listing == nullptr) return;
  std::vector<std::tuple<int64_t, int64_t, int64_t, std::string>> files;  // By time of last use.
  int64_t total = bytes;
  while (const dirent* found = readdir(listing)) {
    struct stat facts = {};
    if (!std::string_view(found->d_name).ends_with(kSuffix) ||
        fstatat(folder_, found->d_name, &facts, AT_SYMLINK_NOFOLLOW) != 0)
      continue;
    files.emplace_back(facts.st_mtim.tv_sec, facts.st_mtim.tv_nsec, facts.st_size, found->d_name);
    total += facts.st_size;
  }
  closedir(listing);
  std::ranges::sort(files);
  for (const auto& [seconds, nanoseconds, size, name] : files) {
    if (total > max_bytes_ && unlinkat(folder_, name.c_str(), 0) == 0) total -= size;
  }
  // Other processes write too, so this process measures the folder again after writing a small
  // fraction of the limit.
  allowance_ = std::min(max_bytes_ - total, max_bytes_ / 64);
}

}  // namespace runnel
