#include <memory>
#include <optional>
#include <string>

#include "absl/strings/str_cat.h"
#include "framework/base/errors.h"
#include "framework/execution/kernel_registry.h"
#include "kernels/common/named_resource.h"
#include "kernels/cpu/data/family.h"
#include "kernels/cpu/data/queue.h"
#include "kernels/cpu/data/record_file.h"
#include "kernels/cpu/data/waiting.h"

namespace runnel {

// TensorFlow 1's readers, which take the names of files from a queue and give their records.
namespace {

enum class Format : uint8_t { kIdentity, kWholeFile, kTextLines, kTfRecords, kFixedLength };

class Reader final : public Object {
 public:
  struct Progress {
    std::optional<std::string> path;  // Of the file that is being read.
    std::unique_ptr<RecordFile> file;
    int64_t records_of_file = 0, records = 0, files = 0;
  };

  Reader(Format format, const KernelContext& c)
      : format_(format),
        compression_(c.attr(format == Format::kTfRecords ? "compression_type" : "encoding").text()),
        header_lines_(c.attr("skip_header_lines").integer()),
        layout_{c.attr("header_bytes").integer(), c.attr("record_bytes").integer(),
                c.attr("footer_bytes").integer(), c.attr("hop_bytes").integer()} {}

  absl::Status WithProgress(RunContext& run, absl::FunctionRef<void(Progress&)> use) {
    return turnstile_.Pass(run.limits, [&] {
      use(progress_);
      return absl::OkStatus();
    });
  }

  // Reads from one record to `most`, each as a key and a value. As in TensorFlow, it begins no
  // other file once it has a record.
  absl::Status Read(Queue& paths, int64_t most, RunContext& run, ElementBuffer& records) {
    return turnstile_.Pass(run.limits, [&]() -> absl::Status {
      while (records.size() < most && (progress_.path.has_value() || records.empty())) {
        RETURN_IF_ERROR(run.limits.Check());
        if (!progress_.path.has_value()) RETURN_IF_ERROR(BeginFile(paths, run));
        RETURN_IF_ERROR(ReadRecord(run, records));
      }
      return absl::OkStatus();
    });
  }

 private:
  absl::Status BeginFile(Queue& paths, RunContext& run) {
    ASSIGN_OR_RETURN(const Element element, Queue::Await(paths.Dequeue(), run));
    if (element.size() != 1 || element[0].dtype() != DataType::kString || element[0].size() != 1)
      return InvalidArgument("a reader's queue must hold single strings");
    const auto& path = element[0].scalar<std::string>();
    if (format_ != Format::kIdentity) {
      ASSIGN_OR_RETURN(progress_.file, RecordFile::Open(*run.files, path, compression_));
    }
    progress_.path = path;
    for (progress_.records_of_file = 0; progress_.records_of_file < header_lines_;
         ++progress_.records_of_file) {
      ASSIGN_OR_RETURN(const std::optional<std::string> line, progress_.file->NextLine());
      if (!line.has_value()) break;
    }
    return absl::OkStatus();
  }

  absl::Status ReadRecord(RunContext& run, ElementBuffer& records) {
    std::string key = *progress_.path;
    RecordFile* const file = progress_.file.get();
    absl::StatusOr<std::optional<std::string>> value = key;
    if (format_ == Format::kWholeFile) {
      value = file->NextFixed({.record_bytes = file->size()});
    } else if (format_ == Format::kTextLines) {
      absl::StrAppend(&key, ":", ++progress_.records_of_file);
      value = file->NextLine();
    } else if (format_ == Format::kTfRecords) {
      absl::StrAppend(&key, ":", file->position());
      value = file->NextTfRecord();
    } else if (format_ == Format::kFixedLength) {
      absl::StrAppend(&key, ":", progress_.records_of_file++);
      value = file->NextFixed(layout_);
    }

    const bool has_record = value.ok() && value->has_value();
    if (!has_record || format_ == Format::kIdentity || format_ == Format::kWholeFile)
      progress_ = {.records = progress_.records, .files = progress_.files + 1};
    if (!has_record) return value.status();
    ++progress_.records;
    ASSIGN_OR_RETURN(const Tensor key_tensor, PooledScalar(std::move(key), *run.buffers));
    ASSIGN_OR_RETURN(const Tensor value_tensor, PooledScalar(**std::move(value), *run.buffers));
    return records.PushBack({key_tensor, value_tensor});
  }

  const Format format_;
  const std::string compression_;
  const int64_t header_lines_;
  const RecordFile::Layout layout_;
  Turnstile turnstile_;
  Progress progress_;  // The turnstile guards it.
};

template <Format kFormat>
absl::Status OpenReader(KernelContext& c) {
  for (const char* attr : {"skip_header_lines", "header_bytes", "footer_bytes", "hop_bytes"}) {
    if (c.attr(attr).integer() < 0) return InvalidArgument("%s must not be negative", attr);
  }
  if (kFormat == Format::kFixedLength && c.attr("record_bytes").integer() < 1)
    return InvalidArgument("record_bytes must be positive");
  return OpenNamedResource(c, "reader ",
                           [&] { return ObjectRef(std::make_shared<Reader>(kFormat, c)); });
}

absl::Status Read(KernelContext& c) {
  ASSIGN_OR_RETURN(const auto reader, ResourceOf<Reader>(c.input(0), "reader"));
  ASSIGN_OR_RETURN(const auto paths, ResourceOf<Queue>(c.input(1), "queue"));
  const bool is_batch = c.num_inputs() > 2;
  const int64_t most = is_batch ? c.input(2).IntAt(0) : 1;
  if (most < 1) return InvalidArgument("num_records is %d, but must be positive", most);
  ElementBuffer records;
  RETURN_IF_ERROR(reader->Read(*paths, most, c.run(), records));
  ASSIGN_OR_RETURN(Element outputs, is_batch ? Stack(records, c.buffers()) : records.PopFront());
  for (int i = 0; i < c.num_outputs(); ++i) c.output(i) = std::move(outputs[i]);
  return absl::OkStatus();
}

template <int64_t Reader::Progress::* kCount>
absl::Status Count(KernelContext& c) {
  ASSIGN_OR_RETURN(const auto reader, ResourceOf<Reader>(c.input(0), "reader"));
  return reader->WithProgress(c.run(), [&](Reader::Progress& progress) {
    *c.output(0).data<int64_t>() = progress.*kCount;
  });
}

absl::Status Reset(KernelContext& c) {
  ASSIGN_OR_RETURN(const auto reader, ResourceOf<Reader>(c.input(0), "reader"));
  return reader->WithProgress(c.run(), [](Reader::Progress& progress) { progress = {}; });
}

}  // namespace

void RegisterReaderKernels(KernelRegistry& kernels) {
  const auto add = [&](std::string_view op, KernelFunction function) {
    kernels.Add(op, function, Outputs::kSetByKernel);
  };
  add("IdentityReaderV2", OpenReader<Format::kIdentity>);
  add("WholeFileReaderV2", OpenReader<Format::kWholeFile>);
  add("TextLineReaderV2", OpenReader<Format::kTextLines>);
  add("TFRecordReaderV2", OpenReader<Format::kTfRecords>);
  add("FixedLengthRecordReaderV2", OpenReader<Format::kFixedLength>);
  add("ReaderReadV2", Read);
  add("ReaderReadUpToV2", Read);
  kernels.Add("ReaderNumRecordsProducedV2", Count<&Reader::Progress::records>);
  kernels.Add("ReaderNumWorkUnitsCompletedV2", Count<&Reader::Progress::files>);
  kernels.Add("ReaderResetV2", Reset);
}

}  // namespace runnel
