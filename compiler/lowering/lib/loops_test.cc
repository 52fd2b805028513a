#include "compiler/lowering/lib/loops.h"

#include "compiler/ir/evaluator.h"
#include "compiler/ir/verifier.h"
#include "gtest/gtest.h"
#include "testing/expect.h"

namespace runnel::lowering {
namespace {

TEST(LoopsTest, ForEachIndexCountsInItsDtypeAndCarriesNoBound) {
  for (const DataType dtype : {DataType::kInt32, DataType::kInt64}) {
    for (const Dim& count : {Dim(0), Dim(5), Dim::Symbol(0)}) {
      ir::Module module = {.symbols = {4}, .body = {}};
      ir::Builder b(module.body);
      const Arrays sum =
          ForEachIndex(b, dtype, count, {{b, b.Scalar(dtype, 0)}},
                       [](Array index, const Arrays& now) { return Arrays{now[0] + index}; });
      module.body.yields = {sum[0].value()};
      ASSERT_OK(ir::Verify(module));
      EXPECT_EQ(sum[0].value()->source->operands.size(), 2);
      const int64_t n = count.Evaluate(module.symbols);
      EXPECT_EQ(ir::Evaluate(module, module.symbols, {}).value()[0].IntAt(0), n * (n - 1) / 2);
    }
  }
}

}  // namespace
}  // namespace runnel::lowering
