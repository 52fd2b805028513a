#include "common_runtime/placement/device_choice.h"

#include "gtest/gtest.h"

namespace runnel {
namespace {

using std::chrono::microseconds;
using std::chrono::milliseconds;
using std::chrono::seconds;

// Makes calls on the CPU for about `span`, or until they move, and returns how many were rehearsed.
int Serve(DeviceChoice& choice, DeviceChoice::Duration cpu_time, DeviceChoice::Duration gpu_time,
          seconds span) {
  int rehearsals = 0;
  for (int64_t call = 0; call < span / cpu_time && !choice.prefers_gpu(); ++call) {
    if (!choice.RecordCpuCall(cpu_time)) continue;
    choice.RecordRehearsal(cpu_time, gpu_time, milliseconds(100));
    ++rehearsals;
  }
  return rehearsals;
}

TEST(DeviceChoiceTest, ShortCallsNeverTryTheGpu) {
  DeviceChoice choice;
  EXPECT_EQ(Serve(choice, microseconds(20), microseconds(1), seconds(2)), 0);
}

TEST(DeviceChoiceTest, CallsMoveAfterAFewClearWins) {
  DeviceChoice choice;
  EXPECT_EQ(Serve(choice, milliseconds(8), milliseconds(1), seconds(1)), 3);
  EXPECT_TRUE(choice.prefers_gpu());
}

TEST(DeviceChoiceTest, ANarrowLeadOrALossIsTriedEverMoreRarely) {
  for (const int gpu_time : {950, 40'000}) {
    DeviceChoice choice;
    EXPECT_LE(Serve(choice, milliseconds(1), microseconds(gpu_time), seconds(200)), 4);
    EXPECT_FALSE(choice.prefers_gpu());
  }
}

TEST(DeviceChoiceTest, CallsMoveBackOnceTheGpuStaysSlow) {
  DeviceChoice choice;
  Serve(choice, milliseconds(8), milliseconds(1), seconds(1));
  for (int call = 0; call < 100; ++call)
    choice.RecordGpuCall(milliseconds(call % 10 == 0 ? 1 : 20));
  EXPECT_TRUE(choice.prefers_gpu());
  for (int call = 0; call < 100; ++call) choice.RecordGpuCall(milliseconds(20));
  EXPECT_FALSE(choice.prefers_gpu());
}

}  // namespace

}  // namespace runnel
