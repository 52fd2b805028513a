#include "compiler/codegen/ptx.h"

#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "compiler/codegen/grid_emitter.h"
#include "compiler/codegen/memory.h"
#include "compiler/codegen/translate.h"
#include "llvm-c/Target.h"
#include "llvm/Config/llvm-config.h"

namespace runnel::codegen {
namespace {

using schedule::GridKernel;
using schedule::Reach;

constexpr unsigned kAlignment = 16;
constexpr unsigned kGlobalSpace = 1, kSharedSpace = 3;

LLVMAttributeRef AttributeOf(LLVMContextRef context, std::string_view name, uint64_t value = 0) {
  return LLVMCreateEnumAttribute(context, LLVMGetEnumAttributeKindForName(name.data(), name.size()),
                                 value);
}

class PtxDialect final : public GridDialect {
 public:
  PtxDialect(Function& f, const GridKernel& kernel, bool may_overlap)
      : f_(f),
        kernel_(kernel),
        shared_(AddShared("shared", kernel.shared_bytes)),
        partials_(AddShared("partials", kernel.partial_bytes)),
        arrivals_(f.Index(0)) {
    // A kernel may be started while the one before it ends, and must wait for that one's results.
    if (may_overlap) Assemble("griddepcontrol.launch_dependents; griddepcontrol.wait;");
    if (kernel.sync != GridKernel::Sync::kGrid) return;
    // Earlier launches have left the count at a multiple of the blocks, and this block has yet to
    // arrive, so the count cannot have reached the next.
    f_.If(Thread() == 0, [&] { arrivals_.Set(ReadCount() / kernel.blocks * kernel.blocks); });
  }

  Code Pointer(int parameter) override { return f_.Parameter(parameter); }
  Code Integer(int parameter) override { return f_.Parameter(parameter); }
  Code SharedBuffers() override { return shared_; }
  Code Partials() override { return partials_; }
  // LLVM cannot hoist assembly out of a loop, nor therefore the addresses that depend on it.
  Code Thread() override {
    if (kernel_.is_long)
      return Assemble("mov.u32 $0, %tid.x;", "=r,", f_.TypeOf(DataType::kInt32)) &
             (kernel_.threads - 1);
    return f_.CallIntrinsic("llvm.nvvm.read.ptx.sreg.tid.x", {}, {});
  }
  Code Block() override { return f_.CallIntrinsic("llvm.nvvm.read.ptx.sreg.ctaid.x", {}, {}); }
  Code Exchange(Code bits, int distance) override {
    return f_.CallIntrinsic(
        "llvm.nvvm.shfl.sync.bfly.i32", {},
        {bits.Number(-1), bits, bits.Number(distance), bits.Number(schedule::kWarpSize - 1)});
  }

  void Prefetch(Code address, Code bytes) override {
    Assemble("cp.async.bulk.prefetch.L2.global [$0], $1;", "l,r,", nullptr,
             {address.Cast(LLVMAddrSpaceCast, LLVMPointerTypeInContext(f_.context(), kGlobalSpace)),
              bytes.Cast(LLVMTrunc, f_.TypeOf(DataType::kInt32))});
  }

  // For the grid, one thread of each block adds to a count that only rises, and waits until all
  // have.
  void Barrier(Reach reach) override {
    if (reach == Reach::kGrid && kernel_.sync == GridKernel::Sync::kCluster) {
      Assemble("barrier.cluster.arrive.release; barrier.cluster.wait.acquire;");
      return;
    }
    // The older LLVM of a cross build has another name for the block's barrier.
    f_.CallIntrinsic(
        LLVM_VERSION_MAJOR < 21 ? "llvm.nvvm.barrier.n" : "llvm.nvvm.barrier.cta.sync.aligned.all",
        {}, {Thread().Number(0)});
    if (reach != Reach::kGrid) return;
    arrivals_.Set(arrivals_.Get() + kernel_.blocks);
    f_.If(Thread() == 0, [&] {
      Assemble("red.release.gpu.add.u64 [$0], 1;", "l,", nullptr, {Count()});
      f_.While([&] { return ReadCount() < arrivals_.Get(); }, [] {});
    });
    Barrier(Reach::kBlock);
  }

 private:
  Code Count() {
    return Advance(Pointer(GridKernel::kControl), DataType::kInt64, f_.Index(kernel_.barrier_word));
  }
  Code ReadCount() {
    return Assemble("ld.acquire.gpu.u64 $0, [$1];", "=l,l,", f_.TypeOf(DataType::kInt64),
                    {Count()});
  }

  Code AddShared(const char* name, int64_t bytes) {
    LLVMTypeRef type = LLVMArrayType2(f_.TypeOf(DataType::kUint8), bytes + kAlignment);
    LLVMValueRef global = LLVMAddGlobalInAddressSpace(f_.module(), type, name, kSharedSpace);
    LLVMSetInitializer(global, LLVMGetUndef(type));
    LLVMSetLinkage(global, LLVMInternalLinkage);
    LLVMSetAlignment(global, kAlignment);
    return f_(LLVMConstAddrSpaceCast(global, f_.pointer_type()));
  }

  // The instructions may read and write any memory. A null `result` is none.
  Code Assemble(std::string_view text, std::string_view operand_kinds = "",
                LLVMTypeRef result = nullptr, const std::vector<Code>& operands = {}) {
    if (result == nullptr) result = LLVMVoidTypeInContext(f_.context());
    std::vector<LLVMTypeRef> types;
    for (const Code& operand : operands) types.push_back(operand.type());
    const std::string constraints = absl::StrCat(operand_kinds, "~{memory}");
    LLVMValueRef code = LLVMGetInlineAsm(LLVMFunctionType(result, types.data(), types.size(), 0),
                                         text.data(), text.size(), constraints.data(),
                                         constraints.size(), 1, 0, LLVMInlineAsmDialectATT, 0);
    const Code call = f_.Call(f_(code), result, operands);
    LLVMAddCallSiteAttribute(call.value(), LLVMAttributeFunctionIndex,
                             AttributeOf(f_.context(), "convergent"));
    return call;
  }

  Function& f_;
  const GridKernel& kernel_;
  const Code shared_, partials_;
  const Variable arrivals_;
};

void EmitFunction(const schedule::Statement& statement, const schedule::GridProgram& grid,
                  bool may_overlap, LLVMModuleRef module) {
  const GridKernel& kernel = grid.kernels[statement.site];
  LLVMContextRef context = LLVMGetModuleContext(module);
  LLVMTypeRef pointer = LLVMPointerTypeInContext(context, 0);
  std::vector<LLVMTypeRef> parameters(GridKernel::kFirstSymbol, pointer);
  parameters.insert(parameters.end(), grid.program.symbols.size(), LLVMInt64TypeInContext(context));
  const size_t first_buffer = parameters.size();
  parameters.insert(parameters.end(), kernel.buffers.size(), pointer);
  Function f(
      module, KernelName(statement.site),
      LLVMFunctionType(LLVMVoidTypeInContext(context), parameters.data(), parameters.size(), 0));
  LLVMSetFunctionCallConv(f.value(), LLVMPTXKernelCallConv);
  LLVMAddTargetDependentFunctionAttr(f.value(), "nvvm.reqntid",
                                     absl::StrCat(kernel.threads).c_str());
  if (kernel.poll_interval > 0) LLVMAddTargetDependentFunctionAttr(f.value(), "nvvm.minctasm", "1");
  // As on the CPU, denormals are zero.
  LLVMAddTargetDependentFunctionAttr(f.value(), "denormal-fp-math-f32",
                                     "preserve-sign,preserve-sign");
  f.AddAttribute(LLVMAttributeFunctionIndex, "convergent");
  for (size_t i = 0; i < kernel.buffers.size(); ++i) {
    const LLVMAttributeIndex place = 1 + first_buffer + i;
    LLVMAddAttributeAtIndex(f.value(), place, AttributeOf(context, "align", kAlignment));
    // Any other buffer may be written by the kernel that this one overlaps.
    if (grid.program.buffers[kernel.buffers[i]].kind != schedule::Buffer::Kind::kConstant) continue;
    for (const char* attribute : {"noalias", "readonly"}) f.AddAttribute(place, attribute);
  }
  PtxDialect dialect(f, kernel, may_overlap);
  EmitKernel(statement, grid, dialect, f);
  LLVMBuildRetVoid(f.builder());
}

// CUDA's own functions cannot be linked by their names, so kernels/gpu/cuda/math_library.cu exports
// them under others.
void RenameMathFunctions(LLVMModuleRef module) {
  for (LLVMValueRef function = LLVMGetFirstFunction(module); function != nullptr;
       function = LLVMGetNextFunction(function)) {
    if (LLVMIsDeclaration(function) == 0 || LLVMGetIntrinsicID(function) != 0) continue;
    size_t length = 0;
    const char* own = LLVMGetValueName2(function, &length);
    const std::string name = absl::StrCat("runnel_", std::string_view(own, length));
    LLVMSetValueName2(function, name.data(), name.size());
  }
}

}  // namespace

std::string KernelName(int number) { return absl::StrCat("runnel_kernel_", number); }

absl::StatusOr<std::string> GeneratePtx(std::span<const schedule::Statement* const> kernels,
                                        const schedule::GridProgram& grid,
                                        const schedule::GridTarget& target) {
  static LLVMTargetRef nvptx = [] {
    LLVMInitializeNVPTXTargetInfo();
    LLVMInitializeNVPTXTarget();
    LLVMInitializeNVPTXTargetMC();
    LLVMInitializeNVPTXAsmPrinter();
    return LLVMGetTargetFromName("nvptx64");
  }();
  const bool is_hopper = target.cluster_blocks > 1;
  // The back end joins neighbouring loads once their alignment is known.
  const Backend backend = {nvptx, "nvptx64-nvidia-cuda", is_hopper ? "sm_90" : "sm_80", "+ptx81",
                           ",function(infer-alignment)"};
  return Translate(backend, LLVMAssemblyFile, [&](LLVMModuleRef module) {
    for (const schedule::Statement* kernel : kernels)
      EmitFunction(*kernel, grid, is_hopper, module);
    RenameMathFunctions(module);
  });
}

}  // namespace runnel::codegen
