#include "api/serving/core/batcher.h"

#include <future>
#include <random>
#include <thread>

#include "absl/synchronization/mutex.h"
#include "api/serving/core/fake_model.h"
#include "testing/expect.h"

namespace runnel::serving {
namespace {

using namespace std::chrono_literals;

constexpr float kBad = -1, kEndless = -2;

class BatcherTest : public testing::Test {
 protected:
  void Open(const BatchingOptions& options) {
    ASSERT_OK(options.Check());
    batcher_.emplace(model_, options, queuing_);
  }

  absl::StatusOr<std::vector<float>> Run(const Tensor& x, const RunLimits& limits = {}) {
    Call call = Call::Of(*model_.FindSignature(""));
    call.inputs = {x};
    ASSIGN_OR_RETURN(const Outputs outputs, batcher_->Run(call, limits));
    return std::vector(outputs[0].flat<float>().begin(), outputs[0].flat<float>().end());
  }
  auto Start(const Tensor& x, const RunLimits& limits = {}) {
    return std::async(std::launch::async, [=, this] { return Run(x, limits); });
  }
  static Tensor Row(std::initializer_list<float> values) {
    return Tensor::Of({1, std::ssize(values)}, values);
  }

  absl::Mutex mutex_;  // The mutex orders the runs. A test reads `batches_` after they have ended.
  std::vector<std::string> batches_;
  FakeModel model_{[this](const Call& call, const RunLimits& limits) {
    {
      const absl::MutexLock lock(mutex_);
      batches_.push_back(call.inputs[0].shape().ToString());
    }
    const std::span<const float> values = call.inputs[0].flat<float>();
    while (std::ranges::count(values, kEndless) > 0) {
      RETURN_IF_ERROR(limits.Check());
      std::this_thread::sleep_for(1ms);
    }
    return std::ranges::count(values, kBad) > 0 ? InvalidArgument("bad") : absl::OkStatus();
  }};
  Histogram queuing_;
  std::optional<Batcher> batcher_;
};

using Floats = std::vector<float>;
using Shapes = std::vector<std::string>;

TEST_F(BatcherTest, RunsABatchAsSoonAsItIsFull) {
  Open({.max_request_rows = 3, .max_batch_rows = 3, .timeout = 1h});
  auto first = Start(Tensor::Of<float>({2, 1}, {1, 2}));
  EXPECT_EQ(Run(Row({3})).value(), Floats{3});
  EXPECT_EQ(first.get().value(), (Floats{1, 2}));
  EXPECT_EQ(batches_, Shapes{"[3,1]"});
  EXPECT_EQ(queuing_.count(), 2);
}

TEST_F(BatcherTest, FillsABatchToAnAllowedSizeAndSplitsALargeRequest) {
  Open({.max_request_rows = 5, .max_batch_rows = 4, .timeout = 1ms, .allowed_sizes = {2, 4}});
  EXPECT_EQ(Run(Tensor::Of<float>({3}, {1, 2, 3})).value(), (Floats{1, 2, 3}));
  EXPECT_EQ(Run(Tensor::Of<float>({5}, {1, 2, 3, 4, 5})).value(), (Floats{1, 2, 3, 4, 5}));
  EXPECT_EQ(batches_, (Shapes{"[4]", "[4]", "[2]"}));
  EXPECT_ERROR(Run(Tensor::Of<float>({6}, {1, 2, 3, 4, 5, 6})), InvalidArgument, "Task size 6");
  EXPECT_ERROR(Run(Tensor::Scalar(1.0F)), InvalidArgument, "at least one dimension");
}

TEST_F(BatcherTest, PadsEachTensorWithItsFirstElement) {
  Open({.max_request_rows = 2, .max_batch_rows = 2, .timeout = 1h, .pads_inputs = true});
  auto tall = Start(Tensor::Of<float>({1, 2, 1}, {7, 8}));
  EXPECT_EQ(Run(Tensor::Of<float>({1, 1, 2}, {1, 2})).value(), (Floats{1, 2, 1, 1}));
  EXPECT_EQ(tall.get().value(), (Floats{7, 7, 8, 7}));
}

TEST_F(BatcherTest, OneBadInputFailsOnlyItsOwnCall) {
  Open({.max_request_rows = 2, .max_batch_rows = 2, .timeout = 1h});
  auto bad = Start(Row({kBad}));
  EXPECT_EQ(Run(Row({5})).value(), Floats{5});
  EXPECT_ERROR(bad.get(), InvalidArgument, "bad");
  EXPECT_EQ(batches_, (Shapes{"[2,1]", "[1,1]", "[1,1]"}));
}

TEST_F(BatcherTest, AnInputThatNeverEndsHoldsUpOthersOnlyForAWhile) {
  Open({.max_request_rows = 2, .max_batch_rows = 2, .timeout = 1h});
  std::atomic<bool> cancelled = false;
  auto endless = Start(Row({kEndless}), {.cancelled = &cancelled});
  EXPECT_EQ(Run(Row({5})).value(), Floats{5});
  cancelled = true;
  EXPECT_ERROR(endless.get(), Cancelled, "");
}

TEST_F(BatcherTest, RefusesWhenItsQueueIsFullAndForgetsCallsThatLeave) {
  Open({.max_request_rows = 2, .max_batch_rows = 2, .timeout = 1h, .max_enqueued_batches = 1});
  std::atomic<bool> cancelled = false;
  std::vector<decltype(Start(Tensor()))> calls;
  for (const Tensor& x : {Row({1}), Row({1, 2}), Row({1, 2, 3})})
    calls.push_back(Start(x, {.cancelled = &cancelled}));
  while (std::ranges::none_of(
      calls, [](auto& call) { return call.wait_for(1ms) == std::future_status::ready; })) {
  }
  cancelled = true;
  int refused = 0;
  for (auto& call : calls) refused += absl::IsUnavailable(call.get().status()) ? 1 : 0;
  EXPECT_EQ(refused, 1);
  EXPECT_EQ(Run(Tensor::Of<float>({2}, {1, 2})).value(), (Floats{1, 2}));
  EXPECT_EQ(batches_, Shapes{"[2]"});
}

TEST_F(BatcherTest, EveryCallGetsWhatItWouldGetAlone) {
  Open({.max_request_rows = 9,
        .max_batch_rows = 8,
        .timeout = 200us,
        .max_enqueued_batches = 100,
        .max_running_batches = 2,
        .allowed_sizes = {4, 8}});
  std::vector<std::jthread> clients;
  for (int seed = 0; seed < 8; ++seed) {
    clients.emplace_back([this, seed] {
      std::mt19937 random(seed);
      const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
      for (int i = 0; i < 150; ++i) {
        Tensor x = Tensor::Allocate(DataType::kFloat32, {below(10), below(3)}).value();
        for (float& value : x.flat<float>()) value = static_cast<float>(below(100) - 1);
        const Floats sent(x.flat<float>().begin(), x.flat<float>().end());
        const bool is_hasty = below(5) == 0;
        const auto got = Run(x, {.deadline = Clock::now() + (is_hasty ? 100us : 1h)});
        if (is_hasty && absl::IsDeadlineExceeded(got.status())) continue;
        EXPECT_EQ(got.ok(), std::ranges::count(sent, kBad) == 0) << got.status();
        EXPECT_EQ(got.value_or(sent), sent);
      }
    });
  }
}

TEST(BatchingOptionsTest, RefusesSizesThatDoNotFit) {
  EXPECT_ERROR((BatchingOptions{.allowed_sizes = {8}}.Check()), InvalidArgument, "Last entry");
  EXPECT_ERROR((BatchingOptions{.allowed_sizes = {8, 4, 1000}}.Check()), InvalidArgument, "rising");
  EXPECT_ERROR(BatchingOptions{.max_batch_rows = 0}.Check(), InvalidArgument, "one is 0");
}

}  // namespace
}  // namespace runnel::serving
