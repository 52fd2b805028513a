#include "compiler/codegen/ptx.h"

#include <string_view>
#include <vector>

#include "compiler/codegen/grid_emitter.h"
#include "compiler/codegen/translate.h"
#include "llvm-c/Target.h"

namespace runnel::codegen {
namespace {

using schedule::Reach;
using schedule::Space;

class PtxDialect final : public GridDialect {
 public:
  PtxDialect(Function& f, const schedule::GridProgram& grid)
      : f_(f),
        blocks_(grid.blocks),
        shared_(AddShared("shared", grid.BytesOf(Space::kShared).constant())),
        totals_(AddShared("totals", grid.threads / schedule::kWarpSize * int64_t{8})),
        arrivals_(f.Index(0)) {}

  Code Start(Space space) override {
    return space == Space::kShared ? shared_ : f_.Parameter(static_cast<unsigned>(space));
  }
  Code Symbol(int index) override { return f_.Parameter(schedule::kGlobalSpaces + index); }
  Code Thread() override { return f_.CallIntrinsic("llvm.nvvm.read.ptx.sreg.tid.x", {}, {}); }
  Code Block() override { return f_.CallIntrinsic("llvm.nvvm.read.ptx.sreg.ctaid.x", {}, {}); }
  Code WarpTotals() override { return totals_; }
  Code Exchange(Code bits, int distance) override {
    return f_.CallIntrinsic(
        "llvm.nvvm.shfl.sync.bfly.i32", {},
        {bits.Number(-1), bits, bits.Number(distance), bits.Number(schedule::kWarpSize - 1)});
  }

  // For the grid, one thread of each block adds to a count that only rises, and waits until all
  // have.
  void Barrier(Reach reach) override {
    f_.CallIntrinsic("llvm.nvvm.barrier.cta.sync.aligned.all", {}, {Thread().Number(0)});
    if (reach != Reach::kGrid) return;
    arrivals_.Set(arrivals_.Get() + blocks_);
    f_.If(Thread() == 0, [&] {
      const Code count = Start(Space::kArena);
      Assemble("red.release.gpu.add.u64 [$0], 1;", "l,~{memory}",
               LLVMVoidTypeInContext(f_.context()), count);
      f_.While(
          [&] {
            return Assemble("ld.acquire.gpu.u64 $0, [$1];", "=l,l,~{memory}",
                            f_.TypeOf(DataType::kInt64), count) < arrivals_.Get();
          },
          [] {});
    });
    Barrier(Reach::kBlock);
  }

 private:
  Code AddShared(const char* name, int64_t bytes) {
    constexpr unsigned kSharedSpace = 3;
    LLVMTypeRef type = LLVMArrayType2(f_.TypeOf(DataType::kInt64), bytes / 8 + 1);
    LLVMValueRef global = LLVMAddGlobalInAddressSpace(f_.module(), type, name, kSharedSpace);
    LLVMSetInitializer(global, LLVMGetUndef(type));
    LLVMSetLinkage(global, LLVMInternalLinkage);
    return f_(LLVMConstAddrSpaceCast(global, f_.pointer_type()));
  }

  Code Assemble(std::string_view text, std::string_view constraints, LLVMTypeRef result,
                Code pointer) {
    LLVMTypeRef parameter = pointer.type();
    LLVMValueRef code =
        LLVMGetInlineAsm(LLVMFunctionType(result, &parameter, 1, 0), text.data(), text.size(),
                         constraints.data(), constraints.size(), 1, 0, LLVMInlineAsmDialectATT, 0);
    return f_.Call(f_(code), result, {pointer});
  }

  Function& f_;
  const int blocks_;
  const Code shared_, totals_;
  const Variable arrivals_;
};

void EmitKernel(const schedule::GridProgram& grid, const std::string& name, LLVMModuleRef module) {
  LLVMContextRef context = LLVMGetModuleContext(module);
  std::vector<LLVMTypeRef> parameters(schedule::kGlobalSpaces,
                                      LLVMPointerTypeInContext(context, 0));
  parameters.resize(parameters.size() + grid.program.symbols.size(),
                    LLVMInt64TypeInContext(context));
  Function f(
      module, name,
      LLVMFunctionType(LLVMVoidTypeInContext(context), parameters.data(), parameters.size(), 0));
  LLVMSetFunctionCallConv(f.value(), LLVMPTXKernelCallConv);
  LLVMAddTargetDependentFunctionAttr(f.value(), "nvvm.reqntid",
                                     std::to_string(grid.threads).c_str());
  LLVMAddTargetDependentFunctionAttr(f.value(), "nvvm.minctasm", "1");
  f.AddAttribute(LLVMAttributeFunctionIndex, "convergent");
  for (const Space space : {Space::kConstants, Space::kInputs}) {
    for (const char* attribute : {"noalias", "readonly"})
      f.AddAttribute(1 + static_cast<unsigned>(space), attribute);
  }
  PtxDialect dialect(f, grid);
  EmitGrid(grid, dialect, f);
}

}  // namespace

absl::StatusOr<std::string> GeneratePtx(const schedule::GridProgram& grid,
                                        const std::string& name) {
  static LLVMTargetRef target = [] {
    LLVMInitializeNVPTXTargetInfo();
    LLVMInitializeNVPTXTarget();
    LLVMInitializeNVPTXTargetMC();
    LLVMInitializeNVPTXAsmPrinter();
    return LLVMGetTargetFromName("nvptx64");
  }();
  return Translate({target, "nvptx64-nvidia-cuda", "sm_80", "+ptx78"}, LLVMAssemblyFile,
                   [&](LLVMModuleRef module) { EmitKernel(grid, name, module); });
}

}  // namespace runnel::codegen
