#ifndef RUNNEL_COMPILER_JIT_SITE_RECORD_H_
#define RUNNEL_COMPILER_JIT_SITE_RECORD_H_

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "common_runtime/executor/plan.h"
#include "compiler/jit/options.h"
#include "compiler/lowering/signature.h"

namespace runnel::jit {

// A code cache's list of the signatures for which one plan was worth compiling, so that a later
// process can load that code before its first call. The list is only a hint: the plan is lowered
// and scheduled again, and the code is found by the program that results.
class SiteRecord {
 public:
  // `options.cache` must not be null.
  SiteRecord(const Plan& plan, const Options& options, int threads);

  std::vector<lowering::Signature> Read() const;
  void Write(std::span<const lowering::Signature> signatures) const;

 private:
  const std::shared_ptr<CodeCache> cache_;
  const std::string key_;
};

}  // namespace runnel::jit

#endif  // RUNNEL_COMPILER_JIT_SITE_RECORD_H_
