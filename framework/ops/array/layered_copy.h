#ifndef RUNNEL_FRAMEWORK_OPS_ARRAY_LAYERED_COPY_H_
#define RUNNEL_FRAMEWORK_OPS_ARRAY_LAYERED_COPY_H_

#include <array>
#include <string_view>

namespace runnel {

// These ops have a layered CopyPlan, which has one output and blocks that may overwrite earlier
// ones.
inline constexpr auto kLayeredCopyOps = std::to_array<std::string_view>(
    {"DataFormatVecPermute", "Diag", "DiagPart", "MatrixDiag", "MatrixDiagPart", "MatrixDiagPartV2",
     "MatrixDiagPartV3", "MatrixDiagV2", "MatrixDiagV3", "MatrixSetDiag", "MatrixSetDiagV2",
     "MatrixSetDiagV3", "Reverse", "Roll"});

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_ARRAY_LAYERED_COPY_H_
