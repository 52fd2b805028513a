#ifndef RUNNEL_KERNELS_CPU_LOOKUP_VOCABULARY_FILE_H_
#define RUNNEL_KERNELS_CPU_LOOKUP_VOCABULARY_FILE_H_

#include <cstdint>
#include <string>

#include "absl/status/statusor.h"
#include "kernels/cpu/lookup/lookup_table.h"

namespace runnel {

// How the lines of a text file give a table's entries.
struct VocabularyFormat {
  // What a column may be, other than an index.
  static constexpr int64_t kLineNumber = -1;
  static constexpr int64_t kWholeLine = -2;

  int64_t key_column;
  int64_t value_column;
  char delimiter;
  int64_t lines;   // How many to read, or -1 for all.
  int64_t offset;  // The number of the first line.
};

absl::StatusOr<TableEntries> ReadVocabulary(const std::string& path, const VocabularyFormat& format,
                                            const TableType& type);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_LOOKUP_VOCABULARY_FILE_H_
