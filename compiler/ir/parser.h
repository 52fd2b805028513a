#ifndef RUNNEL_COMPILER_IR_PARSER_H_
#define RUNNEL_COMPILER_IR_PARSER_H_

#include <string_view>

#include "absl/status/statusor.h"
#include "compiler/ir/ir.h"

namespace runnel::ir {

// Reads what Print writes, with any names for the values, and verifies it.
absl::StatusOr<Module> Parse(std::string_view text);

}  // namespace runnel::ir

#endif  // RUNNEL_COMPILER_IR_PARSER_H_
