#include "compiler/codegen/grid_team.h"

#include <algorithm>

#include "compiler/codegen/elementwise.h"
#include "compiler/codegen/memory.h"

namespace runnel::codegen {
namespace {

Code Combine(const schedule::Expr& reduce, Code a, Code b) {
  return EmitElementwise(reduce.combiner, reduce.dtype, {a, b});
}

}  // namespace

GridTeam::GridTeam(const schedule::Team& team, int block_threads, GridDialect& dialect)
    : dialect_(dialect),
      threads_(block_threads),
      size_(team.size),
      lane_stride_(team.is_strided ? teams_in_block() : 1),
      thread_(Widen(dialect.Thread())),
      index_(team.is_strided ? thread_ & (teams_in_block() - 1) : thread_ / size_),
      lane_(size_ == 1 ? thread_.Number(0) : (thread_ / lane_stride_) & (size_ - 1)) {}

Code GridTeam::Exchange(Code x, DataType dtype, int distance) const {
  Function& f = x.function();
  LLVMTypeRef word = f.TypeOf(DataType::kInt32);
  if (ElementSize(dtype) == 8) {
    const Code bits = x.Cast(LLVMBitCast, f.TypeOf(DataType::kInt64));
    const auto half = [&](int shift) {
      return Widen(dialect_.Exchange((bits >> shift).Cast(LLVMTrunc, word), distance)) << shift;
    };
    const Code low = half(0);
    return (low | half(32)).Cast(LLVMBitCast, x.type());
  }
  return dialect_.Exchange(x.Cast(x.is_real() ? LLVMBitCast : LLVMZExt, word), distance)
      .Cast(x.is_real() ? LLVMBitCast : LLVMTrunc, x.type());
}

std::vector<Code> GridTeam::Join(std::span<const schedule::Expr* const> reductions,
                                 std::vector<Code> partials) const {
  const int lanes_in_warp = std::clamp(schedule::kWarpSize / lane_stride_, 1, size_);
  for (int lanes = lanes_in_warp / 2; lanes > 0; lanes /= 2) {
    for (size_t i = 0; i < partials.size(); ++i)
      partials[i] = Combine(*reductions[i], partials[i],
                            Exchange(partials[i], reductions[i]->dtype, lanes * lane_stride_));
  }
  if (lanes_in_warp == size_) return partials;

  // The warps pass their results through shared memory, where each thread has a place for each
  // reduction.
  Function& f = thread_.function();
  std::vector<int64_t> starts = {0};
  for (const schedule::Expr* reduce : reductions)
    starts.push_back(starts.back() + threads_ * static_cast<int64_t>(ElementSize(reduce->dtype)));
  const auto place = [&](size_t i, Code thread) {
    return Advance(Advance(dialect_.Partials(), DataType::kUint8, f.Index(starts[i])),
                   reductions[i]->dtype, thread);
  };
  dialect_.Barrier(schedule::Reach::kBlock);  // An earlier join has read its results.
  f.If((lane_ & (lanes_in_warp - 1)) == 0, [&] {
    for (size_t i = 0; i < partials.size(); ++i)
      Store(place(i, thread_), reductions[i]->dtype, partials[i]);
  });
  dialect_.Barrier(schedule::Reach::kBlock);
  const std::vector<Variable> totals(partials.begin(), partials.end());
  f.If(lane_ == 0, [&] {
    for (size_t i = 0; i < partials.size(); ++i) {
      std::vector<Code> terms = {partials[i]};
      for (int lane = lanes_in_warp; lane < size_; lane += lanes_in_warp)
        terms.push_back(Load(place(i, thread_ + lane * lane_stride_), reductions[i]->dtype, 1));
      for (size_t half = terms.size() / 2; half > 0; half /= 2) {
        for (size_t j = 0; j < half; ++j)
          terms[j] = Combine(*reductions[i], terms[j], terms[j + half]);
      }
      totals[i].Set(terms[0]);
    }
  });
  std::ranges::transform(totals, partials.begin(), &Variable::Get);
  return partials;
}

}  // namespace runnel::codegen
