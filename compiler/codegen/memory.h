#ifndef RUNNEL_COMPILER_CODEGEN_MEMORY_H_
#define RUNNEL_COMPILER_CODEGEN_MEMORY_H_

#include <map>

#include "compiler/codegen/code.h"
#include "compiler/schedule/program.h"

namespace runnel::codegen {

// How one generated function reaches its call's buffers and symbols. Its first parameter is the
// call.
class Memory {
 public:
  Memory(Function& function, const schedule::Program& program) : f_(function), program_(program) {}

  Function& function() const { return f_; }
  const schedule::Program& program() const { return program_; }

  // Scratch buffers then hold the rows from `first_row` on.
  void EnterTask(Code worker, Code first_row) { worker_ = worker, first_row_ = first_row; }

  // The pointer at `offset` in the call.
  Code Member(size_t offset);
  Code Emit(const ir::Dim& dim);
  Code Base(int index);

 private:
  Code LoadFixed(LLVMTypeRef type, Code array, int64_t index);
  Code Embed(int buffer);

  Function& f_;
  const schedule::Program& program_;
  Code worker_, first_row_;
  std::map<int, Code> on_stack_;
};

Code Advance(Code pointer, DataType dtype, Code elements);
// Neighbouring elements, or those that a vector of pointers names.
Code Load(Code pointer, DataType dtype, int lanes);
void Store(Code pointer, DataType dtype, Code value);

}  // namespace runnel::codegen

#endif  // RUNNEL_COMPILER_CODEGEN_MEMORY_H_
