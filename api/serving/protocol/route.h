#ifndef RUNNEL_API_SERVING_PROTOCOL_ROUTE_H_
#define RUNNEL_API_SERVING_PROTOCOL_ROUTE_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "api/serving/core/version_manager.h"

namespace runnel::serving {

// What a request's method and target ask for.
struct Route {
  enum class Action : uint8_t {
    kUnknown,
    kMalformed,  // Under /v1/, but none of the next six.
    kPreflight,
    kStatus,
    kMetadata,
    kPredict,
    kClassify,
    kRegress,
    kServerMetadata,
    kServerLive,
    kServerReady,
    kInferMetadata,
    kModelReady,
    kInfer,
    kPage,
    kExample,
    kStartTrace,
    kStopTrace,
  };

  static Route Parse(std::string_view method, std::string_view target);

  Action action = Action::kUnknown;
  VersionQuery query = {};
  std::string signature = {};  // For kExample.
};

// Makes `text` one segment of a path.
std::string PercentEncode(std::string_view text);

}  // namespace runnel::serving

#endif  // RUNNEL_API_SERVING_PROTOCOL_ROUTE_H_
