#include "api/serving/server/flags.h"

#include <filesystem>

#include "gtest/gtest.h"

namespace runnel::serving {
namespace {

TEST(FlagsTest, TakesTheOriginalsFlagsAndDefaults) {
  Flags flags;
  ASSERT_EQ(ParseFlags(
                {"--model_config_file=", "--model_base_path=/a", "--model_base_path=/m",
                 "--enable_batching", "--enable_model_warmup=false", "--saved_model_tags=serve,gpu",
                 "--num_load_threads=4", "--flush_filesystem_caches=true",
                 "--use_alts_credentials=false", "--unheard_of=1"},
                flags),
            std::nullopt);
  EXPECT_EQ(flags.model_base_path, "/m");
  EXPECT_EQ(flags.model_config_file + flags.host, "");
  EXPECT_EQ(flags.rest_api_port, 0);
  EXPECT_TRUE(flags.enable_batching);
  EXPECT_FALSE(flags.enable_model_warmup);
  EXPECT_EQ(flags.saved_model_tags, (std::vector<std::string>{"serve", "gpu"}));
}

TEST(FlagsTest, OtherHostsMayTraceOnlyByConsent) {
  const auto may_trace = [](const std::vector<std::string>& arguments) {
    Flags flags;
    EXPECT_EQ(ParseFlags(arguments, flags), std::nullopt);
    return flags.enable_profiler;
  };
  EXPECT_TRUE(may_trace({"serve", "--model_base_path=/m"}));
  EXPECT_FALSE(may_trace({"serve", "--model_base_path=/m", "--enable_profiler=false"}));
  EXPECT_FALSE(may_trace({"serve", "--model_base_path=/m", "--host=0.0.0.0"}));
  EXPECT_FALSE(may_trace({"--model_base_path=/m"}));
  EXPECT_TRUE(may_trace({"--model_base_path=/m", "--enable_profiler"}));
}

TEST(FlagsTest, RefusesWhatItWouldBeWrongToIgnore) {
  for (const char* flag :
       {"--use_alts_credentials", "--prefer_tflite_model=true", "--platform_config_file=a",
        "--batching_parameters_file=a", "--port=0", "--port=many"}) {
    Flags flags;
    EXPECT_EQ(ParseFlags({"--model_base_path=/m", flag}, flags), kOriginalFailure) << flag;
  }
}

TEST(FlagsTest, RunnelServeNeedsOnlyAFolderAndStaysOnLoopback) {
  const std::string folder = testing::TempDir() + "my model";
  std::filesystem::create_directory(folder);
  Flags flags, misspelled;
  ASSERT_EQ(ParseFlags({"serve", folder + "/./", "--threads", "1"}, flags), std::nullopt);
  EXPECT_EQ(flags.model_name, "my model");
  EXPECT_EQ(flags.host, "127.0.0.1");
  EXPECT_EQ(flags.rest_api_port, 8501);
  EXPECT_EQ(flags.tensorflow_intra_op_parallelism, 1);
  EXPECT_EQ(ParseFlags({"serve", folder, "--hots=a"}, misspelled), kUsageError);
}

}  // namespace
}  // namespace runnel::serving
