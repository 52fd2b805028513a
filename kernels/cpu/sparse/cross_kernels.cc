#include <algorithm>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/strings/str_cat.h"
#include "framework/base/errors.h"
#include "framework/execution/kernel_registry.h"
#include "framework/ops/sparse/cross_ops.h"
#include "kernels/cpu/grouping/rows.h"
#include "kernels/cpu/ragged/splits.h"
#include "kernels/cpu/sparse/family.h"
#include "kernels/cpu/strings/hashes.h"

namespace runnel {

namespace {

using enum CrossColumn::Kind;

struct Column {
  const Tensor* values;
  Ints splits;
  bool is_dense;
};

// The examples' features, and the splits of their crosses.
struct Crosses {
  std::vector<Column> columns;
  Ints splits;
};

absl::StatusOr<Ints> ColumnSplits(const KernelContext& c, const CrossColumn& column) {
  const Tensor& values = c.input(column.values);
  if (column.kind == kRagged) {
    Ints splits = c.input(column.rows).ToInts();
    RETURN_IF_ERROR(CheckSplits(splits, values.size()));
    return splits;
  }
  const int64_t examples = column.kind == kDense ? values.dim(0) : c.input(column.shape).IntAt(0);
  RETURN_IF_ERROR(TensorBytes(DataType::kInt64, {examples}).status());
  if (column.kind == kDense) return UniformSplits(examples, values.dim(1));
  // As in TensorFlow, the entries from the first that is out of order are ignored.
  const auto* indices = c.input(column.rows).data<int64_t>();
  Ints splits = {0};
  for (int64_t example = 0, end = 0; example < examples; ++example) {
    while (end < values.size() && indices[2 * end] == example) ++end;
    splits.push_back(end);
  }
  return splits;
}

absl::StatusOr<Crosses> CountCrosses(const KernelContext& c) {
  Crosses crosses = {.columns = {}, .splits = {0}};
  size_t examples = 0;
  for (const CrossColumn& column : c.plan<CrossPlan>()) {
    const Tensor& values = c.input(column.values);
    if (values.dtype() != DataType::kString && values.dtype() != DataType::kInt64)
      return InvalidArgument("features must be strings or int64, not %v", values.dtype());
    if (column.kind == kRagged && !kIndexTypes.contains(c.input(column.rows).dtype()))
      return InvalidArgument("splits must be int32 or int64, not %v", c.input(column.rows).dtype());
    ASSIGN_OR_RETURN(Ints splits, ColumnSplits(c, column));
    if (!crosses.columns.empty() && splits.size() - 1 != examples)
      return InvalidArgument("columns have batches of %d and %d", examples, splits.size() - 1);
    examples = splits.size() - 1;
    crosses.columns.push_back({&values, std::move(splits), column.kind == kDense});
  }
  for (size_t i = 0; i < examples; ++i) {
    int64_t count = 1;
    for (const Column& column : crosses.columns)
      count = MultiplyDims(count, column.splits[i + 1] - column.splits[i]);
    crosses.splits.push_back(AddDims(crosses.splits.back(), count));
  }
  return crosses;
}

// Calls `visit(cross, features)` with a feature of each column. The last column varies fastest.
void ForEachCross(const Crosses& crosses, absl::FunctionRef<void(int64_t, IntSpan)> visit) {
  const std::vector<Column>& columns = crosses.columns;
  Ints features(columns.size());
  for (size_t example = 0; example + 1 < crosses.splits.size(); ++example) {
    for (size_t i = 0; i < columns.size(); ++i) features[i] = columns[i].splits[example];
    for (int64_t cross = crosses.splits[example]; cross < crosses.splits[example + 1]; ++cross) {
      visit(cross, features);
      for (size_t i = columns.size(); i-- > 0 && ++features[i] == columns[i].splits[example + 1];)
        features[i] = columns[i].splits[example];
    }
  }
}

void JoinFeatures(const Crosses& crosses, std::string_view separator, Tensor& out) {
  ForEachCross(crosses, [&](int64_t cross, IntSpan features) {
    std::string& text = out.data<std::string>()[cross];
    text.clear();
    for (size_t i = 0; i < features.size(); ++i) {
      const Tensor& values = *crosses.columns[i].values;
      if (i > 0) text += separator;
      if (values.dtype() == DataType::kString) {
        text += values.data<std::string>()[features[i]];
      } else {
        absl::StrAppend(&text, values.data<int64_t>()[features[i]]);
      }
    }
  });
}

// One round of MurmurHash64A, with its finalizer. Trained weights depend on every bit.
uint64_t CombineHashes(uint64_t first, uint64_t second) {
  constexpr uint64_t kMultiplier = 0xc6a4a7935bd1e995;
  const auto mix = [](uint64_t x) { return x ^ x >> 47; };
  const uint64_t round =
      (first ^ kMultiplier ^ mix(second * kMultiplier) * kMultiplier) * kMultiplier;
  return mix(mix(round) * kMultiplier);
}

using FeatureHash = absl::FunctionRef<uint64_t(const Column&, int64_t)>;

// Without a `key`, the first feature's hash takes its place.
void HashFeatures(const Crosses& crosses, FeatureHash hash, std::optional<uint64_t> key,
                  int64_t buckets, Tensor& out) {
  std::vector<std::vector<uint64_t>> hashes;
  for (const Column& column : crosses.columns) {
    std::vector<uint64_t>& own = hashes.emplace_back(column.splits.back());
    for (int64_t i = 0; i < std::ssize(own); ++i) own[i] = hash(column, i);
  }
  const uint64_t modulus = buckets > 0 ? buckets : std::numeric_limits<int64_t>::max();
  ForEachCross(crosses, [&](int64_t cross, IntSpan features) {
    std::optional<uint64_t> combined = key;
    for (size_t i = 0; i < features.size(); ++i) {
      const uint64_t next = hashes[i][features[i]];
      combined = combined.has_value() ? CombineHashes(*combined, next) : next;
    }
    out.data<int64_t>()[cross] = static_cast<int64_t>(*combined % modulus);
  });
}

uint64_t PlainHash(const Column& column, int64_t feature) {
  return column.values->dtype() == DataType::kString
             ? Fingerprint64(column.values->data<std::string>()[feature])
             : column.values->data<int64_t>()[feature];
}

// For the ops whose attributes say how to hash. It is the dtype that says whether to.
void FillByAttrs(KernelContext& c, const Crosses& crosses, Tensor& out) {
  if (out.dtype() == DataType::kString) return JoinFeatures(crosses, "_X_", out);
  HashFeatures(crosses, PlainHash, c.attr("hash_key").integer(), c.attr("num_buckets").integer(),
               out);
}

void FillJoined(KernelContext& c, const Crosses& crosses, Tensor& out) {
  JoinFeatures(crosses, c.input(c.num_inputs() - 1).scalar<std::string>(), out);
}

void FillSalted(KernelContext& c, const Crosses& crosses, Tensor& out) {
  const int last = c.num_inputs() - 1;
  const auto* salt = c.input(last).data<uint64_t>();
  const bool is_strong = c.input(last - 1).scalar<bool>();
  const auto hash = [&](const Column& column, int64_t feature) {
    if (column.is_dense && !is_strong) return PlainHash(column, feature);
    // TensorFlow hashes only the low four bytes of an integer.
    const std::string_view bytes =
        column.values->dtype() == DataType::kString
            ? std::string_view(column.values->data<std::string>()[feature])
            : std::string_view(column.values->data<char>() + feature * sizeof(int64_t), 4);
    return is_strong ? SipHash24(salt[0], salt[1], bytes) : Fingerprint64(bytes);
  };
  HashFeatures(crosses, hash, std::nullopt, c.input(last - 2).scalar<int64_t>(), out);
}

using Filler = void (*)(KernelContext&, const Crosses&, Tensor&);

// Returns the splits of the values, which are output `index`.
absl::StatusOr<Ints> OutputCrosses(KernelContext& c, int index, Filler fill) {
  if (c.output_dtype(index) != DataType::kString && c.output_dtype(index) != DataType::kInt64)
    return InvalidArgument("crosses must be strings or int64, not %v", c.output_dtype(index));
  ASSIGN_OR_RETURN(Crosses crosses, CountCrosses(c));
  for (const Column& column : crosses.columns) {
    if (c.attr("internal_type").type() == DataType::kString &&
        column.values->dtype() != DataType::kString)
      return InvalidArgument("internal_type is string, but a column is %v", column.values->dtype());
  }
  RETURN_IF_ERROR(c.AllocateOutput(index, {crosses.splits.back()}));
  fill(c, crosses, c.output(index));
  return std::move(crosses.splits);
}

absl::Status SparseCross(KernelContext& c, Filler fill) {
  ASSIGN_OR_RETURN(const Ints splits, OutputCrosses(c, 1, fill));
  RETURN_IF_ERROR(c.AllocateOutput(0, {splits.back(), 2}));
  auto* index = c.output(0).data<int64_t>();
  const int64_t examples = std::ssize(splits) - 1;
  for (int64_t example = 0; example < examples; ++example) {
    for (int64_t i = 0; i < splits[example + 1] - splits[example]; ++i) {
      *index++ = example;
      *index++ = i;
    }
  }
  return OutputInts(c, 2, Ints{examples, LongestRow(splits)});
}

absl::Status RaggedCross(KernelContext& c) {
  ASSIGN_OR_RETURN(const Ints splits, OutputCrosses(c, 0, FillByAttrs));
  return OutputInts(c, 1, splits);
}

}  // namespace

void RegisterCrossKernels(KernelRegistry& kernels) {
  const auto add = [&](std::string_view op, KernelFunction function) {
    kernels.Add(op, function, Outputs::kSetByKernel);
  };
  add("SparseCross", [](KernelContext& c) { return SparseCross(c, FillByAttrs); });
  add("SparseCrossV2", [](KernelContext& c) { return SparseCross(c, FillJoined); });
  add("SparseCrossHashed", [](KernelContext& c) { return SparseCross(c, FillSalted); });
  add("RaggedCross", RaggedCross);
}

}  // namespace runnel
