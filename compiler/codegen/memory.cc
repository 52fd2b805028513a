#include "compiler/codegen/memory.h"

#include <vector>

namespace runnel::codegen {
namespace {

Code AlignmentOf(Function& f, DataType dtype) {
  return f(LLVMConstInt(f.TypeOf(DataType::kInt32), ElementSize(dtype), 0));
}

Code AllLanes(Function& f, int lanes) {
  return f(LLVMConstAllOnes(VectorOf(f.TypeOf(DataType::kBool), lanes)));
}

}  // namespace

Code Memory::Emit(const ir::Dim& dim) {
  Code sum = f_.Index(dim.constant());
  for (const ir::Dim::Term& term : dim.terms()) {
    Code product = f_.Index(term.coefficient);
    for (const int symbol : term.symbols) product = Symbol(symbol) * product;
    sum = product + sum;
  }
  return sum;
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
