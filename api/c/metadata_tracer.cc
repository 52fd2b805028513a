#include "api/c/metadata_tracer.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "api/c/c_devices.h"

namespace runnel {

void MetadataTracer::BeginStep(const Node& node, int /*index*/) {
  OpenSpan& span = open_.emplace_back();
  if (timings_.size() == kMaxSteps) return;
  const std::string inputs = absl::StrJoin(
      node.inputs, ", ", [](std::string* out, const Edge& input) { out->append(input.name()); });
  span.timing = timings_.size();
  timings_.push_back({node.on_device ? kGpuName : kCpuName, node.name,
                      absl::StrCat(node.name, " = ", node.op, "(", inputs, ")"),
                      std::chrono::system_clock::now()});
  span.start = std::chrono::steady_clock::now();
}

void MetadataTracer::BeginCall(const Region& /*region*/) { open_.emplace_back(); }

void MetadataTracer::End() {
  const OpenSpan& span = open_.back();
  if (span.timing.has_value())
    timings_[*span.timing].duration = std::chrono::steady_clock::now() - span.start;
  open_.pop_back();
}

}  // namespace runnel
