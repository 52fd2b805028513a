#ifndef RUNNEL_FRAMEWORK_WEIGHTS_BUILD_ID_H_
#define RUNNEL_FRAMEWORK_WEIGHTS_BUILD_ID_H_

#include <string_view>

namespace runnel {

// Returns the linker's build id of the library or program that contains Runnel, or an empty string
// if it has none.
std::string_view BuildId();

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_WEIGHTS_BUILD_ID_H_
