// Shows that a loop which writes n elements of a list costs O(n).

#include "absl/strings/str_cat.h"
#include "benchmark/benchmark.h"
#include "testing/test_model.h"

namespace runnel {
namespace {

// `update` also reads the list's length, which must not force a copy.
void TimeLoop(benchmark::State& state, std::string_view create, std::string_view update) {
  TestModel model(absl::StrCat(R"(
    function below
      i = Arg int32
      n = Arg int32
      list = Arg variant
      more = Less(i, n)
      return more
    function step
      i = Arg int32
      n = Arg int32
      list = Arg variant
      written = )",
                               update, R"(
      length = TensorListLength(list)
      one = Const int32[]{1}
      next = AddV2(i, one, ^length)
      return next, n, written
    n = Arg int32[]
    zero = Const int32[]{0}
    any = Const int32[]{-1}
    list = )",
                               create, R"( element_dtype=int32
    loop = While(zero, n, list) cond=below body=step
    stacked = TensorListStack(loop:2, any) element_dtype=int32
    return stacked)"));
  const std::vector<Tensor> inputs = {Tensor::Scalar(static_cast<int32_t>(state.range(0)))};
  while (state.KeepRunning()) {
    if (const auto outputs = model.Run(inputs); !outputs.ok())
      return state.SkipWithError(outputs.status().ToString());
  }
  state.SetComplexityN(state.range(0));
  state.SetItemsProcessed(state.iterations() * state.range(0));
}

BENCHMARK_CAPTURE(TimeLoop, SetItem, "TensorListReserve(any, n)", "TensorListSetItem(list, i, i)")
    ->RangeMultiplier(10)
    ->Range(1000, 1000000)
    ->Complexity(benchmark::oN);
BENCHMARK_CAPTURE(TimeLoop, PushBack, "EmptyTensorList(any, any)", "TensorListPushBack(list, i)")
    ->RangeMultiplier(10)
    ->Range(1000, 1000000)
    ->Complexity(benchmark::oN);

}  // namespace
}  // namespace runnel
