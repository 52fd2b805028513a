#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "framework/base/errors.h"
#include "framework/execution/kernel_registry.h"
#include "framework/ops/strings/token_ops.h"
#include "kernels/cpu/grouping/rows.h"
#include "kernels/cpu/ragged/splits.h"
#include "kernels/cpu/strings/family.h"

namespace runnel {

namespace {

// `piece(i)` gives each of the `count` pieces.
template <typename Piece>
std::string Join(int64_t count, std::string_view separator, Piece piece) {
  std::string text;
  for (int64_t i = 0; i < count; ++i) {
    if (i > 0) text += separator;
    text += piece(i);
  }
  return text;
}

absl::Status StringJoin(KernelContext& c) {
  const std::string& separator = c.attr("separator").text();
  for (int64_t i = 0; i < c.output(0).size(); ++i) {
    c.output(0).data<std::string>()[i] =
        Join(c.num_inputs(), separator, [&](int64_t index) -> std::string_view {
          const Tensor& input = c.input(static_cast<int>(index));
          return input.data<std::string>()[input.rank() == 0 ? 0 : i];
        });
  }
  return absl::OkStatus();
}

// The offsets of the elements whose indices are zero on all axes but `axes`.
std::vector<int64_t> OffsetsAlong(const Shape& shape, const Ints& axes) {
  const Ints strides = shape.Strides();
  std::vector<int64_t> offsets = {0};
  for (const int64_t axis : axes) {
    for (const int64_t outer : std::exchange(offsets, {})) {
      for (int64_t i = 0; i < shape.dims()[axis]; ++i) offsets.push_back(outer + i * strides[axis]);
    }
  }
  return offsets;
}

absl::Status ReduceJoin(KernelContext& c) {
  const Tensor& input = c.input(0);
  if (input.size() == 0) return absl::OkStatus();
  const auto& plan = c.plan<ReduceJoinPlan>();
  const std::string& separator = c.attr("separator").text();
  const std::vector<int64_t> pieces = OffsetsAlong(input.shape(), plan.joined);
  std::string* out = c.output(0).data<std::string>();
  for (const int64_t first : OffsetsAlong(input.shape(), plan.kept)) {
    *out++ = Join(std::ssize(pieces), separator, [&](int64_t i) -> std::string_view {
      return input.data<std::string>()[first + pieces[i]];
    });
  }
  return absl::OkStatus();
}

absl::Status SegmentJoin(KernelContext& c) {
  const Tensor& ids = c.input(1);
  Tensor& output = c.output(0);
  const std::string& separator = c.attr("separator").text();
  const int64_t width = output.shape().ElementsFrom(1);
  const std::string* piece = c.input(0).data<std::string>();
  for (int64_t i = 0; i < ids.size(); ++i) {
    const int64_t id = ids.IntAt(i);
    if (id < 0 || id >= output.dim(0))
      return InvalidArgument("segment id %d is outside [0, %d)", id, output.dim(0));
    for (std::string& text : output.flat<std::string>().subspan(id * width, width)) {
      // As in TensorFlow, empty pieces at the start bring no separator.
      if (!text.empty()) text += separator;
      text += *piece++;
    }
  }
  return absl::OkStatus();
}

// The windows of one width that slide over a padded row of tokens.
struct Windows {
  int64_t CountIn(int64_t length) const {
    return std::max<int64_t>(length + 2 * padding - width + 1, 0);
  }

  int64_t width;
  int64_t padding;
};

class NGramRule {
 public:
  explicit NGramRule(const KernelContext& c)
      : widths_(c.attr("ngram_widths").integers()),
        padding_(c.attr("pad_width").integer()),
        preserves_short_(c.attr("preserve_short_sequences").boolean()) {}

  absl::Status Check() const {
    // The work is quadratic in the padding, and no input accounts for it.
    constexpr int64_t kMaxWidth = 4096;
    for (const int64_t width : widths_) {
      if (width < 1 || width > kMaxWidth)
        return InvalidArgument("ngram width %d is outside [1, %d]", width, kMaxWidth);
    }
    if (padding_ > kMaxWidth)
      return InvalidArgument("pad_width %d is over the limit of %d", padding_, kMaxWidth);
    if (padding_ < 0 && preserves_short_ && widths_.empty())
      return InvalidArgument("a negative pad_width needs some ngram_widths");
    return absl::OkStatus();
  }

  void ForEachWidth(int64_t length, absl::FunctionRef<void(Windows)> visit) const {
    bool fits = false;
    for (const int64_t width : widths_) {
      const Windows windows = {width, padding_ < 0 ? width - 1 : std::min(padding_, width - 1)};
      fits = fits || windows.CountIn(length) > 0;
      visit(windows);
    }
    if (!fits && preserves_short_ && length > 0) visit({length + 2 * padding_, padding_});
  }

 private:
  std::span<const int64_t> widths_;
  int64_t padding_;
  bool preserves_short_;
};

absl::Status NGrams(KernelContext& c) {
  const NGramRule rule(c);
  RETURN_IF_ERROR(rule.Check());
  const Ints rows = c.input(1).ToInts();
  if (!rows.empty()) RETURN_IF_ERROR(CheckSplits(rows, c.input(0).size()));
  // With no tokens at all, there are no ngrams even of padding.
  const size_t end = c.input(0).size() == 0 ? 0 : rows.size();
  Ints splits(rows.size(), 0);
  int64_t total = 0;
  for (size_t row = 1; row < end; ++row) {
    const int64_t length = rows[row] - rows[row - 1];
    rule.ForEachWidth(length, [&](Windows windows) { total += windows.CountIn(length); });
    splits[row] = total;
  }
  RETURN_IF_ERROR(OutputInts(c, 1, splits));
  RETURN_IF_ERROR(c.AllocateOutput(0, {rows.empty() ? c.input(0).size() : total}));
  const std::string &left = c.attr("left_pad").text(), &right = c.attr("right_pad").text();
  const std::string& separator = c.attr("separator").text();
  std::string* out = c.output(0).data<std::string>();
  for (size_t row = 1; row < end; ++row) {
    const std::string* tokens = c.input(0).data<std::string>() + rows[row - 1];
    const int64_t length = rows[row] - rows[row - 1];
    rule.ForEachWidth(length, [&](Windows windows) {
      for (int64_t start = 0; start < windows.CountIn(length); ++start) {
        *out++ = Join(windows.width, separator, [&](int64_t i) -> std::string_view {
          const int64_t at = start + i - windows.padding;
          return at < 0 ? left : at < length ? tokens[at] : right;
        });
      }
    });
  }
  return absl::OkStatus();
}

}  // namespace

void RegisterJoinKernels(KernelRegistry& kernels) {
  kernels.Add("StringJoin", StringJoin);
  kernels.Add("ReduceJoin", ReduceJoin);
  kernels.Add("UnsortedSegmentJoin", SegmentJoin);
  kernels.Add("StringNGrams", NGrams, Outputs::kSetByKernel);
}

}  // namespace runnel
