#include <glob.h>

#include <algorithm>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/match.h"
#include "framework/base/errors.h"
#include "kernels/cpu/data/dataset_kernel.h"
#include "kernels/cpu/data/family.h"
#include "kernels/cpu/data/record_file.h"
#include "kernels/cpu/parsing/csv_record.h"
#include "kernels/cpu/strings/parse_element.h"

namespace runnel {

// Datasets of the records of files, and of files' names.
namespace {

using Record = absl::StatusOr<std::optional<std::string>>;

struct RecordFormat {
  // Readies the file of that number. It may be null.
  std::function<absl::Status(RecordFile&, int64_t)> begin = nullptr;
  std::function<Record(RecordFile&)> next;
  // If this is null, an element is the record itself.
  std::function<absl::Status(std::string_view, BufferPool&, Element&)> parse = nullptr;
};

// A file that cannot be read any further is left for the next, in case the error is ignored.
class FileIterator {
 public:
  struct Source {
    Tensor paths;
    std::string compression;
    RecordFormat format;
    FileAccess access;  // That of the run that made the dataset, whoever consumes it.
  };

  explicit FileIterator(std::shared_ptr<const Source> source) : source_(std::move(source)) {}

  Stepped operator()(RunContext& run, Element& element) {
    while (file_ != nullptr || next_file_ < source_->paths.size()) {
      RETURN_IF_ERROR(run.limits.Check());
      if (file_ == nullptr) RETURN_IF_ERROR(OpenNextFile());
      Record record = source_->format.next(*file_);
      if (!record.ok() || !record->has_value()) file_ = nullptr;
      RETURN_IF_ERROR(record.status());
      if (!record->has_value()) continue;
      if (source_->format.parse != nullptr) {
        RETURN_IF_ERROR(
            WithContext(source_->format.parse(**record, *run.buffers, element), file_->path()));
      } else {
        ASSIGN_OR_RETURN(element.emplace_back(), PooledScalar(**std::move(record), *run.buffers));
      }
      return true;
    }
    return false;
  }

 private:
  absl::Status OpenNextFile() {
    const int64_t index = next_file_++;
    ASSIGN_OR_RETURN(std::unique_ptr<RecordFile> file,
                     RecordFile::Open(source_->access, source_->paths.data<std::string>()[index],
                                      source_->compression));
    if (source_->format.begin != nullptr) RETURN_IF_ERROR(source_->format.begin(*file, index));
    file_ = std::move(file);
    return absl::OkStatus();
  }

  std::shared_ptr<const Source> source_;
  int64_t next_file_ = 0;
  std::unique_ptr<RecordFile> file_;
};

absl::StatusOr<Sequence> RecordsOfFiles(const DatasetInputs& in, RecordFormat format) {
  RETURN_IF_ERROR(in.AtLeast("buffer_size", -1).status());
  RETURN_IF_ERROR(RecordFile::CheckCompression(in.text("compression_type")));
  const auto source = std::make_shared<const FileIterator::Source>(
      in.tensor("filenames"), in.text("compression_type"), std::move(format), *in.run().files);
  return Sequence{.open = [source] { return Iterator(FileIterator(source)); }};
}

absl::StatusOr<Sequence> TextLines(const DatasetInputs& in) {
  return RecordsOfFiles(in, {.next = &RecordFile::NextLine});
}

absl::StatusOr<Sequence> TfRecords(const DatasetInputs& in) {
  RecordFormat format = {.next = &RecordFile::NextTfRecord};
  if (!in.has("byte_offsets")) return RecordsOfFiles(in, format);
  const Ints offsets = in.tensor("byte_offsets").ToInts();
  if (std::ssize(offsets) != in.tensor("filenames").size() ||
      std::ranges::any_of(offsets, [](int64_t offset) { return offset < 0; }))
    return InvalidArgument("byte_offsets %s must have one offset for each file",
                           FormatInts(offsets));
  format.begin = [offsets](RecordFile& file, int64_t index) {
    file.Seek(offsets[index]);
    return absl::OkStatus();
  };
  return RecordsOfFiles(in, format);
}

absl::StatusOr<Sequence> FixedLengthRecords(const DatasetInputs& in) {
  RecordFile::Layout layout;
  ASSIGN_OR_RETURN(layout.header_bytes, in.AtLeast("header_bytes", 0));
  ASSIGN_OR_RETURN(layout.record_bytes, in.AtLeast("record_bytes", 1));
  ASSIGN_OR_RETURN(layout.footer_bytes, in.AtLeast("footer_bytes", 0));
  const auto check_size = [layout](RecordFile& file, int64_t /*index*/) {
    const int64_t frame = AddDims(layout.header_bytes, layout.footer_bytes);
    if (frame <= file.size() && (file.size() - frame) % layout.record_bytes == 0)
      return absl::OkStatus();
    return InvalidArgument(
        "'%s' has %d bytes, which are not a header of %d, records of %d and a footer of %d",
        file.path(), file.size(), layout.header_bytes, layout.record_bytes, layout.footer_bytes);
  };
  return RecordsOfFiles(in, {.begin = check_size, .next = [layout](RecordFile& file) {
                               return file.NextFixed(layout);
                             }});
}

absl::StatusOr<Sequence> CsvRecords(const DatasetInputs& in) {
  const std::span<const Tensor> given = in.list("record_defaults");
  for (const Tensor& fallback : given) {
    if (fallback.size() > 1 || !kParsedTypes.contains(fallback.dtype()))
      return InvalidArgument("a default cannot be %s", fallback.Describe());
  }
  const CsvFormat csv = {
      .delimiter = in.text("field_delim"),
      .has_quotes = in.flag("use_quote_delim"),
      .absent = in.text("na_value"),
      .fields = static_cast<int>(given.size()),
      .selected = in.tensor("select_cols").ToInts(),
      .excluded = in.has("exclude_cols") ? in.tensor("exclude_cols").ToInts() : Ints(),
      .blank_record_has_field = true};
  RETURN_IF_ERROR(csv.Check());

  RecordFormat format = {.next = [csv](RecordFile& file) {
    return file.NextCsvRecord(csv.delimiter[0], csv.has_quotes);
  }};
  if (in.flag("header")) {
    format.begin = [next = format.next](RecordFile& file, int64_t /*index*/) -> absl::Status {
      ASSIGN_OR_RETURN(const std::optional<std::string> header, next(file));
      return header.has_value() ? absl::OkStatus()
                                : InvalidArgument("'%s' has no header", file.path());
    };
  }
  format.parse = [csv, defaults = Element(given.begin(), given.end())](
                     std::string_view record, BufferPool& buffers, Element& element) {
    return csv.ForEachField(record, [&](int index, std::string_view text) -> absl::Status {
      ASSIGN_OR_RETURN(element.emplace_back(), buffers.Allocate(defaults[index].dtype(), {}));
      RETURN_IF_ERROR(StoreCsvField(text, defaults[index], element.back(), 0));
      return element.back().ChargeContents();
    });
  };
  return RecordsOfFiles(in, format);
}

// In order. The pattern must lie where the graph may read, and links that lead elsewhere are left
// out.
absl::Status AppendMatches(const std::string& pattern, const FileAccess& access,
                           std::vector<std::string>& paths) {
  ASSIGN_OR_RETURN(std::string local, access.ForReading(pattern));
  // TensorFlow names the working folder where the part before any wildcard names none.
  if (local.find('/') >= local.find_first_of("*?[\\")) local.insert(0, "./");
  glob_t matches = {};
  const absl::Cleanup free_matches = [&] { globfree(&matches); };
  // TensorFlow's wildcards match a leading period too.
  if (glob(local.c_str(), GLOB_PERIOD | GLOB_NOSORT, nullptr, &matches) == GLOB_NOSPACE)
    return NoMemory("the names of files");
  const int64_t first = std::ssize(paths);
  for (const std::string_view path : std::span(matches.gl_pathv, matches.gl_pathc)) {
    const std::string ended = std::string(path) + "/";
    const bool is_alias = absl::StrContains(ended, "/./") && !absl::StrContains(local, "/./");
    if (!is_alias && access.ForReading(path).ok() &&
        absl::StrContains(ended, "/../") == absl::StrContains(local, "/../"))
      paths.emplace_back(path);
  }
  std::sort(paths.begin() + first, paths.end());
  return absl::OkStatus();
}

absl::StatusOr<std::vector<std::string>> Matches(const Tensor& patterns, RunContext& run) {
  std::vector<std::string> paths;
  for (const std::string& pattern : patterns.flat<std::string>()) {
    RETURN_IF_ERROR(run.limits.Check());
    RETURN_IF_ERROR(AppendMatches(pattern, *run.files, paths));
  }
  return paths;
}

absl::Status MatchingFiles(KernelContext& c) {
  if (c.input(0).rank() > 1)
    return InvalidArgument("pattern must be a scalar or a vector, not %v", c.input(0).shape());
  ASSIGN_OR_RETURN(std::vector<std::string> paths, Matches(c.input(0), c.run()));
  std::ranges::sort(paths);
  RETURN_IF_ERROR(c.AllocateOutput(0, {std::ssize(paths)}));
  std::ranges::move(paths, c.output(0).data<std::string>());
  return absl::OkStatus();
}

absl::StatusOr<Sequence> MatchingFilesDataset(const DatasetInputs& in) {
  ASSIGN_OR_RETURN(std::vector<std::string> paths, Matches(in.tensor("patterns"), in.run()));
  // The MatchingFiles op lists folders too, but the dataset does not.
  std::erase_if(paths, [](const std::string& path) {
    std::error_code ignored;
    return std::filesystem::is_directory(path, ignored);
  });
  if (paths.empty()) return NotFound("no file matches the patterns");
  const auto elements = std::make_shared<ElementBuffer>();
  for (std::string& path : paths) {
    ASSIGN_OR_RETURN(const Tensor name, PooledScalar(std::move(path), *in.run().buffers));
    RETURN_IF_ERROR(elements->PushBack({name}));
  }
  return Sequence{.open = [elements] { return IterateOver(elements); }};
}

}  // namespace

void RegisterFileDatasets(KernelRegistry& kernels) {
  AddDatasetKernel(kernels, {"TextLineDataset"}, TextLines);
  AddDatasetKernel(kernels, {"TFRecordDataset", "TFRecordDatasetV2"}, TfRecords);
  AddDatasetKernel(kernels, {"FixedLengthRecordDataset", "FixedLengthRecordDatasetV2"},
                   FixedLengthRecords);
  AddDatasetKernel(kernels, {"CSVDataset", "CSVDatasetV2", "ExperimentalCSVDataset"}, CsvRecords);
  AddDatasetKernel(kernels, {"MatchingFilesDataset", "ExperimentalMatchingFilesDataset"},
                   MatchingFilesDataset);
  kernels.Add("MatchingFiles", MatchingFiles, Outputs::kSetByKernel);
}

}  // namespace runnel
