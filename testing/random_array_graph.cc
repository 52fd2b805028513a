#include "testing/random_array_graph.h"

#include <algorithm>
#include <numeric>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "testing/test_model.h"

namespace runnel {
namespace {

using absl::StrCat;
using Names = std::vector<std::string>;
using Sizes = std::vector<int64_t>;

constexpr int64_t kBatch = -1, kTypicalBatch = 16, kMostElements = 60'000;

struct Value {
  int rank() const { return static_cast<int>(dims.size()); }
  int64_t typical_size() const {
    int64_t size = 1;
    for (const int64_t dim : dims) size *= dim == kBatch ? kTypicalBatch : dim;
    return size;
  }

  std::string name;
  Sizes dims;
};

Sizes Without(Sizes dims, int axis) {
  dims.erase(dims.begin() + axis);
  return dims;
}

// Writes one function, or the graph. Each has a scalar `t`, and a vector `ids` with an element for
// each of the batch.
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
  int64_t Length() const { return OneOf<int64_t>({1, 2, 3, 4, 5, 8, 13, 16, 32, 37, 70}); }
  Value Pick() const { return Below(2) == 0 ? values_.back() : OneOf(values_); }
  const std::string& text() const { return text_; }
  const Value& last() const { return values_.back(); }

  void Grow(int steps) {
    static constexpr Value (Writer::* kSteps[])(const Value&) = {
        &Writer::Unary,  &Writer::Binary,    &Writer::Binary, &Writer::MatMul,
        &Writer::Reduce, &Writer::Rearrange, &Writer::Join,   &Writer::Slice,
        &Writer::Gather, &Writer::Scatter,   &Writer::Branch, &Writer::Scan};
    while (steps-- > 0) {
      const Value x = Pick();
      const int kind = Below(std::size(kSteps) - (depth_ < 2 ? 0 : 2));
      Value y = (this->*kSteps[x.rank() == 0 ? 1 : kind])(x);
      if (y.typical_size() <= kMostElements && y.rank() <= 4) values_.push_back(std::move(y));
    }
  }

 private:
  template <typename T = std::string>
  T OneOf(const std::vector<T>& options) const {
    return options[Below(options.size())];
  }

  std::string Emit(std::string_view op, const Names& inputs, std::string_view attrs = "") {
    const std::string name = StrCat("n", shared_.names++);
    absl::StrAppend(&text_, name, " = ", op, "(", absl::StrJoin(inputs, ", "), ") ", attrs, "\n");
    return name;
  }
  std::string Int(int64_t value) { return Emit("Const", {}, StrCat("int32[]{", value, "}")); }
  std::string Ints(const Sizes& values) {
    return Emit("Const", {},
                StrCat("int32[", values.size(), "]{", absl::StrJoin(values, ","), "}"));
  }
  std::string Floats(const Sizes& dims) {
    std::vector<double> elements(Value{"", dims}.typical_size());
    for (double& element : elements) element = (Below(17) - 8) / 32.0;
    return Emit(
        "Const", {},
        StrCat("float32[", absl::StrJoin(dims, ","), "]{", absl::StrJoin(elements, ","), "}"));
  }
  std::string SizeOf(const Value& x, int axis) {
    return Emit("Gather", {Emit("Shape", {x.name}), Int(axis)});
  }
  std::string Bounded(const std::string& index, const Value& x, int axis) {
    return Below(40) == 0 ? index : Emit("FloorMod", {index, SizeOf(x, axis)});
  }
  // The latest value of that shape, changed by the latest of all.
  std::string Like(const Sizes& dims) {
    const std::string same =
        std::ranges::find(values_.rbegin(), values_.rend(), dims, &Value::dims)->name;
    if (last().dims == dims) return same;
    Sizes axes(last().rank());
    std::iota(axes.begin(), axes.end(), 0);
    return Emit("AddV2", {same, Emit("Max", {last().name, Ints(axes)})});
  }

  Value Unary(const Value& x) {
    return {Emit(OneOf({"Tanh", "Relu", "Sigmoid", "Erf", "Neg", "Softmax", "Softplus", "Softsign",
                        "Elu"}),
                 {x.name}),
            x.dims};
  }

  Value Binary(const Value& x) {
    std::string other;
    Sizes suffix(x.dims.begin() + Below(x.rank() + 1), x.dims.end());
    for (int64_t& dim : suffix) dim = dim == kBatch || Below(4) == 0 ? 1 : dim;
    if (x.rank() > 0 && Below(3) == 0) {
      other = Emit("Mean", {x.name, Int(Below(x.rank()))}, "keep_dims=true");
    } else {
      other = Below(2) == 0 ? Floats(suffix) : Like(x.dims);
    }
    return {Emit(OneOf({"AddV2", "Sub", "Maximum", "Mul"}),
                 {x.name, Below(2) == 0 ? Emit("Tanh", {other}) : Emit("Sigmoid", {other})}),
            x.dims};
  }

  Value MatMul(const Value& x) {
    if (x.rank() < 2) return Unary(x);
    Sizes dims = x.dims;
    const int64_t depth = dims.back();
    if (depth == kBatch || Below(4) == 0) {
      dims.back() = dims.end()[-2];
      const std::string matmul =
          Emit("BatchMatMulV2", {Emit("Tanh", {x.name}), Emit("Softmax", {x.name})}, "adj_y=true");
      return {matmul, dims};
    }
    dims.back() = Length();
    if (depth > 200) return Unary(x);
    return {Emit("Tanh", {Emit("BatchMatMulV2", {x.name, Floats({depth, dims.back()})})}), dims};
  }

  // Keras 2's layer normalization, over all but the first axis.
  Value Normalize(const Value& x) {
    const std::string rows = SizeOf(x, 0), one = Int(1),
                      ones =
                          Emit("Fill", {Emit("Pack", {rows}), Emit("Const", {}, "float32[]{1}")}),
                      none = Floats({0});
    const std::string folded = Emit("Reshape", {x.name, Emit("Pack", {one, rows, Int(-1), one})});
    const std::string normal =
        Emit("FusedBatchNormV3", {folded, ones, ones, none, none}, "data_format=NCHW epsilon=0.5");
    return {Emit("Reshape", {normal, Emit("Shape", {x.name})}), x.dims};
  }

  Value Reduce(const Value& x) {
    if (Below(6) == 0) return Normalize(x);
    const int axis = Below(x.rank());
    if (Below(5) == 0)
      return {Emit("Cumsum", {Emit("Softmax", {x.name}), Int(axis)},
                   OneOf({"", "reverse=true", "exclusive=true"})),
              x.dims};
    return {Emit(OneOf({"Mean", "Max", "Min"}), {x.name, Int(axis)}), Without(x.dims, axis)};
  }

  Value Rearrange(const Value& x) {
    const int axis = Below(x.rank()), kind = Below(4);
    Sizes dims = x.dims, order(x.rank());
    if (kind == 0) return {Emit("ReverseV2", {x.name, Ints({axis})}), dims};
    if (kind == 1 && x.rank() > 2 && std::count(dims.begin() + 1, dims.end(), kBatch) == 0) {
      dims = {dims[0], Value{"", Without(dims, 0)}.typical_size()};
      return {Emit("Reshape", {x.name, Ints(dims)}), dims};
    }
    std::iota(order.begin(), order.end(), 0);
    std::ranges::shuffle(order, shared_.random);
    for (int i = 0; i < x.rank(); ++i) dims[i] = x.dims[order[i]];
    return {Emit("Transpose", {x.name, Ints(order)}), dims};
  }

  Value Join(const Value& x) {
    const int axis = Below(x.rank());
    Sizes dims = x.dims, multiples(x.rank(), 1);
    if (dims[axis] == kBatch) {
      dims.insert(dims.begin() + axis, 2);
      return {Emit("Pack", {x.name, Like(x.dims)}, StrCat("axis=", axis)), dims};
    }
    dims[axis] *= multiples[axis] = 2;
    if (Below(3) == 0) return {Emit("Tile", {x.name, Ints(multiples)}), dims};
    return {Emit("ConcatV2", {x.name, Like(x.dims), Int(axis)}), dims};
  }

  // Reads a window whose start must at times be clamped, and may write it back elsewhere.
  Value MoveWindow(const Value& x) {
    Sizes dims = x.dims;
    Names sizes, from, to;
    for (int axis = 0; axis < x.rank(); ++axis) {
      if (dims[axis] != kBatch) dims[axis] = 1 + Below(dims[axis]);
      sizes.push_back(dims[axis] == kBatch ? SizeOf(x, axis) : Int(dims[axis]));
      for (Names* starts : {&from, &to}) starts->push_back(Below(2) == 0 ? "t" : Int(Below(9) - 2));
    }
    const std::string window =
        Emit("XlaDynamicSlice", {x.name, Emit("Pack", from), Emit("Pack", sizes)});
    if (Below(2) == 0) return {window, dims};
    return {Emit("XlaDynamicUpdateSlice", {x.name, window, Emit("Pack", to)}), x.dims};
  }

  Value Slice(const Value& x) {
    if (Below(3) == 0) return MoveWindow(x);
    const int axis = Below(x.rank());
    Sizes dims = x.dims, begin(x.rank(), 0), sizes(x.rank(), -1);
    if (dims[axis] == kBatch || Below(2) == 0) {
      const std::string at = Emit("Pack", {Bounded("t", x, 0)});
      return {Emit("StridedSlice", {x.name, at, Emit("AddV2", {at, Int(1)}), Ints({1})},
                   "shrink_axis_mask=1"),
              Without(dims, 0)};
    }
    begin[axis] = Below(dims[axis]);
    dims[axis] = sizes[axis] = 1 + Below(dims[axis] - begin[axis]);
    return {Emit("Slice", {x.name, Ints(begin), Ints(sizes)}), dims};
  }

  Value Gather(const Value& x) {
    const int axis = Below(x.rank());
    Sizes dims = x.dims;
    if (Below(4) == 0)
      return {Emit("GatherV2", {x.name, Bounded("t", x, axis), Int(axis)}), Without(dims, axis)};
    dims[axis] = kBatch;
    return {Emit("GatherV2", {x.name, Bounded("ids", x, axis), Int(axis)}), dims};
  }

  Value Scatter(const Value& x) {
    const std::string rows = Emit(
        "Softsign", {Emit("Gather", {Like(x.dims), Bounded(Emit("AddV2", {"ids", "t"}), x, 0)})});
    const std::string places = Emit("ExpandDims", {Bounded("ids", x, 0), Int(1)});
    return {Emit(OneOf({"TensorScatterAdd", "TensorScatterUpdate", "TensorScatterMax"}),
                 {x.name, places, rows}),
            x.dims};
  }

  std::string Define(std::string_view arguments, const std::string& body, const Names& results) {
    const std::string name = StrCat("f", shared_.names++);
    absl::StrAppend(&shared_.functions, "function ", name,
                    "\nt = Arg int32\nids = Arg int32\nx = Arg float32\n", arguments, body,
                    "return ", absl::StrJoin(results, ", "), "\n");
    return name;
  }

  Value Branch(const Value& x) {
    const auto branch = [&] {
      Writer inner(shared_, depth_ + 1, {{"x", x.dims}});
      inner.Grow(Below(4));
      const std::string result = inner.Like(x.dims);
      return Define("", inner.text_, {result});
    };
    const std::string first = branch(), second = branch();
    return {Emit("If", {Emit("Less", {"t", Int(Below(4))}), "t", "ids", x.name},
                 StrCat("then_branch=", first, " else_branch=", second)),
            x.dims};
  }

  // Like a recurrent layer: each iteration takes a row from one list, and puts its state in
  // another.
  Value Scan(const Value& x) {
    if (x.dims[0] > 40) return Unary(x);
    const Sizes row = Without(x.dims, 0);
    const std::string arguments =
        "h = Arg float32\ng = Arg float32\nfrom = Arg variant\nto = Arg variant\n";
    Writer test(shared_, depth_ + 1, {});
    const std::string more = test.Emit("Less", {"t", test.Emit("TensorListLength", {"from"})});
    Writer body(shared_, depth_ + 1, {{"x", x.dims}, {"g", row}, {"h", row}});
    const std::string item =
        body.Emit("TensorListGetItem", {"from", "t", body.Int(-1)}, "element_dtype=float32");
    body.values_.push_back({item, row});
    body.Grow(Below(5));
    const std::string state = body.Emit(
        "Tanh", {body.Emit("Sub", {body.Like(row), body.Emit("Mul", {"g", body.Floats({})})})});
    const Names next = {body.Emit("AddV2", {"t", body.Int(1)}),
                        "ids",
                        "x",
                        state,
                        OneOf({"h", "g", item}),
                        "from",
                        body.Emit("TensorListSetItem", {"to", "t", OneOf({state, "h"})})};
    const std::string start = Emit("Mean", {x.name, Int(0)});
    const Names inputs = {
        Int(0),
        "ids",
        x.name,
        start,
        start,
        Emit("TensorListFromTensor", {x.name, Int(-1)}),
        Emit("TensorListReserve", {Int(-1), SizeOf(x, 0)}, "element_dtype=float32")};
    const std::string condition = Define(arguments, test.text_, {more});
    const std::string loop = Emit(
        "While", inputs, StrCat("cond=", condition, " body=", Define(arguments, body.text_, next)));
    values_.push_back({loop + ":4", row});
    return {Emit("TensorListStack", {loop + ":6", Int(-1)}, "element_dtype=float32"), x.dims};
  }

  Shared& shared_;
  const int depth_;
  std::vector<Value> values_;
  std::string text_;
};

}  // namespace

RandomArrayGraph::RandomArrayGraph(std::mt19937& random) {
  Writer::Shared shared = {random};
  const Writer dice(shared, 0, {});
  for (int i = dice.Below(2); i < 2; ++i) row_.push_back(dice.Length());
  Sizes dims = row_;
  dims.insert(dims.begin(), kBatch);
  Writer graph(shared, 0, {{"y", dims}, {"x", dims}});
  graph.Grow(3 + graph.Below(10));
  const std::string type = StrCat("float32[?,", absl::StrJoin(row_, ","), "]\n");
  text_ =
      StrCat(shared.functions, "t = Arg int32[]\nids = Arg int32[?]\nx = Arg ", type, "y = Arg ",
             type, graph.text(), "return ", graph.last().name, ", ", graph.Pick().name, "\n");
}

std::vector<Tensor> RandomArrayGraph::Inputs(int64_t batch, std::mt19937& random) const {
  Shape shape = {batch};
  for (const int64_t dim : row_) shape.Append(dim);
  return {Tensor::Scalar(static_cast<int32_t>(random() % 5)),
          RandomTensor(DataType::kInt32, {batch}, random),
          RandomTensor(DataType::kFloat32, shape, random),
          RandomTensor(DataType::kFloat32, shape, random)};
}

}  // namespace runnel
