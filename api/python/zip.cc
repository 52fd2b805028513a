// Usage: zip ARCHIVE FILE...
// The build's environment has no program for this.

#include <cstdio>

#include "miniz/miniz.h"

int main(int argc, char** argv) {
  mz_zip_archive archive{};
  bool is_written = argc > 1 && mz_zip_writer_init_file(&archive, argv[1], 0) != MZ_FALSE;
  for (int i = 2; i < argc && is_written; ++i)
    is_written = mz_zip_writer_add_file(&archive, argv[i], argv[i], nullptr, 0, MZ_DEFAULT_LEVEL) !=
                 MZ_FALSE;
  if (is_written && mz_zip_writer_finalize_archive(&archive) != MZ_FALSE &&
      mz_zip_writer_end(&archive) != MZ_FALSE)
    return 0;
  std::fprintf(stderr, "zip: %s\n", mz_zip_get_error_string(mz_zip_get_last_error(&archive)));
  return 1;
}
