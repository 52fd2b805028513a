#include "compiler/lowering/op.h"

#include <algorithm>
#include <utility>

#include "compiler/lowering/lib/rearrange.h"
#include "framework/graph/shape_context.h"

namespace runnel::lowering {

Tensor IntegerTensor(DataType dtype, const Shape& shape, std::span<const int64_t> values) {
  Tensor tensor = Tensor::Allocate(dtype, shape).value();
  VisitIntegerType(dtype, [&]<typename T>() { std::ranges::copy(values, tensor.data<T>()); });
  return tensor;
}

Array IntegerVector(Op& op, const Dims& numbers, int output) {
  ir::Builder& b = op.builder();
  if (ir::AreConstant(numbers))
    return {b, b.Constant(IntegerTensor(op.output_dtype(output), {std::ssize(numbers)},
                                        op.assume().Example(numbers).dims()))};
  Arrays parts;
  for (const Dim& number : numbers)
    parts.push_back(Reshape({b, b.Integer(op.output_dtype(output), number)}, {1}));
  return Concatenate(parts, 0);
}

Op::Op(Context& context, const Step& step, Items inputs)
    : context_(context),
      step_(step),
      inputs_(std::move(inputs)),
      example_outputs_(step.outputs.size(), Shape::UnknownRank()) {}

absl::Status Op::RunShapeFunction(const ShapeFunction& function,
                                  const std::map<int, Tensor>& values, bool is_concrete) {
  std::vector<Shape> shapes(inputs_.size());
  std::vector<ShapeContext::Input> described;
  for (int i = 0; i < num_inputs(); ++i) {
    if (const Array* array = std::get_if<Array>(&inputs_[i]))
      shapes[i] = assume().Example(array->dims());
    described.push_back({&shapes[i], values.contains(i) ? &values.at(i) : nullptr});
  }
  // The rules of slices check their operands with shape functions that set one output. They do so
  // even for ResourceStridedSliceAssign, which has no output, so make room for one.
  if (!is_concrete) example_outputs_.resize(1);
  ShapeContext c(node().attrs, described, example_outputs_, is_concrete ? &plan_ : nullptr);
  return function(c);
}

absl::Status Op::CheckShapes() {
  if (!node().def->shape_function) return absl::OkStatus();
  std::map<int, Tensor> values;
  for (const int index : step_.shape_values) {
    const Array x = input(index);
    if (x.is_integral()) {
      ASSIGN_OR_RETURN(const Dims integers, Known(index));
      shape_integers_ = ir::Join(std::move(shape_integers_), integers);
      values[index] =
          IntegerTensor(x.dtype(), assume().Example(x.dims()), assume().Example(integers).dims());
    } else {
      const std::optional<Tensor> constant = context_.known.Constant(x.value());
      if (!constant.has_value())
        return Unimplemented("input %d sets a shape, and depends on the data", index);
      values[index] = *constant;
    }
  }
  if (!assume().pinned().empty()) return absl::AbortedError("");
  RETURN_IF_ERROR(RunShapeFunction(node().def->shape_function, values, true));
  for (const Shape& shape : example_outputs_) {
    if (shape.IsFullyKnown() && (!shape.CheckConcrete().ok() || shape.num_elements() > INT32_MAX))
      return Unimplemented("its result %v is too large", shape);
  }
  return absl::OkStatus();
}

Dims Op::InputSizes() const {
  Dims sizes = shape_integers_;
  for (const Item& item : inputs_) {
    if (const Array* array = std::get_if<Array>(&item))
      sizes = ir::Join(std::move(sizes), array->dims());
  }
  return sizes;
}

absl::StatusOr<Dims> Op::Known(int index) {
  std::optional<Dims> integers = context_.known.Integers(input(index).value());
  if (!integers.has_value())
    return Unimplemented("input %d sets a shape, and depends on the data", index);
  return *std::move(integers);
}

Ints Op::Constants(int index) {
  Ints constants;
  for (const Dim& integer : Integers(index)) constants.push_back(assume().Pin(integer));
  return constants;
}

Dims Op::BroadcastDims(const std::vector<Dims>& operands) {
  Dims result;
  for (const Dims& dims : operands) {
    if (dims.size() > result.size()) result.insert(result.begin(), dims.size() - result.size(), 1);
    for (size_t i = 0; i < dims.size(); ++i) {
      Dim& joint = result[result.size() - dims.size() + i];
      if (joint == 1) {
        joint = dims[i];
      } else if (dims[i] != 1 && !assume().Equal(joint, dims[i])) {
        // The sizes differ, so one of them is 1 in the example and broadcasts. Pin it, because
        // other values would not broadcast.
        assume().Pin(assume().Example(joint) == 1 ? joint : dims[i]);
      }
    }
  }
  return result;
}

absl::Status Op::ReturnAll(Items outputs) {
  outputs_ = std::move(outputs);
  return absl::OkStatus();
}

}  // namespace runnel::lowering
