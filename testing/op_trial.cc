#include "testing/op_trial.h"

#include <limits>
#include <memory>
#include <set>

#include "absl/strings/str_cat.h"
#include "common_runtime/session/session.h"
#include "framework/base/errors.h"
#include "framework/execution/variable.h"
#include "framework/graph/resolve.h"
#include "framework/ops/standard_ops.h"
#include "framework/tensor/narrow_float.h"
#include "framework/tensor/tensor_text.h"
#include "framework/tensor/variant.h"

namespace runnel {
namespace {

using enum DataType;
using Random = std::mt19937;

template <typename T>
T Pick(Random& random, std::initializer_list<T> choices) {
  return choices.begin()[random() % choices.size()];
}

int64_t AnyInteger(Random& random) {
  if (random() % 8 != 0) return Pick<int64_t>(random, {0, 0, 1, 1, 1, 2, 2, 3, 4, -1});
  return Pick<int64_t>(random, {-2, -3, 5, 7, 64, 1000, 1 << 16, INT32_MAX, INT32_MIN,
                                int64_t{1} << 32, int64_t{1} << 62, INT64_MAX, INT64_MIN});
}

float AnyFloat(Random& random) {
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  if (random() % 8 != 0) return Pick<float>(random, {0, 0.25, 0.5, 1, 1.5, 2, 3, -1});
  return Pick<float>(random, {1e-30, 1e9, 1e30, -1e30, kInfinity, -kInfinity,
                              std::numeric_limits<float>::quiet_NaN()});
}

std::string AnyText(Random& random) {
  return Pick<const char*>(
      random, {"", "a", "a b,c", "12", "(", "{}", "%", "\xff\xe2", "é😀", "UTF-8", "ij,jk->ik",
               "...i->i", "NHWC", "\x0a\x09\x0a\x07\x0a\x01\x61\x12\x02\x1a"});
}

DataType AnyType(Random& random, TypeSet allowed) {
  for (;;) {
    const DataType dtype = random() % 4 != 0 ? Pick(random, {kFloat32, kFloat32, kInt32, kInt64})
                                             : static_cast<DataType>(random() % 24);
    if ((allowed.empty() ? kAllTypes : allowed).contains(dtype)) return dtype;
  }
}

Shape AnyShape(Random& random) {
  Shape shape;
  for (int rank = Pick(random, {0, 0, 1, 1, 1, 2, 2, 3, 4, 4, 5}); rank > 0; --rank)
    shape.Append(Pick(random, {0, 1, 1, 1, 2, 2, 2, 2, 3, 4}));
  return shape;
}

Tensor AnyTensor(Random& random, DataType dtype, const Shape& shape);

ObjectRef AnyObject(Random& random, DataType dtype) {
  const Tensor value = AnyTensor(random, AnyType(random, kPlainTypes), AnyShape(random));
  if (random() % 8 == 0) return nullptr;
  if (dtype == kResource) {
    const auto variable = std::make_shared<Variable>("v", std::make_shared<FrozenEpoch>(0));
    variable->Write([&](Tensor& held) { return held = value, absl::OkStatus(); }).IgnoreError();
    return variable;
  }
  if (random() % 4 == 0) return std::make_shared<Optional>();
  const auto list = std::make_shared<TensorList>();
  list->element_dtype = value.dtype();
  list->tensors = {value, random() % 2 == 0 ? value : Tensor()};
  return list;
}

void SetElement(Random& random, Tensor& tensor, int64_t i) {
  const DataType dtype = tensor.dtype();
  const float real = AnyFloat(random);
  VisitIntegerType(dtype,
                   [&]<typename T>() { tensor.data<T>()[i] = static_cast<T>(AnyInteger(random)); });
  VisitType<float, double, bool>(dtype,
                                 [&]<typename T>() { tensor.data<T>()[i] = static_cast<T>(real); });
  if (dtype == kFloat16 || dtype == kBfloat16)
    NarrowFromFloat(dtype, &real, tensor.data<uint16_t>() + i, 1);
  if (dtype == kComplex64) tensor.data<float>()[2 * i] = real;
  if (dtype == kComplex128) tensor.data<double>()[2 * i] = real;
  if (dtype == kString) tensor.data<std::string>()[i] = AnyText(random);
  if (dtype == kResource || dtype == kVariant)
    tensor.data<ObjectRef>()[i] = AnyObject(random, dtype);
}

Tensor AnyTensor(Random& random, DataType dtype, const Shape& shape) {
  Tensor tensor = Tensor::Allocate(dtype, shape).value();
  Clear(tensor);
  const bool is_uniform = random() % 2 == 0;
  for (int64_t i = 0; i < tensor.size(); ++i) {
    if (i > 0 && is_uniform) {
      CopyElements(tensor, 0, tensor, i, 1);
    } else {
      SetElement(random, tensor, i);
    }
  }
  return tensor;
}

template <typename Make>
AttrValue OneOrMany(Random& random, bool is_list, Make make) {
  if (!is_list) return make();
  std::vector<decltype(make())> values(Pick(random, {0, 1, 1, 2, 2, 3, 4, 4, 4, 5, 5, 8}));
  for (size_t i = 0; i < values.size(); ++i) values[i] = make();
  return values;
}

AttrValue AnyAttr(Random& random, const AttrDef& def, const AttrValue& old) {
  switch (def.kind) {
    case AttrKind::kInt:
      if (def.is_list && !old.integers().empty() && random() % 4 != 0) {
        std::vector values(old.integers().begin(), old.integers().end());
        values[random() % values.size()] = AnyInteger(random);
        return values;
      }
      return OneOrMany(random, def.is_list,
                       [&] { return def.is_list ? int64_t{1} : AnyInteger(random); });
    case AttrKind::kFloat:
      return OneOrMany(random, def.is_list, [&] { return AnyFloat(random); });
    case AttrKind::kBool:
      return OneOrMany(random, def.is_list, [&] { return random() % 2 == 0; });
    case AttrKind::kType:
      return OneOrMany(random, def.is_list, [&] { return AnyType(random, def.allowed_types); });
    case AttrKind::kShape:
      return OneOrMany(random, def.is_list, [&] {
        return Pick(random, {AnyShape(random), AnyShape(random), Shape::UnknownRank(),
                             AnyShape(random).WithInsertedDim(
                                 0, std::max(AnyInteger(random), kUnknownDim))});
      });
    case AttrKind::kTensor:
      return OneOrMany(random, def.is_list,
                       [&] { return Literal::Of(AnyTensor(random, kFloat32, AnyShape(random))); });
    default:
      return OneOrMany(random, def.is_list, [&] {
        return def.allowed_strings.empty()
                   ? AnyText(random)
                   : def.allowed_strings[random() % def.allowed_strings.size()];
      });
  }
}

std::string KindOf(const absl::Status& status) {
  std::string kind = status.ToString();
  std::erase_if(kind, [](char letter) { return letter < 'a' || letter > 'z'; });
  return kind.substr(0, 80);
}

// Returns the name of a variable that holds `value`.
std::string AddRefVariable(const std::string& value, DataType dtype, GraphDef& def) {
  def.nodes.push_back({.name = value + "v",
                       .op = "VariableV2",
                       .attrs = {{"dtype", dtype}, {"shape", Shape::UnknownRank()}}});
  def.nodes.push_back({.name = value + "a",
                       .op = "Assign",
                       .inputs = {value + "v", value},
                       .attrs = {{"T", dtype}, {"validate_shape", false}}});
  return value + "a";
}

}  // namespace

OpTrial::OpTrial(const OpDef& op, Random& random) : op_(&op) {
  for (const AttrDef& attr : op.attrs)
    attrs_.Set(attr.name, attr.default_value.value_or(AnyAttr(random, attr, {})));
  MatchInputsToAttrs(random);
}

void OpTrial::MatchInputsToAttrs(Random& random) {
  constexpr int64_t kLongestList = 8;
  std::vector<DataType> types;
  for (const ArgDef& arg : op_->inputs) {
    if (attrs_[arg.number_attr].integer() > kLongestList) attrs_.Set(arg.number_attr, 2);
    AppendArgTypes(arg, attrs_, types).IgnoreError();
  }
  inputs_.resize(types.size());
  for (size_t i = 0; i < types.size(); ++i) {
    if (inputs_[i].dtype() != types[i])
      inputs_[i] = AnyTensor(random, types[i],
                             inputs_[i].has_value() ? inputs_[i].shape() : AnyShape(random));
  }
}

void OpTrial::Mutate(Random& random) {
  feeding_ = static_cast<Feeding>(random() % 4);
  if (!op_->attrs.empty() && (inputs_.empty() || random() % 3 == 0)) {
    const AttrDef& attr = op_->attrs[random() % op_->attrs.size()];
    attrs_.Set(attr.name, AnyAttr(random, attr, attrs_[attr.name]));
    return MatchInputsToAttrs(random);
  }
  if (inputs_.empty()) return;
  Tensor& input = inputs_[random() % inputs_.size()];
  const Shape other = inputs_[random() % inputs_.size()].shape();
  Shape resized = input.shape();
  if (input.rank() > 0) resized.set_dim(static_cast<int>(random() % input.rank()), random() % 5);
  if (input.size() > 0 && random() % 3 == 0) {
    input = input.Copy().value();
    SetElement(random, input, static_cast<int64_t>(random() % input.size()));
  } else {
    input = AnyTensor(random, input.dtype(),
                      Pick(random, {AnyShape(random), AnyShape(random), other, resized, resized}));
  }
}

absl::StatusOr<std::vector<Tensor>> OpTrial::Run(
    const Device& device, std::shared_ptr<const RegionCompiler> compiler) const {
  GraphDef def = {{{.name = "op", .op = op_->name, .attrs = attrs_}}, {}};
  std::vector<std::string> fed;
  std::vector<Tensor> values;
  for (int i = 0; const Tensor& input : inputs_) {
    const std::string name = absl::StrCat("x", i);
    if (feeding_ == Feeding::kConstant && input.dtype() != kResource && input.dtype() != kVariant) {
      def.nodes.push_back({.name = name,
                           .op = "Const",
                           .attrs = {{"dtype", input.dtype()}, {"value", Literal::Of(input)}}});
    } else {
      const Shape declared = feeding_ == Feeding::kUndeclared ? Shape::UnknownRank()
                             : feeding_ == Feeding::kDeclared ? input.shape()
                                                              : Shape::OfRank(input.rank());
      def.nodes.push_back({.name = name,
                           .op = "Placeholder",
                           .attrs = {{"dtype", input.dtype()}, {"shape", declared}}});
      fed.push_back(name);
      values.push_back(input);
    }
    const ArgDef* arg = LocateArg(op_->inputs, attrs_, i++).arg;
    std::string source =
        arg != nullptr && arg->is_ref ? AddRefVariable(name, input.dtype(), def) : name;
    def.nodes[0].inputs.push_back(std::move(source));
  }
  const auto graph = std::make_shared<ModelGraph>(StandardOps());
  RETURN_IF_ERROR(graph->Import(std::move(def)));
  Node* node = graph->FindNode("op");
  std::vector<Edge> feeds, fetches;
  for (const std::string& name : fed) feeds.push_back(graph->FindNode(name)->output());
  for (int i = 0; i < std::min(node->num_outputs(), 16); ++i) fetches.push_back(node->output(i));
  std::vector<Tensor> outputs(fetches.size());
  Session session(graph, {.device = &device,
                          .threads = 1,
                          .optimize = feeding_ != Feeding::kUndeclared,
                          .compiler = std::move(compiler),
                          .timeout = std::chrono::seconds(1),
                          .max_memory_bytes = 1 << 20});
  RETURN_IF_ERROR(session.Run({feeds, fetches, {&node, 1}}, values, outputs));
  return outputs;
}

std::string OpTrial::ToString() const {
  std::string text =
      absl::StrCat(op_->name, " ", attrs_.ToString(), " feeding=", static_cast<int>(feeding_));
  for (const Tensor& input : inputs_)
    absl::StrAppend(&text, " ", input.Describe(), "{", SummarizeElements(input, 8), "}");
  return text;
}

void SearchTrials(const OpDef& op, int trials,
                  absl::FunctionRef<absl::Status(const OpTrial&)> run) {
  std::seed_seq seed(op.name.begin(), op.name.end());
  Random random(seed);
  std::vector<OpTrial> novel = {OpTrial(op, random)}, accepted;
  std::set<std::string> kinds;
  for (int round = 0; round < trials; ++round) {
    const std::vector<OpTrial>& pool = !accepted.empty() && random() % 4 != 0 ? accepted : novel;
    // The latest have come furthest.
    const size_t reach = random() % 2 == 0 ? pool.size() : 1;
    OpTrial trial = pool[pool.size() - 1 - random() % reach];
    do {
      trial.Mutate(random);
    } while (random() % 2 == 0);
    const absl::Status status = run(trial);
    if (status.ok()) accepted.push_back(trial);
    if (kinds.insert(KindOf(status)).second) novel.push_back(trial);
  }
}

std::vector<std::string> OpsWithoutCallees() {
  std::vector<std::string> names;
  for (const auto& [name, op] : StandardOps().ops()) {
    if (std::ranges::count(op.attrs, AttrKind::kFunction, &AttrDef::kind) == 0)
      names.push_back(name);
  }
  return names;
}

}  // namespace runnel
