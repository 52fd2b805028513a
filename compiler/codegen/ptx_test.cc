// Shows the PTX of small programs, which the simulator does not run: it has a dialect of its own.

#include "compiler/codegen/ptx.h"

#include <string>

#include "absl/strings/match.h"
#include "absl/strings/str_format.h"
#include "compiler/ir/parser.h"
#include "compiler/schedule/grid_nests.h"
#include "compiler/schedule/grid_pipeline.h"
#include "testing/expect.h"

namespace runnel::codegen {
namespace {

constexpr schedule::GridTarget kAmpere = {.blocks = 108},
                               kHopper = {.blocks = 132, .cluster_blocks = 8};

std::string Ptx(const std::string& text, const schedule::GridTarget& target) {
  const schedule::GridProgram grid =
      schedule::ScheduleForGrid(ir::Parse(text).value(), target).value();
  return GeneratePtx(schedule::KernelsOf(grid.program), grid, target).value();
}

std::string Unary(const std::string& opcode, const std::string& dtype) {
  return absl::StrFormat(R"(
    x = %2$s[4096] parameter
    y = %2$s[4096] %1$s(x)
    yield y)",
                         opcode, dtype);
}

// Multiplies a vector by a square matrix for as long as a flag is set.
std::string Recurrence(int size) {
  return absl::StrFormat(R"(
    x = f32[1,%1$d] parameter
    w = f32[%1$d,%1$d] parameter
    go = bool[] parameter
    y = f32[1,%1$d] while(x) {
      unused = f32[1,%1$d] parameter
      yield go
    } {
      h = f32[1,%1$d] parameter
      next = f32[1,%1$d] dot(h, w)
      yield next
    }
    yield y)",
                         size);
}

TEST(PtxTest, UsesNothingThatItsTargetLacks) {
  const std::string ampere = Ptx(Recurrence(256), kAmpere), hopper = Ptx(Recurrence(256), kHopper);
  EXPECT_CONTAINS(ampere, ".target sm_80");
  EXPECT_CONTAINS(hopper, ".target sm_90");
  for (const char* instruction : {"griddepcontrol.wait", "barrier.cluster.wait"}) {
    EXPECT_FALSE(absl::StrContains(ampere, instruction)) << instruction;
    EXPECT_CONTAINS(hopper, instruction);
  }
}

TEST(PtxTest, TheBlocksOfALargeLoopMeetAtACount) {
  const std::string ptx = Ptx(Recurrence(2048), kHopper);
  EXPECT_CONTAINS(ptx, "red.release.gpu.add.u64");
  EXPECT_CONTAINS(ptx, "ld.acquire.gpu.u64");
}

TEST(PtxTest, CallsMathFunctionsByTheNamesThatTheLibraryExports) {
  EXPECT_CONTAINS(Ptx(Unary("sin", "f32"), kHopper), "runnel_sinf");
  EXPECT_CONTAINS(Ptx(Unary("sin", "f64"), kHopper), "runnel_sin\n");
}

TEST(PtxTest, RoundsARootCorrectlyAndFlushesDenormalsAsTheCpuDoes) {
  EXPECT_CONTAINS(Ptx(Unary("sqrt", "f32"), kHopper), "sqrt.rn.ftz.f32");
}

}  // namespace
}  // namespace runnel::codegen
