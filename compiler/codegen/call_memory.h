#ifndef RUNNEL_COMPILER_CODEGEN_CALL_MEMORY_H_
#define RUNNEL_COMPILER_CODEGEN_CALL_MEMORY_H_

#include <map>

#include "compiler/codegen/memory.h"

namespace runnel::codegen {

// Whether the buffer is a constant so small that its elements become part of the code.
bool IsEmbedded(const schedule::Buffer& buffer);

// Reaches buffers and symbols through the RunnelCall that is a CPU function's first parameter.
class CallMemory final : public Memory {
 public:
  using Memory::Memory;

  // Makes scratch buffers refer to this worker's part, which holds the rows from `first_row` on.
  void EnterTask(Code worker, Code first_row) { worker_ = worker, first_row_ = first_row; }
  // Loads the pointer at byte `offset` of the RunnelCall.
  Code Member(size_t offset);
  Code Base(int index) override;
  Code Symbol(int index) override;

 private:
  Code LoadFixed(LLVMTypeRef type, Code array, int64_t index);
  Code Embed(int buffer);

  Code worker_, first_row_;
  std::map<int, Code> on_stack_;
};

}  // namespace runnel::codegen

#endif  // RUNNEL_COMPILER_CODEGEN_CALL_MEMORY_H_
