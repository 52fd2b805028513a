#ifndef RUNNEL_FRAMEWORK_OPS_TRANSFER_OPS_H_
#define RUNNEL_FRAMEWORK_OPS_TRANSFER_OPS_H_

#include <string_view>

#include "framework/op_def.h"

namespace runnel {

// Runnel's own ops, which only placement makes.
inline constexpr std::string_view kCopyToDeviceOp = "_CopyToDevice";
inline constexpr std::string_view kCopyToHostOp = "_CopyToHost";
// Holds an effect back until the device has checked the indices that it has been given.
inline constexpr std::string_view kWaitForChecksOp = "_WaitForChecks";

// On a copy to the device: its input is a constant or a variable's value, so the copy is kept.
inline constexpr std::string_view kIsWeightAttr = "is_weight";

void DefineTransferOps(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_TRANSFER_OPS_H_
