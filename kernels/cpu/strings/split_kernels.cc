#include <algorithm>
#include <array>
#include <limits>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/strings/ascii.h"
#include "framework/base/errors.h"
#include "framework/execution/kernel_registry.h"
#include "kernels/cpu/grouping/rows.h"
#include "kernels/cpu/strings/family.h"

namespace runnel {

namespace {

using Tokens = std::vector<std::string_view>;

// The outputs are a sparse matrix, with a row of the tokens that `split` appends for each string.
absl::Status SplitEach(KernelContext& c, absl::FunctionRef<void(std::string_view, Tokens&)> split) {
  Tokens tokens;
  std::vector<int64_t> lengths;
  for (const std::string& text : c.input(0).flat<std::string>()) {
    const int64_t before = std::ssize(tokens);
    split(text, tokens);
    lengths.push_back(std::ssize(tokens) - before);
  }
  RETURN_IF_ERROR(c.AllocateOutput(0, {std::ssize(tokens), 2}));
  RETURN_IF_ERROR(c.AllocateOutput(1, {std::ssize(tokens)}));
  std::ranges::copy(tokens, c.output(1).data<std::string>());
  int64_t* index = c.output(0).data<int64_t>();
  for (int64_t row = 0; row < std::ssize(lengths); ++row) {
    for (int64_t column = 0; column < lengths[row]; ++column) {
      *index++ = row;
      *index++ = column;
    }
  }
  return OutputInts(c, 2,
                    Ints{std::ssize(lengths), lengths.empty() ? 0 : std::ranges::max(lengths)});
}

absl::Status SplitAtAnyByte(KernelContext& c) {
  const std::string& delimiters = c.input(1).scalar<std::string>();
  if (delimiters.empty()) {
    return SplitEach(c, [](std::string_view text, Tokens& tokens) {
      for (const char& byte : text) tokens.emplace_back(&byte, 1);
    });
  }
  std::array<bool, 256> is_delimiter = {};
  for (const uint8_t byte : delimiters) is_delimiter[byte] = true;
  const bool keeps_empty = !c.attr("skip_empty").boolean();
  return SplitEach(c, [&](std::string_view text, Tokens& tokens) {
    for (size_t begin = 0, end = 0; !text.empty() && end <= text.size(); ++end) {
      if (end < text.size() && !is_delimiter[static_cast<uint8_t>(text[end])]) continue;
      if (end > begin || keeps_empty) tokens.push_back(text.substr(begin, end - begin));
      begin = end + 1;
    }
  });
}

void SplitAtWhiteSpace(std::string_view text, int64_t cuts, Tokens& tokens) {
  text = absl::StripLeadingAsciiWhitespace(text);
  for (; cuts > 0 && !text.empty(); --cuts) {
    tokens.emplace_back(text.begin(), std::ranges::find_if(text, absl::ascii_isspace));
    text = absl::StripLeadingAsciiWhitespace(text.substr(tokens.back().size()));
  }
  if (cuts == 0) tokens.push_back(text);
}

void SplitAt(std::string_view separator, std::string_view text, int64_t cuts, Tokens& tokens) {
  for (; cuts > 0; --cuts) {
    const size_t end = text.find(separator);
    if (end == std::string_view::npos) break;
    tokens.push_back(text.substr(0, end));
    text.remove_prefix(end + separator.size());
  }
  tokens.push_back(text);
}

absl::Status SplitAtSeparator(KernelContext& c) {
  const std::string& separator = c.input(1).scalar<std::string>();
  const int64_t limit = c.attr("maxsplit").integer();
  const int64_t cuts = limit < 0 ? std::numeric_limits<int64_t>::max() : limit;
  return SplitEach(c, [&](std::string_view text, Tokens& tokens) {
    if (separator.empty() && cuts > 0) return SplitAtWhiteSpace(text, cuts, tokens);
    SplitAt(separator, text, cuts, tokens);
  });
}

}  // namespace

void RegisterSplitKernels(KernelRegistry& kernels) {
  kernels.Add("StringSplit", SplitAtAnyByte, Outputs::kSetByKernel);
  kernels.Add("StringSplitV2", SplitAtSeparator, Outputs::kSetByKernel);
}

}  // namespace runnel
