#include <array>
#include <memory>
#include <utility>

#include "framework/base/errors.h"
#include "minizip/unzip.h"
#include "tools/command/zip_file.h"

namespace runnel {

absl::Status ForEachZipMember(const std::string& path,
                              absl::FunctionRef<absl::Status(const ZipMember&)> visit) {
  const std::unique_ptr<void, decltype(&unzClose)> archive(unzOpen64(path.c_str()), unzClose);
  unz_global_info64 directory;
  if (unzGetGlobalInfo64(archive.get(), &directory) != UNZ_OK) return NotAZipFile(path);
  for (uint64_t i = 0; i < directory.number_entry; ++i) {
    unz_file_info64 facts;
    std::array<char, 512> name = {};
    if ((i > 0 && unzGoToNextFile(archive.get()) != UNZ_OK) ||
        unzGetCurrentFileInfo64(archive.get(), &facts, name.data(), name.size() - 1, nullptr, 0,
                                nullptr, 0) != UNZ_OK)
      return NotAZipFile(path);
    const auto extract = [&](char* to) {
      return unzOpenCurrentFile(archive.get()) == UNZ_OK &&
             std::cmp_equal(unzReadCurrentFile(archive.get(), to, facts.uncompressed_size),
                            facts.uncompressed_size) &&
             unzCloseCurrentFile(archive.get()) == UNZ_OK;
    };
    RETURN_IF_ERROR(visit({name.data(), facts.uncompressed_size, extract}));
  }
  return absl::OkStatus();
}

}  // namespace runnel
