#include <bitset>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "framework/base/errors.h"
#include "framework/execution/kernel_registry.h"
#include "kernels/cpu/strings/last_compiled.h"
#include "kernels/cpu/text/batch.h"
#include "kernels/cpu/text/family.h"
#include "re2/re2.h"

namespace runnel {
namespace {

absl::Status CheckPattern(const RE2& regex) {
  if (regex.ok()) return absl::OkStatus();
  return InvalidArgument("invalid pattern '%s': %s", regex.pattern(), regex.error());
}

// Whether each alternative of `pattern` is one character or class, perhaps with a `+`, as in BERT's
// "\s+|[!-/]|\p{P}". The first character of a match then settles which characters may follow it.
bool IsChoiceOfClasses(std::string_view pattern) {
  static constexpr LazyRE2 kChoice = {
      R"((?:(?:\\[dfnrstvwDSW[:punct:]]|\\[pPx]\{\w+\}|\[(?:[^\]\\]|\\.)+\]|[^\\\[\]().|*+?{}^$]))"
      R"(\+?\|)+)"};
  return RE2::FullMatch(absl::StrCat(pattern, "|"), *kChoice);
}

// Finds the delimiters, which are what the first group of a pattern matches.
class DelimiterFinder {
 public:
  struct Match {
    std::string_view whole;
    std::string_view delimiter;
  };

  // TensorFlow Text puts the whole pattern in a group. Without it, RE2 needs only its DFA, and not
  // the much slower engines that track groups.
  explicit DelimiterFinder(std::string_view pattern) {
    if (pattern.starts_with('(') && pattern.ends_with(')'))
      regex_.emplace(pattern.substr(1, pattern.size() - 2), RE2::Quiet);
    if (!regex_.has_value() || !regex_->ok()) {
      regex_.emplace(pattern, RE2::Quiet);
      group_ = 1;
    } else if (IsChoiceOfClasses(regex_->pattern())) {
      TabulateAscii();
    }
  }

  const RE2& regex() const { return *regex_; }

  std::optional<Match> Find(std::string_view text) const {
    if (!runs_.empty()) {
      size_t start = 0;
      while (start < text.size() && absl::ascii_isascii(text[start]) && !starts_run_[text[start]])
        ++start;
      if (start == text.size()) return std::nullopt;
      text.remove_prefix(start);
      if (const size_t length = AsciiRunLength(text))
        return Match{text.substr(0, length), text.substr(0, length)};
    }
    std::string_view groups[2];
    if (regex_->NumberOfCapturingGroups() < group_ ||
        !regex_->Match(text, 0, text.size(), RE2::UNANCHORED, groups, group_ + 1))
      return std::nullopt;
    return Match{groups[0], groups[groups[group_].data() == nullptr ? 0 : group_]};
  }

 private:
  // Asks RE2 once about each ASCII character, since a call for each word costs more than the rest
  // of a tokenizer.
  void TabulateAscii() {
    const auto matches = [&](std::initializer_list<char> bytes) {
      std::string_view text(bytes.begin(), bytes.size()), match;
      return regex_->Match(text, 0, text.size(), RE2::ANCHOR_START, &match, 1) && match == text;
    };
    runs_.resize(128);
    for (int first = 0; first < 128; ++first) {
      const auto byte = static_cast<char>(first);
      starts_run_[first] = matches({byte});
      if (!matches({byte, byte})) continue;
      for (int next = 0; next < 128; ++next)
        runs_[first][next] = matches({byte, static_cast<char>(next)});
    }
  }

  // The length of the delimiter that begins `text`, or 0 if that depends on more than ASCII.
  size_t AsciiRunLength(std::string_view text) const {
    if (!absl::ascii_isascii(text[0])) return 0;
    const std::bitset<128>& run = runs_[text[0]];
    size_t length = 1;
    for (; run[text[0]] && length < text.size(); ++length) {
      if (!absl::ascii_isascii(text[length])) return 0;
      if (!run[text[length]]) break;
    }
    return length;
  }

  std::optional<RE2> regex_;
  int group_ = 0;
  std::bitset<128> starts_run_;
  std::vector<std::bitset<128>> runs_;  // What may follow each first byte. Empty without a table.
};

// Says which delimiters are tokens too. Most are a single byte, for which it has a table.
class DelimiterFilter {
 public:
  explicit DelimiterFilter(std::string_view pattern) : regex_(pattern, RE2::Quiet) {
    for (int byte = 0; byte < 256 && regex_.ok(); ++byte)
      keeps_byte_[byte] = Matches(std::string(1, static_cast<char>(byte)));
  }

  const RE2& regex() const { return regex_; }

  bool Keeps(std::string_view delimiter) const {
    return delimiter.size() == 1 ? keeps_byte_[static_cast<uint8_t>(delimiter[0])]
                                 : Matches(delimiter);
  }

 private:
  bool Matches(std::string_view text) const {
    return !regex_.pattern().empty() && RE2::FullMatch(text, regex_);
  }

  RE2 regex_;
  std::bitset<256> keeps_byte_;
};

// Each search sees only the rest of the text, so `^` matches after every delimiter.
absl::Status Split(const DelimiterFinder& finder, const DelimiterFilter& filter,
                   std::string_view text, Tokens& tokens) {
  int64_t position = 0;
  while (const std::optional<DelimiterFinder::Match> match = finder.Find(text.substr(position))) {
    const int64_t start = match->delimiter.data() - text.data();
    const int64_t next = match->whole.data() - text.data() + std::ssize(match->whole);
    if (next == position) {
      return InvalidArgument("the delimiter '%s' matches an empty string, and so never advances",
                             finder.regex().pattern());
    }
    if (start > position) tokens.AddSlice(text, position, start);
    if (filter.Keeps(match->delimiter))
      tokens.AddSlice(text, start, start + std::ssize(match->delimiter));
    position = next;
  }
  if (position < std::ssize(text)) tokens.AddSlice(text, position, std::ssize(text));
  return absl::OkStatus();
}

class RegexSplitKernel final : public Kernel {
 public:
  RegexSplitKernel() : Kernel(Outputs::kSetByKernel) {}

  absl::Status Run(KernelContext& c) const override {
    const auto finder = finder_.Get(c.input(1).scalar<std::string>());
    const auto filter = filter_.Get(c.input(2).scalar<std::string>());
    RETURN_IF_ERROR(CheckPattern(finder->regex()));
    RETURN_IF_ERROR(CheckPattern(filter->regex()));
    const std::string* texts = c.input(0).data<std::string>();
    return OutputTokens(c, c.input(0), /*nanoseconds_per_byte=*/25,
                        {Column::kTexts, Column::kStarts, Column::kEnds, Column::kSplits},
                        [&](int64_t i, Tokens& tokens) {
                          // TensorFlow Text reads each string only up to its first NUL.
                          return Split(*finder, *filter, texts[i].c_str(), tokens);
                        });
  }

 private:
  mutable LastCompiled<DelimiterFinder> finder_;
  mutable LastCompiled<DelimiterFilter> filter_;
};

}  // namespace

void RegisterRegexSplitKernel(KernelRegistry& kernels) {
  kernels.AddFactory("RegexSplitWithOffsets",
                     [](const Node& /*node*/) { return std::make_unique<RegexSplitKernel>(); });
}

}  // namespace runnel
