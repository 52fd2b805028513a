#include <string>
#include <vector>

#include "api/c/c_api_fixture.h"

namespace runnel {
namespace {

class CPartialRunTest : public CApiTest {
 protected:
  ~CPartialRunTest() override { TF_DeletePRunHandle(handle_); }

  void Begin(const std::vector<TF_Output>& feeds, const std::vector<TF_Output>& fetches,
             const std::vector<const TF_Operation*>& targets = {}) {
    TF_DeletePRunHandle(handle_);
    TF_SessionPRunSetup(session_, feeds.data(), static_cast<int>(feeds.size()), fetches.data(),
                        static_cast<int>(fetches.size()), targets.data(),
                        static_cast<int>(targets.size()), &handle_, status_);
  }

  // `feed` may be null.
  std::vector<int32_t> Step(const char* feed, int32_t value, const char* fetch) {
    const TensorPointer tensor = Int(value);
    TF_Tensor *input = tensor.get(), *output = nullptr;
    const TF_Output from = feed == nullptr ? TF_Output{} : Output(feed), to = Output(fetch);
    TF_SessionPRun(session_, handle_, &from, &input, feed == nullptr ? 0 : 1, &to, &output, 1,
                   nullptr, 0, status_);
    return ValuesOf<int32_t>(Own(output));
  }

  const char* handle_ = nullptr;
};

TEST_F(CPartialRunTest, ARefusedStepChangesNothing) {
  Open(R"(a = Arg int32
          b = Arg int32
          square = Square(a)
          sum = AddV2(square, b)
          return sum)");
  Begin({Output("a"), Output("b")}, {Output("square"), Output("sum")});
  Step("a", 3, "sum");
  EXPECT_ERROR(Outcome(), InvalidArgument, "'b', which has not been fed");
  EXPECT_EQ(Step("a", 3, "square"), std::vector{9});
  Step("a", 3, "sum");
  EXPECT_ERROR(Outcome(), InvalidArgument, "fed already");
  Step("b", 1, "square");
  EXPECT_ERROR(Outcome(), InvalidArgument, "fetched already");
  const TensorPointer one = Int(1);
  const TF_Output b = Output("b");
  TF_Tensor* const input = one.get();
  TF_SessionPRun(session_, handle_, &b, &input, 1, nullptr, nullptr, 0, nullptr, 0, status_);
  EXPECT_OK(Outcome());
  EXPECT_EQ(Step(nullptr, 0, "sum"), std::vector{10});
  Step(nullptr, 0, "sum");
  EXPECT_ERROR(Outcome(), InvalidArgument, "has ended");
}

TEST_F(CPartialRunTest, NoNodeRunsTwice) {
  Open(R"(a = Arg int32
          b = Arg int32
          v = VariableV2 dtype=int32 shape=[]
          zero = Const int32[]{0}
          clear = Assign(v, zero)
          add = AssignAdd(v, a)
          scalar = Const int32[0]{}
          many = Const int32[]{1000000000}
          draw = RandomUniformInt(scalar, zero, many)
          first = AddV2(draw, zero, ^add)
          second = AddV2(draw, b, ^add)
          last = AssignAdd(v, b, ^add)
          return first, second, clear, last)");
  EXPECT_EQ(Evaluate(Output("a"), 0, Output("clear")), std::vector{0});
  Begin({Output("a"), Output("b")}, {Output("first"), Output("second")}, {Output("last").oper});
  const std::vector<int32_t> first = Step("a", 100, "first");
  ASSERT_OK(Outcome());
  EXPECT_EQ(Step("b", 1, "second"), std::vector{first[0] + 1});
  EXPECT_EQ(Evaluate(Output("a"), 0, Output("v")), std::vector{101});
}

TEST_F(CPartialRunTest, KeepsWhatComesOutOfABranchAndNothingDead) {
  Open(R"(a = Arg int32
          b = Arg int32
          zero = Const int32[]{0}
          is_low = Less(a, zero)
          fork = Switch(a, is_low)
          negated = Neg(fork:1)
          size = Merge(fork, negated)
          other = Switch(b, is_low)
          product = Mul(negated, other:1)
          later = Merge(other, product)
          sum = AddV2(size, later)
          return sum)");
  for (const auto& [a, sum] : {std::pair(3, 8), std::pair(-3, 18)}) {
    Begin({Output("a"), Output("b")}, {Output("size"), Output("sum")});
    EXPECT_EQ(Step("a", a, "size"), std::vector{3});
    EXPECT_EQ(Step("b", 5, "sum"), std::vector{sum});
  }
}

}  // namespace
}  // namespace runnel
