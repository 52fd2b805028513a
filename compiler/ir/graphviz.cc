#include "compiler/ir/graphviz.h"

#include <unordered_map>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"

namespace runnel::ir {
namespace {

class Drawing {
 public:
  std::string Run(const Block& body) && {
    AddBlock(body);
    return absl::StrCat("digraph {\nnode [shape=box]\n", nodes_, edges_, "}\n");
  }

 private:
  int AddNode(const std::string& label, const Values& sources) {
    absl::StrAppend(&nodes_, count_, " [label=\"", absl::Utf8SafeCEscape(label), "\"]\n");
    for (const Value* source : sources)
      absl::StrAppend(&edges_, makers_.at(source), " -> ", count_, "\n");
    return count_++;
  }

  // Draws the block, and returns the node that stands for its yields.
  int AddBlock(const Block& block) {
    for (const auto& parameter : block.parameters)
      makers_[parameter.get()] = AddNode("parameter " + parameter->type.ToString(), {});
    for (const auto& it : block.instructions) {
      std::string label(NameOf(it->opcode));
      if (!it->text.empty()) label += "\n" + it->text;
      for (const auto& result : it->results) label += "\n" + result->type.ToString();
      const int node = AddNode(label, it->operands);
      for (const auto& inner : it->blocks) {
        absl::StrAppend(&nodes_, "subgraph cluster", count_, " {\n");
        const int yields = AddBlock(*inner);
        absl::StrAppend(&edges_, yields, " -> ", node, " [style=dashed]\n");
        nodes_ += "}\n";
      }
      for (const auto& result : it->results) makers_[result.get()] = node;
    }
    return AddNode("yield", block.yields);
  }

  std::string nodes_, edges_;
  std::unordered_map<const Value*, int> makers_;
  int count_ = 0;
};

}  // namespace

std::string Draw(const Module& module) { return Drawing().Run(module.body); }

}  // namespace runnel::ir
