#include "kernels/cpu/text/batch.h"

#include <algorithm>
#include <numeric>
#include <vector>

#include "framework/base/errors.h"
#include "framework/base/parallel.h"
#include "kernels/cpu/grouping/rows.h"
#include "kernels/cpu/ragged/splits.h"

namespace runnel {
namespace {

// Neighbouring strings that one thread takes, and what it makes of them.
struct Share {
  int64_t begin;
  int64_t end;
  Tokens tokens = {};
  absl::Status status = {};
};

// The first error in the order of the strings is the result, whatever the threads' timing.
absl::StatusOr<std::vector<Share>> RunShares(
    KernelContext& c, const Tensor& strings, double nanoseconds_per_byte,
    absl::FunctionRef<absl::Status(int64_t, Tokens&)> visit) {
  constexpr double kNanosecondsPerShare = 25'000;
  int64_t bytes = strings.size();
  for (const std::string& text : strings.flat<std::string>()) bytes += std::ssize(text);
  const double nanoseconds = static_cast<double>(bytes) * nanoseconds_per_byte;
  const int64_t most = c.workers().size() == 1 ? 1 : int64_t{4} * c.workers().size();
  const int64_t count = std::max<int64_t>(
      1,
      std::min({most, strings.size(), static_cast<int64_t>(nanoseconds / kNanosecondsPerShare)}));
  std::vector<Share> shares;
  shares.reserve(count);
  for (int64_t i = 0; i < count; ++i)
    shares.push_back({strings.size() * i / count, strings.size() * (i + 1) / count});
  const RunLimits& limits = c.run().limits;
  ParallelTasks(c.workers(), count, count == 1 ? 0 : nanoseconds, [&](int64_t index, int) {
    Share& share = shares[index];
    for (int64_t i = share.begin; i < share.end && share.status.ok(); ++i) {
      if (i % 256 == 255) share.status = limits.Check();
      // Growing the columns once, by an estimate, spares moving their strings several times.
      if (i - share.begin == (share.end - share.begin) / 8) share.tokens.Reserve(10);
      share.status.Update(visit(i, share.tokens));
    }
  });
  for (const Share& share : shares) RETURN_IF_ERROR(share.status);
  return shares;
}

absl::Status OutputTexts(KernelContext& c, int index, std::vector<Share>& shares) {
  Ints starts = {0};
  for (const Share& share : shares)
    starts.push_back(starts.back() + std::ssize(share.tokens.texts));
  RETURN_IF_ERROR(c.AllocateOutput(index, {starts.back()}));
  constexpr double kNanosecondsEach = 8;
  ParallelTasks(c.workers(), std::ssize(shares),
                kNanosecondsEach * static_cast<double>(starts.back()), [&](int64_t i, int) {
                  std::vector<std::string> texts = std::move(shares[i].tokens.texts);
                  std::ranges::move(texts, c.output(index).data<std::string>() + starts[i]);
                });
  return absl::OkStatus();
}

std::vector<int64_t> JoinIntegers(Column column, std::vector<Share>& shares) {
  const auto member = column == Column::kIds      ? &Tokens::ids
                      : column == Column::kStarts ? &Tokens::starts
                      : column == Column::kEnds   ? &Tokens::ends
                                                  : &Tokens::splits;
  std::vector<int64_t> joined = std::move(shares[0].tokens.*member);
  for (const Share& share : std::span(shares).subspan(1)) {
    const std::vector<int64_t>& part = share.tokens.*member;
    if (member == &Tokens::splits) {
      const int64_t base = joined.back();
      for (const int64_t split : std::span(part).subspan(1)) joined.push_back(base + split);
    } else {
      joined.insert(joined.end(), part.begin(), part.end());
    }
  }
  if (column == Column::kRowLengths) {
    std::adjacent_difference(joined.begin(), joined.end(), joined.begin());
    joined.erase(joined.begin());
  }
  return joined;
}

}  // namespace

absl::Status ForEachString(KernelContext& c, const Tensor& strings, double nanoseconds_per_byte,
                           absl::FunctionRef<absl::Status(int64_t)> visit) {
  return RunShares(c, strings, nanoseconds_per_byte, [&](int64_t i, Tokens&) { return visit(i); })
      .status();
}

absl::Status OutputTokens(KernelContext& c, const Tensor& strings, double nanoseconds_per_byte,
                          std::initializer_list<Column> columns,
                          absl::FunctionRef<absl::Status(int64_t, Tokens&)> tokenize) {
  const auto add_row = [&](int64_t i, Tokens& tokens) {
    absl::Status status = tokenize(i, tokens);
    tokens.EndRow();
    return status;
  };
  ASSIGN_OR_RETURN(std::vector<Share> shares, RunShares(c, strings, nanoseconds_per_byte, add_row));
  for (int i = 0; i < c.num_outputs(); ++i) {
    const Column column = columns.begin()[i];
    RETURN_IF_ERROR(column == Column::kTexts ? OutputTexts(c, i, shares)
                                             : OutputInts(c, i, JoinIntegers(column, shares)));
  }
  return absl::OkStatus();
}

absl::Status OutputStrings(KernelContext& c, int index, std::span<std::string> strings) {
  RETURN_IF_ERROR(c.AllocateOutput(index, {std::ssize(strings)}));
  std::ranges::move(strings, c.output(index).data<std::string>());
  return absl::OkStatus();
}

absl::StatusOr<Ints> CheckedSplits(const KernelContext& c, int splits, int values) {
  Ints result = c.input(splits).ToInts();
  RETURN_IF_ERROR(CheckSplits(result, c.input(values).size()));
  return result;
}

}  // namespace runnel
