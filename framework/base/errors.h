#ifndef RUNNEL_FRAMEWORK_BASE_ERRORS_H_
#define RUNNEL_FRAMEWORK_BASE_ERRORS_H_

#include <exception>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_format.h"

// Helpers for making and passing on an absl::Status. InvalidArgument("rank %d", rank) and its
// siblings format their message as absl::StrFormat does.
namespace runnel {

#define RUNNEL_DEFINE_ERROR(Name)                                                                 \
  template <typename... Args>                                                                     \
  [[gnu::cold]] absl::Status Name(const absl::FormatSpec<Args...>& format, const Args&... args) { \
    return absl::Name##Error(absl::StrFormat(format, args...));                                   \
  }
RUNNEL_DEFINE_ERROR(AlreadyExists)
RUNNEL_DEFINE_ERROR(DataLoss)
RUNNEL_DEFINE_ERROR(FailedPrecondition)
RUNNEL_DEFINE_ERROR(Internal)
RUNNEL_DEFINE_ERROR(InvalidArgument)
RUNNEL_DEFINE_ERROR(NotFound)
RUNNEL_DEFINE_ERROR(ResourceExhausted)
RUNNEL_DEFINE_ERROR(Unimplemented)
#undef RUNNEL_DEFINE_ERROR

// Returns `status` with "context: " before its message. An OK status stays OK.
absl::Status WithContext(const absl::Status& status, std::string_view context);

// Converts an exception that a library has thrown to a status.
absl::Status StatusOf(const std::exception& exception);

#define RETURN_IF_ERROR(...)                                              \
  do {                                                                    \
    if (absl::Status status_ = (__VA_ARGS__); !status_.ok()) [[unlikely]] \
      return status_;                                                     \
  } while (false)

#define RUNNEL_PASTE_TOKENS(a, b) a##b
#define RUNNEL_PASTE(a, b) RUNNEL_PASTE_TOKENS(a, b)
// NOLINTBEGIN(bugprone-macro-parentheses): `target` may be a declaration.
#define RUNNEL_ASSIGN_OR_RETURN(result, target, ...) \
  auto result = (__VA_ARGS__);                       \
  if (!result.ok()) [[unlikely]]                     \
    return std::move(result).status();               \
  target = *std::move(result)
// NOLINTEND(bugprone-macro-parentheses)
#define ASSIGN_OR_RETURN(target, ...) \
  RUNNEL_ASSIGN_OR_RETURN(RUNNEL_PASTE(result_, __COUNTER__), target, __VA_ARGS__)

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_BASE_ERRORS_H_
