#include "api/c/attr_builder.h"

#include <utility>

#include "api/c/c_status.h"
#include "api/engine/guard.h"
#include "framework/base/errors.h"

namespace runnel {

void AttrBuilder::SetAttr(const char* name, TF_Status* status,
                          absl::FunctionRef<absl::StatusOr<AttrValue>()> make) {
  const absl::Status outcome = Guard([&] {
    absl::StatusOr<AttrValue> value = make();
    if (!value.ok()) return WithContext(value.status(), absl::StrFormat("attribute '%s'", name));
    attrs.Set(name, *std::move(value));
    return absl::OkStatus();
  });
  if (status == nullptr) first_error.Update(outcome);
  Report(status, [&] { return outcome; });
}

}  // namespace runnel
