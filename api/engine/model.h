#ifndef RUNNEL_API_ENGINE_MODEL_H_
#define RUNNEL_API_ENGINE_MODEL_H_

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "api/engine/settings.h"
#include "common_runtime/formats/saved_model.h"
#include "common_runtime/loading/loader.h"
#include "common_runtime/session/session.h"

namespace runnel {

// A SavedModel or a frozen GraphDef, with names for what goes in and comes out.
class LoadedModel {
 public:
  using Tensors = std::map<std::string, Tensor>;

  // The name of the signature that a GraphDef gets: its placeholders in, and its unused tensors
  // out.
  static constexpr std::string_view kDefaultSignature = "serving_default";

  // `location` is the path or file:// URI of a SavedModel's folder or its saved_model.pb, or of a
  // GraphDef. Reads no weights.
  static absl::StatusOr<LoadedModel> Read(const std::string& location,
                                          const std::optional<std::vector<std::string>>& tags);
  // Restores the variables. Run needs it.
  absl::Status Open(const Settings& settings);
  absl::Status Open(const SessionOptions& options);

  // Its `graph` has moved to graph().
  const MetaGraph& meta() const { return meta_; }
  bool is_saved_model() const { return is_saved_model_; }
  const ModelGraph& graph() const { return *graph_; }
  Session& session() const { return *session_; }

  // An empty name means the only signature, or else the default one.
  absl::StatusOr<const Signature*> FindSignature(const std::string& name) const;
  // Describes tensors of the graph, such as "dense/Relu:0", under their own names.
  absl::StatusOr<std::map<std::string, TensorInfo>> DescribeTensors(
      std::span<const std::string> names) const;

  // Thread-safe. A missing, unknown or misshapen input gets a message that says what the model
  // wants.
  absl::StatusOr<Tensors> Run(const Signature& signature, const Tensors& inputs,
                              const RunOptions& options = {}) const;

  // As Session::Prepare.
  absl::StatusOr<std::shared_ptr<const ManagedPlan>> Prepare(const Signature& signature,
                                                             const Tensors& inputs) const;

 private:
  struct Call {
    std::vector<Edge> feeds, fetches;
    std::vector<Tensor> values;
  };

  absl::StatusOr<Call> Bind(const Signature& signature, const Tensors& inputs) const;
  absl::Status ReadFrozenGraph(const std::string& path);
  void CorrectSignatures();

  bool is_saved_model_ = false;
  MetaGraph meta_;
  std::shared_ptr<ModelGraph> graph_;
  std::unique_ptr<Session> session_;
};

// "x: float32[?,3], n: int32[]".
std::string DescribeInputs(const Signature& signature);

// Fails with a message that says what the signature takes.
absl::StatusOr<const TensorInfo*> FindInput(const Signature& signature, const std::string& key);

}  // namespace runnel

#endif  // RUNNEL_API_ENGINE_MODEL_H_
