// The kernels that trim, join, encode or score tokens.

#include <algorithm>
#include <string>
#include <vector>

#include "absl/strings/str_join.h"
#include "framework/base/errors.h"
#include "framework/execution/kernel_registry.h"
#include "kernels/cpu/grouping/rows.h"
#include "kernels/cpu/ragged/splits.h"
#include "kernels/cpu/strings/encodings.h"
#include "kernels/cpu/text/batch.h"
#include "kernels/cpu/text/family.h"

namespace runnel {
namespace {

// Cuts `lengths` to what each gets when they take turns at one of `budget` items.
void ShareInTurns(int64_t budget, Ints& lengths) {
  Ints sorted = lengths;
  std::ranges::sort(sorted);
  for (int64_t rest = std::ssize(sorted); const int64_t length : sorted) {
    if (length * rest > budget) {
      const int64_t rounds = budget / rest;
      int64_t extra = budget % rest;
      for (int64_t& cut : lengths) {
        if (cut > rounds) cut = rounds + (extra-- > 0 ? 1 : 0);
      }
      return;
    }
    budget -= length;
    --rest;
  }
}

// One of the ragged inputs of a trimmer.
struct Segment {
  Ints splits;
  Ints kept_splits = {0};
};

absl::StatusOr<std::vector<Segment>> TrimSegments(const KernelContext& c) {
  const int count = c.num_inputs() / 2;
  std::vector<Segment> segments(count);
  for (int i = 0; i < count; ++i) {
    ASSIGN_OR_RETURN(segments[i].splits, CheckedSplits(c, 1 + count + i, 1 + i));
  }
  Ints lengths(count);
  for (size_t row = 0; row + 1 < segments[0].splits.size(); ++row) {
    for (int i = 0; i < count; ++i)
      lengths[i] = segments[i].splits[row + 1] - segments[i].splits[row];
    ShareInTurns(std::max(0, c.input(0).scalar<int32_t>()), lengths);
    for (int i = 0; i < count; ++i)
      segments[i].kept_splits.push_back(segments[i].kept_splits.back() + lengths[i]);
  }
  return segments;
}

absl::Status Trim(KernelContext& c) {
  ASSIGN_OR_RETURN(const std::vector<Segment> segments, TrimSegments(c));
  for (int i = 0; i < std::ssize(segments); ++i) {
    const auto& [splits, kept] = segments[i];
    RETURN_IF_ERROR(c.AllocateOutput(i, {kept.back()}));
    for (size_t row = 0; row + 1 < kept.size(); ++row)
      CopyElements(c.input(1 + i), splits[row], c.output(i), kept[row], kept[row + 1] - kept[row]);
    RETURN_IF_ERROR(OutputInts(c, c.num_outputs() / 2 + i, kept));
  }
  return absl::OkStatus();
}

absl::Status MaskTrimmed(KernelContext& c) {
  ASSIGN_OR_RETURN(const std::vector<Segment> segments, TrimSegments(c));
  for (int i = 0; i < std::ssize(segments); ++i) {
    const auto& [splits, kept] = segments[i];
    Clear(c.output(i));
    for (size_t row = 0; row + 1 < kept.size(); ++row)
      std::fill_n(c.output(i).data<bool>() + splits[row], kept[row + 1] - kept[row], true);
  }
  return absl::OkStatus();
}

absl::Status JoinNgrams(KernelContext& c) {
  const Tensor& tokens = c.input(0);
  const int last = c.num_inputs() - 1;
  Ints splits = {0};
  if (last > 0) {
    ASSIGN_OR_RETURN(splits, CheckedSplits(c, last, 0));
  } else if (tokens.size() > 0) {
    splits = UniformSplits(tokens.size() / tokens.shape().back(), tokens.shape().back());
  }
  const auto width = static_cast<size_t>(c.attr("width").integer());
  const std::string& separator = c.attr("string_separator").text();
  Tokens ngrams;
  for (int64_t row = 0; row + 1 < std::ssize(splits); ++row) {
    for (auto rest = RowOf<std::string>(tokens, splits, row); rest.size() >= width;
         rest = rest.subspan(1))
      ngrams.texts.push_back(absl::StrJoin(rest.first(width), separator));
    ngrams.EndRow();
  }
  RETURN_IF_ERROR(OutputStrings(c, 0, ngrams.texts));
  if (last == 0) c.output(0).Reshape(c.output_shape(0));
  for (int i = 1; i < last; ++i) c.output(i) = c.input(i);
  return last == 0 ? absl::OkStatus() : OutputInts(c, last, ngrams.splits);
}

// Each character becomes its low bits, from the lowest on.
absl::Status Binarize(KernelContext& c) {
  if (c.output(0).size() == 0) return absl::OkStatus();
  const int64_t bits = c.attr("bits_per_char").integer(), width = c.output(0).dim(1);
  const auto replacement = static_cast<int32_t>(c.attr("replacement_char").integer());
  float* out = c.output(0).data<float>();
  for (std::string_view rest : c.input(0).flat<std::string>()) {
    for (const float* const end = out + width; out < end;) {
      int32_t code = rest.empty() ? 0 : TakeUtf8(rest);
      if (code == kMalformed) code = replacement;
      for (int64_t bit = 0; bit < bits; ++bit, code >>= 1) *out++ = static_cast<float>(code & 1);
    }
  }
  return absl::OkStatus();
}

template <typename T>
absl::StatusOr<int64_t> LongestCommonSubsequence(std::span<const T> a, std::span<const T> b,
                                                 const RunLimits& limits) {
  std::vector<int64_t> lengths(b.size() + 1);
  for (const T& item : a) {
    RETURN_IF_ERROR(limits.Check());
    for (int64_t j = 1, diagonal = 0; j <= std::ssize(b); ++j) {
      const int64_t length = item == b[j - 1] ? diagonal + 1 : std::max(lengths[j], lengths[j - 1]);
      diagonal = std::exchange(lengths[j], length);
    }
  }
  return lengths.back();
}

// A negative `alpha` asks for Tensor2Tensor's F-measure, whose beta is precision over recall.
float FMeasure(float precision, float recall, float alpha) {
  if (precision == 0) return 0;
  if (alpha >= 0) return precision * recall / (alpha * recall + (1 - alpha) * precision);
  const float weight = (precision / recall) * (precision / recall);
  return (1 + weight) * recall * precision / (recall + weight * precision);
}

template <typename T>
absl::Status RougeLOf(KernelContext& c) {
  const float alpha = c.input(4).scalar<float>();
  if (!(alpha <= 1)) return InvalidArgument("alpha %g must be at most 1", alpha);
  ASSIGN_OR_RETURN(const Ints hypotheses, CheckedSplits(c, 1, 0));
  ASSIGN_OR_RETURN(const Ints references, CheckedSplits(c, 3, 2));
  for (int64_t row = 0; row < c.output(0).size(); ++row) {
    const std::span<const T> hypothesis = RowOf<T>(c.input(0), hypotheses, row),
                             reference = RowOf<T>(c.input(2), references, row);
    ASSIGN_OR_RETURN(const int64_t common,
                     LongestCommonSubsequence(hypothesis, reference, c.run().limits));
    const auto share_of = [&](std::span<const T> whole) {
      return common == 0 ? 0 : static_cast<float>(common) / static_cast<float>(whole.size());
    };
    const float precision = share_of(hypothesis), recall = share_of(reference);
    c.output(0).data<float>()[row] = FMeasure(precision, recall, alpha);
    c.output(1).data<float>()[row] = precision;
    c.output(2).data<float>()[row] = recall;
  }
  return absl::OkStatus();
}

absl::Status RougeL(KernelContext& c) {
  if (c.input(0).dtype() == DataType::kString) return RougeLOf<std::string>(c);
  return c.input(0).dtype() == DataType::kInt32 ? RougeLOf<int32_t>(c) : RougeLOf<int64_t>(c);
}

}  // namespace

void RegisterTokenSequenceKernels(KernelRegistry& kernels) {
  kernels.Add("TFText>RoundRobinTrim", Trim, Outputs::kSetByKernel);
  kernels.Add("TFText>RoundRobinGenerateMasks", MaskTrimmed);
  kernels.Add("TFText>NgramsStringJoin", JoinNgrams, Outputs::kSetByKernel);
  kernels.Add("TFText>Utf8Binarize", Binarize);
  kernels.Add("RougeL", RougeL);
}

}  // namespace runnel
