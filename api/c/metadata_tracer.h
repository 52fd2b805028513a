#ifndef RUNNEL_API_C_METADATA_TRACER_H_
#define RUNNEL_API_C_METADATA_TRACER_H_

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "common_runtime/executor/tracer.h"
#include "common_runtime/formats/run_metadata.h"

namespace runnel {

// Times the steps of one run, for the RunMetadata of TF_SessionRun.
class MetadataTracer final : public Tracer {
 public:
  // Later steps are left out, so that a long loop cannot fill the memory.
  static constexpr size_t kMaxSteps = 1 << 19;

  void BeginStep(const Node& node, int index) override;
  void BeginCall(const Region& region) override;
  void End() override;

  const std::vector<NodeTiming>& timings() const { return timings_; }

 private:
  struct OpenSpan {
    std::optional<size_t> timing = {};  // Only for a step that is kept.
    std::chrono::steady_clock::time_point start = {};
  };

  std::vector<OpenSpan> open_;
  std::vector<NodeTiming> timings_;
};

}  // namespace runnel

#endif  // RUNNEL_API_C_METADATA_TRACER_H_
