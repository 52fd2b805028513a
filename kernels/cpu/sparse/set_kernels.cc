#include <algorithm>
#include <array>
#include <map>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "framework/base/errors.h"
#include "framework/execution/kernel_registry.h"
#include "kernels/cpu/grouping/distinct.h"
#include "kernels/cpu/grouping/rows.h"
#include "kernels/cpu/sparse/coordinates.h"
#include "kernels/cpu/sparse/family.h"

namespace runnel {

namespace {

// A tensor whose last axis holds the members of a set.
struct Sets {
  Shape shape;  // Without the last axis.
  Ints owners;  // For each value, the flat position of its set.
  Tensor values;
};

Sets DenseSets(const Tensor& sets) {
  Ints owners = Iota(sets.size());
  for (int64_t& owner : owners) owner /= sets.shape().back();
  return {sets.shape().WithoutDim(sets.rank() - 1), std::move(owners), sets};
}

absl::StatusOr<Sets> SparseSets(const KernelContext& c, int first) {
  ASSIGN_OR_RETURN(const Shape full, DenseShape(c.input(first + 2)));
  const Coordinates entries(c.input(first));
  RETURN_IF_ERROR(entries.CheckBounds(full.dims()));
  if (c.attr("validate_indices").boolean()) RETURN_IF_ERROR(entries.CheckOrder());
  const Shape shape = full.WithoutDim(full.rank() - 1);
  Ints owners = entries.Offsets(shape.Strides());
  if (!std::ranges::is_sorted(owners)) return InvalidArgument("the sets are out of order");
  return Sets{shape, std::move(owners), c.input(first + 1)};
}

// Integers that order as the elements do.
Ints SortKeys(const Tensor& values) {
  if (values.dtype() != DataType::kString) return values.ToInts();
  std::map<std::string_view, int64_t> ranks;
  for (const std::string& value : values.flat<std::string>()) ranks[value];
  int64_t next = 0;
  for (auto& [value, rank] : ranks) rank = next++;
  Ints keys;
  for (const std::string& value : values.flat<std::string>()) keys.push_back(ranks[value]);
  return keys;
}

// Groups the values by set and then by value.
Groups DistinctMembers(IntSpan owners, const Tensor& values) {
  const Ints keys = SortKeys(values);
  Coordinates members(2);
  for (size_t i = 0; i < keys.size(); ++i) members.Append(std::array{owners[i], keys[i]});
  return Group(members);
}

absl::Status SetSize(KernelContext& c) {
  ASSIGN_OR_RETURN(const Sets sets, SparseSets(c, 0));
  RETURN_IF_ERROR(OutputZeros(c, 0, sets.shape));
  for (const int64_t owner : DistinctMembers(sets.owners, sets.values).keys.Column(0))
    ++c.output(0).data<int32_t>()[owner];
  return absl::OkStatus();
}

using Membership = bool (*)(bool in_a, bool in_b);

absl::StatusOr<Membership> ParseOperation(const std::string& given) {
  const std::string name = absl::AsciiStrToLower(given);
  if (name == "a-b") return +[](bool in_a, bool in_b) { return in_a && !in_b; };
  if (name == "b-a") return +[](bool in_a, bool in_b) { return in_b && !in_a; };
  if (name == "intersection") return +[](bool in_a, bool in_b) { return in_a && in_b; };
  if (name == "union") return +[](bool in_a, bool in_b) { return in_a || in_b; };
  return InvalidArgument("set_operation '%s' is not a-b, b-a, intersection or union", given);
}

absl::Status Combine(KernelContext& c, const Sets& a, const Sets& b) {
  ASSIGN_OR_RETURN(const Membership is_member, ParseOperation(c.attr("set_operation").text()));
  if (a.shape != b.shape)
    return InvalidArgument("the sets are arranged as %v and as %v", a.shape, b.shape);
  ASSIGN_OR_RETURN(const Tensor values, JoinFlat(a.values.dtype(), std::array{a.values, b.values}));
  Ints owners = a.owners;
  owners.insert(owners.end(), b.owners.begin(), b.owners.end());
  const Groups members = DistinctMembers(owners, values);

  // Where among `values` each operand has each member, if it does.
  Ints in_a(members.keys.size(), -1), in_b = in_a;
  for (int64_t i = 0; i < values.size(); ++i)
    (i < a.values.size() ? in_a : in_b)[members.ids[i]] = i;
  Ints kept, kept_owners;
  for (int64_t i = 0; i < members.keys.size(); ++i) {
    if (!is_member(in_a[i] >= 0, in_b[i] >= 0)) continue;
    kept.push_back(std::max(in_a[i], in_b[i]));
    kept_owners.push_back(members.keys[i][0]);
  }

  const int64_t width = LongestRun(kept_owners);
  const Shape shape = a.shape.Concat({width});
  RETURN_IF_ERROR(shape.CheckConcrete());
  Ints offsets(kept.size());
  ForEachRun(kept_owners, [&](int64_t begin, int64_t end) {
    for (int64_t i = begin; i < end; ++i) offsets[i] = kept_owners[i] * width + i - begin;
  });
  RETURN_IF_ERROR(Unravel(offsets, shape).Output(c, 0));
  RETURN_IF_ERROR(OutputRows(c, 1, values, kept));
  return OutputInts(c, 2, shape.dims());
}

absl::Status DenseToDense(KernelContext& c) {
  return Combine(c, DenseSets(c.input(0)), DenseSets(c.input(1)));
}

absl::Status DenseToSparse(KernelContext& c) {
  ASSIGN_OR_RETURN(const Sets b, SparseSets(c, 1));
  return Combine(c, DenseSets(c.input(0)), b);
}

absl::Status SparseToSparse(KernelContext& c) {
  ASSIGN_OR_RETURN(const Sets a, SparseSets(c, 0));
  ASSIGN_OR_RETURN(const Sets b, SparseSets(c, 3));
  return Combine(c, a, b);
}

int64_t Levenshtein(IntSpan a, IntSpan b) {
  // The distances from the part of `a` that has been read to each prefix of `b`.
  Ints costs = Iota(std::ssize(b) + 1);
  for (const int64_t item : a) {
    int64_t diagonal = costs[0]++;
    for (size_t j = 1; j < costs.size(); ++j) {
      const int64_t substitution = diagonal + (item == b[j - 1] ? 0 : 1);
      diagonal = costs[j];
      costs[j] = std::min({substitution, costs[j] + 1, costs[j - 1] + 1});
    }
  }
  return costs.back();
}

absl::Status EditDistance(KernelContext& c) {
  ASSIGN_OR_RETURN(const Shape of_hypotheses, DenseShape(c.input(2)));
  ASSIGN_OR_RETURN(const Shape of_truths, DenseShape(c.input(5)));
  Shape shape;
  for (int axis = 0; axis + 1 < of_truths.rank(); ++axis)
    shape.Append(std::max(of_hypotheses.dim(axis), of_truths.dim(axis)));
  RETURN_IF_ERROR(OutputZeros(c, 0, shape));

  ASSIGN_OR_RETURN(const Tensor values,
                   JoinFlat(c.input(1).dtype(), std::array{c.input(1), c.input(4)}));
  const Ints items = Distinguish(values).ids;
  const int64_t* item = items.data();
  std::map<int64_t, std::array<Ints, 2>> pairs;
  for (const int side : {0, 1}) {
    const Coordinates owners = Coordinates(c.input(3 * side)).Columns(Iota(shape.rank()));
    RETURN_IF_ERROR(owners.CheckBounds(shape.dims()));
    for (const int64_t owner : owners.Offsets(shape.Strides()))
      pairs[owner][side].push_back(*item++);
  }
  for (const auto& [owner, pair] : pairs) {
    const auto& [hypothesis, truth] = pair;
    const auto length = static_cast<float>(c.attr("normalize").boolean() ? truth.size() : 1);
    c.output(0).data<float>()[owner] = static_cast<float>(Levenshtein(hypothesis, truth)) / length;
  }
  return absl::OkStatus();
}

}  // namespace

void RegisterSetKernels(KernelRegistry& kernels) {
  constexpr TypeSet kMembers = {DataType::kInt8,  DataType::kInt16, DataType::kInt32,
                                DataType::kInt64, DataType::kUint8, DataType::kUint16,
                                DataType::kString};
  kernels.Add("SetSize", SetSize, Outputs::kSetByKernel, kMembers);
  kernels.Add("DenseToDenseSetOperation", DenseToDense, Outputs::kSetByKernel, kMembers);
  kernels.Add("DenseToSparseSetOperation", DenseToSparse, Outputs::kSetByKernel, kMembers);
  kernels.Add("SparseToSparseSetOperation", SparseToSparse, Outputs::kSetByKernel, kMembers);
  kernels.Add("EditDistance", EditDistance, Outputs::kSetByKernel, kDistinguishableTypes);
}

}  // namespace runnel
