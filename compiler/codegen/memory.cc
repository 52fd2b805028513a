#include "compiler/codegen/memory.h"

#include <cstddef>
#include <string>
#include <vector>

#include "compiler/codegen/elementwise.h"
#include "compiler/runtime/call.h"

namespace runnel::codegen {
namespace {

Code AlignmentOf(Function& f, DataType dtype) {
  return f(LLVMConstInt(f.TypeOf(DataType::kInt32), ElementSize(dtype), 0));
}

Code AllLanes(Function& f, int lanes) {
  return f(LLVMConstAllOnes(VectorOf(f.TypeOf(DataType::kBool), lanes)));
}

}  // namespace

Code Memory::LoadFixed(LLVMTypeRef type, Code array, int64_t index) {
  LLVMValueRef load = LLVMBuildLoad2(f_.builder(), type,
                                     Advance(array, DataType::kInt64, f_.Index(index)).value(), "");
  const std::string kind = "invariant.load";
  LLVMSetMetadata(
      load, LLVMGetMDKindIDInContext(f_.context(), kind.data(), kind.size()),
      LLVMMetadataAsValue(f_.context(), LLVMMDNodeInContext2(f_.context(), nullptr, 0)));
  return f_(load);
}

Code Memory::Member(size_t offset) {
  return LoadFixed(f_.pointer_type(), f_.Parameter(0),
                   static_cast<int64_t>(offset / sizeof(void*)));
}

Code Memory::Emit(const ir::Dim& dim) {
  Code sum = f_.Index(dim.constant());
  for (const ir::Dim::Term& term : dim.terms()) {
    Code product = f_.Index(term.coefficient);
    for (const int symbol : term.symbols)
      product = LoadFixed(sum.type(), Member(offsetof(RunnelCall, symbols)), symbol) * product;
    sum = product + sum;
  }
  return sum;
}

Code Memory::Embed(int buffer) {
  const std::string name = "constant" + std::to_string(buffer);
  LLVMValueRef global = LLVMGetNamedGlobal(f_.module(), name.c_str());
  if (global != nullptr) return f_(global);
  const Tensor& literal = program_.buffers[buffer].literal;
  LLVMValueRef bytes =
      LLVMConstStringInContext2(f_.context(), literal.data<char>(), literal.byte_size(), 1);
  global = LLVMAddGlobal(f_.module(), LLVMTypeOf(bytes), name.c_str());
  LLVMSetInitializer(global, bytes);
  LLVMSetGlobalConstant(global, 1);
  LLVMSetLinkage(global, LLVMPrivateLinkage);
  LLVMSetAlignment(global, 64);
  return f_(global);
}

Code Memory::Base(int index) {
  constexpr size_t kMostEmbeddedBytes = 1024;
  using Kind = schedule::Buffer::Kind;
  const schedule::Buffer& buffer = program_.buffers[index];
  if (buffer.kind == Kind::kConstant && buffer.literal.byte_size() <= kMostEmbeddedBytes)
    return Embed(index);
  if (buffer.kind == Kind::kStack) {
    const int64_t size = std::max<int64_t>(buffer.size.constant(), 1);
    if (!on_stack_.contains(index))
      on_stack_[index] =
          f_.Allocate(LLVMArrayType2(f_.MemoryTypeOf(buffer.dtype), size), size < 16 ? 0 : 64);
    return on_stack_[index];
  }
  const Code base = LoadFixed(f_.pointer_type(), Member(offsetof(RunnelCall, buffers)), index);
  if (buffer.kind != Kind::kScratch) return base;
  return Advance(base, buffer.dtype, worker_ * Emit(buffer.size) - first_row_ * Emit(buffer.pitch));
}

Code Advance(Code pointer, DataType dtype, Code elements) {
  if (elements.constant() == 0) return pointer;
  Function& f = pointer.function();
  LLVMValueRef index = elements.value();
  return f(LLVMBuildGEP2(f.builder(), f.MemoryTypeOf(dtype), pointer.value(), &index, 1, ""));
}

Code Load(Code pointer, DataType dtype, int lanes) {
  Function& f = pointer.function();
  LLVMTypeRef type = VectorOf(f.MemoryTypeOf(dtype), lanes);
  Code value;
  if (pointer.is_vector()) {
    value = f.CallIntrinsic(
        "llvm.masked.gather", {type, pointer.type()},
        {pointer, AlignmentOf(f, dtype), AllLanes(f, lanes), f(LLVMGetPoison(type))});
  } else {
    value = f(LLVMBuildLoad2(f.builder(), type, pointer.value(), ""));
    LLVMSetAlignment(value.value(), ElementSize(dtype));
  }
  return dtype == DataType::kBool ? value != 0 : value;
}

void Store(Code pointer, DataType dtype, Code value) {
  Function& f = pointer.function();
  value = value.Cast(LLVMZExt, f.MemoryTypeOf(dtype));
  if (pointer.is_vector()) {
    f.CallIntrinsic("llvm.masked.scatter", {value.type(), pointer.type()},
                    {value, pointer, AlignmentOf(f, dtype), AllLanes(f, value.lanes())});
  } else {
    LLVMSetAlignment(LLVMBuildStore(f.builder(), value.value(), pointer.value()),
                     ElementSize(dtype));
  }
}

}  // namespace runnel::codegen
