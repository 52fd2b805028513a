#include "common_runtime/session/request_record.h"

#include <algorithm>
#include <optional>
#include <sstream>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "framework/weights/code_cache.h"

// A request is a line of numbers: the feeds with their dtypes and shapes, the fetches and the
// targets. Each list starts with its length, and a node goes by its place in the graph.

namespace runnel {
namespace {

std::string KeyOf(const ModelGraph& model) {
  std::string text;
  for (const Node* node : model.Read().graph.nodes())
    absl::StrAppend(&text, node->name, " ", node->op, node->attrs.ToString(), "\n");
  return absl::StrCat("requests of graph ", std::hash<std::string>()(text));
}

class LineReader {
 public:
  LineReader(const std::string& line, const ModelGraph& graph) : in_(line), graph_(graph) {
    in_.imbue(std::locale::classic());
  }

  bool ok() const { return !in_.fail(); }

  void List(absl::FunctionRef<void()> read) {
    for (int64_t count = Number(); ok() && count > 0; --count) read();
  }
  int64_t Number() {
    int64_t number = 0;
    in_ >> number;
    return number;
  }
  Node* ReadNode() {
    Node* node = graph_.NodeAt(Number());
    if (node == nullptr) in_.setstate(std::ios::failbit);
    return node;
  }
  Edge ReadEdge() { return {ReadNode(), static_cast<int>(Number())}; }

 private:
  std::istringstream in_;
  const ModelGraph& graph_;
};

}  // namespace

RequestRecord::RequestRecord(const ModelGraph& graph, std::shared_ptr<CodeCache> cache)
    : graph_(graph), cache_(std::move(cache)), key_(KeyOf(graph)) {}

std::vector<std::string> RequestRecord::Lines() const {
  const std::optional<CodeCache::Entry> entry = cache_->Find(key_);
  if (!entry.has_value()) return {};
  return absl::StrSplit(entry->note, '\n');
}

void RequestRecord::ForEach(
    absl::FunctionRef<void(const Request&, std::span<const Tensor>)> visit) const {
  for (const std::string& line : Lines()) {
    LineReader in(line, graph_);
    std::vector<Edge> feeds, fetches;
    std::vector<Node*> targets;
    std::vector<Tensor> inputs;
    in.List([&] {
      feeds.push_back(in.ReadEdge());
      const auto dtype = static_cast<DataType>(in.Number());
      Shape shape;
      in.List([&] { shape.Append(in.Number()); });
      inputs.push_back(Tensor::Borrow(dtype, shape, nullptr));
    });
    in.List([&] { fetches.push_back(in.ReadEdge()); });
    in.List([&] { targets.push_back(in.ReadNode()); });
    if (in.ok()) visit({feeds, fetches, targets}, inputs);
  }
}

void RequestRecord::Add(const Request& request, std::span<const Tensor> inputs) const {
  std::string line = absl::StrCat(inputs.size());
  for (size_t i = 0; i < inputs.size(); ++i) {
    absl::StrAppend(&line, " ", request.feeds[i].node->id, " ", request.feeds[i].index, " ",
                    static_cast<int>(inputs[i].dtype()), " ", inputs[i].rank(), " ",
                    absl::StrJoin(inputs[i].shape().dims(), " "));
  }
  absl::StrAppend(&line, " ", request.fetches.size());
  for (const Edge& fetch : request.fetches)
    absl::StrAppend(&line, " ", fetch.node->id, " ", fetch.index);
  absl::StrAppend(&line, " ", request.targets.size());
  for (const Node* target : request.targets) absl::StrAppend(&line, " ", target->id);
  std::vector<std::string> lines = Lines();
  if (std::ranges::count(lines, line) > 0) return;
  if (lines.size() == kMaxRequests) lines.erase(lines.begin());
  lines.push_back(std::move(line));
  cache_->Add(key_, absl::StrJoin(lines, "\n"));
}

}  // namespace runnel
