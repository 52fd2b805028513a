#include <atomic>
#include <chrono>
#include <cstdint>
#include <memory>
#include <string>

#include "absl/strings/str_cat.h"
#include "common_runtime/formats/file.h"
#include "framework/base/errors.h"
#include "framework/base/file_access.h"
#include "framework/base/log.h"
#include "framework/execution/kernel_registry.h"
#include "framework/tensor/tensor_text.h"
#include "kernels/cpu/array/family.h"

namespace runnel {

namespace {

class PrintKernel final : public Kernel {
 public:
  PrintKernel() : Kernel(Outputs::kSetByKernel) {}

  absl::Status Run(KernelContext& c) const override {
    const int64_t limit = c.attr("first_n").integer();
    if (limit < 0 || calls_++ < limit) Log([&] { return Message(c); });
    c.output(0) = c.TakeInput(0);
    return absl::OkStatus();
  }

 private:
  static std::string Message(const KernelContext& c) {
    const int64_t summarize = c.attr("summarize").integer();
    std::string message = c.attr("message").text();
    for (int i = 1; i < c.num_inputs(); ++i)
      absl::StrAppend(&message, "[",
                      SummarizeElements(c.input(i), summarize < 0 ? c.input(i).size() : summarize),
                      "]");
    return message;
  }

  mutable std::atomic<int64_t> calls_ = 0;
};

absl::Status PrintV2(KernelContext& c) {
  constexpr std::string_view kFile = "file://";
  const std::string &text = c.input(0).scalar<std::string>(), &end = c.attr("end").text(),
                    &stream = c.attr("output_stream").text();
  if (stream.starts_with(kFile)) {
    // This is no URI: TensorFlow takes all that follows for the path, which may be relative.
    ASSIGN_OR_RETURN(const std::string path,
                     c.run().files->ForWriting(stream.substr(kFile.size())));
    return AppendToFile(path, text + end);
  }
  LogPrint(text, end);
  return absl::OkStatus();
}

absl::Status Timestamp(KernelContext& c) {
  *c.output(0).data<double>() =
      std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
  return absl::OkStatus();
}

}  // namespace

void RegisterLoggingKernels(KernelRegistry& kernels) {
  kernels.AddFactory("Print", [](const Node&) { return std::make_unique<PrintKernel>(); });
  kernels.Add("PrintV2", PrintV2);
  kernels.Add("Timestamp", Timestamp);
}

}  // namespace runnel
