#ifndef RUNNEL_FRAMEWORK_OPS_TRANSFER_OPS_H_
#define RUNNEL_FRAMEWORK_OPS_TRANSFER_OPS_H_

#include <string_view>

#include "framework/graph/op_def.h"

namespace runnel {

// Placement inserts these ops of Runnel's own to move tensors between the host and a device.
inline constexpr std::string_view kCopyToDeviceOp = "_CopyToDevice";
inline constexpr std::string_view kCopyToHostOp = "_CopyToHost";
// _WaitForChecks delays a side effect until the device has checked the indices that it has been
// given.
inline constexpr std::string_view kWaitForChecksOp = "_WaitForChecks";

// This attribute marks a copy to the device whose input is a constant or a variable's value, so
// that the copy is kept between runs.
inline constexpr std::string_view kIsWeightAttr = "is_weight";

void DefineTransferOps(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_TRANSFER_OPS_H_
