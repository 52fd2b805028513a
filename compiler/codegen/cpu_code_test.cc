// Shows what each stage of the CPU's code generation makes of a small program: LLVM's IR, the
// assembly, the key in the code cache, and the linked code.

#include <algorithm>
#include <array>
#include <regex>
#include <string>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "compiler/codegen/llvm_handles.h"
#include "compiler/codegen/loader.h"
#include "compiler/codegen/machine_code.h"
#include "compiler/codegen/program_emitter.h"
#include "compiler/codegen/program_key.h"
#include "compiler/ir/parser.h"
#include "compiler/schedule/assign_buffers.h"
#include "compiler/schedule/pipeline.h"
#include "llvm-c/Core.h"
#include "testing/expect.h"
#include "testing/graph_text.h"

namespace runnel::codegen {
namespace {

const Machine kSse2 = {"x86-64", ""}, kAvx2 = {"x86-64-v3", "+avx2"},
              kAvx512 = {"x86-64-v4", "+avx512bw"}, kArm = {"aarch64", ""};

schedule::Program Scheduled(const std::string& text, const Machine& machine = kAvx2) {
  return schedule::Schedule(ir::Parse(text).value(), machine.TargetFor(2)).value();
}

// LLVM's IR as it is emitted, before any of LLVM's passes.
std::string Emitted(const std::string& text, bool is_traceable = false) {
  const Owned<LLVMContextRef, LLVMContextDispose> context(LLVMContextCreate());
  const Owned<LLVMModuleRef, LLVMDisposeModule> module(
      LLVMModuleCreateWithNameInContext("", context.get()));
  EmitProgram(Scheduled(text), kAvx2.TargetFor(2), module.get(), is_traceable);
  return TakeMessage(LLVMPrintModuleToString(module.get()));
}

std::string Assembly(const std::string& text, const Machine& machine) {
  return GenerateAssembly(Scheduled(text, machine), machine, machine.TargetFor(2)).value();
}

// The lines of `listing` that contain any of `words`, with single spaces, with no comment, and with
// "%" for each numbered value.
std::string Lines(const std::string& listing, const std::vector<std::string>& words) {
  static const std::regex number("%[0-9]+"), comment(R"(\s*[#;].*|^\s+)"), spaces(R"(\s+)");
  std::string lines;
  for (const std::string_view raw : absl::StrSplit(listing, '\n')) {
    const std::string line =
        std::regex_replace(std::regex_replace(std::string(raw), comment, ""), spaces, " ");
    const auto is_in_line = [&](const std::string& word) { return absl::StrContains(line, word); };
    if (std::ranges::any_of(words, is_in_line))
      lines += std::regex_replace(line, number, "%") + "\n";
  }
  return lines;
}

int64_t CountLines(const std::string& listing, const std::string& word) {
  return std::ranges::count(Lines(listing, {word}), '\n');
}

std::string Sum(const std::string& size) {
  return absl::StrFormat(R"(
    symbols 100
    a = f32[%1$s] parameter
    b = f32[%1$s] parameter
    y = f32[%1$s] add(a, b)
    yield y)",
                         size);
}

// Squares an array of `size` elements for as long as a flag is set.
std::string Loop(int size, const std::string& name = "") {
  return absl::StrFormat(R"(
    x = f32[%1$d] parameter
    go = bool[] parameter
    y = f32[%1$d] while(x) "%2$s" {
      unused = f32[%1$d] parameter
      yield go
    } {
      a = f32[%1$d] parameter
      square = f32[%1$d] mul(a, a)
      yield square
    }
    yield y)",
                         size, name);
}

// Adds a constant of `size` elements, which are all `value`.
std::string AddConstant(int size, int value) {
  return absl::StrFormat(R"(
    x = i32[%1$d] parameter
    c = i32[%1$d] constant {%2$s}
    y = i32[%1$d] add(x, c)
    yield y)",
                         size, absl::StrJoin(std::vector<int>(size, value), ","));
}

TEST(EmitProgramTest, CoversANestWithWholeVectorsAndThenANarrowerOne) {
  EXPECT_EQ(
      Lines(Emitted(Sum("13")), {"define", "float>", "load float", "store float", "fadd", "ret"}),
      Dedent(R"(
    define i32 @runnel_entry(ptr %)
    % = load <8 x float>, ptr %, align 4
    % = load <8 x float>, ptr %, align 4
    % = fadd <8 x float> %, %
    store <8 x float> %, ptr %, align 4
    % = load <5 x float>, ptr %, align 4
    % = load <5 x float>, ptr %, align 4
    % = fadd <5 x float> %, %
    store <5 x float> %, ptr %, align 4
    ret i32 0
    ret i32 1)"));
}

TEST(EmitProgramTest, ASizeThatVariesGetsLoopsForVectorsAndForTheRest) {
  EXPECT_EQ(Lines(Emitted(Sum("s0")), {"fadd", "br i1"}), Dedent(R"(
    br i1 %, label %, label %
    br i1 %, label %, label %
    % = fadd <8 x float> %, %
    br i1 %, label %, label %
    % = fadd float %, %
    br i1 %, label %, label %)"));
}

TEST(EmitProgramTest, AFailedCheckOrLibraryCallStopsTheCode) {
  EXPECT_EQ(Lines(Emitted(R"(
    x = f32[] parameter
    fits = bool[] parameter
    check(fits) "it does not fit"
    y = f32[] library_call(x) callee=5
    yield y)"),
                  {"call ", "br i1", "ret"}),
            Dedent(R"(
    % = call i1 @llvm.expect.i1(i1 %, i1 true)
    br i1 %, label %, label %
    ret i32 1
    % = call i32 %(ptr %, i32 0)
    % = call i1 @llvm.expect.i1(i1 %, i1 true)
    br i1 %, label %, label %
    ret i32 0)"));
}

TEST(EmitProgramTest, AHeavyNestIsATaskThatTheHostRuns) {
  EXPECT_EQ(Lines(Emitted(Sum("1048576")), {"define", "call "}), Dedent(R"(
    define i32 @runnel_entry(ptr %)
    call void %(ptr %, ptr @task, i64 32)
    define internal void @task(ptr %, i64 %, i64 %))"));
}

TEST(EmitProgramTest, ALoopPollsItsHostAndOnlyTraceableCodeReportsSpans) {
  // The two constants are the loop and the RunnelLoopPart. The call that returns a status polls.
  const std::vector<std::string> calls = {"call i32 %", "call void %"};
  EXPECT_EQ(Lines(Emitted(Loop(1 << 12)), calls), "% = call i32 %(ptr %)\n");
  EXPECT_EQ(Lines(Emitted(Loop(1 << 12), /*is_traceable=*/true), calls), Dedent(R"(
    call void %(ptr %, i32 0, i32 0)
    call void %(ptr %, i32 0, i32 1)
    call void %(ptr %, i32 0, i32 1, i64 %)
    call void %(ptr %, i32 0, i32 2)
    call void %(ptr %, i32 0, i32 2, i64 %)
    % = call i32 %(ptr %)
    call void %(ptr %, i32 0, i32 0, i64 %))"));
  // The shortest iterations have no spans of their own.
  EXPECT_EQ(Lines(Emitted(Loop(1), /*is_traceable=*/true), calls), Dedent(R"(
    call void %(ptr %, i32 0, i32 0)
    % = call i32 %(ptr %)
    call void %(ptr %, i32 0, i32 0, i64 %))"));
}

TEST(EmitProgramTest, OnlyASmallConstantIsPartOfTheCode) {
  EXPECT_EQ(
      Lines(Emitted(AddConstant(2, 7)), {"private"}),
      "@constant2 = private constant [8 x i8] c\"\\07\\00\\00\\00\\07\\00\\00\\00\", align 64\n");
  EXPECT_EQ(Lines(Emitted(AddConstant(1000, 7)), {"private"}), "");
}

TEST(AssemblyTest, UsesTheMachinesWidestVectors) {
  EXPECT_EQ(Lines(Assembly(Sum("16"), kAvx512), {"addps"}), "vaddps (%rdx), %zmm0, %zmm0\n");
  EXPECT_EQ(Lines(Assembly(Sum("16"), kAvx2), {"addps"}), Dedent(R"(
    vaddps (%rdx), %ymm0, %ymm0
    vaddps 32(%rdx), %ymm0, %ymm0)"));
  EXPECT_EQ(Lines(Assembly(Sum("8"), kSse2), {"addps"}), Dedent(R"(
    addps %xmm0, %xmm1
    addps %xmm0, %xmm1)"));
}

TEST(AssemblyTest, AMatMulKeepsItsTileInRegisters) {
  const std::string assembly = Assembly(R"(
    a = f32[4,100] parameter
    b = f32[100,24] parameter
    y = f32[4,24] dot(a, b)
    yield y)",
                                        kAvx2);
  EXPECT_EQ(CountLines(assembly, "vfmadd") % 12, 0) << assembly;
  EXPECT_GT(CountLines(assembly, "vfmadd"), 0) << assembly;
  EXPECT_EQ(Lines(assembly, {"(%rsp)"}), "");
}

TEST(AssemblyTest, AMatMulFillsArmsRegistersAndSpillsNone) {
  for (const char* shapes :
       {"a = f32[48,100] parameter\nb = f32[100,48] parameter\ny = f32[48,48]",
        "a = f32[6,100] parameter\nb = f32[100,16] parameter\ny = f32[6,16]"}) {
    const std::string assembly = Assembly(std::string(shapes) + " dot(a, b)\nyield y", kArm);
    const size_t first = assembly.find("fmla"), last = assembly.rfind("fmla");
    ASSERT_NE(first, std::string::npos) << assembly;
    EXPECT_EQ(CountLines(assembly, "fmla") % 24, 0) << assembly;
    EXPECT_EQ(Lines(assembly.substr(first, last - first), {"[sp"}), "");
  }
}

// The executor rounds after each of the two ops.
TEST(AssemblyTest, AMultiplicationAndAnAdditionOutsideAMatMulStayApart) {
  EXPECT_EQ(Lines(Assembly(R"(
    x = f32[8] parameter
    square = f32[8] mul(x, x)
    y = f32[8] add(square, x)
    yield y)",
                           kAvx2),
                  {"mul", "addps", "fmadd"}),
            Dedent(R"(
    vmulps %ymm0, %ymm0, %ymm1
    vaddps %ymm0, %ymm1, %ymm0)"));
}

TEST(KeyTest, ChangesWithTheCodeAndWithNothingElse) {
  const auto key = [](const std::string& text) { return KeyOf(Scheduled(text), kAvx2, 2); };
  EXPECT_NE(key(AddConstant(2, 7)), key(AddConstant(2, 8)));
  EXPECT_EQ(key(AddConstant(1000, 7)), key(AddConstant(1000, 8)));
  EXPECT_EQ(key(Loop(4, "one name")), key(Loop(4, "another")));
  EXPECT_NE(key(Sum("8")), key(Sum("9")));
  EXPECT_NE(key(Sum("8")), KeyOf(Scheduled(Sum("8")), kAvx512, 2));
  EXPECT_NE(key(Sum("8")), KeyOf(Scheduled(Sum("8")), kAvx2, 3));
}

TEST(LoaderTest, LinksRoutinesThatWereCompiledApart) {
  constexpr int kMatMuls = 12;
  std::string text = "x0 = f32[2,2] parameter\n";
  for (int i = 0; i < kMatMuls; ++i)
    absl::StrAppendFormat(&text, "x%d = f32[2,2] dot(x%d, x0)\n", i + 1, i);
  const Machine& host = Machine::Host();
  const schedule::Program program = Scheduled(absl::StrCat(text, "yield x", kMatMuls), host);
  ASSERT_GT(program.routines, 2);
  std::vector<std::string> objects;
  for (int routine = 0; routine < program.routines; ++routine)
    objects.push_back(GenerateRoutine(program, routine, host, host.TargetFor(2)).value());

  // The powers of this matrix hold the Fibonacci numbers.
  alignas(64) std::array<float, 4> x = {1, 1, 1, 0}, y = {};
  alignas(64) std::array<char, 1024> arena = {};
  const std::vector<int64_t> offsets = schedule::SlotOffsets(program, {}, 2);
  ASSERT_LE(offsets.back(), arena.size());
  std::vector<void*> buffers;
  for (const schedule::Buffer& buffer : program.buffers)
    buffers.push_back(buffer.slot < 0 ? nullptr : &arena[offsets[buffer.slot]]);
  buffers[program.arguments[0]] = x.data();
  buffers[program.results[0]] = y.data();
  RunnelCall call = {};
  call.buffers = buffers.data();
  const LoadedCode code = LoadObjectFiles(objects).value();
  EXPECT_EQ(code.entry(&call), 0);
  EXPECT_EQ(y, (std::array<float, 4>{377, 233, 233, 144}));

  objects.pop_back();
  EXPECT_CONTAINS(LoadObjectFiles(objects).status().ToString(), "runnel_routine");
}

}  // namespace
}  // namespace runnel::codegen
