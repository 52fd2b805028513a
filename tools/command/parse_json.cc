#include "tools/command/parse_json.h"

#include <deque>
#include <limits>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_format.h"
#include "framework/errors.h"
#include "framework/shape.h"

namespace runnel {
namespace {

using Json = nlohmann::json;

// The library takes only standard JSON, so the rest is disguised on its way through. A bare NaN or
// infinity becomes null. A byte that is not ASCII becomes kMark and two hexadecimal digits.
struct StandardText {
  static constexpr char kMark = '\x01';
  static constexpr std::string_view kEscapedMark = "\\u0001";

  explicit StandardText(std::string_view rest) {
    while (!rest.empty()) rest.remove_prefix(rest[0] == '"' ? AddString(rest) : AddOther(rest));
  }

  static void RestoreBytes(std::string& text) {
    size_t kept = 0;
    for (size_t i = 0; i < text.size(); ++i) {
      const bool is_marked = text[i] == kMark;
      text[kept++] =
          is_marked ? static_cast<char>(std::stoi(text.substr(i + 1, 2), nullptr, 16)) : text[i];
      if (is_marked) i += 2;
    }
    text.resize(kept);
  }

  std::string text;
  std::deque<Json> nulls;  // What each null in `text` stands for.

 private:
  // These two take from the start of `rest`, and return how much they took.
  size_t AddString(std::string_view rest) {
    text += '"';
    for (size_t i = 1; i < rest.size(); ++i) {
      const auto byte = static_cast<unsigned char>(rest[i]);
      if (rest.substr(i).starts_with(kEscapedMark)) {
        absl::StrAppendFormat(&text, "%s%02x", kEscapedMark, kMark);
        i += kEscapedMark.size() - 1;
      } else if (byte >= 0x80) {
        absl::StrAppendFormat(&text, "%s%02x", kEscapedMark, byte);
      } else {
        text += rest[i];
        if (byte == '"') return i + 1;
        if (byte == '\\' && i + 1 < rest.size()) text += rest[++i];
      }
    }
    return rest.size();
  }

  size_t AddOther(std::string_view rest) {
    constexpr double kInfinity = std::numeric_limits<double>::infinity();
    const size_t sign = rest[0] == '-' ? 1 : 0;
    for (const std::string_view word : {"NaN", "Infinity", "Inf"}) {
      if (!rest.substr(sign).starts_with(word)) continue;
      const double magnitude = word == "NaN" ? std::numeric_limits<double>::quiet_NaN() : kInfinity;
      nulls.emplace_back(sign == 1 ? -magnitude : magnitude);
      text += "null";
      return sign + word.size();
    }
    if (rest.starts_with("null")) nulls.emplace_back();
    text += rest[0];
    return 1;
  }
};

// The library's own parser with a callback, which could make the same checks, takes time in the
// square of the number of objects in a list.
class Builder final : public nlohmann::json_sax<Json> {
 public:
  explicit Builder(std::deque<Json> nulls) : nulls_(std::move(nulls)) {}

  absl::StatusOr<Json> Finish() {
    RETURN_IF_ERROR(error_);
    return std::move(root_);
  }

  bool null() override {
    Place(std::move(nulls_.front()));
    nulls_.pop_front();
    return true;
  }
  bool boolean(bool value) override { return Place(value) != nullptr; }
  bool number_integer(int64_t value) override { return Place(value) != nullptr; }
  bool number_unsigned(uint64_t value) override { return Place(value) != nullptr; }
  bool number_float(double value, const std::string& /*text*/) override {
    return Place(value) != nullptr;
  }
  bool string(std::string& value) override {
    StandardText::RestoreBytes(value);
    return Place(std::move(value)) != nullptr;
  }
  bool binary(Json::binary_t& value) override { return Place(std::move(value)) != nullptr; }
  bool start_object(size_t /*size*/) override { return Open(Json::object()); }
  bool end_object() override { return end_array(); }
  bool start_array(size_t /*size*/) override { return Open(Json::array()); }
  bool end_array() override {
    open_.pop_back();
    return true;
  }
  bool key(std::string& name) override {
    StandardText::RestoreBytes(name);
    if (open_.back()->contains(name)) error_ = InvalidArgument("'%s' is given twice", name);
    member_ = &(*open_.back())[name];
    return error_.ok();
  }
  bool parse_error(size_t /*position*/, const std::string& /*token*/,
                   const Json::exception& error) override {
    const std::string_view reason = error.what();
    error_ = InvalidArgument("not JSON: %s", reason.substr(reason.find("] ") + 2));
    return false;
  }

 private:
  Json* Place(Json value) {
    Json& place = open_.empty()              ? root_
                  : open_.back()->is_array() ? open_.back()->emplace_back()
                                             : *member_;
    place = std::move(value);
    return &place;
  }

  bool Open(Json container) {
    open_.push_back(Place(std::move(container)));
    if (open_.size() > kMaxRank)
      error_ = InvalidArgument("the JSON is nested more than %d deep", kMaxRank);
    return error_.ok();
  }

  std::deque<Json> nulls_;
  Json root_;
  std::vector<Json*> open_;  // The lists and objects that have not ended, the outermost first.
  Json* member_ = nullptr;   // Where the value of the last key goes.
  absl::Status error_;
};

}  // namespace

absl::StatusOr<Json> ParseJson(std::string_view text) {
  StandardText standard(text);
  Builder builder(std::move(standard.nulls));
  Json::sax_parse(standard.text, &builder);
  return builder.Finish();
}

}  // namespace runnel
