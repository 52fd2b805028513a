#include "common_runtime/formats/message.h"

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "common_runtime/formats/file.h"
#include "framework/base/errors.h"
#include "framework/proto/schema.h"
#include "google/protobuf/dynamic_message.h"
#include "google/protobuf/empty.pb.h"
#include "google/protobuf/io/tokenizer.h"
#include "google/protobuf/io/zero_copy_stream_impl_lite.h"
#include "google/protobuf/message.h"
#include "google/protobuf/text_format.h"

namespace runnel {
namespace {

constexpr std::string_view kPackage = "runnel.proto.";

// Streams a file into Protobuf, so that its bytes need not be held beside the message that they
// become.
class FileReader final : public google::protobuf::io::CopyingInputStream {
 public:
  explicit FileReader(const File& file) : file_(file) {}

  int Read(void* buffer, int size) override {
    size = static_cast<int>(std::min<int64_t>(size, file_.size() - offset_));
    status_ = file_.Read(offset_, size, buffer);
    offset_ += size;
    return status_.ok() ? size : -1;
  }
  const absl::Status& status() const { return status_; }

 private:
  const File& file_;
  int64_t offset_ = 0;
  absl::Status status_;
};

absl::Status NotBinary(std::string_view what, const google::protobuf::MessageLite& message) {
  return InvalidArgument("%s is not a binary %s: it is damaged, cut short, or of another format",
                         what, absl::StripPrefix(message.GetTypeName(), kPackage));
}

class FirstError final : public google::protobuf::io::ErrorCollector {
 public:
  void RecordError(int line, int column, std::string_view message) override {
    if (text.empty())
      text = absl::StrCat("line ", line + 1, ", column ", column + 1, ": ", message);
  }

  std::string text;
};

// Finds Runnel's message type for an Any, whose contents a text file spells out under TensorFlow's
// name for the type.
class OwnTypeFinder final : public google::protobuf::TextFormat::Finder {
 public:
  const google::protobuf::Descriptor* FindAnyType(const google::protobuf::Message& /*any*/,
                                                  const std::string& /*prefix*/,
                                                  const std::string& name) const override {
    const auto* own = WireSchema().FindMessageTypeByName(
        absl::StrCat(kPackage, absl::StripPrefix(name, "tensorflow.")));
    return own != nullptr ? own : google::protobuf::Empty::descriptor();
  }
};

absl::Status FromText(std::string_view text, std::string_view what, bool skips_unknown_fields,
                      google::protobuf::Message& message) {
  // Protobuf sets the same limit for binary messages.
  constexpr int kMaxNesting = 100;
  FirstError error;
  google::protobuf::TextFormat::Parser parser;
  parser.RecordErrorsTo(&error);
  const OwnTypeFinder finder;
  parser.SetFinder(&finder);
  parser.AllowUnknownField(skips_unknown_fields);
  parser.SetRecursionLimit(kMaxNesting);
  if (parser.ParseFromString(absl::StripPrefix(text, "\xEF\xBB\xBF"), &message))
    return absl::OkStatus();
  return InvalidArgument("%s is not a text %s: %s", what, message.GetDescriptor()->name(),
                         error.text);
}

}  // namespace

absl::Status ParseBinary(std::string_view bytes, std::string_view what,
                         google::protobuf::MessageLite& message) {
  if (std::ssize(bytes) <= kMaxWholeFileBytes && message.ParseFromString(bytes))
    return absl::OkStatus();
  return NotBinary(what, message);
}

absl::Status ParseText(std::string_view text, std::string_view what,
                       google::protobuf::MessageLite& message) {
  if (auto* full = dynamic_cast<google::protobuf::Message*>(&message))
    return FromText(text, what, /*skips_unknown_fields=*/true, *full);
  // Text needs reflection, which the lite messages of framework/proto lack.
  google::protobuf::DynamicMessageFactory factory;
  const std::unique_ptr<google::protobuf::Message> reflective(
      factory.GetPrototype(WireSchema().FindMessageTypeByName(message.GetTypeName()))->New());
  RETURN_IF_ERROR(FromText(text, what, /*skips_unknown_fields=*/true, *reflective));
  return ParseBinary(reflective->SerializeAsString(), what, message);
}

absl::Status ParseStrictText(std::string_view text, std::string_view what,
                             google::protobuf::Message& message) {
  return FromText(text, what, /*skips_unknown_fields=*/false, message);
}

absl::Status ReadMessage(const std::string& path, google::protobuf::MessageLite& message) {
  constexpr std::string_view kLfsPointer = "version https://git-lfs";
  ASSIGN_OR_RETURN(const File file, File::Open(path));
  if (file.size() > kMaxWholeFileBytes)
    return InvalidArgument("'%s' is over the limit of 2 GiB", path);
  if (file.size() == 0) return DataLoss("'%s' is empty; copy or export the model again", path);
  std::string start(kLfsPointer.size(), '\0');
  if (file.Read(0, std::ssize(start), start.data()).ok() && start == kLfsPointer) {
    return DataLoss("'%s' is a Git LFS pointer; run `git lfs pull` to get the file itself", path);
  }
  const std::string what = absl::StrCat("'", path, "'");
  if (absl::EndsWithIgnoreCase(path, "txt")) {
    ASSIGN_OR_RETURN(const std::string text, ReadFile(path));
    return ParseText(text, what, message);
  }
  FileReader reader(file);
  google::protobuf::io::CopyingInputStreamAdaptor stream(&reader, /*block_size=*/64 << 10);
  const bool is_parsed = message.ParseFromZeroCopyStream(&stream);
  RETURN_IF_ERROR(reader.status());
  return is_parsed ? absl::OkStatus() : NotBinary(what, message);
}

}  // namespace runnel
