#include "compiler/codegen/code.h"

#include <algorithm>

namespace runnel::codegen {
namespace {

std::vector<LLVMValueRef> ValuesOf(const std::vector<Code>& codes) {
  std::vector<LLVMValueRef> values;
  for (const Code& code : codes) values.push_back(code.value());
  return values;
}

LLVMTypeRef FunctionType(LLVMTypeRef result, const std::vector<Code>& arguments) {
  std::vector<LLVMTypeRef> types;
  for (const Code& argument : arguments) types.push_back(argument.type());
  return LLVMFunctionType(result, types.data(), types.size(), 0);
}

}  // namespace

std::optional<int64_t> Code::constant() const {
  return LLVMIsAConstantInt(value_) != nullptr && !is_vector()
             ? std::optional<int64_t>(LLVMConstIntGetSExtValue(value_))
             : std::nullopt;
}

Code Code::Splat(int count) const {
  if (is_vector() || count == 1) return *this;
  Function& f = *function_;
  return f(LLVMBuildInsertElement(f.builder(), LLVMGetPoison(VectorOf(type(), count)), value_,
                                  f.Index(0).value(), ""))
      .Shuffle(std::vector<int>(count, 0));
}

Code Code::Lane(int index) const {
  Function& f = *function_;
  return is_vector() ? f(LLVMBuildExtractElement(f.builder(), value_, f.Index(index).value(), ""))
                     : *this;
}

Code Code::Shuffle(const std::vector<int>& order) const {
  if (order.size() == 1) return Lane(order[0]);
  Function& f = *function_;
  std::vector<LLVMValueRef> mask;
  for (const int lane : order) mask.push_back(LLVMConstInt(f.TypeOf(DataType::kInt32), lane, 0));
  return f(LLVMBuildShuffleVector(f.builder(), value_, LLVMGetPoison(type()),
                                  LLVMConstVector(mask.data(), mask.size()), ""));
}

Code Code::Cast(LLVMOpcode opcode, LLVMTypeRef element) const {
  if (element == element_type()) return *this;
  return {*function_,
          LLVMBuildCast(function_->builder(), opcode, value_, VectorOf(element, lanes()), "")};
}

Function::Function(LLVMModuleRef module, const std::string& name, LLVMTypeRef type)
    : module_(module),
      function_(LLVMAddFunction(module, name.c_str(), type)),
      builder_(LLVMCreateBuilderInContext(context())),
      allocator_(LLVMCreateBuilderInContext(context())) {
  LLVMPositionBuilderAtEnd(allocator_, NewBlock());
  LLVMBasicBlockRef start = NewBlock();
  LLVMPositionBuilderBefore(allocator_, LLVMBuildBr(allocator_, start));
  Enter(start);
  AddAttribute(LLVMAttributeFunctionIndex, "nounwind");
}

void Function::AddAttribute(LLVMAttributeIndex place, std::string_view name) {
  LLVMAddAttributeAtIndex(
      function_, place,
      LLVMCreateEnumAttribute(context(), LLVMGetEnumAttributeKindForName(name.data(), name.size()),
                              0));
}

Function::~Function() {
  LLVMDisposeBuilder(builder_);
  LLVMDisposeBuilder(allocator_);
}

LLVMTypeRef Function::TypeOf(DataType dtype) const {
  if (dtype == DataType::kFloat32) return LLVMFloatTypeInContext(context());
  if (dtype == DataType::kFloat64) return LLVMDoubleTypeInContext(context());
  return LLVMIntTypeInContext(context(), dtype == DataType::kBool ? 1 : 8 * ElementSize(dtype));
}

Code Function::Allocate(LLVMTypeRef type, unsigned alignment) {
  LLVMValueRef place = LLVMBuildAlloca(allocator_, type, "");
  if (alignment > 0) LLVMSetAlignment(place, alignment);
  return {*this, place};
}

Code Function::Call(Code callee, LLVMTypeRef result, const std::vector<Code>& arguments) {
  return {*this, LLVMBuildCall2(builder_, FunctionType(result, arguments), callee.value(),
                                ValuesOf(arguments).data(), arguments.size(), "")};
}

Code Function::CallExternal(const std::string& name, LLVMTypeRef result,
                            const std::vector<Code>& arguments) {
  LLVMValueRef callee = LLVMGetNamedFunction(module_, name.c_str());
  if (callee == nullptr)
    callee = LLVMAddFunction(module_, name.c_str(), FunctionType(result, arguments));
  return Call({*this, callee}, result, arguments);
}

Code Function::CallIntrinsic(const std::string& name, std::vector<LLVMTypeRef> overloads,
                             const std::vector<Code>& arguments) {
  LLVMValueRef callee = LLVMGetIntrinsicDeclaration(
      module_, LLVMLookupIntrinsicID(name.data(), name.size()), overloads.data(), overloads.size());
  return Call({*this, callee}, LLVMGetReturnType(LLVMGlobalGetValueType(callee)), arguments);
}

void Function::If(Code condition, absl::FunctionRef<void()> then) {
  LLVMBasicBlockRef inside = NewBlock(), after = NewBlock();
  LLVMBuildCondBr(builder_, condition.value(), inside, after);
  Enter(inside);
  then();
  LLVMBuildBr(builder_, after);
  Enter(after);
}

void Function::Switch(Code index, size_t branches, absl::FunctionRef<void(size_t)> branch) {
  LLVMBasicBlockRef last = NewBlock(), after = NewBlock();
  LLVMValueRef choice = LLVMBuildSwitch(builder_, index.value(), last, branches);
  for (size_t i = 0; i < branches; ++i) {
    LLVMBasicBlockRef block = i + 1 == branches ? last : NewBlock();
    if (block != last) LLVMAddCase(choice, index.Number(i).value(), block);
    Enter(block);
    branch(i);
    LLVMBuildBr(builder_, after);
  }
  Enter(after);
}

void Function::While(absl::FunctionRef<Code()> condition, absl::FunctionRef<void()> body) {
  LLVMBasicBlockRef test = NewBlock(), inside = NewBlock(), after = NewBlock();
  LLVMBuildBr(builder_, test);
  Enter(test);
  const Code goes_on = condition();
  LLVMBuildCondBr(builder_, goes_on.value(), inside, after);
  Enter(inside);
  body();
  LLVMBuildBr(builder_, test);
  Enter(after);
}

void Function::For(Code begin, Code iterations, int64_t step, int64_t unroll,
                   absl::FunctionRef<void(Code)> body) {
  if (iterations.constant().value_or(unroll + 1) <= unroll) {
    for (int64_t i = 0; i < *iterations.constant(); ++i) body(begin + i * step);
    return;
  }
  const Code end = begin + iterations * step;
  const Variable index(begin);
  If(iterations > 0, [&] {
    const auto iterate = [&] {
      const Code at = index.Get();
      body(at);
      index.Set(at + step);
      return index.Get() < end;
    };
    While(iterate, [] {});
  });
}

Code Arithmetic(LLVMOpcode on_integers, LLVMOpcode on_reals, Code a, Code b) {
  Function& f = a.function();
  const int lanes = std::max(a.lanes(), b.lanes());
  // Skip adding 0 and multiplying by 1, which most terms of an address would otherwise do.
  if (b.constant() == (on_integers == LLVMAdd ? 0 : 1) &&
      (on_integers == LLVMAdd || on_integers == LLVMMul))
    return a;
  LLVMValueRef result = LLVMBuildBinOp(f.builder(), a.is_real() ? on_reals : on_integers,
                                       a.Splat(lanes).value(), b.Splat(lanes).value(), "");
  if (f.contracts && LLVMCanValueUseFastMathFlags(result) != 0 &&
      LLVMIsAInstruction(result) != nullptr)
    LLVMSetFastMathFlags(result, LLVMFastMathAllowContract);
  return f(result);
}

Code Compare(LLVMIntPredicate on_integers, LLVMRealPredicate on_reals, Code a, Code b) {
  Function& f = a.function();
  const int lanes = std::max(a.lanes(), b.lanes());
  LLVMValueRef left = a.Splat(lanes).value(), right = b.Splat(lanes).value();
  return f(a.is_real() ? LLVMBuildFCmp(f.builder(), on_reals, left, right, "")
                       : LLVMBuildICmp(f.builder(), on_integers, left, right, ""));
}

Code operator-(Code x) {
  return x.is_real() ? x.function()(LLVMBuildFNeg(x.function().builder(), x.value(), "")) : 0 - x;
}

Code operator!(Code x) { return x.function()(LLVMBuildNot(x.function().builder(), x.value(), "")); }

Code Select(Code condition, Code if_true, Code if_false) {
  Function& f = condition.function();
  const int lanes = std::max({condition.lanes(), if_true.lanes(), if_false.lanes()});
  return f(LLVMBuildSelect(f.builder(), condition.value(), if_true.Splat(lanes).value(),
                           if_false.Splat(lanes).value(), ""));
}

Code Absolute(Code x) {
  return x.is_real() ? x.function().CallIntrinsic("llvm.fabs", {x.type()}, {x})
                     : Select(x < 0, -x, x);
}

Code Bits(Code x) { return x.Cast(LLVMBitCast, x.function().TypeOf(DataType::kInt32)); }

Code FromBits(Code bits) {
  return bits.Cast(LLVMBitCast, bits.function().TypeOf(DataType::kFloat32));
}

Code ToFloat(Code n) { return n.Cast(LLVMSIToFP, n.function().TypeOf(DataType::kFloat32)); }

}  // namespace runnel::codegen
