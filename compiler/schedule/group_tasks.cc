#include "compiler/schedule/group_tasks.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "compiler/schedule/nest.h"
#include "compiler/schedule/row_groups.h"

namespace runnel::schedule {
namespace {

using Kind = Statement::Kind;

constexpr double kLeastParallelNanoseconds = 4000;
constexpr double kTaskNanoseconds = 5000;
// A task reads all of a matmul's weights, so it needs this many rows to repay that.
constexpr int64_t kLeastMatMulRows = 4;

bool WritesApart(const Nest& nest, size_t axis) {
  return std::ranges::all_of(nest.stores, [&](const Store& store) {
    return store.place->layout.strides[axis] != 0 &&
           std::ranges::all_of(store.place->operands,
                               [](const ExprRef& index) { return AxesOf(*index) == 0; });
  });
}

class Grouper {
 public:
  Grouper(Program& program, const Target& target)
      : program_(program), target_(target), scratch_(program) {
    for (const Buffer& buffer : program.buffers)
      weight_bytes_ += static_cast<int64_t>(buffer.constant_bytes());
  }

  void Run(Statements& block) {
    for (Statement& statement : block) {
      if (TryToJoin(statement)) continue;
      if (!MayGoBeforeGroup(statement)) Flush();
      if (!group_.empty() || !TryToJoin(statement))
        done_.push_back(SplitColumns(std::move(statement)));
    }
    Flush();
    block = std::exchange(done_, {});
  }

 private:
  static bool IsUnbatchedMatMul(const Nest& nest) {
    return nest.dims.size() == 2 && HasMatMul(nest);
  }

  bool MayGoBeforeGroup(const Statement& statement) const {
    if (!statement.blocks.empty() || statement.kind == Kind::kCall ||
        Nanoseconds(statement.nest, program_, target_) > kLeastParallelNanoseconds / 8)
      return false;
    const Footprint footprint(statement);
    return std::ranges::none_of(group_, [&](const Statement& member) {
      return footprint.ConflictsWith(Footprint(member));
    });
  }

  bool TryToJoin(const Statement& statement) {
    constexpr size_t kMostNests = 64;
    const Nest& nest = statement.nest;
    if (statement.kind != Kind::kNest || nest.dims.empty() || !WritesApart(nest, 0) ||
        group_.size() == kMostNests)
      return false;
    // A task is one function that OutlineRoutines cannot cut, so its size is bounded here.
    int code_size = CodeSizeOf(nest);
    for (const Statement& member : group_) code_size += CodeSizeOf(member.nest);
    if (!group_.empty() && code_size > 3 * kMostNestSize) return false;
    // Each matmul costs LLVM about 1 MB, since its tiles are far more code than its expression.
    constexpr int kMostMatMuls = 8;
    const auto multiplies = [](const Statement& member) { return HasMatMul(member.nest); };
    if (HasMatMul(nest) && std::ranges::count_if(group_, multiplies) == kMostMatMuls) return false;
    if (IsUnbatchedMatMul(nest) && program_.Typical(nest.dims[0]) < 2 * kLeastMatMulRows)
      return false;
    Dim rows = nest.dims[0];
    if (!group_.empty()) {
      if (ir::ExactQuotient(nest.dims[0], rows_)) rows = rows_;
      if (!ir::ExactQuotient(rows_, rows)) return false;
      // Do not join if the shared rows would be too few to divide evenly among the workers. The
      // nests balance better apart.
      const int64_t count = program_.Typical(rows);
      if (rows_ != nest.dims[0] && count < 4 * target_.workers && count % target_.workers != 0)
        return false;
    }
    group_.push_back(statement);
    if (!SharedPitches(group_, rows).has_value()) {
      group_.pop_back();
      return false;
    }
    rows_ = rows;
    return true;
  }

  int64_t ChooseChunk(double nanoseconds) const {
    constexpr int64_t kTileRows = 8, kCacheLine = 16, kMostTasksEach = 16;
    const int64_t rows = program_.Typical(rows_), share = CeilDiv(rows, target_.workers);
    int64_t grain = 1, least = 1;
    for (const Statement& statement : group_) {
      const int64_t factor =
          program_.Typical(ir::ExactQuotient(statement.nest.dims[0], rows_).value());
      if (statement.nest.dims.size() == 1 && AnchorOf(statement.nest) == nullptr)
        grain = std::max(grain, std::min(CeilDiv(4 * kCacheLine, factor), share));
      if (IsUnbatchedMatMul(statement.nest)) {
        grain = std::max(grain,
                         CeilDiv(std::clamp(share * factor, kLeastMatMulRows, kTileRows), factor));
        least = std::min(share, CeilDiv(4 * kTileRows, factor));
      }
    }
    const int64_t tasks_each = std::clamp<int64_t>(
        std::llround(nanoseconds / kTaskNanoseconds / target_.workers), 1, kMostTasksEach);
    // Round to the nearest grain and not up, since a short last task unbalances the threads less
    // than long first tasks do.
    const int64_t chunk =
        std::max((std::max(CeilDiv(share, tasks_each), least) + grain / 2) / grain, int64_t{1}) *
        grain;
    // Prefer a slightly smaller chunk that divides the rows, since it needs no code for a
    // remainder.
    for (int64_t even = chunk; rows_.is_constant() && 2 * even > chunk; even -= grain) {
      if (rows % even == 0) return even;
    }
    return chunk;
  }

  int64_t LeastChunk(double nanoseconds) const {
    return static_cast<int64_t>(std::ceil(kLeastParallelNanoseconds / 2 / nanoseconds *
                                          static_cast<double>(program_.Typical(rows_))));
  }

  void MakeScratch(int64_t chunk) {
    for (const auto& [index, pitch] : scratch_.Find(group_, rows_)) {
      Buffer& buffer = program_.buffers[index];
      constexpr int64_t kPadding = 64;  // Keeps workers off each other's cache lines.
      buffer.kind = Buffer::Kind::kScratch;
      buffer.pitch = pitch;
      buffer.size = pitch.is_constant() ? RoundUp(pitch.constant() * chunk, kPadding)
                                        : pitch * chunk + kPadding;
    }
  }

  void Flush() {
    double nanoseconds = 0;
    for (const Statement& statement : group_)
      nanoseconds += Nanoseconds(statement.nest, program_, target_);
    const int64_t chunk = nanoseconds < kLeastParallelNanoseconds ? 0 : ChooseChunk(nanoseconds);
    if (chunk == 0 || (rows_.is_constant() && chunk >= rows_.constant())) {
      for (Statement& statement : group_) done_.push_back(std::move(statement));
    } else {
      MakeScratch(chunk);
      done_.push_back({.kind = Kind::kParallel,
                       .blocks = {std::move(group_)},
                       .rows = rows_,
                       .chunk = chunk,
                       .least_chunk = rows_.is_constant() ? 0 : LeastChunk(nanoseconds)});
    }
    group_.clear();
  }

  Statement SplitColumns(Statement statement) const {
    const Nest& nest = statement.nest;
    if (target_.workers == 1 || !IsUnbatchedMatMul(nest) || !WritesApart(nest, 1)) return statement;
    // A matmul of few rows is bound by the time to load its weights, which is longer once the
    // program's weights outgrow a core's cache.
    constexpr int64_t kCacheBytes = 1 << 20;
    const Expr& matmul = *AnchorOf(nest);
    const int64_t columns = program_.Typical(nest.dims[1]);
    const int64_t bytes = columns * program_.Typical(matmul.axes[0]) *
                          static_cast<int64_t>(ElementSize(matmul.dtype));
    const double nanoseconds = static_cast<double>(bytes) / (weight_bytes_ > kCacheBytes ? 15 : 60);
    const int64_t chunk =
        RoundUp(CeilDiv(columns, target_.workers), 4 * int64_t{target_.lanes(matmul.dtype)});
    if (std::max(nanoseconds, Nanoseconds(nest, program_, target_)) < kLeastParallelNanoseconds ||
        chunk >= columns)
      return statement;
    const Dim rows = nest.dims[1];
    return {.kind = Kind::kParallel,
            .blocks = {{std::move(statement)}},
            .axis = 1,
            .rows = rows,
            .chunk = chunk};
  }

  Program& program_;
  const Target& target_;
  const ScratchFinder scratch_;
  int64_t weight_bytes_ = 0;
  Statements done_, group_;
  Dim rows_;
};

}  // namespace

void GroupTasks(Program& program, const Target& target) {
  Grouper grouper(program, target);
  ForEachBlock(program.body, [&](Statements& block) { grouper.Run(block); });
}

}  // namespace runnel::schedule
