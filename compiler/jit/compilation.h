#ifndef RUNNEL_COMPILER_JIT_COMPILATION_H_
#define RUNNEL_COMPILER_JIT_COMPILATION_H_

#include <memory>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "compiler/jit/options.h"
#include "compiler/jit/specialization.h"
#include "compiler/schedule/pipeline.h"

namespace runnel::jit {

lowering::LowerOptions LowerOptionsFor(const Options& options);

// Makes one specialization, in steps of about a tenth of a second each. Between two steps the work
// may pause, move to another thread, or be dropped.
class Compilation {
 public:
  using Result = absl::StatusOr<std::shared_ptr<const Specialization>>;

  // With `only_restores`, it fails with NOT_FOUND unless the code cache has the code.
  Compilation(std::shared_ptr<const Plan> plan, lowering::Signature signature,
              const Options& options, int workers, bool only_restores = false);

  const lowering::Signature& signature() const { return signature_; }
  bool only_restores() const { return only_restores_; }

  bool is_done() const { return result_.has_value(); }
  void Advance();
  // Returns the plan's steps that stay with their kernels. The list is valid from the first Advance
  // until the compilation is done.
  std::span<const Step* const> library_calls() const { return made_->lowered.callees; }

  // The result exists once the compilation is done. An error is one of lowering::Lower's, or
  // CANCELLED if the process is exiting.
  const Result& result() const { return *result_; }
  const Step* culprit() const { return culprit_; }

 private:
  // Each stage sets `next_` to the one that follows it.
  absl::Status Lower();
  absl::Status Optimize();
  absl::Status ScheduleForGpu();
  absl::Status LoadKernel();
  absl::Status Schedule();
  absl::Status CompileRoutine();
  absl::Status Finish();

  const std::shared_ptr<const Plan> plan_;
  const lowering::Signature signature_;
  const Options options_;
  const int workers_;
  const bool only_restores_;
  absl::Status (Compilation::*next_)() = &Compilation::Lower;
  std::shared_ptr<Specialization> made_ = std::make_shared<Specialization>();
  std::optional<schedule::Scheduler> scheduler_;
  std::optional<NativeModuleBuilder> native_;
  std::optional<DeviceModuleBuilder> device_;
  const Step* culprit_ = nullptr;
  std::optional<Result> result_;
};

}  // namespace runnel::jit

#endif  // RUNNEL_COMPILER_JIT_COMPILATION_H_
