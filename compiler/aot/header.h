#ifndef RUNNEL_COMPILER_AOT_HEADER_H_
#define RUNNEL_COMPILER_AOT_HEADER_H_

#include <span>
#include <string>
#include <vector>

#include "compiler/aot/entry_point.h"
#include "compiler/aot/request.h"

namespace runnel::aot {

// The names that a header and its object file share.
struct Symbols {
  explicit Symbols(std::vector<std::string> class_parts);

  std::string Entry(size_t entry_point) const;
  std::string weights() const { return prefix + "weights"; }

  std::vector<std::string> parts;  // Of the class's name.
  std::string prefix;
};

// The typed class, over runnel/aot.h. The entry_points' arguments must agree in rank.
std::string WriteHeader(const Request& request, const Symbols& symbols,
                        std::span<const EntryPoint> entry_points);

}  // namespace runnel::aot

#endif  // RUNNEL_COMPILER_AOT_HEADER_H_
