#ifndef RUNNEL_TOOLS_COMMAND_JOB_H_
#define RUNNEL_TOOLS_COMMAND_JOB_H_

#include "absl/status/statusor.h"
#include "api/engine/model.h"
#include "tools/command/options.h"

namespace runnel {

// A model that is ready to run, and what the command line says to run it on.
struct Job {
  // With `invents_inputs`, an input that is not given is zeros, and has size 1 where any would do.
  static absl::StatusOr<Job> Load(const CommandOptions& options, bool invents_inputs);

  absl::StatusOr<LoadedModel::Tensors> Run() const;

  LoadedModel model;
  Signature signature;
  LoadedModel::Tensors inputs;
};

// The signature that the options name, with any tensors that they list in place of its own.
absl::StatusOr<Signature> ChooseSignature(const LoadedModel& model, const CommandOptions& options);

}  // namespace runnel

#endif  // RUNNEL_TOOLS_COMMAND_JOB_H_
