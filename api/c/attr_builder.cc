#include "api/c/attr_builder.h"

#include <utility>

#include "api/c/c_status.h"
#include "framework/errors.h"

namespace runnel {

void AttrBuilder::SetAttr(const char* name, TF_Status* status,
                          absl::FunctionRef<absl::StatusOr<AttrValue>()> make) {
  Report(status, [&] {
    absl::StatusOr<AttrValue> value = make();
    if (value.ok()) {
      attrs.Set(name, *std::move(value));
      return absl::OkStatus();
    }
    const absl::Status error = WithContext(value.status(), absl::StrFormat("attribute '%s'", name));
    if (status == nullptr) first_error.Update(error);
    return error;
  });
}

}  // namespace runnel
