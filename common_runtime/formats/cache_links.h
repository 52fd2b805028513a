#ifndef RUNNEL_COMMON_RUNTIME_FORMATS_CACHE_LINKS_H_
#define RUNNEL_COMMON_RUNTIME_FORMATS_CACHE_LINKS_H_

#include <set>
#include <span>
#include <string>

namespace runnel {

// DVC, git-annex and Hugging Face keep a model's files in a cache, and fill its folder with links.
// Returns the real paths of those `files` that lead into such a cache. `model_file` is the path of
// saved_model.pb.
//
// A link in a stranger's archive must not expose other files. So its target counts only if it is
// named by a hash, or lies with `model_file`'s target in a folder that does not hold the model.
std::set<std::string> FindCachedFiles(const std::string& model_file,
                                      std::span<const std::string> files);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_FORMATS_CACHE_LINKS_H_
