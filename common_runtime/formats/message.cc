#include "common_runtime/formats/message.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "common_runtime/formats/file.h"
#include "framework/errors.h"
#include "google/protobuf/empty.pb.h"
#include "google/protobuf/io/tokenizer.h"
#include "google/protobuf/message.h"
#include "google/protobuf/text_format.h"

namespace runnel {
namespace {

class FirstError final : public google::protobuf::io::ErrorCollector {
 public:
  void RecordError(int line, int column, std::string_view message) override {
    if (text.empty())
      text = absl::StrCat("line ", line + 1, ", column ", column + 1, ": ", message);
  }

  std::string text;
};

// Text spells out an Any's contents under TensorFlow's name for their type.
class OwnTypeFinder final : public google::protobuf::TextFormat::Finder {
 public:
  const google::protobuf::Descriptor* FindAnyType(const google::protobuf::Message& /*any*/,
                                                  const std::string& /*prefix*/,
                                                  const std::string& name) const override {
    const auto* own = google::protobuf::DescriptorPool::generated_pool()->FindMessageTypeByName(
        absl::StrCat("runnel.proto.", absl::StripPrefix(name, "tensorflow.")));
    return own != nullptr ? own : google::protobuf::Empty::descriptor();
  }
};

}  // namespace

absl::Status ParseBinary(std::string_view bytes, std::string_view what,
                         google::protobuf::Message& message) {
  if (std::ssize(bytes) <= kMaxWholeFileBytes && message.ParseFromString(bytes))
    return absl::OkStatus();
  return InvalidArgument("%s is not a binary %s: it is damaged, cut short, or of another format",
                         what, message.GetDescriptor()->name());
}

absl::Status ParseText(std::string_view text, std::string_view what,
                       google::protobuf::Message& message) {
  constexpr int kMaxNesting = 100;  // As for binary messages.
  FirstError error;
  google::protobuf::TextFormat::Parser parser;
  parser.RecordErrorsTo(&error);
  const OwnTypeFinder finder;
  parser.SetFinder(&finder);
  parser.AllowUnknownField(true);
  parser.SetRecursionLimit(kMaxNesting);
  if (parser.ParseFromString(absl::StripPrefix(text, "\xEF\xBB\xBF"), &message))
    return absl::OkStatus();
  return InvalidArgument("%s is not a text %s: %s", what, message.GetDescriptor()->name(),
                         error.text);
}

absl::Status ReadMessage(const std::string& path, google::protobuf::Message& message) {
  ASSIGN_OR_RETURN(const std::string contents, ReadFile(path));
  if (contents.empty()) return DataLoss("'%s' is empty; copy or export the model again", path);
  if (contents.starts_with("version https://git-lfs")) {
    return DataLoss("'%s' is a Git LFS pointer; run `git lfs pull` to get the file itself", path);
  }
  const std::string what = absl::StrCat("'", path, "'");
  return path.ends_with("txt") ? ParseText(contents, what, message)
                               : ParseBinary(contents, what, message);
}

}  // namespace runnel
