#include <memory>

#include "framework/base/errors.h"
#include "miniz/miniz.h"
#include "tools/command/zip_file.h"

namespace runnel {

absl::Status ForEachZipMember(const std::string& path,
                              absl::FunctionRef<absl::Status(const ZipMember&)> visit) {
  mz_zip_archive archive{};
  if (mz_zip_reader_init_file(&archive, path.c_str(), 0) == MZ_FALSE) return NotAZipFile(path);
  const std::unique_ptr<mz_zip_archive, decltype(&mz_zip_end)> closer(&archive, mz_zip_end);
  for (mz_uint i = 0; i < mz_zip_reader_get_num_files(&archive); ++i) {
    mz_zip_archive_file_stat facts;
    if (mz_zip_reader_file_stat(&archive, i, &facts) == MZ_FALSE) return NotAZipFile(path);
    const auto extract = [&](char* to) {
      return mz_zip_reader_extract_to_mem(&archive, i, to, facts.m_uncomp_size, 0) != MZ_FALSE;
    };
    RETURN_IF_ERROR(visit({facts.m_filename, facts.m_uncomp_size, extract}));
  }
  return absl::OkStatus();
}

}  // namespace runnel
