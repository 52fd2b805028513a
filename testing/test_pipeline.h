#ifndef RUNNEL_TESTING_TEST_PIPELINE_H_
#define RUNNEL_TESTING_TEST_PIPELINE_H_

#include <string>
#include <string_view>

#include "testing/test_model.h"

namespace runnel {

// Fills in a graph of graph_text.h. An input such as `3`, `true` or `'text'` becomes a constant of
// int64, bool or string. A node that lacks output_types or output_shapes gets int64 or none.
std::string SpellOut(std::string_view graph);

// The elements of the dataset named `d`, each followed by a space, and in place of those that fail,
// their status codes. `element` is like "int64[?] string[]". An endless dataset is cut off at 30.
std::string Elements(std::string_view graph, std::string_view element = "int64[]",
                     SessionOptions options = {});

}  // namespace runnel

#endif  // RUNNEL_TESTING_TEST_PIPELINE_H_
