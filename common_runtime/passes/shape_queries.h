#ifndef RUNNEL_COMMON_RUNTIME_PASSES_SHAPE_QUERIES_H_
#define RUNNEL_COMMON_RUNTIME_PASSES_SHAPE_QUERIES_H_

#include "absl/container/flat_hash_set.h"
#include "common_runtime/passes/pass.h"

namespace runnel {

// Answers a Shape node, or a control edge, with a fused call that works on shapes alone. Models ask
// for the shape of their scores or caches, and that would otherwise keep alive the nodes in
// `copied`, which fused calls have taken in, or a view or concatenation. Those nodes fail only on
// shapes, so the new call raises their errors too.
void AnswerShapeQueries(Region& region, const absl::flat_hash_set<const Node*>& copied,
                        const OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_PASSES_SHAPE_QUERIES_H_
