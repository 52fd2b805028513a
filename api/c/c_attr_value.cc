#include "api/c/c_attr_value.h"

#include <algorithm>
#include <vector>

#include "api/c/c_tensor.h"
#include "common_runtime/formats/tensor_proto.h"
#include "framework/base/errors.h"
#include "framework/graph/resolve.h"

namespace runnel {

namespace {

template <typename To, typename From>
std::vector<To> Convert(const From* values, int count) {
  return std::vector<To>(values, values + std::max(count, 0));
}

}  // namespace

AttrValue ListAttr(const int64_t* values, int count) { return Convert<int64_t>(values, count); }

AttrValue ListAttr(const float* values, int count) { return Convert<float>(values, count); }

AttrValue ListAttr(const unsigned char* values, int count) { return Convert<bool>(values, count); }

AttrValue ListAttr(const TF_DataType* values, int count) {
  std::vector<DataType> types;
  for (int i = 0; i < count; ++i) types.push_back(DataTypeFromProto(values[i]));
  return types;
}

AttrValue StringListAttr(const void* const* values, const size_t* lengths, int count) {
  std::vector<std::string> strings;
  for (int i = 0; i < count; ++i) strings.push_back(TextOf(values[i], lengths[i]));
  return strings;
}

AttrValue TypeAttr(TF_DataType dtype) { return DataTypeFromProto(dtype); }

absl::StatusOr<AttrValue> ShapeAttr(const int64_t* dims, int num_dims) {
  if (num_dims < 0) return Shape::UnknownRank();
  if (num_dims > kMaxRank)
    return InvalidArgument("a shape has %d dimensions, but may have %d", num_dims, kMaxRank);
  const std::span sizes(dims, num_dims);
  if (std::ranges::any_of(sizes, [](int64_t size) { return size < kUnknownDim; }))
    return InvalidArgument("the shape %s has a dimension below -1", FormatInts(sizes));
  return Shape(sizes);
}

absl::StatusOr<AttrValue> ShapeListAttr(const int64_t* const* dims, const int* num_dims,
                                        int count) {
  std::vector<Shape> shapes;
  for (int i = 0; i < count; ++i) {
    ASSIGN_OR_RETURN(const AttrValue shape, ShapeAttr(dims[i], num_dims[i]));
    shapes.push_back(shape.shape());
  }
  return shapes;
}

absl::StatusOr<AttrValue> TensorAttr(const TF_Tensor* tensor) {
  if (tensor == nullptr) return InvalidArgument("the tensor is null");
  if (tensor->dtype != DataType::kString && !kPlainTypes.contains(tensor->dtype))
    return Unimplemented("an attribute cannot hold a tensor of %v", tensor->dtype);
  ASSIGN_OR_RETURN(const Tensor lent, FromC(*tensor));
  ASSIGN_OR_RETURN(const Tensor copy, lent.Copy());
  return Literal::Of(copy);
}

absl::StatusOr<AttrValue> TensorListAttr(TF_Tensor* const* tensors, int count) {
  std::vector<Literal> literals;
  for (int i = 0; i < count; ++i) {
    ASSIGN_OR_RETURN(const AttrValue tensor, TensorAttr(tensors[i]));
    literals.push_back(tensor.literal());
  }
  return literals;
}

absl::StatusOr<TF_AttrType> AttrTypeOf(AttrKind kind) {
  switch (kind) {
    case AttrKind::kString:
      return TF_ATTR_STRING;
    case AttrKind::kInt:
      return TF_ATTR_INT;
    case AttrKind::kFloat:
      return TF_ATTR_FLOAT;
    case AttrKind::kBool:
      return TF_ATTR_BOOL;
    case AttrKind::kType:
      return TF_ATTR_TYPE;
    case AttrKind::kShape:
      return TF_ATTR_SHAPE;
    case AttrKind::kTensor:
      return TF_ATTR_TENSOR;
    case AttrKind::kPlaceholder:
      return TF_ATTR_PLACEHOLDER;
    case AttrKind::kFunction:
      return TF_ATTR_FUNC;
    case AttrKind::kEmptyList:
    case AttrKind::kOpaque:
      break;
  }
  return InvalidArgument("the attribute's kind is not known");
}

absl::StatusOr<int> ArgumentLength(std::span<const ArgDef> args, const AttrMap& attrs,
                                   std::string_view name) {
  const auto arg = std::ranges::find(args, name, &ArgDef::name);
  if (arg == args.end()) return InvalidArgument("the op has no argument '%s'", name);
  for (const std::string& attr : {arg->number_attr, arg->type_list_attr}) {
    if (!attr.empty() && attrs.Find(attr) == nullptr)
      return InvalidArgument("attribute '%s' is missing", attr);
  }
  return ArgLength(*arg, attrs);
}

}  // namespace runnel
