#include "api/serving/protocol/route.h"

#include <algorithm>
#include <charconv>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_format.h"

namespace runnel::serving {
namespace {

using enum Route::Action;

template <typename T>
bool ReadsAs(std::string_view text, int base, T& number) {
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number, base);
  return error == std::errc() && end == text.end();
}

std::string PercentDecode(std::string_view text) {
  std::string out;
  for (size_t i = 0; i < text.size(); ++i) {
    uint8_t byte = 0;
    const bool is_escape =
        text[i] == '%' && i + 2 < text.size() && ReadsAs(text.substr(i + 1, 2), 16, byte);
    out += is_escape ? static_cast<char>(byte) : text[i];
    if (is_escape) i += 2;
  }
  return out;
}

// Reads a path from its start. As in TensorFlow Serving, its fixed words may be in either case.
class Path {
 public:
  explicit Path(std::string_view text) : rest_(text) {}

  bool Take(std::string_view word) {
    if (!absl::StartsWithIgnoreCase(rest_, word)) return false;
    rest_.remove_prefix(word.size());
    return true;
  }
  bool Is(std::string_view word) const { return absl::EqualsIgnoreCase(rest_, word); }
  std::string TakeName() {
    const std::string_view name = rest_.substr(0, rest_.find_first_of("/:?"));
    rest_.remove_prefix(name.size());
    return PercentDecode(name);
  }
  // Takes NAME, NAME/versions/N or NAME/labels/L.
  bool TakeModel(VersionQuery& query) {
    query.name = TakeName();
    if (Take("/versions/")) {
      if (!ReadsAs(TakeName(), 10, query.version.emplace()) || *query.version < 0) return false;
    } else if (Take("/labels/") && query.label.emplace(TakeName()).empty()) {
      return false;
    }
    return !query.name.empty();
  }

 private:
  std::string_view rest_;
};

Route::Action ParseV1(std::string_view method, Path path, VersionQuery& query) {
  if (method == "OPTIONS") return kPreflight;
  if (!path.Take("models/") || !path.TakeModel(query)) return kMalformed;
  if (method == "POST") {
    if (path.Is(":predict")) return kPredict;
    if (path.Is(":classify")) return kClassify;
    if (path.Is(":regress")) return kRegress;
  } else if (method == "GET") {
    if (path.Is("")) return kStatus;
    if (path.Is("/metadata")) return kMetadata;
  }
  return kMalformed;
}

Route::Action ParseV2(std::string_view method, Path path, VersionQuery& query) {
  if (method == "OPTIONS") return kPreflight;
  const bool is_get = method == "GET";
  if (!path.Take("/models/")) {
    if (is_get && (path.Is("") || path.Is("/"))) return kServerMetadata;
    if (is_get && path.Is("/health/live")) return kServerLive;
    if (is_get && path.Is("/health/ready")) return kServerReady;
  } else if (path.TakeModel(query)) {
    if (is_get && path.Is("")) return kInferMetadata;
    if (is_get && path.Is("/ready")) return kModelReady;
    if (method == "POST" && path.Is("/infer")) return kInfer;
  }
  return kUnknown;
}

}  // namespace

Route Route::Parse(std::string_view method, std::string_view target) {
  if (method == "HEAD") method = "GET";
  Route route;
  if (Path path(target); path.Take("/v1/")) {
    route.action = ParseV1(method, path, route.query);
    return route;
  }
  Path path(target.substr(0, target.find('?')));
  if (path.Take("/v2")) {
    route.action = ParseV2(method, path, route.query);
  } else if (method == "GET" && path.Is("/")) {
    route.action = kPage;
  } else if (method == "POST" && path.Take("/trace/")) {
    if (path.Is("start")) route.action = kStartTrace;
    if (path.Is("stop")) route.action = kStopTrace;
  } else if (method == "GET" && path.Take("/examples/") && path.TakeModel(route.query) &&
             path.Take("/signatures/")) {
    route.signature = path.TakeName();
    if (path.Is("")) route.action = kExample;
  }
  return route;
}

std::string PercentEncode(std::string_view text) {
  std::string out;
  for (const unsigned char c : text) {
    if (absl::ascii_isalnum(c) || c == '_' || c == '-' || c == '.') {
      out += static_cast<char>(c);
    } else {
      absl::StrAppendFormat(&out, "%%%02X", c);
    }
  }
  return out;
}

}  // namespace runnel::serving
