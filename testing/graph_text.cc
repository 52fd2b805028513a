#include "testing/graph_text.h"

#include <algorithm>
#include <map>
#include <stdexcept>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "common_runtime/graph/graph_to_function.h"
#include "common_runtime/graph/model_graph.h"
#include "common_runtime/graph/order.h"
#include "framework/graph/graph_builder.h"
#include "framework/graph/resolve.h"
#include "framework/tensor/narrow_float.h"
#include "framework/tensor/tensor_text.h"

namespace runnel {
namespace {

void Require(bool holds, std::string_view what) {
  if (!holds) throw std::logic_error(absl::StrCat("bad test graph: ", what));
}

// The comma-separated items between the first `open` and the `close` after it.
std::vector<std::string> Items(std::string_view text, char open, char close) {
  const size_t begin = text.find(open);
  if (begin == std::string_view::npos) return {};
  std::vector<std::string> items = absl::StrSplit(
      text.substr(begin + 1, text.find(close, begin) - begin - 1), ',', absl::SkipWhitespace());
  for (std::string& item : items) absl::StripAsciiWhitespace(&item);
  return items;
}

// The operands between a node's parentheses. Those that are tensors have commas of their own.
std::vector<std::string> Operands(std::string_view text) {
  std::vector<std::string> operands;
  const size_t begin = text.find('(');
  if (begin == std::string_view::npos) return operands;
  text = text.substr(begin + 1, text.find(')', begin) - begin - 1);
  while (!(text = absl::StripLeadingAsciiWhitespace(text)).empty()) {
    const bool is_tensor = text.find('[') < text.find(',');
    const size_t end = std::min(text.find(',', is_tensor ? text.find('}') : 0), text.size());
    if (end > 0) operands.emplace_back(absl::StripAsciiWhitespace(text.substr(0, end)));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return operands;
}

std::string ParseString(std::string_view text) {
  if (text.size() < 2 || !text.starts_with('\'') || !text.ends_with('\'')) return std::string(text);
  std::string bytes;
  Require(absl::CUnescape(text.substr(1, text.size() - 2), &bytes), text);
  return bytes;
}

template <typename T>
T ParseNumber(const std::string& text) {
  if (text == "true" || text == "false") return static_cast<T>(text == "true");
  // A double cannot hold every integer of 64 bits.
  if constexpr (std::is_integral_v<T> && sizeof(T) == 8) {
    if (T integer = 0; absl::SimpleAtoi(text, &integer)) return integer;
  }
  return static_cast<T>(std::stod(text));
}

DataType ParseType(std::string_view text) {
  return DataTypeFromName(text.substr(0, text.find('['))).value_or(DataType::kInvalid);
}

Shape ParseShape(std::string_view text) {
  if (text.find('[') == std::string_view::npos) return Shape::UnknownRank();
  Shape shape;
  for (const std::string& item : Items(text, '[', ']'))
    shape.Append(item == "?" ? kUnknownDim : std::stoll(item));
  return shape;
}

AttrValue ParseAttr(const AttrDef& def, const std::string& text) {
  if (text.starts_with('$')) return AttrValue::Placeholder(text.substr(1));
  if (def.is_list && def.kind == AttrKind::kFunction) {
    std::vector<FunctionRef> functions;
    for (const std::string& name : Items(text, '[', ']')) functions.push_back({name});
    return functions;
  }
  if (def.is_list && def.kind == AttrKind::kType) {
    std::vector<DataType> types;
    for (const std::string& name : Items(text, '[', ']')) types.push_back(ParseType(name));
    return types;
  }
  if (def.is_list && def.kind == AttrKind::kShape) {
    std::vector<Shape> shapes;
    for (size_t at = 0; (at = text.find('[', at + 1)) != std::string::npos;)
      shapes.push_back(ParseShape(text.substr(at)));
    return shapes;
  }
  if (def.is_list && def.kind == AttrKind::kString) {
    std::vector<std::string> strings;
    for (const std::string& item : Items(text, '[', ']')) strings.push_back(ParseString(item));
    return strings;
  }
  if (def.is_list && def.kind == AttrKind::kFloat) {
    std::vector<float> numbers;
    for (const std::string& item : Items(text, '[', ']')) numbers.push_back(std::stof(item));
    return numbers;
  }
  if (def.kind == AttrKind::kTensor) return Literal::Of(ParseTensor(text));
  if (def.kind == AttrKind::kString) return ParseString(text);
  const Shape dims = ParseShape(text);
  if (def.is_list) return std::vector<int64_t>(dims.dims().begin(), dims.dims().end());
  switch (def.kind) {
    case AttrKind::kInt:
      return int64_t{std::stoll(text)};
    case AttrKind::kFloat:
      return std::stof(text);
    case AttrKind::kBool:
      return text == "true";
    case AttrKind::kType:
      return ParseType(text);
    case AttrKind::kShape:
      return dims;
    case AttrKind::kFunction:
      return FunctionRef{text};
    default:
      return text;
  }
}

bool IsList(const ArgDef& arg) { return !arg.number_attr.empty() || !arg.type_list_attr.empty(); }

class Parser {
 public:
  explicit Parser(FunctionLibrary& library) : library_(library) {}

  // Returns the region once its last line has come.
  std::unique_ptr<Region> Line(std::string_view line) {
    if (absl::ConsumePrefix(&line, "function ")) {
      region_->name = line;
    } else if (absl::ConsumePrefix(&line, "return")) {
      SetResults(*region_, {}, {});
      references_.emplace_back(region_->sink, Items(absl::StrCat("(", line, ")"), '(', ')'));
      for (const auto& [node, inputs] : references_) Wire(*node, inputs);
      references_.clear();
      nodes_.clear();
      return std::exchange(region_, std::make_unique<Region>());
    } else {
      const std::pair<std::string, std::string> sides =
          absl::StrSplit(line, absl::MaxSplits(" = ", 1));
      nodes_[sides.first] = AddNode(sides.second);
      nodes_[sides.first]->name = sides.first;
    }
    return nullptr;
  }

 private:
  // An input that is defined later, as in a cycle, has a null node for now.
  void Wire(Node& node, const std::vector<std::string>& inputs) {
    node.inputs.clear();
    node.control_inputs.clear();
    for (std::string_view input : inputs) {
      const bool is_control = absl::ConsumePrefix(&input, "^");
      const std::pair<std::string, std::string> parts = absl::StrSplit(input, ':');
      Node* source = nodes_[parts.first];
      Require(source != nullptr || region_->sink == nullptr, input);
      if (is_control) node.control_inputs.push_back(source);
      if (!is_control)
        node.inputs.push_back(
            source == nullptr ? node.inputs.at(0)
                              : source->output(parts.second.empty() ? 0 : std::stoi(parts.second)));
    }
  }

  Node* AddNode(std::string_view text) {
    GraphBuilder builder(region_->graph, library_.ops());
    if (absl::ConsumePrefix(&text, "Arg ")) {
      Node* argument = AddArgument(*region_, "", ParseType(text));
      argument->attrs.Set("shape", ParseShape(text));
      return argument;
    }
    const std::string op(text.substr(0, text.find_first_of("( ")));
    std::vector<std::string> operands = Operands(text);
    for (std::string& operand : operands) {
      if (!operand.ends_with('}')) continue;
      Node* constant = builder.Constant(ParseTensor(operand)).node;
      nodes_[operand = constant->name] = constant;
    }
    Node* node = region_->graph.Add("", op);
    references_.emplace_back(node, operands);
    Wire(*node, references_.back().second);
    text.remove_prefix(text.find(')') == std::string_view::npos ? op.size() : text.find(')') + 1);
    if (op == "Const") {
      builder.RewriteAsConstant(*node, ParseTensor(absl::StripAsciiWhitespace(text)));
    } else {
      const AttrMap given = ParseAttrs(op, text);
      builder.Rewrite(*node, op, node->inputs, given);
      // The builder takes all of an op's lists to be equally long, so what is given overrules it.
      if (node->def != nullptr && std::ranges::count_if(node->def->inputs, IsList) > 1) {
        for (const auto& [name, value] : given) node->attrs.Set(name, value);
        Resolve(*node, node->def);
      }
    }
    return node;
  }

  AttrMap ParseAttrs(const std::string& op, std::string_view text) const {
    AttrMap attrs;
    for (const std::string_view item : absl::StrSplit(text, ' ', absl::SkipEmpty())) {
      const std::pair<std::string, std::string> sides = absl::StrSplit(item, '=');
      Require(library_.FindOp(op) != nullptr, op);
      const AttrDef* def = library_.FindOp(op)->FindAttr(sides.first);
      Require(def != nullptr, item);
      attrs.Set(sides.first, ParseAttr(*def, sides.second));
      const Function* callee = library_.Find(attrs[sides.first].function().name);
      if (callee == nullptr || library_.FindOp(op)->FindAttr("Tout") == nullptr) continue;
      std::vector<DataType> results;
      for (const ArgDef& result : callee->signature.outputs) results.push_back(result.type);
      attrs.Set("Tout", results);
    }
    return attrs;
  }

  FunctionLibrary& library_;
  std::unique_ptr<Region> region_ = std::make_unique<Region>();
  std::map<std::string, Node*> nodes_;
  std::vector<std::pair<Node*, std::vector<std::string>>> references_;
};

std::string PrintInputs(const Node& node) {
  std::vector<std::string> inputs;
  for (const Edge& input : node.inputs)
    inputs.push_back(
        absl::StrCat("n", input.node->id, input.index > 0 ? absl::StrCat(":", input.index) : ""));
  for (const Node* source : node.control_inputs) inputs.push_back(absl::StrCat("^n", source->id));
  return absl::StrJoin(inputs, ", ");
}

void Print(const Region& region, const std::string& indent, std::string& out) {
  for (const Node* node : region.graph.nodes()) {
    const std::string inputs = PrintInputs(*node);
    if (node == region.sink) {
      absl::StrAppend(&out, indent, "return", inputs.empty() ? "" : " ", inputs, "\n");
      continue;
    }
    absl::StrAppend(&out, indent, "n", node->id, " = ", node->Is(kArgumentOp) ? "Arg" : node->op,
                    inputs.empty() ? "" : "(" + inputs + ")");
    for (const AttrDef& attr : node->def == nullptr ? std::vector<AttrDef>() : node->def->attrs) {
      const AttrValue& value = node->attrs[attr.name];
      const bool is_implied = attr.kind == AttrKind::kType || attr.kind == AttrKind::kFunction ||
                              attr.name == "N" || value.kind() == AttrKind::kEmptyList;
      if (!is_implied && value != attr.default_value)
        absl::StrAppend(&out, " ", node->Is("Const") ? "" : attr.name + "=", value.ToString());
    }
    out += "\n";
    for (const std::unique_ptr<Region>& inner : node->regions) {
      if (inner != nullptr) Print(*inner, indent + "  ", out);
    }
  }
}

}  // namespace

Tensor ParseTensor(std::string_view text) {
  Tensor tensor = Tensor::Allocate(ParseType(text), ParseShape(text)).value();
  const std::vector<std::string> items = Items(text, '{', '}');
  Clear(tensor);
  for (int64_t i = 0; i < tensor.size() && !items.empty(); ++i) {
    const std::string& item = items.at(std::min<size_t>(i, items.size() - 1));
    const auto store = [&]<typename T>() { tensor.data<T>()[i] = ParseNumber<T>(item); };
    const auto store_complex = [&]<typename T>() {
      const std::pair<std::string, std::string> parts = absl::StrSplit(item, ':');
      tensor.data<T>()[2 * i] = ParseNumber<T>(parts.first);
      tensor.data<T>()[2 * i + 1] = ParseNumber<T>(parts.second);
    };
    if (VisitType<float, double, bool>(tensor.dtype(), store) ||
        VisitIntegerType(LevelType(tensor.dtype()), store))
      continue;
    if (tensor.dtype() == DataType::kString) {
      tensor.data<std::string>()[i] = ParseString(item);
    } else if (tensor.dtype() == DataType::kComplex64) {
      store_complex.operator()<float>();
    } else if (tensor.dtype() == DataType::kComplex128) {
      store_complex.operator()<double>();
    } else {
      Require(kFloatTypes.contains(tensor.dtype()), text);
      const float wide = std::stof(item);
      NarrowFromFloat(tensor.dtype(), &wide, tensor.data<uint16_t>() + i, 1);
    }
  }
  return tensor;
}

std::string PrintTensor(const Tensor& tensor) {
  return absl::StrCat(tensor.Describe(), "{", SummarizeElements(tensor, tensor.size()), "}");
}

GraphDef ToGraphDef(const Region& region, const FunctionLibrary& library) {
  GraphDef def;
  for (const auto& [name, function] : library.functions()) def.functions.push_back(*function);
  for (const Node* node : region.graph.nodes()) {
    if (node == region.sink) continue;
    NodeDef& stored = def.nodes.emplace_back(ExportNode(*node));
    if (!node->Is(kArgumentOp)) continue;
    stored.op = "Placeholder";
    stored.attrs.Set("dtype", node->output_types[0]);
  }
  return def;
}

std::unique_ptr<Region> ParseGraph(std::string_view text, FunctionLibrary& library) {
  Parser parser(library);
  for (const std::string_view line : absl::StrSplit(text, '\n', absl::SkipWhitespace())) {
    std::unique_ptr<Region> region = parser.Line(absl::StripAsciiWhitespace(line));
    if (region == nullptr) continue;
    if (region->name.empty()) return region;
    const absl::StatusOr<Function> function = GraphToFunction(region->name, Subgraph::Of(*region));
    Require(function.ok() && library.Add(*function).ok(), function.status().message());
  }
  Require(false, "there is no last `return`");
  return nullptr;
}

std::string PrintGraph(const Region& region) {
  std::string out;
  Print(region, "", out);
  return out;
}

std::string Dedent(std::string_view text) {
  const std::vector<std::string_view> lines = absl::StrSplit(text, '\n', absl::SkipWhitespace());
  std::string out;
  for (const std::string_view line : lines)
    absl::StrAppend(&out, line.substr(lines[0].find_first_not_of(' ')), "\n");
  return out;
}

}  // namespace runnel
