#ifndef RUNNEL_COMPILER_LOWERING_RULES_H_
#define RUNNEL_COMPILER_LOWERING_RULES_H_

#include <functional>
#include <initializer_list>
#include <map>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "compiler/lowering/op.h"

namespace runnel::lowering {

// Says how one op is lowered to IR.
struct Rule {
  // Says what the inputs are known to be before `lower` runs.
  enum class Inputs : uint8_t {
    kChecked,  // Arrays that the op's shape function accepts.
    kArrays,
    kAny,
  };

  std::function<absl::Status(Op&)> lower;
  TypeSet types = ir::kValueTypes;  // The op is declined unless its attribute T is one of these.
  Inputs inputs = Inputs::kChecked;
  bool computes = true;  // This is false for an op that only passes tensors on.
  bool writes_part_of_variable = false;
};

// The table of rules, by the name of the op.
class Rules {
 public:
  void Add(std::initializer_list<std::string_view> ops, const Rule& rule) {
    for (const std::string_view op : ops) rules_.emplace(op, rule);
  }
  const Rule* Find(std::string_view op) const {
    const auto found = rules_.find(op);
    return found == rules_.end() ? nullptr : &found->second;
  }

 private:
  std::map<std::string, Rule, std::less<>> rules_;
};

}  // namespace runnel::lowering

#endif  // RUNNEL_COMPILER_LOWERING_RULES_H_
