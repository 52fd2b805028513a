#ifndef RUNNEL_TESTING_MODEL_FILES_H_
#define RUNNEL_TESTING_MODEL_FILES_H_

#include <string>
#include <string_view>

namespace runnel {

// A new, empty folder under the test's temporary one.
std::string NewFolder();

// Makes any missing folders too, and returns `path`.
std::string WriteTestFile(const std::string& path, std::string_view contents);

// The binary GraphDef of a graph in the notation of graph_text.h. Its arguments become
// placeholders.
std::string GraphDefBytes(std::string_view text);

// Writes a checkpoint of one tensor, given as text.
void WriteCheckpoint(const std::string& prefix, const std::string& name, std::string_view tensor,
                     std::string_view slice = "");

// Writes a SavedModel with one graph, tagged "serve". `more` is the rest of its MetaGraphDef, as
// text.
void WriteSavedModel(const std::string& folder, std::string_view graph, std::string_view more);

// Returns the folder of a new SavedModel with a variable w = [[1, 2], [3, 4]], and the signatures
//   serving_default  y: float32[?,2] = x w + 1, for x: float32[?,2], where `product` is x w
//   add              w += delta, and gives the new w
//   spin             a loop that ends only if n: int32[] is zero
std::string WriteExampleModel();

}  // namespace runnel

#endif  // RUNNEL_TESTING_MODEL_FILES_H_
