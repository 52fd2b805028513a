#include <memory>
#include <string>

#include "framework/base/errors.h"
#include "framework/execution/kernel_registry.h"
#include "kernels/cpu/strings/family.h"
#include "kernels/cpu/strings/last_compiled.h"
#include "re2/re2.h"

namespace runnel {

namespace {

void FullMatch(const RE2& regex, KernelContext& c) {
  bool* matches = c.output(0).data<bool>();
  for (const std::string& text : c.input(0).flat<std::string>())
    *matches++ = RE2::FullMatch(text, regex);
}

void Replace(const RE2& regex, KernelContext& c) {
  const std::string& rewrite = c.input(2).scalar<std::string>();
  const bool is_global = c.attr("replace_global").boolean();
  CopyElements(c.input(0), 0, c.output(0), 0, c.input(0).size());
  for (std::string& text : c.output(0).flat<std::string>()) {
    if (is_global) {
      RE2::GlobalReplace(&text, regex, rewrite);
    } else {
      RE2::Replace(&text, regex, rewrite);
    }
  }
}

class RegexKernel final : public Kernel {
 public:
  using Action = void (*)(const RE2&, KernelContext&);

  explicit RegexKernel(Action action) : Kernel(Outputs::kAllocated), action_(action) {}

  absl::Status Run(KernelContext& c) const override {
    const std::shared_ptr<const RE2> regex =
        last_.Get(c.input(1).scalar<std::string>(), RE2::Quiet);
    if (!regex->ok())
      return InvalidArgument("invalid pattern '%s': %s", regex->pattern(), regex->error());
    action_(*regex, c);
    return absl::OkStatus();
  }

 private:
  Action action_;
  mutable LastCompiled<RE2> last_;
};

}  // namespace

void RegisterRegexKernels(KernelRegistry& kernels) {
  kernels.AddFactory("RegexFullMatch",
                     [](const Node& /*node*/) { return std::make_unique<RegexKernel>(FullMatch); });
  kernels.AddFactory("RegexReplace",
                     [](const Node& /*node*/) { return std::make_unique<RegexKernel>(Replace); });
}

}  // namespace runnel
