#ifndef RUNNEL_TESTING_EXPECT_H_
#define RUNNEL_TESTING_EXPECT_H_

#include <gtest/gtest.h>

#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace runnel {

// Each of these accepts a Status, a StatusOr, or the text that TestModel::Call returns.
#define EXPECT_OK(outcome) EXPECT_EQ(::runnel::OutcomeText(outcome), "OK")
#define ASSERT_OK(outcome) ASSERT_EQ(::runnel::OutcomeText(outcome), "OK")
// `code` is like InvalidArgument, and `part` is some of the message.
#define EXPECT_ERROR(outcome, code, part) \
  EXPECT_TRUE(::runnel::IsError(::runnel::OutcomeText(outcome), absl::StatusCode::k##code, part))

#define EXPECT_CONTAINS(text, part) \
  EXPECT_PRED_FORMAT2(::testing::IsSubstring, std::string(part), std::string(text))

inline std::string OutcomeText(const std::string& text) { return text; }
inline std::string OutcomeText(const absl::Status& status) { return status.ToString(); }
template <typename T>
std::string OutcomeText(const absl::StatusOr<T>& result) {
  return result.status().ToString();
}

::testing::AssertionResult IsError(const std::string& outcome, absl::StatusCode code,
                                   std::string_view part);

}  // namespace runnel

#endif  // RUNNEL_TESTING_EXPECT_H_
