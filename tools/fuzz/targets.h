#ifndef RUNNEL_TOOLS_FUZZ_TARGETS_H_
#define RUNNEL_TOOLS_FUZZ_TARGETS_H_

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace runnel {

// A parser of Runnel's own, which must survive any bytes.
struct FuzzTarget {
  std::string_view name;
  bool (*accepts)(std::string_view bytes);
  std::vector<std::string> (*seeds)();  // It accepts each.
};

std::span<const FuzzTarget> FuzzTargets();

}  // namespace runnel

#endif  // RUNNEL_TOOLS_FUZZ_TARGETS_H_
