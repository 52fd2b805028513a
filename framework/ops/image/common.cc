#include "framework/ops/image/common.h"

#include <vector>

#include "framework/errors.h"
#include "framework/graph_builder.h"
#include "framework/shape_context.h"

namespace runnel {

absl::Status RequireShape(const ShapeContext& c, int index, const Shape& shape,
                          std::string_view role) {
  if (Compatible(c.input(index), shape)) return absl::OkStatus();
  return InvalidArgument("%s must have shape %v, but has %v", role, shape, c.input(index));
}

absl::Status RequireImages(const Shape& images, std::string_view role) {
  if (images.rank() == 4 && images.ElementsFrom(1) != 0) return absl::OkStatus();
  return InvalidArgument("%s %v must have rank 4, and must not be empty", role, images);
}

absl::StatusOr<Shape> ImageSize(const ShapeContext& c, int index, std::string_view role) {
  RETURN_IF_ERROR(c.RequireRank(index, 1, role));
  ASSIGN_OR_RETURN(Shape size, c.ShapeValue(index, role));
  if (size.rank() != 2 || size.num_elements() == 0)
    return InvalidArgument("%s %v must be a positive height and width", role, size);
  return size;
}

void ComputeIn(DataType dtype, Composer& c) {
  const Node& node = c.node();
  AttrMap attrs = node.attrs;
  for (const AttrDef& attr : node.def->attrs) {
    if (attr.kind == AttrKind::kType) attrs.Set(attr.name, dtype);
  }
  if (attrs == node.attrs) return;
  std::vector<Edge> inputs = node.inputs, outputs;
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (!node.def->inputs[i].type_attr.empty())
      inputs[i] = c.Add("Cast", {inputs[i]}, {{"DstT", dtype}});
  }
  Node* computed = c.AddNode(node.op, inputs, attrs);
  for (int i = 0; i < node.num_outputs(); ++i) {
    outputs.push_back(node.def->outputs[i].type_attr.empty()
                          ? computed->output(i)
                          : c.Add("Cast", {computed->output(i)}, {{"DstT", node.output_types[i]}}));
  }
  c.SetOutputs(outputs);
}

void ComputeInFloat32(Composer& c) { ComputeIn(DataType::kFloat32, c); }

}  // namespace runnel
