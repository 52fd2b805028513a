#ifndef RUNNEL_COMPILER_CODEGEN_CODE_H_
#define RUNNEL_COMPILER_CODEGEN_CODE_H_

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "framework/tensor/data_type.h"
#include "llvm-c/Core.h"

namespace runnel::codegen {

class Function;

// A scalar or vector value in the LLVM function that is being generated. The operators emit
// instructions, so that emitters read like formulas. A scalar that meets a vector is broadcast.
class Code {
 public:
  Code() = default;
  Code(Function& function, LLVMValueRef value) : function_(&function), value_(value) {}

  Function& function() const { return *function_; }
  LLVMValueRef value() const { return value_; }
  LLVMTypeRef type() const { return LLVMTypeOf(value_); }
  LLVMTypeRef element_type() const { return is_vector() ? LLVMGetElementType(type()) : type(); }
  bool is_vector() const { return LLVMGetTypeKind(type()) == LLVMVectorTypeKind; }
  bool is_real() const { return LLVMGetTypeKind(element_type()) != LLVMIntegerTypeKind; }
  int lanes() const { return is_vector() ? static_cast<int>(LLVMGetVectorSize(type())) : 1; }
  std::optional<int64_t> constant() const;

  // Returns a scalar constant of this value's element type.
  template <typename T>
  Code Number(T number) const {
    return {*function_, is_real() ? LLVMConstReal(element_type(), static_cast<double>(number))
                                  : LLVMConstInt(element_type(), static_cast<int64_t>(number), 1)};
  }
  Code Splat(int count) const;
  Code Lane(int index) const;
  Code Shuffle(const std::vector<int>& order) const;
  // Applies one of LLVM's casts to each lane. `element` is the scalar type of the result.
  Code Cast(LLVMOpcode opcode, LLVMTypeRef element) const;

 private:
  Function* function_ = nullptr;
  LLVMValueRef value_ = nullptr;
};

// Appends instructions to one LLVM function.
class Function {
 public:
  Function(LLVMModuleRef module, const std::string& name, LLVMTypeRef type);
  Function(const Function&) = delete;
  Function& operator=(const Function&) = delete;
  ~Function();

  LLVMModuleRef module() const { return module_; }
  LLVMContextRef context() const { return LLVMGetModuleContext(module_); }
  LLVMBuilderRef builder() const { return builder_; }
  LLVMValueRef value() const { return function_; }
  Code operator()(LLVMValueRef value) { return {*this, value}; }

  // A bool has one bit in a register, and eight in memory.
  LLVMTypeRef TypeOf(DataType dtype) const;
  LLVMTypeRef MemoryTypeOf(DataType dtype) const {
    return TypeOf(dtype == DataType::kBool ? DataType::kUint8 : dtype);
  }
  LLVMTypeRef pointer_type() const { return LLVMPointerTypeInContext(context(), 0); }
  Code Index(int64_t number) { return {*this, LLVMConstInt(TypeOf(DataType::kInt64), number, 1)}; }
  Code Parameter(unsigned index) { return {*this, LLVMGetParam(function_, index)}; }

  void AddAttribute(LLVMAttributeIndex place, std::string_view name);
  // Allocates stack memory that lasts until the function returns.
  Code Allocate(LLVMTypeRef type, unsigned alignment = 0);
  Code Call(Code callee, LLVMTypeRef result, const std::vector<Code>& arguments);
  Code CallExternal(const std::string& name, LLVMTypeRef result,
                    const std::vector<Code>& arguments);
  Code CallIntrinsic(const std::string& name, std::vector<LLVMTypeRef> overloads,
                     const std::vector<Code>& arguments);

  LLVMBasicBlockRef NewBlock() { return LLVMAppendBasicBlockInContext(context(), function_, ""); }
  void Enter(LLVMBasicBlockRef block) { LLVMPositionBuilderAtEnd(builder_, block); }
  void If(Code condition, absl::FunctionRef<void()> then);
  // Runs the branch that `index` names, or else the last.
  void Switch(Code index, size_t branches, absl::FunctionRef<void(size_t)> branch);
  void While(absl::FunctionRef<Code()> condition, absl::FunctionRef<void()> body);
  // Runs `body(begin + i * step)` for each i in [0, iterations). A constant trip count of at most
  // `unroll` is unrolled completely.
  void For(Code begin, Code iterations, int64_t step, int64_t unroll,
           absl::FunctionRef<void(Code)> body);

  // While this is set, a multiplication and an addition may fuse into one FMA, which rounds once.
  bool contracts = false;

 private:
  LLVMModuleRef module_;
  LLVMValueRef function_;
  LLVMBuilderRef builder_, allocator_;
};

// A mutable local of the generated function. It lives on the stack until LLVM promotes it to a
// register.
class Variable {
 public:
  explicit Variable(Code start) : type_(start.type()), place_(start.function().Allocate(type_)) {
    Set(start);
  }

  Code Get() const {
    return place_.function()(
        LLVMBuildLoad2(place_.function().builder(), type_, place_.value(), ""));
  }
  void Set(Code value) const {
    LLVMBuildStore(place_.function().builder(), value.value(), place_.value());
  }

 private:
  LLVMTypeRef type_;
  Code place_;
};

inline LLVMTypeRef VectorOf(LLVMTypeRef element, int lanes) {
  return lanes == 1 ? element : LLVMVectorType(element, lanes);
}

Code Arithmetic(LLVMOpcode on_integers, LLVMOpcode on_reals, Code a, Code b);
Code Compare(LLVMIntPredicate on_integers, LLVMRealPredicate on_reals, Code a, Code b);

template <typename T>
concept Numeric = std::is_arithmetic_v<T>;

#define RUNNEL_CODE_OPERATOR(symbol, function, ...)                                              \
  inline Code operator symbol(Code a, Code b) { return function(__VA_ARGS__, a, b); }            \
  Code operator symbol(Code a, Numeric auto b) { return function(__VA_ARGS__, a, a.Number(b)); } \
  Code operator symbol(Numeric auto a, Code b) { return function(__VA_ARGS__, b.Number(a), b); }
RUNNEL_CODE_OPERATOR(+, Arithmetic, LLVMAdd, LLVMFAdd)
RUNNEL_CODE_OPERATOR(-, Arithmetic, LLVMSub, LLVMFSub)
RUNNEL_CODE_OPERATOR(*, Arithmetic, LLVMMul, LLVMFMul)
RUNNEL_CODE_OPERATOR(/, Arithmetic, LLVMSDiv, LLVMFDiv)
RUNNEL_CODE_OPERATOR(%, Arithmetic, LLVMSRem, LLVMFRem)
RUNNEL_CODE_OPERATOR(&, Arithmetic, LLVMAnd, LLVMAnd)
RUNNEL_CODE_OPERATOR(|, Arithmetic, LLVMOr, LLVMOr)
RUNNEL_CODE_OPERATOR(<<, Arithmetic, LLVMShl, LLVMShl)
RUNNEL_CODE_OPERATOR(>>, Arithmetic, LLVMAShr, LLVMAShr)
RUNNEL_CODE_OPERATOR(==, Compare, LLVMIntEQ, LLVMRealOEQ)
RUNNEL_CODE_OPERATOR(!=, Compare, LLVMIntNE, LLVMRealUNE)
RUNNEL_CODE_OPERATOR(<, Compare, LLVMIntSLT, LLVMRealOLT)
RUNNEL_CODE_OPERATOR(<=, Compare, LLVMIntSLE, LLVMRealOLE)
RUNNEL_CODE_OPERATOR(>, Compare, LLVMIntSGT, LLVMRealOGT)
RUNNEL_CODE_OPERATOR(>=, Compare, LLVMIntSGE, LLVMRealOGE)
#undef RUNNEL_CODE_OPERATOR

Code operator-(Code x);
Code operator!(Code x);

// With these, Code stands in for float in the formulas of kernels/math/float_math.h.
Code Select(Code condition, Code if_true, Code if_false);
Code Select(Code condition, Numeric auto if_true, Code if_false) {
  return Select(condition, if_false.Number(if_true), if_false);
}
Code Select(Code condition, Code if_true, Numeric auto if_false) {
  return Select(condition, if_true, if_true.Number(if_false));
}
Code Absolute(Code x);
Code Bits(Code x);
Code FromBits(Code bits);
Code ToFloat(Code n);

}  // namespace runnel::codegen

#endif  // RUNNEL_COMPILER_CODEGEN_CODE_H_
