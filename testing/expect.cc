#include "testing/expect.h"

namespace runnel {

::testing::AssertionResult IsError(const std::string& outcome, absl::StatusCode code,
                                   std::string_view part) {
  const std::string name = absl::StatusCodeToString(code);
  if (outcome.starts_with(name + ": ") && outcome.find(part) != std::string::npos)
    return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure()
         << "got " << outcome << "\nwant " << name << " with: " << part;
}

}  // namespace runnel
