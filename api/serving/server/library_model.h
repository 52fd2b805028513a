#ifndef RUNNEL_API_SERVING_SERVER_LIBRARY_MODEL_H_
#define RUNNEL_API_SERVING_SERVER_LIBRARY_MODEL_H_

#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "api/serving/core/model.h"

namespace runnel::serving {

struct LibraryOptions {
  std::vector<std::string> tags = {};  // Empty for the only graph, or the one tagged "serve".
  std::string session_config = {};     // A binary ConfigProto.
};

// Loads a SavedModel through Runnel's public C API. It fails if the checkpoint is missing, or if
// the default signature, or every signature, could never run.
absl::StatusOr<std::unique_ptr<Model>> LoadLibraryModel(const std::string& folder,
                                                        const LibraryOptions& options);

// Runnel_StartTrace and Runnel_StopTrace.
absl::Status StartLibraryTrace();
absl::StatusOr<std::string> StopLibraryTrace();

}  // namespace runnel::serving

#endif  // RUNNEL_API_SERVING_SERVER_LIBRARY_MODEL_H_
