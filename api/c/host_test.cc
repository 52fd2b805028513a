// What a program that embeds the library may rely on.

#include <malloc.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <filesystem>
#include <fstream>
#include <thread>

#include "api/c/c_api_fixture.h"
#include "gtest/gtest.h"
#include "runnel/c_api.h"

namespace runnel {
namespace {

constexpr bool kHasSanitizer = __has_feature(address_sanitizer) || __has_feature(thread_sanitizer);

int64_t Threads() {
  return std::distance(std::filesystem::directory_iterator("/proc/self/task"), {});
}

class HostTest : public CApiTest {
 protected:
  using Model = std::unique_ptr<RunnelModel, decltype(&Runnel_DeleteModel)>;

  HostTest() {
    Runnel_SetLogCallback(
        [](const char* message, void* count) {
          *static_cast<std::atomic<int>*>(count) +=
              std::string_view(message).ends_with("is compiled");
        },
        &compiles_);
  }
  ~HostTest() override { Runnel_SetLogCallback(nullptr, nullptr); }

  Model Open(const std::string& path) const {
    return {Runnel_LoadModel(path.c_str(), nullptr, 0, options_, status_), Runnel_DeleteModel};
  }
  Model LoadExample() const { return Open(folder_); }

  // Computes the same for whole numbers, in enough steps to be worth compiling.
  Model LoadLonger() const {
    return Open(WriteTestFile(folder_ + "/longer.pb", GraphDefBytes(R"(
      x = Arg float32[?,2]
      w = Const float32[2,2]{1,2,3,4}
      one = Const float32[]{1}
      whole = Floor(x)
      product = MatMul(whole, w)
      size = Abs(product)
      y = AddV2(size, one)
      return)")));
  }

  static bool Computes(const Model& model, float x, int64_t rows = 1) {
    const TensorPointer given = MakeTensor(TF_FLOAT, {rows, 2}, std::vector<float>(2 * rows, x));
    TF_Tensor *input = given.get(), *output = nullptr;
    Runnel_Run(model.get(), Runnel_FindSignature(model.get(), nullptr, nullptr), &input, &output,
               nullptr, nullptr);
    const std::vector<float> y = ValuesOf<float>(Own(output));
    return std::ssize(y) == 2 * rows && y.front() == 4 * x + 1 && y.back() == 6 * x + 1;
  }

  const std::string folder_ = WriteExampleModel();
  std::atomic<int> compiles_ = 0;
};

TEST_F(HostTest, SixteenThreadsGetRightAnswersWhileTheCompilerTakesOver) {
  Runnel_SetThreads(options_, 2);
  const Model model = LoadLonger();
  std::atomic<int> wrong = 0, calls = 0, calls_on_code = 0;
  std::vector<std::jthread> callers;
  for (int caller = 0; caller < 16; ++caller) {
    callers.emplace_back([&] {
      for (int call = 0; (call = calls++) < 100'000 || calls_on_code < 10'000;) {
        calls_on_code += compiles_ > 0;
        wrong += !Computes(model, static_cast<float>(call % 1000), 1 + call % 3);
      }
    });
  }
  callers.clear();
  EXPECT_EQ(wrong, 0);
}

TEST_F(HostTest, AThreadCountOfOneMakesNoThreadAndNothingIsPrinted) {
  testing::internal::CaptureStdout();
  testing::internal::CaptureStderr();
  const int64_t before = Threads();
  Runnel_SetThreads(options_, 1);
  const Model model = LoadLonger();
  while (compiles_ == 0 && Computes(model, 1, 100'000) && Threads() <= before) {
  }
  EXPECT_EQ(testing::internal::GetCapturedStderr() + testing::internal::GetCapturedStdout(), "");
  EXPECT_GT(compiles_, 0);
}

TEST_F(HostTest, ThePoolSleepsBetweenCalls) {
  Runnel_SetThreads(options_, 3);
  Runnel_SetJit(options_, "off");
  const Model model = LoadExample();
  ASSERT_TRUE(Computes(model, 1, 100'000));
  const auto running = [] {
    int count = 0;
    for (const auto& task : std::filesystem::directory_iterator("/proc/self/task")) {
      std::string id, name, state;
      std::ifstream(task.path() / "stat") >> id >> name >> state;
      count += name == "(runnel)" && state == "R";
    }
    return count;
  };
  for (int tries = 0; tries < 1000 && running() > 0; ++tries)
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  EXPECT_EQ(running(), 0);
}

TEST_F(HostTest, AChildOfForkRunsAndCompilesWhatItsParentLoaded) {
  if (__has_feature(thread_sanitizer))
    GTEST_SKIP() << "ThreadSanitizer cannot start a thread in a child of fork.";
  Runnel_SetThreads(options_, 2);
  const Model model = LoadLonger();
  ASSERT_TRUE(Computes(model, 1, 100'000));
  const pid_t child = fork();
  if (child == 0) {
    while (compiles_ == 0 && Computes(model, 2, 100'000)) {
    }
    _exit(compiles_ > 0 && Computes(model, 3, 100'000) ? 0 : 1);
  }
  int status = -1;
  ASSERT_EQ(waitpid(child, &status, 0), child);
  EXPECT_EQ(status, 0);
  EXPECT_TRUE(Computes(model, 4, 100'000));
}

TEST_F(HostTest, AThousandLoadsLeaveMemoryFlat) {
  if (kHasSanitizer) GTEST_SKIP() << "A sanitizer has its own heap.";
  const auto heap_after = [&](int cycles) {
    for (int cycle = 0; cycle < cycles; ++cycle) {
      Runnel_SetJit(options_, cycle % 20 == 0 ? "always" : "off");
      EXPECT_TRUE(Computes(LoadExample(), 1));
    }
    const struct mallinfo heap = mallinfo();
    return heap.uordblks + heap.hblkhd;
  };
  const int warm = heap_after(1000);
  EXPECT_LT(heap_after(1000) - warm, 64 << 10);
}

TEST_F(HostTest, NoLinkLeadsOutOfTheModelsFolder) {
  const std::string shard = "/variables/variables.data-00000-of-00001", elsewhere = NewFolder();
  std::filesystem::rename(folder_ + shard, elsewhere + "/shard");
  std::filesystem::create_symlink(elsewhere + "/shard", folder_ + shard);
  EXPECT_EQ(LoadExample(), nullptr);
  EXPECT_ERROR(Outcome(), PermissionDenied, "which is a link to");
  Runnel_SetAllowedFolder(options_, elsewhere.c_str());
  EXPECT_TRUE(Computes(LoadExample(), 1));
}

TEST_F(HostTest, LoadsACheckpointThatIsALinkToAFileNamedByItsHash) {
  const std::string shard = folder_ + "/variables/variables.data-00000-of-00001",
                    object = NewFolder() + "/SHA256E-s16--" + std::string(64, 'e');
  std::filesystem::rename(shard, object);
  std::filesystem::create_symlink(object, shard);
  EXPECT_TRUE(Computes(LoadExample(), 1));
}

TEST_F(HostTest, LoadsAFolderOfLinksToACache) {
  const std::string cache = NewFolder();
  for (const std::string name :
       {"saved_model.pb", "variables/variables.index", "variables/variables.data-00000-of-00001"}) {
    const std::string blob = cache + "/" + std::to_string(name.size());
    std::filesystem::rename(folder_ + "/" + name, blob);
    std::filesystem::create_symlink(blob, folder_ + "/" + name);
  }
  EXPECT_TRUE(Computes(LoadExample(), 1));
}

}  // namespace

}  // namespace runnel
