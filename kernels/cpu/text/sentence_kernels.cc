// Cuts a document into fragments, each of which ends where a sentence might. One op counts in
// tokens, and the other in bytes.

#include <array>
#include <string>
#include <vector>

#include "framework/base/errors.h"
#include "framework/execution/kernel_registry.h"
#include "kernels/cpu/grouping/rows.h"
#include "kernels/cpu/ragged/splits.h"
#include "kernels/cpu/strings/encodings.h"
#include "kernels/cpu/text/family.h"
#include "kernels/cpu/text/punctuation.h"
#include "unicode/uchar.h"

namespace runnel {
namespace {

// The bits of the output fragment_properties.
constexpr int64_t kHasTerminal = 1, kHasSeveralTerminals = 2, kHasCloseBracket = 4,
                  kClosesWholeSentence = 8;
// The bits of the input token_properties.
constexpr int64_t kEmoticon = 0x80, kAcronym = 0x100;

using MarkAt = absl::FunctionRef<Mark(int64_t)>;

// A fragment is any text, then a run of terminal marks, and then a run of closing ones.
struct Fragment {
  int64_t start;
  int64_t terminals = -1;  // Where that run starts, or -1 if the document ends first.
  int64_t closers = -1;
  int64_t end = -1;
  int64_t main_terminal = -1;
  int64_t properties = 0;
};

bool IsPause(const Mark& mark) { return mark.is_ellipsis || mark.is_emoticon; }

Fragment FindFragment(int64_t start, int64_t size, MarkAt mark_at) {
  Fragment fragment = {.start = start, .end = start};
  while (fragment.end < size) {
    const int64_t position = fragment.end;
    const Mark mark = mark_at(position);
    const bool is_terminal = mark.is_terminal || mark.is_emoticon;
    if (fragment.terminals < 0) {
      if (is_terminal || mark.is_acronym) {
        fragment.terminals = position;
        fragment.closers = position + mark.length;
      }
    } else if (is_terminal && fragment.closers == position) {
      fragment.closers += mark.length;
    } else if (!mark.is_close_bracket && !IsPause(mark) && !(is_terminal && mark.is_closing)) {
      break;
    }
    fragment.end += mark.length;
  }
  fragment.main_terminal = fragment.terminals;
  if (fragment.terminals >= 0) fragment.properties = kHasTerminal;
  for (int64_t i = fragment.closers; i >= 0 && i < fragment.end; ++i) {
    if (mark_at(i).is_close_bracket) fragment.properties |= kHasCloseBracket;
  }
  return fragment;
}

// The main terminal mark is the one after the last ellipsis or emoticon, if there is such a mark.
// `pause_at(i)` tells of what comes before position i, or for bytes of what starts there.
void FindMainTerminal(Fragment& fragment, MarkAt pause_at) {
  for (int64_t i = fragment.closers; i > fragment.terminals; --i) {
    if (!IsPause(pause_at(i))) continue;
    if (i < fragment.closers) fragment.main_terminal = i;
    return;
  }
}

void CountTerminals(Fragment& fragment, MarkAt mark_at) {
  for (int64_t i = fragment.terminals; i < fragment.closers;) {
    const Mark mark = mark_at(i);
    if (i > fragment.terminals && mark.is_punctuation && !IsPause(mark))
      fragment.properties |= kHasSeveralTerminals;
    i += IsPause(mark) ? mark.length : 1;
  }
}

// The outputs of both ops.
class FragmentColumns {
 public:
  void StartRow() { columns_.back().push_back(0); }

  void Add(const Fragment& fragment) {
    for (int i = 0; const int64_t value :
                    {fragment.start, fragment.end, fragment.properties, fragment.main_terminal})
      columns_[i++].push_back(value);
    ++columns_.back().back();
  }

  absl::Status Output(KernelContext& c) const {
    for (int i = 0; i < c.num_outputs(); ++i) RETURN_IF_ERROR(OutputInts(c, i, columns_[i]));
    return absl::OkStatus();
  }

 private:
  std::array<std::vector<int64_t>, 5> columns_;
};

absl::StatusOr<std::vector<Mark>> MarksOfTokens(const KernelContext& c) {
  ASSIGN_OR_RETURN(Decoder decoder, Decoder::Open(c.attr("input_encoding").text()));
  std::vector<Mark> marks;
  for (const std::string& word : c.input(3).flat<std::string>()) {
    // This is the code that TensorFlow Text gives.
    if (word.empty()) return Internal("token %d is empty", marks.size());
    const int64_t properties = c.input(4).data<int64_t>()[marks.size()];
    std::string_view rest = word;
    decoder.Restart();
    const int32_t code = word == "..." ? U'\u2026' : decoder.Take(rest);
    Mark& mark = marks.emplace_back(rest.empty() || word == "..." ? MarkOfCharacter(code) : Mark());
    mark.is_emoticon = (properties & kEmoticon) != 0;
    mark.is_acronym = (properties & kAcronym) != 0 && word.ends_with('.');
  }
  return marks;
}

absl::Status FragmentTokens(KernelContext& c) {
  ASSIGN_OR_RETURN(const std::vector<Mark> all, MarksOfTokens(c));
  Ints splits = {0};
  for (const int64_t length : c.input(0).flat<int64_t>())
    splits.push_back(length < 0 ? -1 : AddDims(splits.back(), length));
  RETURN_IF_ERROR(CheckSplits(splits, std::ssize(all)));
  FragmentColumns columns;
  for (size_t row = 0; row + 1 < splits.size(); ++row) {
    columns.StartRow();
    const auto mark_at = [&](int64_t i) { return all[splits[row] + i]; };
    bool bracket_began_fragment = false;
    for (int64_t start = 0, size = splits[row + 1] - splits[row]; start < size;) {
      Fragment fragment = FindFragment(start, size, mark_at);
      FindMainTerminal(fragment, [&](int64_t i) { return mark_at(i - 1); });
      CountTerminals(fragment, mark_at);
      for (; start < fragment.end; ++start) {
        if (mark_at(start).is_open_bracket) bracket_began_fragment = start == fragment.start;
      }
      if (bracket_began_fragment && (fragment.properties & kHasCloseBracket) != 0)
        fragment.properties |= kClosesWholeSentence;
      columns.Add(fragment);
    }
  }
  return columns.Output(c);
}

absl::Status FragmentBytes(KernelContext& c) {
  FragmentColumns columns;
  for (const std::string_view text : c.input(0).flat<std::string>()) {
    columns.StartRow();
    const auto mark_at = [&](int64_t i) { return MarkOfPrefix(text.substr(i)); };
    for (int64_t start = 0; start < std::ssize(text);) {
      // As in TensorFlow Text, only the first byte of a wide space is skipped.
      if (std::string_view rest = text.substr(start); u_isUWhiteSpace(TakeUtf8(rest))) {
        ++start;
        continue;
      }
      Fragment fragment = FindFragment(start, std::ssize(text), mark_at);
      FindMainTerminal(fragment, mark_at);
      CountTerminals(fragment, mark_at);
      columns.Add(fragment);
      start = fragment.end;
    }
  }
  return columns.Output(c);
}

}  // namespace

void RegisterSentenceKernels(KernelRegistry& kernels) {
  kernels.Add("SentenceFragments", FragmentTokens, Outputs::kSetByKernel);
  kernels.Add("SentenceFragmentsV2", FragmentBytes, Outputs::kSetByKernel);
}

}  // namespace runnel
