#include "kernels/cpu/data/dataset_kernel.h"

#include <algorithm>
#include <memory>
#include <string>

#include "framework/base/errors.h"
#include "framework/graph/graph.h"
#include "framework/graph/resolve.h"
#include "framework/tensor/variant.h"

namespace runnel {
namespace {

class DatasetKernel final : public KernelWithFunctions {
 public:
  DatasetKernel(const Node& node, DatasetMaker make)
      : KernelWithFunctions(Outputs::kSetByKernel), make_(make) {
    for (const ArgDef& arg : node.def->inputs) {
      const int count = ArgLength(arg, node.attrs);
      arguments_.push_back({arg.name, static_cast<int>(is_dataset_.size()), count});
      is_dataset_.insert(is_dataset_.end(), count, arg.type == DataType::kVariant);
    }
  }

  absl::Status Run(KernelContext& c) const override {
    const auto dataset = std::make_shared<Dataset>();
    std::vector<Tensor> inputs(c.num_inputs());
    for (int i = 0; i < c.num_inputs(); ++i) {
      if (is_dataset_[i]) RETURN_IF_ERROR(DatasetOf(c.input(i)).status());
      ASSIGN_OR_RETURN(inputs[i], Retain(c.input(i)));
      RETURN_IF_ERROR(dataset->NoteContents(inputs[i]));
    }
    for (const auto& function : functions_) dataset->is_seeded |= function->is_seeded();
    const AttrValue& types = c.attr("output_types");
    dataset->types = types.types().empty() ? c.attr("Toutput_types") : types;
    dataset->shapes = c.attr("output_shapes");
    ASSIGN_OR_RETURN(static_cast<Sequence&>(*dataset), make_({c, arguments_, inputs, functions_}));

    RETURN_IF_ERROR(c.AllocateOutput(0, {}));
    *c.output(0).data<ObjectRef>() = dataset;
    return absl::OkStatus();
  }

 private:
  const DatasetMaker make_;
  std::vector<DatasetInputs::Argument> arguments_;
  std::vector<bool> is_dataset_;  // By input.
};

class CallingKernel final : public KernelWithFunctions {
 public:
  explicit CallingKernel(KernelOfFunctions run)
      : KernelWithFunctions(Outputs::kSetByKernel), run_(run) {}

  absl::Status Run(KernelContext& c) const override { return run_(c, functions_); }

 private:
  const KernelOfFunctions run_;
};

}  // namespace

std::span<const Tensor> DatasetInputs::list(std::string_view name) const {
  const auto found = std::ranges::find(arguments_, name, &Argument::name);
  return found == arguments_.end() ? tensors_.first(0)
                                   : tensors_.subspan(found->first, found->count);
}

int64_t DatasetInputs::integer(std::string_view name, int64_t absent) const {
  return has(name) ? tensor(name).IntAt(0) : absent;
}

bool DatasetInputs::flag(std::string_view name) const {
  return has(name) && tensor(name).scalar<bool>();
}

std::string DatasetInputs::text(std::string_view name) const {
  return has(name) ? tensor(name).scalar<std::string>() : "";
}

absl::StatusOr<int64_t> DatasetInputs::AtLeast(std::string_view name, int64_t least) const {
  const int64_t value = integer(name, least);
  if (value < least)
    return InvalidArgument("%s is %d, but must be at least %d", name, value, least);
  return value;
}

std::vector<DatasetRef> DatasetInputs::datasets(std::string_view name) const {
  std::vector<DatasetRef> datasets;
  for (const Tensor& tensor : list(name))
    datasets.push_back(std::static_pointer_cast<const Dataset>(tensor.scalar<ObjectRef>()));
  return datasets;
}

Sequence DatasetInputs::sequence() const {
  return {input()->cardinality, [dataset = input()] { return dataset->open(); }};
}

Closure DatasetInputs::closure(int index, std::string_view captured) const {
  const std::span<const Tensor> tensors = list(captured);
  return {functions_[index], {tensors.begin(), tensors.end()}};
}

void AddDatasetKernel(KernelRegistry& kernels, std::initializer_list<std::string_view> ops,
                      DatasetMaker make) {
  for (const std::string_view op : ops)
    kernels.AddFactory(
        op, [make](const Node& node) { return std::make_unique<DatasetKernel>(node, make); });
}

void AddKernelWithFunctions(KernelRegistry& kernels, std::string_view op, KernelOfFunctions run) {
  kernels.AddFactory(op,
                     [run](const Node& /*node*/) { return std::make_unique<CallingKernel>(run); });
}

}  // namespace runnel
