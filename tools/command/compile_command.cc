#include <memory>

#include "absl/strings/str_cat.h"
#include "api/engine/compiler.h"
#include "common_runtime/formats/file.h"
#include "framework/base/errors.h"
#include "nlohmann/json.hpp"
#include "tools/command/commands.h"
#include "tools/command/job.h"

namespace runnel {

namespace {

// Takes a session's plan, and leaves the running of it to the executor.
struct PlanCatcher final : RegionCompiler {
  std::shared_ptr<const ManagedPlan> Manage(std::shared_ptr<const Plan> made,
                                            const Resources& /*resources*/) const override {
    plan = std::move(made);
    return nullptr;
  }

  mutable std::shared_ptr<const Plan> plan;
};

absl::StatusOr<Shape> ShapeFromJson(const nlohmann::json& sizes) {
  const auto is_size = [](const nlohmann::json& size) {
    return size.is_number_unsigned() && size.get<uint64_t>() <= INT32_MAX;
  };
  if (!sizes.is_array() || sizes.size() > kMaxRank || !std::ranges::all_of(sizes, is_size))
    return InvalidArgument("a shape must be a list of sizes, such as [1, 64]");
  return Shape(sizes.get<std::vector<int64_t>>());
}

// An input that has only one shape may be left out.
absl::StatusOr<std::vector<Shape>> ParseShapes(const std::string& text,
                                               const Signature& signature) {
  const nlohmann::json given = nlohmann::json::parse(text, nullptr, /*allow_exceptions=*/false);
  if (!given.is_object())
    return InvalidArgument(R"(the shapes are '%s', but must be like {"x": [1, 64]})", text);
  for (const auto& item : given.items()) RETURN_IF_ERROR(FindInput(signature, item.key()).status());
  std::vector<Shape> shapes;
  for (const auto& [key, info] : signature.inputs) {
    ASSIGN_OR_RETURN(const Shape shape,
                     given.contains(key) ? ShapeFromJson(given[key]) : info.shape);
    if (!shape.IsFullyKnown())
      return InvalidArgument("input '%s' is %v, so give its sizes with --shapes", key, shape);
    if (!Compatible(shape, info.shape))
      return InvalidArgument("input '%s' is given the shape %v, but the model takes %v", key, shape,
                             info.shape);
    shapes.push_back(shape);
  }
  return shapes;
}

absl::StatusOr<aot::Request> MakeRequest(const CommandOptions& options,
                                         const Signature& signature) {
  aot::Request request;
  request.cpp_class = options.cpp_class;
  request.cpu = options.cpu;
  for (const auto& [key, info] : signature.inputs) {
    request.input_keys.push_back(key);
    request.input_types.push_back(info.dtype);
  }
  for (const auto& [key, info] : signature.outputs) request.output_keys.push_back(key);
  for (const std::string& text :
       options.shapes.empty() ? std::vector<std::string>{"{}"} : options.shapes) {
    ASSIGN_OR_RETURN(request.input_shapes.emplace_back(), ParseShapes(text, signature));
  }
  return request;
}

// The plan rests only on the shapes that the model declares, so one serves all that fit those.
absl::StatusOr<std::shared_ptr<const Plan>> PlanOf(LoadedModel& model, const Signature& signature,
                                                   const aot::Request& request) {
  const auto catcher = std::make_shared<PlanCatcher>();
  RETURN_IF_ERROR(
      model.Open(SessionOptions{.device = &CpuDevice(), .threads = 1, .compiler = catcher}));
  model.session().variables().MarkFinal();
  LoadedModel::Tensors inputs;
  for (size_t i = 0; i < request.input_keys.size(); ++i) {
    ASSIGN_OR_RETURN(inputs[request.input_keys[i]],
                     Tensor::Allocate(request.input_types[i], request.input_shapes.front()[i]));
  }
  RETURN_IF_ERROR(model.Prepare(signature, inputs).status());
  return catcher->plan;
}

}  // namespace

absl::Status CompileCommand(const CommandOptions& options, std::string& /*out*/) {
  const std::string header = options.output + ".h", object = options.output + ".o";
  for (const std::string& path : {header, object}) {
    if (Exists(path) && !options.force)
      return AlreadyExists("'%s' exists; pass --force to replace it", path);
  }
  ASSIGN_OR_RETURN(LoadedModel model, LoadedModel::Read(options.model, options.tags));
  ASSIGN_OR_RETURN(const Signature signature, ChooseSignature(model, options));
  ASSIGN_OR_RETURN(const aot::Request request, MakeRequest(options, signature));
  ASSIGN_OR_RETURN(const std::shared_ptr<const Plan> plan, PlanOf(model, signature, request));
  const absl::StatusOr<aot::Files> files = CompileAheadOfTime(*plan, request);
  RETURN_IF_ERROR(
      WithContext(files.status(), absl::StrCat("cannot compile '", options.model, "'")));
  RETURN_IF_ERROR(WriteFile(object, files->object));
  RETURN_IF_ERROR(WriteFile(header, files->header));
  return absl::OkStatus();
}

}  // namespace runnel
