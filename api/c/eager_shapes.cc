// Shape inference for an op that is in no graph.
#include <algorithm>
#include <memory>
#include <span>
#include <vector>

#include "absl/strings/str_cat.h"
#include "api/c/c_attr_value.h"
#include "api/c/c_status.h"
#include "api/c/client_graph.h"
#include "api/c/eager_types.h"
#include "framework/base/errors.h"
#include "framework/graph/resolve.h"
#include "tensorflow/c/c_api_experimental.h"

namespace runnel {
namespace {

// The caller need not give the dtypes and lengths that follow from inputs, so these are made up.
absl::StatusOr<std::vector<DataType>> CompleteTypes(const OpDef& def, AttrMap& attrs, int count,
                                                    TF_Tensor* const* values) {
  for (const ArgDef& arg : def.inputs) {
    const int length = count - static_cast<int>(def.inputs.size()) + 1;
    if (!arg.number_attr.empty() && attrs.Find(arg.number_attr) == nullptr)
      attrs.Set(arg.number_attr, length);
    if (!arg.type_list_attr.empty() && attrs.Find(arg.type_list_attr) == nullptr)
      attrs.Set(arg.type_list_attr, std::vector(std::max(length, 0), DataType::kFloat32));
  }
  for (int i = 0; values != nullptr && i < count; ++i) {
    const ArgDef* arg = LocateArg(def.inputs, attrs, i).arg;
    if (values[i] != nullptr && arg != nullptr && !arg->type_attr.empty())
      attrs.Set(arg->type_attr, values[i]->dtype);
  }
  for (const AttrDef& attr : def.attrs) {
    if (attr.kind != AttrKind::kType || attr.is_list || attr.default_value.has_value() ||
        attrs.Find(attr.name) != nullptr)
      continue;
    const bool takes_floats =
        attr.allowed_types.empty() || attr.allowed_types.contains(DataType::kFloat32);
    attrs.Set(attr.name, takes_floats ? DataType::kFloat32 : DataType::kInt32);
  }
  std::vector<DataType> types;
  for (const ArgDef& arg : def.inputs) RETURN_IF_ERROR(AppendArgTypes(arg, attrs, types));
  if (std::ssize(types) == count) return types;
  return InvalidArgument("%s takes %d inputs, but there are %d shapes", def.name, types.size(),
                         count);
}

absl::StatusOr<std::string> AddPlaceholder(ClientGraph& graph, const std::string& name,
                                           DataType dtype, const TF_ShapeAndType& described) {
  ASSIGN_OR_RETURN(const AttrValue shape, ShapeAttr(described.dims, described.num_dims));
  RETURN_IF_ERROR(
      graph.Add({name, "Placeholder", {}, {{"dtype", dtype}, {"shape", shape}}}).status());
  return name;
}

// Adds a node of which as much is known as the caller says of input `index`, and returns its name.
absl::StatusOr<std::string> AddInput(ClientGraph& graph, int index, DataType dtype,
                                     const TF_ShapeAndType& described, const TF_Tensor* value,
                                     const TF_ShapeAndTypeList* as_shapes) {
  NodeDef node = {.name = absl::StrCat("input_", index), .op = "Const"};
  if (value != nullptr) {
    ASSIGN_OR_RETURN(const AttrValue literal, TensorAttr(value));
    node.attrs = {{"dtype", dtype}, {"value", literal}};
  } else if (as_shapes != nullptr && index < as_shapes->num_items &&
             as_shapes->items[index].num_dims >= 0 && kIndexTypes.contains(dtype)) {
    ASSIGN_OR_RETURN(const std::string like,
                     AddPlaceholder(graph, node.name + "/like", dtype, as_shapes->items[index]));
    node = {node.name, "Shape", {like}, {{"T", dtype}, {"out_type", dtype}}};
  } else {
    return AddPlaceholder(graph, node.name, dtype, described);
  }
  RETURN_IF_ERROR(graph.Add(node).status());
  return node.name;
}

absl::StatusOr<TF_ShapeAndTypeList*> InferShapes(const TFE_Op& op,
                                                 const TF_ShapeAndTypeList& inputs,
                                                 TF_Tensor* const* values,
                                                 const TF_ShapeAndTypeList* as_shapes) {
  RETURN_IF_ERROR(op.first_error);
  NodeDef def = {.name = op.def->name, .op = op.def->name, .attrs = op.AllAttrs()};
  ASSIGN_OR_RETURN(const std::vector<DataType> types,
                   CompleteTypes(*op.def, def.attrs, inputs.num_items, values));
  ClientGraph graph;
  for (int i = 0; i < inputs.num_items; ++i) {
    ASSIGN_OR_RETURN(def.inputs.emplace_back(),
                     AddInput(graph, i, types[i], inputs.items[i],
                              values == nullptr ? nullptr : values[i], as_shapes));
  }
  ASSIGN_OR_RETURN(const TF_Operation* operation, graph.Add(std::move(def)));
  TF_ShapeAndTypeList* const outputs = TF_NewShapeAndTypeList(operation->node->num_outputs());
  if (outputs == nullptr) return ResourceExhausted("no memory for the shapes");
  for (int i = 0; i < outputs->num_items; ++i) {
    const Shape shape = graph.Infer(operation->node->output(i)).shape;
    TF_ShapeAndTypeListSetShape(outputs, i, shape.dims().data(),
                                shape.has_rank() ? shape.rank() : -1);
  }
  return outputs;
}

}  // namespace
}  // namespace runnel

TF_ShapeAndTypeList* TF_NewShapeAndTypeList(int count) {
  return runnel::OrNull<TF_ShapeAndTypeList>([&] {
    auto items = std::make_unique<TF_ShapeAndType[]>(std::max(count, 0));
    return new TF_ShapeAndTypeList{std::max(count, 0), items.release()};
  });
}

void TF_ShapeAndTypeListSetShape(TF_ShapeAndTypeList* list, int index, const int64_t* dims,
                                 int num_dims) {
  if (index < 0 || index >= list->num_items) return;
  int64_t* const copy = num_dims > 0 ? new (std::nothrow) int64_t[num_dims] : nullptr;
  if (copy != nullptr) std::copy_n(dims, num_dims, copy);
  delete[] std::exchange(list->items[index].dims, copy);
  list->items[index].num_dims = copy != nullptr || num_dims == 0 ? num_dims : -1;
}

void TF_ShapeAndTypeListSetUnknownShape(TF_ShapeAndTypeList* list, int index) {
  TF_ShapeAndTypeListSetShape(list, index, nullptr, -1);
}

void TF_ShapeAndTypeListSetDtype(TF_ShapeAndTypeList* list, int index, TF_DataType dtype) {
  if (index >= 0 && index < list->num_items) list->items[index].dtype = dtype;
}

void TF_DeleteShapeAndTypeList(TF_ShapeAndTypeList* list) {
  if (list == nullptr) return;
  for (const TF_ShapeAndType& item : runnel::ArrayOf(list->items, list->num_items))
    delete[] item.dims;
  delete[] list->items;
  delete list;
}

void TF_DeleteShapeAndTypeListArray(TF_ShapeAndTypeList** lists, int count) {
  if (lists == nullptr) return;
  std::ranges::for_each(runnel::ArrayOf(lists, count), TF_DeleteShapeAndTypeList);
  delete[] lists;
}

void TFE_InferShapes(TFE_Op* op, TF_ShapeAndTypeList* inputs, TF_Tensor** values,
                     TF_ShapeAndTypeList* values_as_shapes,
                     TF_ShapeAndTypeList** /*input_resources*/, TF_ShapeAndTypeList** outputs,
                     TF_ShapeAndTypeList*** /*output_resources*/, TF_Status* status) {
  *outputs = runnel::Report<TF_ShapeAndTypeList*>(
      status, nullptr, [&] { return runnel::InferShapes(*op, *inputs, values, values_as_shapes); });
}
