#include "framework/ops/transfer_ops.h"

namespace runnel {

void DefineTransferOps(OpRegistry& ops) {
  constexpr std::string_view kCopy = "(input: T) -> (output: T)";
  ops.Define(kCopyToDeviceOp, kCopy).Attrs({"is_weight: bool = false"});
  ops.Define(kCopyToHostOp, kCopy);
  ops.Define(kWaitForChecksOp, "() -> ()");
}

}  // namespace runnel
