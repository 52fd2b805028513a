#include "testing/random_size_graph.h"

#include <algorithm>
#include <functional>
#include <numeric>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "testing/test_model.h"

namespace runnel {
namespace {

using absl::StrCat;
using Names = std::vector<std::string>;
using Sizes = std::vector<int64_t>;

// The inputs are large enough for code to be split into tasks.
constexpr int64_t kLargestInput = 100, kMostElements = 1'500'000;

// An int32 scalar of the graph, and a bound on its magnitude.
struct Size {
  std::string name;
  int64_t most;
};

// A float32 array of the graph, and a bound on each of its sizes.
struct Value {
  int rank() const { return static_cast<int>(most.size()); }
  int64_t most_elements() const {
    return std::reduce(most.begin(), most.end(), int64_t{1}, std::multiplies());
  }

  std::string name;
  Sizes most;
};

// Writes one function, or the graph. Each has the integers `n` and `m`.
class Writer {
 public:
  struct Shared {
    std::mt19937& random;
    std::string functions = {};
    int names = 0;
  };

  Writer(Shared& shared, int depth, std::vector<Value> values)
      : shared_(shared), depth_(depth), values_(std::move(values)) {}

  int Below(size_t limit) const { return static_cast<int>(shared_.random() % limit); }
  Value Pick() const { return Below(3) > 0 ? values_.back() : OneOf(values_); }
  const std::string& text() const { return text_; }
  const Value& last() const { return values_.back(); }

  void Grow(int steps) {
    static constexpr Value (Writer::* kSteps[])(const Value&) = {
        &Writer::Unary,   &Writer::Unary,   &Writer::Combine, &Writer::Range,  &Writer::Range,
        &Writer::Range,   &Writer::Window,  &Writer::Pad,     &Writer::Join,   &Writer::Split,
        &Writer::Reshape, &Writer::Permute, &Writer::Reduce,  &Writer::MatMul, &Writer::MatMul,
        &Writer::Gather,  &Writer::Scatter, &Writer::Pattern, &Writer::Image,  &Writer::Branch,
        &Writer::Loop};
    while (steps-- > 0) {
      const size_t length = text_.size();
      const int kind = Below(std::size(kSteps) - (depth_ < 2 ? 0 : 2));
      Value y = (this->*kSteps[kind])(Pick());
      if (y.most_elements() <= kMostElements && y.rank() >= 1 && y.rank() <= 4) {
        values_.push_back(std::move(y));
      } else {
        text_.resize(length);
      }
    }
  }

 private:
  template <typename T = std::string>
  T OneOf(const std::vector<T>& options) const {
    return options[Below(options.size())];
  }

  std::string Emit(std::string_view op, const Names& inputs, std::string_view attrs = "") {
    const std::string name = StrCat("v", shared_.names++);
    absl::StrAppend(&text_, name, " = ", op, "(", absl::StrJoin(inputs, ", "), ") ", attrs, "\n");
    return name;
  }
  std::string Int(int64_t value) { return Emit("Const", {}, StrCat("int32[]{", value, "}")); }
  std::string Ints(const Sizes& values) {
    return Emit("Const", {},
                StrCat("int32[", values.size(), "]{", absl::StrJoin(values, ","), "}"));
  }
  std::string Floats(const Sizes& dims) {
    std::vector<double> elements(Value{"", dims}.most_elements());
    for (double& element : elements) element = (Below(17) - 8) / 32.0;
    return Emit(
        "Const", {},
        StrCat("float32[", absl::StrJoin(dims, ","), "]{", absl::StrJoin(elements, ","), "}"));
  }
  // A vector for the axes of `x`, with `size` for one of them and `others` for the rest.
  std::string OnAxis(const Value& x, int axis, const std::string& size, int64_t others) {
    Names parts(x.rank(), Int(others));
    parts[axis] = size;
    return Emit("Pack", parts);
  }
  Size SizeOf(const Value& x, int axis) {
    return {Emit("Gather", {Emit("Shape", {x.name}), Int(axis)}), x.most[axis]};
  }
  std::string Indices(const std::string& count) { return Emit("Range", {Int(0), count, Int(1)}); }

  Size Formula(int depth = 2) {
    const int kind = Below(depth == 0 ? 4 : 10);
    if (kind < 2) return {OneOf({"n", "m"}), kLargestInput};
    if (kind == 2) {
      const Value x = OneOf(values_);
      return SizeOf(x, Below(x.rank()));
    }
    const auto number = OneOf<int64_t>({0, 1, 2, 3, 8, 50, 64, 100});
    if (kind == 3) return {Int(number), number};
    const Size a = Formula(depth - 1);
    if (kind == 4) return {Emit("Sub", {Int(number), a.name}), number + a.most};
    if (kind == 5)
      return {Emit(OneOf({"Mul", "FloorDiv", "FloorMod"}), {a.name, Int(2)}), 2 * a.most + 1};
    const Size b = Formula(depth - 1);
    if (kind == 6)
      return {Emit(OneOf({"Maximum", "Minimum"}), {a.name, b.name}), std::max(a.most, b.most)};
    return {Emit(kind == 7 ? "AddV2" : "Sub", {a.name, b.name}), a.most + b.most};
  }
  // A formula that is seldom negative, or larger than `limit`.
  Size Count() {
    const Size size = Formula();
    return Below(8) == 0 ? size : Size{Emit("Maximum", {size.name, Int(Below(2))}), size.most + 1};
  }
  std::string CountUpTo(const std::string& limit) {
    const Size size = Count();
    return Below(8) == 0 ? size.name : Emit("Minimum", {size.name, limit});
  }

  Value Unary(const Value& x) {
    return {Emit(OneOf({"Tanh", "Sigmoid", "Erf", "Softmax", "Softsign", "Relu"}), {x.name}),
            x.most};
  }

  Value Combine(const Value& x) {
    const std::string op = OneOf({"AddV2", "Sub", "Mul"});
    Value y = OneOf(values_);
    if (y.rank() != x.rank()) y = Unary(x);
    Sizes most = x.most;
    if (Below(8) == 0) {
      std::ranges::transform(most, y.most, most.begin(), std::ranges::max);
      return {Emit(op, {x.name, y.name}), most};
    }
    const std::string common = Emit("Minimum", {Emit("Shape", {x.name}), Emit("Shape", {y.name})}),
                      origin = Ints(Sizes(x.rank(), 0));
    return {Emit(op, {Emit("Slice", {x.name, origin, common}),
                      Emit("Slice", {y.name, origin, common})}),
            most};
  }

  // Python's x[:, a:], x[:, :b] and x[:, a:b:step].
  Value Range(const Value& x) {
    const int axis = Below(x.rank()), kind = Below(4), others = ((1 << x.rank()) - 1) ^ (1 << axis);
    const Names inputs = {x.name, OnAxis(x, axis, Formula(1).name, 0),
                          OnAxis(x, axis, Formula(1).name, 0),
                          OnAxis(x, axis, Int(OneOf<int64_t>({1, 1, 1, 1, -1, 2})), 1)};
    return {
        Emit("StridedSlice", inputs,
             StrCat("begin_mask=", kind == 0 ? 15 : others, " end_mask=", kind > 1 ? 15 : others)),
        x.most};
  }

  Value Window(const Value& x) {
    const int axis = Below(x.rank());
    const std::string whole = SizeOf(x, axis).name, begin = CountUpTo(whole);
    const std::string size = Below(2) == 0 ? Int(-1) : CountUpTo(Emit("Sub", {whole, begin}));
    return {Emit("Slice", {x.name, OnAxis(x, axis, begin, 0), OnAxis(x, axis, size, -1)}), x.most};
  }

  Value Pad(const Value& x) {
    const int axis = Below(x.rank());
    const Size before = Below(2) == 0 ? Count() : Size{Int(0), 0};
    const Size after =
        Below(2) == 0 ? Count() : Size{Emit("Sub", {Int(110), SizeOf(x, axis).name}), 110};
    Sizes most = x.most;
    most[axis] += before.most + after.most;
    const std::string margins =
        Emit("Pack", {OnAxis(x, axis, before.name, 0), OnAxis(x, axis, after.name, 0)}, "axis=1");
    return {Emit("Pad", {x.name, margins}), most};
  }

  Value Join(const Value& x) {
    const int axis = Below(x.rank());
    Sizes most = x.most;
    most[axis] *= 3;
    if (Below(2) == 0)
      return {Emit("Tile", {x.name, OnAxis(x, axis, Emit("Minimum", {Count().name, Int(3)}), 1)}),
              most};
    const std::string begin = OnAxis(x, axis, CountUpTo(SizeOf(x, axis).name), 0);
    const std::string tail = Emit("Slice", {x.name, begin, Ints(Sizes(x.rank(), -1))});
    return {Emit("ConcatV2", {tail, Unary(x).name, Int(axis)}), most};
  }

  Value Split(const Value& x) {
    const int axis = Below(x.rank());
    const std::string lengths = Emit("Pack", {CountUpTo(SizeOf(x, axis).name), Int(-1)});
    return {StrCat(Emit("SplitV", {x.name, lengths, Int(axis)}, "num_split=2"), ":", Below(2)),
            x.most};
  }

  Value Reshape(const Value& x) {
    const int kind = Below(4);
    if (kind == 0) return {Emit("Reshape", {x.name, Ints({-1})}), {x.most_elements()}};
    if (kind == 1) {
      const Size count = Count();
      Sizes most = x.most;
      most.insert(most.begin(), count.most);
      const std::string shape =
          Emit("ConcatV2", {Emit("Pack", {count.name}), Emit("Shape", {x.name}), Int(0)});
      return {Emit("BroadcastTo", {x.name, shape}), most};
    }
    const Size kept = SizeOf(x, Below(x.rank()));
    const int64_t rest = x.most_elements() / std::max<int64_t>(kept.most, 1);
    if (kind == 2)
      return {Emit("Reshape", {x.name, Emit("Pack", {Int(-1), kept.name})}), {rest, kept.most}};
    return {Emit("Reshape", {x.name, Emit("Pack", {kept.name, Int(-1)})}), {kept.most, rest}};
  }

  Value Permute(const Value& x) {
    if (Below(3) == 0) return {Emit("ReverseV2", {x.name, Ints({Below(x.rank())})}), x.most};
    Sizes order(x.rank()), most;
    std::iota(order.begin(), order.end(), 0);
    std::ranges::shuffle(order, shared_.random);
    for (const int64_t axis : order) most.push_back(x.most[axis]);
    return {Emit("Transpose", {x.name, Ints(order)}), most};
  }

  // The terms are positive and small, so that the order of a long sum does not show.
  Value Reduce(const Value& x) {
    const int axis = Below(x.rank()), kind = Below(4);
    const std::string terms = Emit("Sigmoid", {x.name});
    if (kind == 0 && x.most[axis] < 1000)
      return {Emit("Softsign", {Emit("Cumsum", {terms, Int(axis)})}), x.most};
    const std::string reduced =
        Emit(OneOf({"Sum", "Mean", "Max"}), {terms, Int(axis)}, kind == 1 ? "keep_dims=true" : "");
    if (kind == 1) return {Emit("Mul", {x.name, Emit("Softsign", {reduced})}), x.most};
    Sizes most = x.most;
    most.erase(most.begin() + axis);
    return {Emit("Softsign", {reduced}), most};
  }

  Value MatMul(const Value& x) {
    if (x.rank() < 2 || x.most.back() > 400 || x.most_elements() > 100'000) return Unary(x);
    Sizes most = x.most;
    const std::string left = Emit("Tanh", {x.name});
    if (Below(2) == 0) {
      most.back() = most.end()[-2];
      return {Emit("BatchMatMulV2", {left, Emit("Softmax", {x.name})}, "adj_y=true"), most};
    }
    // The weights are the corner of a constant matrix, as are those of learned positions.
    constexpr int64_t kRows = 24;
    most.back() = OneOf<int64_t>({1, 5, 32, 70});
    const std::string depth = Emit("Minimum", {SizeOf(x, x.rank() - 1).name, Int(kRows)});
    const std::string columns = Below(2) == 0 ? Int(-1) : CountUpTo(Int(most.back()));
    const std::string weights =
        Emit("Slice", {Floats({kRows, most.back()}), Ints({0, 0}), Emit("Pack", {depth, columns})});
    const std::string cut =
        Emit("Slice", {left, Ints(Sizes(x.rank(), 0)), OnAxis(x, x.rank() - 1, depth, -1)});
    return {Emit("BatchMatMulV2", {cut, weights}), most};
  }

  std::string Places(const Size& count, const Value& x, int axis) {
    return Emit("FloorMod", {Emit("Mul", {Indices(count.name), Int(3)}),
                             Emit("Maximum", {SizeOf(x, axis).name, Int(1)})});
  }

  Value Gather(const Value& x) {
    const int axis = Below(x.rank());
    const Size count = Count();
    Sizes most = x.most;
    most[axis] = count.most;
    return {Emit("GatherV2", {x.name, Places(count, x, axis), Int(axis)}), most};
  }

  Value Scatter(const Value& x) {
    const std::string places = Places({CountUpTo(SizeOf(x, 0).name), 0}, x, 0);
    const std::string rows = Emit("Gather", {x.name, Emit("ReverseV2", {places, Ints({0})})});
    return {Emit(OneOf({"TensorScatterUpdate", "TensorScatterAdd"}),
                 {x.name, Emit("ExpandDims", {places, Int(1)}), rows}),
            x.most};
  }

  Value Pattern(const Value& x) {
    const Size rows = Count(), columns = Count();
    const int kind = Below(4);
    if (kind == 0 && x.rank() > 1)
      return {Emit("MatrixBandPart", {x.name, Int(Below(3) - 1), Int(Below(3) - 1)}), x.most};
    if (kind == 1)
      return {Emit("OneHot", {Indices(rows.name), columns.name, Floats({}), Floats({})}),
              {rows.most, columns.most}};
    const std::string ramp =
        Emit("Cast", {Emit("Range", {rows.name, columns.name, Int(1)})}, "DstT=float32");
    if (kind == 2) return {Emit("Softsign", {ramp}), {rows.most + columns.most}};
    return {Emit("Fill", {Emit("Pack", {rows.name, columns.name}), Floats({})}),
            {rows.most, columns.most}};
  }

  // Takes a matrix for an image, or for a batch of sequences.
  Value Image(const Value& x) {
    if (x.rank() != 2) return Unary(x);
    const std::string image =
        Emit("ExpandDims", {Emit("ExpandDims", {x.name, Int(Below(2))}), Int(3)});
    const std::string window =
        StrCat("strides=[1,1,", OneOf<int>({1, 1, 2}), ",1] padding=", OneOf({"SAME", "VALID"}));
    const std::string y = Below(3) == 0 ? Emit("AvgPool", {image}, "ksize=[1,1,2,1] " + window)
                                        : Emit("Conv2D", {image, Floats({1, 3, 1, 4})}, window);
    return {Emit("Sum", {y, Ints({1, 3})}), x.most};
  }

  std::string Define(const std::string& body, const Names& results) {
    const std::string name = StrCat("f", shared_.names++);
    absl::StrAppend(&shared_.functions, "function ", name,
                    "\ni = Arg int32\nn = Arg int32\nm = Arg int32\nx = Arg float32\n", body,
                    "return ", absl::StrJoin(results, ", "), "\n");
    return name;
  }

  // Writes the body of a function whose result has the shape of its argument `x`.
  std::string ChangeArgument() {
    const Value x = values_.front();
    Grow(Below(4));
    Sizes axes(last().rank());
    std::iota(axes.begin(), axes.end(), 0);
    const std::string peak = Emit("Tanh", {Emit("Max", {last().name, Ints(axes)})});
    return Emit("Softsign", {Emit("AddV2", {Below(2) == 0 ? "x" : Scatter(x).name, peak})});
  }

  Value Branch(const Value& x) {
    const auto branch = [&] {
      Writer inner(shared_, depth_ + 1, {{"x", x.most}});
      const std::string result = inner.ChangeArgument();
      return Define(inner.text_, {result});
    };
    const std::string first = branch(), second = branch();
    return {Emit("If", {Emit("Less", {Formula(1).name, Formula(1).name}), Int(0), "n", "m", x.name},
                 StrCat("then_branch=", first, " else_branch=", second)),
            x.most};
  }

  Value Loop(const Value& x) {
    Writer test(shared_, depth_ + 1, {}), body(shared_, depth_ + 1, {{"x", x.most}});
    const std::string more = test.Emit("Greater", {"i", test.Int(0)});
    const Names next = {body.Emit("Sub", {"i", body.Int(1)}), "n", "m", body.ChangeArgument()};
    const std::string condition = Define(test.text_, {more});
    return {Emit("While", {Emit("Minimum", {Formula(1).name, Int(3)}), "n", "m", x.name},
                 StrCat("cond=", condition, " body=", Define(body.text_, next))) +
                ":3",
            x.most};
  }

  Shared& shared_;
  const int depth_;
  std::vector<Value> values_;
  std::string text_;
};

}  // namespace

RandomSizeGraph::RandomSizeGraph(std::mt19937& random) {
  Writer::Shared shared = {random};
  const Sizes most = {kLargestInput, kLargestInput};
  Writer graph(shared, 0, {{"y", most}, {"x", most}});
  graph.Grow(2 + graph.Below(7));
  text_ = StrCat(shared.functions,
                 "n = Arg int32[]\nm = Arg int32[]\nx = Arg float32[?,?]\ny = Arg float32[?,?]\n",
                 graph.text(), "return ", graph.last().name, ", ", graph.Pick().name, "\n");
  for (size_t i = 0; i < numbers_.size(); ++i) {
    numbers_[i] = 1 + graph.Below(i < 2 ? kLargestInput / 3 : kLargestInput);
    varies_[i] = graph.Below(4) > 0;
  }
}

std::vector<Tensor> RandomSizeGraph::NextInputs(std::mt19937& random) {
  const auto below = [&](size_t limit) { return static_cast<int32_t>(random() % limit); };
  // A size of 0 or 1 lasts for one call, so that most calls get code whose sizes are symbols.
  std::array<int32_t, 6> now = {};
  for (size_t i = 0; i < numbers_.size(); ++i) {
    const int kind = varies_[i] ? below(20) : -1;
    if (kind >= 15) numbers_[i] = 1 + below(i < 2 ? kLargestInput / 2 : kLargestInput);
    if (kind >= 7 && kind < 15)
      numbers_[i] = std::clamp<int32_t>(numbers_[i] + below(7) - 3, 1, kLargestInput);
    now[i] = kind == 0 || kind == 1 ? kind
             : kind == 2            ? numbers_[below(numbers_.size())]
                                    : numbers_[i];
    if (kind == 3 && i < 2) now[i] = -below(4);
  }
  return {Tensor::Scalar(now[0]), Tensor::Scalar(now[1]),
          RandomTensor(DataType::kFloat32, {now[2], now[3]}, random),
          RandomTensor(DataType::kFloat32, {now[4], now[5]}, random)};
}

}  // namespace runnel
