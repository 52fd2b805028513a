// Converts between labelled spans of text and tags on tokens, which say that a token Begins a span,
// is Outside any, is Inside one, is a Single whole one, or Ends one.

#include <optional>
#include <string>

#include "absl/strings/str_cat.h"
#include "framework/base/errors.h"
#include "framework/execution/kernel_registry.h"
#include "kernels/cpu/grouping/rows.h"
#include "kernels/cpu/text/batch.h"
#include "kernels/cpu/text/family.h"

namespace runnel {
namespace {

struct Range {
  int32_t begin;
  int32_t end;
};

// Element `index` of input `begins` and of the input after it.
Range RangeAt(const KernelContext& c, int begins, int64_t index) {
  return {c.input(begins).data<int32_t>()[index], c.input(begins + 1).data<int32_t>()[index]};
}

// The rows of input `values`, on which the `count` inputs from `first` on must agree.
absl::StatusOr<Ints> CommonSplits(const KernelContext& c, int first, int count, int values) {
  ASSIGN_OR_RETURN(Ints splits, CheckedSplits(c, first, values));
  for (int i = first + 1; i < first + count; ++i) {
    if (c.input(i).ToInts() != splits)
      return InvalidArgument("inputs %d and %d must be the same splits", first, i);
  }
  return splits;
}

// The tag of `token`. The spans from `next` to `last` are in order, and those that no later token
// can touch are consumed. If `is_strict`, a span's edge counts only where it is the token's too.
std::string TagOf(const KernelContext& c, Range token, int64_t& next, int64_t last,
                  bool is_strict) {
  std::string tag = "O";
  for (; next < last; ++next) {
    const Range span = RangeAt(c, 2, next);
    const std::string& type = c.input(4).data<std::string>()[next];
    if (token.end <= span.begin) break;
    if (token.begin >= span.end) continue;
    if (token.begin == span.begin && token.end == span.end) {
      ++next;
      return "S-" + type;
    }
    if (token.begin <= span.begin && token.end <= span.end)
      return is_strict && token.begin != span.begin ? tag : "B-" + type;
    if (token.end < span.end) return "I-" + type;
    if (is_strict && token.begin >= span.begin && token.end != span.end) {
      ++next;
      break;
    }
    tag = (token.begin >= span.begin ? "E-" : "B-") + type;
  }
  return tag;
}

absl::Status SpansToTags(KernelContext& c) {
  ASSIGN_OR_RETURN(const Ints tokens, CommonSplits(c, 5, 2, /*values=*/0));
  ASSIGN_OR_RETURN(const Ints spans, CommonSplits(c, 7, 3, /*values=*/2));
  for (size_t row = 0; row + 1 < tokens.size(); ++row) {
    for (int64_t i = tokens[row], next = spans[row]; i < tokens[row + 1]; ++i) {
      c.output(0).data<std::string>()[i] =
          TagOf(c, RangeAt(c, 0, i), next, spans[row + 1], c.input(10).scalar<bool>());
    }
  }
  return absl::OkStatus();
}

// A model's tags need not be well formed: a span may lack its first or last tag, and it has the
// type of the last tag that it does have.
absl::Status TagsToSpans(KernelContext& c) {
  ASSIGN_OR_RETURN(const Ints rows, CommonSplits(c, 3, 3, /*values=*/0));
  Tokens spans;
  for (size_t row = 0; row + 1 < rows.size(); ++row) {
    bool is_open = false;
    for (int64_t i = rows[row]; i < rows[row + 1]; ++i) {
      const std::string& tag = c.input(2).data<std::string>()[i];
      const Range token = RangeAt(c, 0, i);
      const bool closes = tag.starts_with("E-") || tag.starts_with("S-");
      if (closes || tag.starts_with("B-") || tag.starts_with("I-")) {
        if (!std::exchange(is_open, true)) spans.Add("", token.begin, token.end);
        spans.texts.back() = tag.c_str() + 2;
      }
      is_open &= !tag.starts_with('O');
      if (is_open) spans.ends.back() = token.end;
      is_open &= !closes;
    }
    spans.EndRow();
  }
  RETURN_IF_ERROR(OutputInts(c, 0, spans.starts));
  RETURN_IF_ERROR(OutputInts(c, 1, spans.ends));
  RETURN_IF_ERROR(OutputStrings(c, 2, spans.texts));
  return OutputInts(c, 3, spans.splits);
}

}  // namespace

void RegisterBoiseKernels(KernelRegistry& kernels) {
  kernels.Add("TFText>OffsetsToBoiseTags", SpansToTags);
  kernels.Add("TFText>BoiseTagsToOffsets", TagsToSpans, Outputs::kSetByKernel);
}

}  // namespace runnel
