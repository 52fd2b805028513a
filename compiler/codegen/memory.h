#ifndef RUNNEL_COMPILER_CODEGEN_MEMORY_H_
#define RUNNEL_COMPILER_CODEGEN_MEMORY_H_

#include "compiler/codegen/code.h"
#include "compiler/schedule/program.h"

namespace runnel::codegen {

// Emits the code by which one generated function reaches its program's buffers and symbols. The CPU
// and the GPU each have a subclass.
class Memory {
 public:
  Memory(Function& function, const schedule::Program& program) : f_(function), program_(program) {}
  virtual ~Memory() = default;

  Function& function() const { return f_; }
  const schedule::Program& program() const { return program_; }
  Code Emit(const ir::Dim& dim);
  virtual Code Base(int index) = 0;
  virtual Code Symbol(int index) = 0;

 private:
  Function& f_;
  const schedule::Program& program_;
};

Code Advance(Code pointer, DataType dtype, Code elements);
// Loads `lanes` neighbouring elements, or gathers them if `pointer` is a vector of pointers.
Code Load(Code pointer, DataType dtype, int lanes);
void Store(Code pointer, DataType dtype, Code value);

}  // namespace runnel::codegen

#endif  // RUNNEL_COMPILER_CODEGEN_MEMORY_H_
