#include "testing/random_graph.h"

#include <functional>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "testing/test_model.h"

namespace runnel {
namespace {

using absl::StrCat;
using Names = std::vector<std::string>;

// What the next node of a function, a side of a Switch or a loop frame may use.
struct Scope {
  std::string* text;
  Names ints;    // Scalars.
  Names floats;  // 2 x 2 matrices.
  std::string variable;
  std::string effect;  // What the next stateful node waits for, if anything.
  std::string pivot;   // What a constant waits for, if anything.
  int depth;
};

class Generator {
 public:
  Generator(std::mt19937& random, const RandomGraphOptions& options)
      : random_(random), options_(options) {}

  std::string Generate() {
    std::string text =
        "a = Arg int32[]\nb = Arg int32\nx = Arg float32[2,2]\ny = Arg float32[?,2]\n"
        "v = VarHandleOp dtype=int32 shape=[] shared_name=v\nstart = AssignVariableOp(v, a)\n";
    Scope scope = {&text, {"a", "b"}, {"x", "y"}, "v", "start", "", 0};
    Grow(scope, 6 + Below(10));
    const std::string last =
        Emit(scope, "ReadVariableOp", {scope.variable, After(scope.effect)}, "dtype=int32");
    return StrCat(
        functions_, text, "return ",
        absl::StrJoin({last, scope.ints.back(), scope.floats.back(), Pick(scope.floats)}, ", "),
        "\n");
  }

 private:
  static constexpr int kMaxDepth = 2;

  static std::string After(const std::string& name) { return name.empty() ? "" : "^" + name; }
  int Below(size_t limit) { return static_cast<int>(random_() % limit); }
  // Favours the latest, so that chains are long.
  std::string Pick(const Names& names) {
    return Below(3) == 0 ? names.back() : names[Below(names.size())];
  }
  std::string NewName() { return StrCat("t", next_name_++); }

  std::string Emit(Scope& scope, std::string_view op, Names inputs, std::string_view attrs = "",
                   std::string name = "") {
    if (name.empty()) name = NewName();
    std::erase(inputs, "");
    absl::StrAppend(scope.text, name, " = ", op, "(", absl::StrJoin(inputs, ", "), ") ", attrs,
                    "\n");
    return name;
  }

  std::string Int(Scope& scope, int value) {
    return Emit(scope, "Const", {After(scope.pivot)}, StrCat("int32[]{", value, "}"));
  }

  std::string Floats(Scope& scope, std::string_view shape) {
    Names values(4);
    for (std::string& value : values) value = StrCat((Below(9) - 4) * 0.25);
    return Emit(scope, "Const", {After(scope.pivot)},
                StrCat("float32", shape, "{", absl::StrJoin(values, ","), "}"));
  }

  std::string Small(Scope& scope) {
    return Emit(scope, "FloorMod", {Pick(scope.ints), Int(scope, 3)});
  }
  std::string Predicate(Scope& scope) {
    return Emit(scope, "Less", {Pick(scope.ints), Pick(scope.ints)});
  }

  void Grow(Scope& scope, int steps) {
    while (steps-- > 0) {
      const int kind = Below(scope.depth < kMaxDepth ? 14 : 10);
      if (kind < 4) {
        scope.floats.push_back(FloatOp(scope));
      } else if (kind < 7) {
        scope.ints.push_back(IntOp(scope));
      } else if (kind < 9) {
        StatefulOp(scope);
      } else if (kind == 9) {
        if (options_.failures) FallibleOp(scope);
      } else if (kind < 12 || !options_.dataflow_control) {
        Call(scope);
      } else if (kind == 12) {
        SwitchAndMerge(scope);
      } else {
        LoopFrame(scope);
      }
    }
  }

  std::string FloatOp(Scope& scope) {
    const std::string x = Pick(scope.floats), y = Pick(scope.floats);
    switch (Below(8)) {
      case 0:
        return Floats(scope, "[2,2]");
      case 1:
        return Emit(scope, Pick({"AddV2", "Sub", "Maximum"}), {x, y});
      case 2:
        return Emit(scope, Pick({"Tanh", "Relu", "Neg", "Identity"}), {x});
      case 3:
        return Emit(scope, "Tanh", {Emit(scope, Pick({"Mul", "MatMul"}), {x, y})});
      case 4:
        return Emit(scope, "Reshape", {x, Emit(scope, "Shape", {y})});
      case 5:
        return Emit(scope, "IdentityN", {x, y}) + ":1";
      case 6:
        return Emit(scope, "Mul", {x, Emit(scope, "Sigmoid", {x})});
      default:
        return Layer(scope, x, y);
    }
  }

  std::string Layer(Scope& scope, const std::string& x, const std::string& residual) {
    std::string value =
        Emit(scope, "MatMul", {x, Floats(scope, "[2,2]")}, Pick({"transpose_b=true", ""}));
    for (int i = Below(3); i > 0; --i) {
      if (Below(4) == 0) scope.floats.push_back(value);
      value = Emit(scope, Pick({"Mul", "Sub", "AddV2", "BiasAdd"}), {value, Floats(scope, "[2]")});
    }
    if (Below(2) == 0) value = Emit(scope, "AddV2", {residual, value});
    return Emit(scope, Pick({"Relu6", "Tanh"}), {value});
  }

  std::string IntOp(Scope& scope) {
    switch (Below(5)) {
      case 0:
        return Int(scope, Below(4));
      case 1:
        return Emit(scope, Pick({"Size", "Rank"}), {Pick(scope.floats)});
      case 2:
        return Emit(scope, "Identity", {Pick(scope.ints), After(scope.effect)});
      default:
        return Emit(
            scope, "FloorMod",
            {Emit(scope, Pick({"AddV2", "Sub", "Mul"}), {Pick(scope.ints), Pick(scope.ints)}),
             Int(scope, 7)});
    }
  }

  void StatefulOp(Scope& scope) {
    if (Below(2) == 0) {
      scope.effect =
          Emit(scope, "ReadVariableOp", {scope.variable, After(scope.effect)}, "dtype=int32");
      scope.ints.push_back(scope.effect);
    } else {
      scope.effect = Emit(scope, Pick({"AssignAddVariableOp", "AssignVariableOp"}),
                          {scope.variable, Small(scope), After(scope.effect)});
    }
  }

  void FallibleOp(Scope& scope) {
    const std::string value = Pick(scope.ints);
    const int kind = Below(3);
    if (kind == 0) {
      scope.ints.push_back(Emit(scope, "FloorDiv", {Pick(scope.ints), value}));
    } else if (kind == 1) {
      const std::string table = Emit(scope, "Const", {After(scope.pivot)}, "int32[5]{3,1,4,0,2}");
      scope.ints.push_back(Emit(scope, "Gather", {table, value}));
    } else {
      const std::string holds = Emit(scope, "NotEqual", {value, Int(scope, 2)});
      scope.effect = Emit(scope, "Assert", {holds, value, After(scope.effect)});
    }
  }

  // Every function maps (counter, integer, matrix, matrix, variable) to the same, so any can be a
  // branch or a body.
  std::string StartFunction(std::string& text, bool takes_index) {
    const std::string name = StrCat("f", next_name_++);
    text = StrCat(
        "function ", name, "\n", takes_index ? "index = Arg int32\n" : "",
        "k = Arg int32\ni = Arg int32\nx = Arg float32\ny = Arg float32\nv = Arg resource\n");
    return name;
  }

  std::string Function(int depth, bool takes_index = false) {
    std::string text;
    const std::string name = StartFunction(text, takes_index);
    Scope scope = {&text, {takes_index ? "index" : "k", "i"}, {"x", "y"}, "v", "", "", depth + 1};
    Grow(scope, Below(7));
    const Names results = {Emit(scope, "AddV2", {"k", Int(scope, 1)}), Pick(scope.ints),
                           Pick(scope.floats), Below(2) == 0 ? "y" : Pick(scope.floats), "v"};
    absl::StrAppend(&functions_, text, "return ", absl::StrJoin(results, ", "), "\n");
    return name;
  }

  std::string Condition() {
    std::string text;
    const std::string name = StartFunction(text, false);
    absl::StrAppend(&functions_, text, "limit = Const int32[]{", Below(4),
                    "}\nmore = Less(k, limit)\nreturn more\n");
    return name;
  }

  void Call(Scope& scope) {
    Names inputs = {Small(scope),       Pick(scope.ints), Pick(scope.floats),
                    Pick(scope.floats), scope.variable,   After(scope.effect)};
    const int kind = Below(6);
    const std::string first = Function(scope.depth, kind == 3);
    if (kind == 0) {
      scope.effect = Emit(scope, "StatefulPartitionedCall", inputs, "f=" + first);
    } else if (kind == 1) {
      inputs.insert(inputs.begin(), Predicate(scope));
      scope.effect = Emit(scope, "If", inputs,
                          StrCat("then_branch=", first, " else_branch=", Function(scope.depth)));
    } else if (kind == 2) {
      inputs.insert(inputs.begin(), Small(scope));
      scope.effect =
          Emit(scope, "Case", inputs, StrCat("branches=[", first, ",", Function(scope.depth), "]"));
    } else if (kind == 3) {
      inputs.insert(inputs.begin(), {Int(scope, 0), Small(scope), Int(scope, 1)});
      scope.effect = Emit(scope, "For", inputs, "body=" + first);
    } else {
      scope.effect = Emit(scope, "While", inputs, StrCat("cond=", Condition(), " body=", first));
    }
    const std::string call = scope.effect;
    scope.ints.push_back(call + ":1");
    scope.floats.insert(scope.floats.end(), {call + ":3", call + ":2"});
    if (Below(2) == 0) scope.variable = call + ":4";
  }

  void SwitchAndMerge(Scope& scope) {
    const std::string predicate = Predicate(scope);
    Names switches;
    for (const std::string& value : {Pick(scope.ints), Pick(scope.floats), scope.variable})
      switches.push_back(Emit(scope, "Switch", {value, predicate, After(scope.effect)}));
    Names ints, floats;
    for (const char* side : {":0", ":1"}) {
      const std::string pivot = Emit(scope, "Identity", {switches[0] + side});
      Scope inner = {scope.text, {pivot}, {switches[1] + side}, switches[2] + side,
                     pivot,      pivot,   scope.depth + 1};
      Grow(inner, Below(5));
      ints.push_back(Emit(inner, "Identity", {Pick(inner.ints), After(inner.effect)}));
      floats.push_back(Pick(inner.floats));
    }
    scope.effect = Emit(scope, "Merge", ints);
    scope.ints.insert(scope.ints.end(), {scope.effect + ":1", scope.effect});
    scope.floats.push_back(Emit(scope, "Merge", floats));
  }

  void LoopFrame(Scope& scope) {
    const std::string frame = "frame_name=" + NewName();
    const auto enter = [&](const std::string& value, std::string_view more) {
      return Emit(scope, "Enter", {value, After(scope.effect)}, StrCat(frame, more));
    };
    const Names next = {NewName(), NewName(), NewName()};
    Names merges, switches;
    for (const std::string& value : {Small(scope), Pick(scope.ints), Pick(scope.floats)})
      merges.push_back(Emit(scope, "Merge", {enter(value, ""), next[merges.size()]}));
    const std::string constant = enter(Pick(scope.floats), " is_constant=true");
    Scope inner = {
        scope.text,     {}, {}, enter(scope.variable, " is_constant=true"), "", merges[0],
        scope.depth + 1};
    const std::string more =
        Emit(inner, "LoopCond", {Emit(inner, "Less", {merges[0], Int(inner, Below(4))})});
    for (const std::string& merge : merges)
      switches.push_back(Emit(inner, "Switch", {merge, more}));
    inner.effect = inner.pivot = Emit(inner, "Identity", {switches[0] + ":1"});
    inner.ints = {inner.pivot, switches[1] + ":1"};
    inner.floats = {Emit(inner, "Identity", {constant, After(inner.pivot)}), switches[2] + ":1"};
    Grow(inner, Below(6));
    const Names values = {Emit(inner, "AddV2", {inner.pivot, Int(inner, 1)}), Pick(inner.ints),
                          Pick(inner.floats)};
    for (size_t i = 0; i < next.size(); ++i)
      Emit(inner, "NextIteration", {values[i], After(inner.effect)}, "", next[i]);
    scope.effect = Emit(scope, "Exit", {switches[0]});
    scope.ints.push_back(Emit(scope, "Exit", {switches[1]}));
    scope.floats.push_back(Emit(scope, "Exit", {switches[2]}));
  }

  std::mt19937& random_;
  const RandomGraphOptions options_;
  std::string functions_;
  int next_name_ = 0;
};

}  // namespace

std::string RandomGraph(std::mt19937& random, const RandomGraphOptions& options) {
  return Generator(random, options).Generate();
}

std::vector<Tensor> RandomGraphInputs(std::mt19937& random) {
  const auto small = [&] { return Tensor::Scalar(static_cast<int32_t>(random() % 5)); };
  return {small(), small(), RandomTensor(DataType::kFloat32, {2, 2}, random),
          RandomTensor(DataType::kFloat32, {2, 2}, random)};
}

}  // namespace runnel
