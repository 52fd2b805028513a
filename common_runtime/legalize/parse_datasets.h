#ifndef RUNNEL_COMMON_RUNTIME_LEGALIZE_PARSE_DATASETS_H_
#define RUNNEL_COMMON_RUNTIME_LEGALIZE_PARSE_DATASETS_H_

#include "framework/graph/function.h"
#include "framework/graph/graph.h"

namespace runnel {

// Turns each ParseExampleDataset into a map, whose function it adds to `library`.
void ExpandParseDatasets(Region& region, FunctionLibrary& library);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_LEGALIZE_PARSE_DATASETS_H_
