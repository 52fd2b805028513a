#include "api/engine/custom_ops.h"

#include <deque>
#include <map>
#include <memory>
#include <utility>

#include "absl/base/thread_annotations.h"
#include "absl/strings/str_cat.h"
#include "absl/synchronization/mutex.h"
#include "framework/base/errors.h"
#include "framework/graph/graph.h"
#include "framework/ops/standard_ops.h"
#include "re2/re2.h"

namespace runnel {

namespace {

struct CustomOp {
  std::vector<std::string> attribute_names;
  CustomKernel kernel;
};

struct CustomOps {
  absl::Mutex mutex;
  std::map<std::string, CustomOp> by_name ABSL_GUARDED_BY(mutex);
  // Graphs read a registry without a lock, so one that has been handed out is copied, not changed.
  std::deque<OpRegistry> versions ABSL_GUARDED_BY(mutex);
  bool is_last_in_use ABSL_GUARDED_BY(mutex) = true;

  const OpRegistry& latest() const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex) {
    return versions.empty() ? StandardOps() : versions.back();
  }
};

CustomOps& AllCustomOps() {
  static auto* const ops = new CustomOps;
  return *ops;
}

absl::Status CheckSignature(std::string_view signature) {
  // A type that starts in upper case is an attribute.
  constexpr std::string_view kArgument =
      R"([a-z]\w*: (([A-Z]\w* \* )?([A-Z]\w*|bool|string|u?int(8|16|32|64)|b?float16|float(32|64)|complex(64|128))))";
  const std::string list = absl::StrCat(R"(\(()", kArgument, "(, ", kArgument, R"()*)?\))");
  if (RE2::FullMatch(signature, absl::StrCat(list, " -> ", list))) return absl::OkStatus();
  return InvalidArgument("the signature '%s' is not like '(x: T, more: N * int32) -> (y: float32)'",
                         signature);
}

absl::Status CheckAttribute(std::string_view attribute) {
  static constexpr LazyRE2 kAttribute = {
      R"(\w+: (int( = -?\d{1,15})?|float( = -?\d+(\.\d*)?(e[-+]?\d+)?)?|bool( = (true|false))?|)"
      R"(string( = \S.*)?|type( = (bool|string|u?int(8|16|32|64)|b?float16|float(32|64)))?|)"
      R"(list\(int\)( = \[(-?\d{1,15}(, -?\d{1,15})*)?\])?|list\((float|string)\)( = \[\])?))"};
  if (RE2::FullMatch(attribute, *kAttribute)) return absl::OkStatus();
  return InvalidArgument(
      "the attribute '%s' is not like 'limit: float' or 'sizes: list(int) = [1, 2]'", attribute);
}

template <typename T>
absl::StatusOr<Tensor> VectorOf(std::span<const T> values) {
  return Tensor::Borrow(kDataTypeOf<T>, {std::ssize(values)}, values.data()).Copy();
}

absl::StatusOr<Tensor> AttributeAsTensor(const AttrDef& def, const AttrValue& value) {
  switch (def.kind) {
    case AttrKind::kInt:
      return def.is_list ? VectorOf(value.integers()) : Tensor::Scalar(value.integer());
    case AttrKind::kFloat:
      return def.is_list ? VectorOf(value.reals()) : Tensor::Scalar(value.real());
    case AttrKind::kBool:
      return Tensor::Scalar(value.boolean());
    case AttrKind::kType:
      return Tensor::Scalar(static_cast<int32_t>(value.type()));
    default:
      return def.is_list ? VectorOf(value.strings()) : Tensor::Scalar(value.text());
  }
}

class CustomOpKernel final : public Kernel {
 public:
  CustomOpKernel(const CustomOp& op, const OpDef& def)
      : Kernel(Outputs::kSetByKernel), op_(op), def_(def) {}

  absl::Status Run(KernelContext& c) const override {
    std::vector<Tensor> inputs, attributes, outputs(c.num_outputs());
    for (int i = 0; i < c.num_inputs(); ++i) inputs.push_back(c.input(i));
    for (const std::string& name : op_.attribute_names) {
      ASSIGN_OR_RETURN(attributes.emplace_back(),
                       AttributeAsTensor(*def_.FindAttr(name), c.attr(name)));
    }
    RETURN_IF_ERROR(op_.kernel(inputs, attributes, outputs));
    for (int i = 0; i < c.num_outputs(); ++i) {
      if (outputs[i].dtype() != c.output_dtype(i)) {
        return Internal("the kernel gave %s for output %d, which must be %v",
                        outputs[i].has_value() ? outputs[i].Describe() : "nothing", i,
                        c.output_dtype(i));
      }
      c.output(i) = std::move(outputs[i]);
    }
    return absl::OkStatus();
  }

 private:
  const CustomOp& op_;
  const OpDef& def_;
};

}  // namespace

absl::Status RegisterCustomOp(const std::string& name, std::string_view signature,
                              std::span<const std::string> attributes, CustomKernel kernel) {
  if (!RE2::FullMatch(name, R"([A-Z][\w>]*)"))
    return InvalidArgument("an op's name must be like 'SoftClip', and not '%s'", name);
  RETURN_IF_ERROR(CheckSignature(signature));
  for (const std::string& attribute : attributes) RETURN_IF_ERROR(CheckAttribute(attribute));

  CustomOps& ops = AllCustomOps();
  const absl::MutexLock lock(ops.mutex);
  if (ops.by_name.contains(name))
    return AlreadyExists("an op named %s has been registered already", name);
  // No error, or a host that fills a gap would break on the release that closes it.
  if (StandardOps().Find(name) != nullptr) return absl::OkStatus();
  if (std::exchange(ops.is_last_in_use, false)) ops.versions.push_back(ops.latest());

  // Nothing is known of the kernel, so no pass may fold, merge or drop it.
  OpDef& def = ops.versions.back().Define(name, signature).Stateful(Effect::kWrites);
  CustomOp& op = ops.by_name[name] = {.kernel = std::move(kernel)};

  for (const std::string& attribute : attributes) {
    def.Attrs({attribute});
    op.attribute_names.push_back(attribute.substr(0, attribute.find(':')));
  }
  return absl::OkStatus();
}

const OpRegistry& KnownOps() {
  CustomOps& ops = AllCustomOps();
  const absl::MutexLock lock(ops.mutex);
  ops.is_last_in_use = true;
  return ops.latest();
}

void RegisterCustomKernels(KernelRegistry& kernels) {
  kernels.AddFactory(KernelRegistry::kAnyOtherOp, [](const Node& node) -> std::unique_ptr<Kernel> {
    CustomOps& ops = AllCustomOps();
    const absl::MutexLock lock(ops.mutex);
    const auto found = ops.by_name.find(node.op);
    if (found == ops.by_name.end()) return nullptr;
    return std::make_unique<CustomOpKernel>(found->second, *node.def);
  });
}

}  // namespace runnel
