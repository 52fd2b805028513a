#include "common_runtime/formats/run_metadata.h"

#include <map>

#include "framework/proto/run_metadata.pb.h"

namespace runnel {

std::string SerializeRunMetadata(std::span<const NodeTiming> timings) {
  if (timings.empty()) return "";
  constexpr int64_t kNanosPerMicro = 1000;
  proto::RunMetadata message;
  proto::RunMetadata::StepStats& stats = *message.mutable_step_stats();
  std::map<std::string, proto::RunMetadata::DeviceStats*> devices;
  for (const NodeTiming& timing : timings) {
    proto::RunMetadata::DeviceStats*& device = devices[timing.device];
    if (device == nullptr) (device = stats.add_dev_stats())->set_device(timing.device);
    proto::RunMetadata::NodeStats& node = *device->add_node_stats();
    node.set_node_name(timing.name);
    node.set_timeline_label(timing.label);
    const int64_t start = std::chrono::nanoseconds(timing.start.time_since_epoch()).count(),
                  duration = timing.duration.count();
    node.set_all_start_nanos(start);
    node.set_op_end_rel_nanos(duration);
    node.set_all_end_rel_nanos(duration);
    node.set_all_start_micros(start / kNanosPerMicro);
    node.set_op_end_rel_micros(duration / kNanosPerMicro);
    node.set_all_end_rel_micros(duration / kNanosPerMicro);
  }
  return message.SerializeAsString();
}

}  // namespace runnel
