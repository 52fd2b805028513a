#include "common_runtime/session/idle_workspaces.h"

#include <chrono>
#include <memory>
#include <random>
#include <thread>
#include <vector>

#include "common_runtime/session/executable.h"
#include "common_runtime/session/session_state.h"
#include "common_runtime/session/workspace.h"
#include "testing/expect.h"
#include "testing/test_model.h"

namespace runnel {
namespace {

class IdleWorkspacesTest : public ::testing::Test {
 protected:
  std::shared_ptr<Executable> Plan() {
    const ModelGraph& graph = model_.session().graph();
    const std::vector<Edge> feeds = {graph.FindTensor("x").value()};
    const std::vector<Edge> fetches = {graph.FindTensor("largest").value()};
    const std::shared_ptr<Executable> executable =
        Executable::Begin(state_, TestDevice(), {feeds, fetches}, inputs_, /*once=*/false).value();
    while (!executable->Advance({}).value()) {
    }
    return executable;
  }

  // Returns a workspace that a call has left with 8 MiB of idle buffers.
  std::unique_ptr<Workspace> Used(std::shared_ptr<Executable> executable) {
    auto workspace = std::make_unique<Workspace>(std::move(executable));
    std::vector<Tensor> outputs(1);
    EXPECT_EQ(workspace->Run(inputs_, outputs, {}), absl::OkStatus());
    EXPECT_GE(workspace->idle_host_bytes(), size_t{8} << 20);
    return workspace;
  }

  TestModel model_{R"(
    x = Arg float32[?]
    axis = Const int32[]{0}
    sums = Cumsum(x, axis)
    largest = Max(sums, axis)
    return largest)"};
  // The model outlives the state, which therefore need not own its graph.
  std::shared_ptr<SessionState> state_ = std::make_shared<SessionState>(
      std::shared_ptr<const ModelGraph>(std::shared_ptr<void>(), &model_.session().graph()),
      model_.session().options());
  std::mt19937 random_{2};
  std::vector<Tensor> inputs_ = {RandomTensor(DataType::kFloat32, {2 << 20}, random_)};
};

TEST_F(IdleWorkspacesTest, TheOldestMemoryGoesPastTheLimit) {
  IdleWorkspaces idle({.host_bytes = size_t{12} << 20, .lifetime = std::chrono::hours(1)});
  const std::shared_ptr<Executable> first = Plan(), second = Plan();
  idle.Put(Used(first));
  idle.Put(Used(second));
  EXPECT_EQ(idle.Take(*first)->idle_host_bytes(), 0);
  EXPECT_GT(idle.Take(*second)->idle_host_bytes(), 0);
  EXPECT_EQ(idle.Take(*second), nullptr);
}

TEST_F(IdleWorkspacesTest, MemoryGoesOnceOtherCallsHaveDoneWithoutIt) {
  IdleWorkspaces idle({.lifetime = std::chrono::milliseconds(1)});
  const std::shared_ptr<Executable> rare = Plan(), frequent = Plan();
  idle.Put(Used(rare));
  idle.Put(Used(frequent));
  std::this_thread::sleep_for(std::chrono::milliseconds(2));
  idle.Put(idle.Take(*frequent));
  EXPECT_EQ(idle.Take(*rare)->idle_host_bytes(), 0);
  EXPECT_GT(idle.Take(*frequent)->idle_host_bytes(), 0);
}

TEST_F(IdleWorkspacesTest, ARetiredPlanKeepsNoWorkspace) {
  IdleWorkspaces idle({});
  const std::shared_ptr<Executable> executable = Plan();
  idle.Put(Used(executable));
  executable->Retire();
  idle.DropRetired();
  EXPECT_EQ(idle.Take(*executable), nullptr);
  idle.Put(Used(executable));
  EXPECT_EQ(idle.Take(*executable), nullptr);
}

}  // namespace
}  // namespace runnel
