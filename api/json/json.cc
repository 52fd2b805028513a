#include "api/json/json.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "api/json/quote.h"
#include "framework/base/errors.h"
#include "framework/tensor/shape.h"
#include "rapidjson/error/en.h"
#include "rapidjson/memorystream.h"

// The parser may then keep the stream's position in a register.
template <>
struct rapidjson::StreamTraits<rapidjson::MemoryStream> {
  enum { copyOptimization = 1 };
};

namespace runnel {
namespace {

using rapidjson::SizeType;

// Passes the parser's events to a document, and stops the parser's recursion at a limit.
class DepthLimit {
 public:
  explicit DepthLimit(JsonDocument& document) : document_(document) {}

  bool Null() { return document_.Null(); }
  bool Bool(bool value) { return document_.Bool(value); }
  bool Int(int value) { return document_.Int(value); }
  bool Uint(unsigned value) { return document_.Uint(value); }
  bool Int64(int64_t value) { return document_.Int64(value); }
  bool Uint64(uint64_t value) { return document_.Uint64(value); }
  bool Double(double value) {
    // The parser lets a number just past the largest double spill into the bits of a NaN.
    const bool has_spilled =
        std::isnan(value) && std::bit_cast<uint64_t>(std::abs(value)) !=
                                 std::bit_cast<uint64_t>(std::numeric_limits<double>::quiet_NaN());
    return document_.Double(has_spilled ? std::copysign(HUGE_VAL, value) : value);
  }
  bool RawNumber(const char* text, SizeType size, bool copy) { return String(text, size, copy); }
  bool Key(const char* text, SizeType size, bool copy) { return String(text, size, copy); }
  bool String(const char* text, SizeType size, bool copy) {
    return document_.String(text, size, copy);
  }
  bool StartObject() { return ++depth_ <= kMaxRank && document_.StartObject(); }
  bool StartArray() { return ++depth_ <= kMaxRank && document_.StartArray(); }
  bool EndObject(SizeType size) {
    --depth_;
    return document_.EndObject(size);
  }
  bool EndArray(SizeType size) {
    --depth_;
    return document_.EndArray(size);
  }

 private:
  JsonDocument& document_;
  int depth_ = 0;
};

absl::Status SyntaxError(std::string_view text, size_t offset, std::string_view reason,
                         JsonDialect dialect) {
  if (dialect == JsonDialect::kServing)
    return InvalidArgument("JSON Parse error: %s at offset: %d", reason, offset);
  const std::string_view before = text.substr(0, offset);
  return InvalidArgument("not JSON: parse error at line %d, column %d: %s",
                         std::ranges::count(before, '\n') + 1, before.size() - before.rfind('\n'),
                         reason);
}

constexpr size_t kExcerptBytes = 100;

void AppendExcerpt(const Json& json, std::string& out) {
  if (json.IsString()) {
    out += QuoteJson(TextOf(json).substr(0, kExcerptBytes));
  } else if (json.IsArray()) {
    out += '[';
    for (SizeType i = 0; i < json.Size() && out.size() <= kExcerptBytes; ++i) {
      if (i > 0) out += ", ";
      AppendExcerpt(json[i], out);
    }
    out += ']';
  } else if (json.IsObject()) {
    out += '{';
    for (auto at = json.MemberBegin(); at != json.MemberEnd() && out.size() <= kExcerptBytes;
         ++at) {
      if (at != json.MemberBegin()) out += ", ";
      AppendExcerpt(at->name, out);
      out += ": ";
      AppendExcerpt(at->value, out);
    }
    out += '}';
  } else if (json.IsDouble()) {
    const std::string digits = absl::StrCat(json.GetDouble());
    absl::StrAppend(&out, digits, digits.find_first_of(".en") == std::string::npos ? ".0" : "");
  } else if (json.IsNumber()) {
    out += json.IsInt64() ? absl::StrCat(json.GetInt64()) : absl::StrCat(json.GetUint64());
  } else {
    out += json.IsNull() ? "null" : json.IsTrue() ? "true" : "false";
  }
}

}  // namespace

absl::Status ParseJson(std::string_view text, JsonDialect dialect, JsonDocument& document) {
  constexpr unsigned kFlags = rapidjson::kParseNanAndInfFlag | rapidjson::kParseFullPrecisionFlag |
                              rapidjson::kParseStopWhenDoneFlag;
  text = absl::StripPrefix(text, "\xEF\xBB\xBF");
  if (text.size() > std::numeric_limits<int32_t>::max())
    return InvalidArgument("the JSON is over the limit of 2 GiB");
  rapidjson::MemoryStream stream(text.data(), text.size());
  rapidjson::ParseResult result;
  auto parse = [&](JsonDocument& builder) {
    DepthLimit handler(builder);
    result = rapidjson::Reader().Parse<kFlags>(stream, handler);
    return !result.IsError();
  };
  document.Populate(parse);
  if (result.Code() == rapidjson::kParseErrorTermination) {
    return SyntaxError(text, result.Offset(),
                       absl::StrCat("The JSON is nested more than ", kMaxRank, " deep."), dialect);
  }
  if (result.IsError())
    return SyntaxError(text, result.Offset(), rapidjson::GetParseError_En(result.Code()), dialect);
  if (dialect == JsonDialect::kServing) return absl::OkStatus();
  const size_t rest = text.find_first_not_of(" \t\r\n", stream.Tell());
  return rest == std::string_view::npos
             ? absl::OkStatus()
             : SyntaxError(text, rest, "Text follows the value.", dialect);
}

absl::StatusOr<const Json*> FindMember(const Json& object, std::string_view name) {
  const Json* found = nullptr;
  for (const auto& member : object.GetObject()) {
    if (TextOf(member.name) != name) continue;
    if (found != nullptr) return InvalidArgument("'%s' is given twice", name);
    found = &member.value;
  }
  return found;
}

bool IsBase64Object(const Json& json) {
  return json.IsObject() && json.MemberCount() == 1 && TextOf(json.MemberBegin()->name) == "b64" &&
         json.MemberBegin()->value.IsString();
}

std::string Excerpt(const Json& json) {
  std::string out;
  AppendExcerpt(json, out);
  return out.size() <= kExcerptBytes ? out : ToUtf8(out.substr(0, kExcerptBytes)) + "...";
}

std::string_view TypeNameOf(const Json& json) {
  constexpr std::string_view kNames[] = {"Null",  "False",  "True",  "Object",
                                         "Array", "String", "Number"};
  return kNames[json.GetType()];
}

}  // namespace runnel
