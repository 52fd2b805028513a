#ifndef RUNNEL_COMPILER_AOT_HEADER_H_
#define RUNNEL_COMPILER_AOT_HEADER_H_

#include <span>
#include <string>
#include <vector>

#include "compiler/aot/entry_point.h"
#include "compiler/aot/request.h"

namespace runnel::aot {

// The names of the symbols that an object file defines and its header declares.
struct Symbols {
  explicit Symbols(std::vector<std::string> class_parts);

  std::string Entry(size_t entry_point) const;
  std::string weights() const { return prefix + "weights"; }

  std::vector<std::string> parts;  // The class's namespaces come first, and its own name last.
  std::string prefix;
};

// Returns a header that defines the model's class on top of runnel/aot.h. Each argument must have
// the same rank in all the entry points.
std::string WriteHeader(const Request& request, const Symbols& symbols,
                        std::span<const EntryPoint> entry_points);

}  // namespace runnel::aot

#endif  // RUNNEL_COMPILER_AOT_HEADER_H_
