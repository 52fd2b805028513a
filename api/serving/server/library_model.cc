#include "api/serving/server/library_model.h"

#include <set>

#include "absl/container/inlined_vector.h"
#include "absl/strings/str_cat.h"
#include "api/serving/core/log.h"
#include "api/serving/proto/serving.pb.h"
#include "api/serving/proto/tensorflow.pb.h"
#include "api/serving/protocol/tensor_message.h"
#include "common_runtime/formats/file.h"
#include "common_runtime/formats/message.h"
#include "framework/base/errors.h"
#include "runnel/c_api.h"

namespace runnel::serving {
namespace {

template <auto kDelete>
struct Deleter {
  void operator()(auto* object) const { kDelete(object); }
};
using StatusPointer = std::unique_ptr<TF_Status, Deleter<TF_DeleteStatus>>;
using ModelPointer = std::unique_ptr<RunnelModel, Deleter<Runnel_DeleteModel>>;

absl::Status FromC(const StatusPointer& status) {
  return {static_cast<absl::StatusCode>(TF_GetCode(status.get())), TF_Message(status.get())};
}

// Owns some of the C API's tensors, of which any may be null.
class CTensors {
 public:
  explicit CTensors(size_t count) : tensors_(count) {}
  // Views `inputs`, which must outlive this object.
  explicit CTensors(const std::vector<Tensor>& inputs) {
    for (const Tensor& input : inputs) tensors_.push_back(View(input));
  }
  CTensors(const CTensors&) = delete;
  CTensors& operator=(const CTensors&) = delete;
  ~CTensors() {
    for (TF_Tensor* tensor : tensors_) TF_DeleteTensor(tensor);
  }

  TF_Tensor** data() { return tensors_.data(); }
  bool is_complete() const { return std::ranges::count(tensors_, nullptr) == 0; }

  absl::StatusOr<Tensor> Copy(int index) const {
    const TF_Tensor* const from = tensors_[index];
    const auto dtype = static_cast<DataType>(TF_TensorType(from));
    if (dtype != DataType::kString && !kPlainTypes.contains(dtype))
      return Unimplemented("a reply cannot hold %v", dtype);
    Shape shape;
    for (int axis = 0; axis < TF_NumDims(from); ++axis) shape.Append(TF_Dim(from, axis));
    ASSIGN_OR_RETURN(Tensor to, Tensor::Allocate(dtype, shape));
    if (dtype == DataType::kString) {
      const auto* next = static_cast<const TF_TString*>(TF_TensorData(from));
      for (std::string& text : to.flat<std::string>()) {
        text.assign(TF_StringGetDataPointer(next), TF_StringGetSize(next));
        ++next;
      }
    } else {
      std::copy_n(static_cast<const char*>(TF_TensorData(from)), to.byte_size(), to.data<char>());
    }
    return to;
  }

 private:
  TF_Tensor* View(const Tensor& tensor) {
    void* data = const_cast<void*>(tensor.data());
    size_t bytes = tensor.byte_size();
    if (tensor.dtype() == DataType::kString) {
      std::vector<TF_TString>& views = strings_.emplace_back(tensor.size());
      for (TF_TString* view = views.data(); const std::string& text : tensor.flat<std::string>()) {
        TF_StringInit(view);
        TF_StringAssignView(view++, text.data(), text.size());
      }
      data = views.data();
      bytes = views.size() * sizeof(TF_TString);
    }
    return TF_NewTensor(static_cast<TF_DataType>(tensor.dtype()), tensor.shape().dims().data(),
                        tensor.rank(), data, bytes, nullptr, nullptr);
  }

  absl::InlinedVector<TF_Tensor*, 8> tensors_;
  std::vector<std::vector<TF_TString>> strings_;
};

std::vector<TensorSpec> SpecsOf(const RunnelTensorSpec* given, int count) {
  std::vector<TensorSpec> specs;
  for (const RunnelTensorSpec& spec : std::span(given, count)) {
    specs.push_back(
        {spec.key, static_cast<DataType>(spec.dtype),
         spec.num_dims < 0 ? Shape::UnknownRank() : Shape(std::span(spec.dims, spec.num_dims))});
  }
  return specs;
}

// The C API describes a signature's tensors, but clients ask for the file's own messages.
absl::StatusOr<tensorflow::serving::SignatureDefMap> ReadSignatureDefs(
    const std::string& folder, const std::vector<std::string>& tags) {
  const std::string binary = JoinPath(folder, "saved_model.pb");
  tensorflow::SavedModel model;
  RETURN_IF_ERROR(ReadMessage(Exists(binary) ? binary : binary + "txt", model));
  auto wanted = tags.empty() ? std::set<std::string>{"serve"} : std::set(tags.begin(), tags.end());
  const auto suitability = [&](const tensorflow::MetaGraphDef& graph) {
    const auto& own = graph.meta_info_def().tags();
    return std::set(own.begin(), own.end()) == wanted ? 2 : own.empty() ? 1 : 0;
  };
  const auto chosen = std::ranges::max_element(model.meta_graphs(), {}, suitability);
  if (chosen == model.meta_graphs().end()) return DataLoss("'%s' has no graph", folder);
  tensorflow::serving::SignatureDefMap map;
  *map.mutable_signature_def() = chosen->signature_def();
  return map;
}

class LibraryModel final : public Model {
 public:
  explicit LibraryModel(ModelPointer model) : model_(std::move(model)) {}

  absl::Status Describe(const tensorflow::serving::SignatureDefMap& defs) {
    signature_defs_ = defs.SerializeAsString();
    for (int i = 0; const RunnelSignature* handle = Runnel_SignatureAt(model_.get(), i); ++i) {
      SignatureSpec& signature = signatures_[handle->name];
      signature = {handle->name, "", SpecsOf(handle->inputs, handle->num_inputs),
                   SpecsOf(handle->outputs, handle->num_outputs)};
      handles_[&signature] = handle;
      const auto def = defs.signature_def().find(signature.name);
      if (def == defs.signature_def().end()) continue;
      signature.method = def->second.method_name();
      for (TensorSpec& input : signature.inputs) {
        const auto value = def->second.defaults().find(input.key);
        size_t spare_bytes = size_t{1} << 30;
        if (value == def->second.defaults().end()) continue;
        ASSIGN_OR_RETURN(input.default_value, TensorFromMessage(value->second, spare_bytes));
      }
    }
    return absl::OkStatus();
  }

  absl::Status Check(const std::string& folder) const {
    if (signatures_.empty())
      return FailedPrecondition("the model has no signature; export it with one");
    std::vector<StatusPointer> statuses;
    std::vector<TF_Status*> pointers;
    for (size_t i = 0; i < signatures_.size(); ++i)
      pointers.push_back(statuses.emplace_back(TF_NewStatus()).get());
    Runnel_CheckSignatures(model_.get(), pointers.data());
    const bool has_checkpoint = Exists(JoinPath(folder, "variables/variables.index"));
    size_t broken = 0;
    for (size_t i = 0; const auto& [name, signature] : signatures_) {
      const absl::Status status = WithContext(FromC(statuses[i++]), "signature " + name);
      if (status.ok()) continue;
      if (absl::IsFailedPrecondition(status) && !has_checkpoint)
        return WithContext(status, "variables/variables.index is missing");
      if (name == kDefaultSignature || ++broken == signatures_.size()) return status;
      LogLine(
          absl::StrCat(folder, " is served, though one signature cannot run: ", status.message()));
    }
    return absl::OkStatus();
  }

  absl::StatusOr<Outputs> Run(const Call& call, const RunLimits& limits) const override {
    static_assert(sizeof(std::atomic<bool>) == sizeof(bool));
    RunnelLimits own_limits = {0, reinterpret_cast<const bool*>(limits.cancelled)};
    if (limits.deadline.has_value()) {
      const auto left =
          std::chrono::ceil<std::chrono::milliseconds>(*limits.deadline - Clock::now());
      if (left.count() <= 0) return limits.Check();
      own_limits.timeout_ms = left.count();
    }
    CTensors inputs(call.inputs), results(call.signature->outputs.size());
    if (!inputs.is_complete()) return ResourceExhausted("there is no memory for the inputs");
    absl::InlinedVector<bool, 8> wanted(call.signature->outputs.size());
    for (const int index : call.outputs) wanted[index] = true;
    const StatusPointer status(TF_NewStatus());
    Runnel_RunSome(model_.get(), handles_.at(call.signature), inputs.data(), wanted.data(),
                   results.data(), &own_limits, status.get());
    RETURN_IF_ERROR(FromC(status));
    Outputs outputs;
    for (const int index : call.outputs) {
      ASSIGN_OR_RETURN(outputs.emplace_back(), results.Copy(index));
    }
    return outputs;
  }

  void Prepare(const Call& call) const override {
    CTensors inputs(call.inputs);
    const StatusPointer ignored(TF_NewStatus());
    Runnel_Prepare(model_.get(), handles_.at(call.signature), inputs.data(), ignored.get());
  }

 private:
  const ModelPointer model_;
  std::map<const SignatureSpec*, const RunnelSignature*> handles_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Model>> LoadLibraryModel(const std::string& folder,
                                                        const LibraryOptions& options) {
  const StatusPointer status(TF_NewStatus());
  const std::unique_ptr<TF_SessionOptions, Deleter<TF_DeleteSessionOptions>> session(
      TF_NewSessionOptions());
  TF_SetConfig(session.get(), options.session_config.data(), options.session_config.size(),
               status.get());
  RETURN_IF_ERROR(FromC(status));
  std::vector<const char*> tags;
  for (const std::string& tag : options.tags) tags.push_back(tag.c_str());
  ModelPointer loaded(Runnel_LoadModel(folder.c_str(), tags.empty() ? nullptr : tags.data(),
                                       static_cast<int>(tags.size()), session.get(), status.get()));
  RETURN_IF_ERROR(FromC(status));
  auto model = std::make_unique<LibraryModel>(std::move(loaded));
  ASSIGN_OR_RETURN(const auto defs, ReadSignatureDefs(folder, options.tags));
  RETURN_IF_ERROR(model->Describe(defs));
  RETURN_IF_ERROR(model->Check(folder));
  return model;
}

absl::Status StartLibraryTrace() {
  const StatusPointer status(TF_NewStatus());
  Runnel_StartTrace(status.get());
  return FromC(status);
}

absl::StatusOr<std::string> StopLibraryTrace() {
  const StatusPointer status(TF_NewStatus());
  const std::unique_ptr<TF_Buffer, Deleter<TF_DeleteBuffer>> json(Runnel_StopTrace(status.get()));
  RETURN_IF_ERROR(FromC(status));
  return std::string(static_cast<const char*>(json->data), json->length);
}

}  // namespace runnel::serving
