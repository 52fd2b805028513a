#include "common_runtime/formats/api_defs.h"

#include <algorithm>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "common_runtime/formats/message.h"
#include "framework/base/errors.h"
#include "framework/proto/api_def.pb.h"

namespace runnel {
namespace {

using google::protobuf::RepeatedPtrField;

// Turns here-documents into quoted strings that Protobuf can parse. TensorFlow's files write a long
// string as `field: <<END`, its lines, and `END`.
std::string QuoteHereDocuments(std::string_view text) {
  const std::vector<std::string_view> lines = absl::StrSplit(text, '\n');
  std::string quoted;
  for (auto line = lines.begin(); line != lines.end(); ++line) {
    const size_t colon = line->find(':');
    std::string_view end =
        colon == std::string_view::npos ? "" : absl::StripAsciiWhitespace(line->substr(colon + 1));
    const auto last = absl::ConsumePrefix(&end, "<<")
                          ? std::find_if(line + 1, lines.end(),
                                         [&](auto other) { return other.starts_with(end); })
                          : lines.end();
    if (last == lines.end()) {
      absl::StrAppend(&quoted, *line, "\n");
      continue;
    }
    absl::StrAppend(&quoted, line->substr(0, colon), ": \"",
                    absl::CEscape(absl::StrJoin(line + 1, last, "\n")), "\"",
                    last->substr(end.size()), "\n");
    line = last;
  }
  return quoted;
}

template <typename Item, typename Source>
Item& AddNamed(const Source& source, RepeatedPtrField<Item>& items) {
  Item& item = *items.Add();
  item.set_name(source.name());
  item.set_rename_to(source.name());
  return item;
}

// Moves each of `changes` into the item that has its name.
template <typename Item>
absl::Status MergeByName(RepeatedPtrField<Item>& changes, RepeatedPtrField<Item>& items) {
  for (const Item& change : changes) {
    const auto item = std::ranges::find(items, change.name(), &Item::name);
    if (item == items.end()) return FailedPrecondition("it has nothing named '%s'", change.name());
    if constexpr (requires { change.default_value(); }) {
      if (change.has_default_value()) item->clear_default_value();
    }
    item->MergeFrom(change);
  }
  changes.Clear();
  return absl::OkStatus();
}

absl::Status Merge(proto::ApiDef change, proto::ApiDef& def) {
  RETURN_IF_ERROR(MergeByName(*change.mutable_in_arg(), *def.mutable_in_arg()));
  RETURN_IF_ERROR(MergeByName(*change.mutable_out_arg(), *def.mutable_out_arg()));
  RETURN_IF_ERROR(MergeByName(*change.mutable_attr(), *def.mutable_attr()));
  if (!change.arg_order().empty()) {
    if (!std::ranges::is_permutation(change.arg_order(), def.arg_order()))
      return FailedPrecondition("arg_order must name each input once");
    def.clear_arg_order();
  }
  if (!change.endpoint().empty()) def.clear_endpoint();
  def.MergeFrom(change);
  if (!def.description_prefix().empty())
    def.set_description(absl::StrCat(def.description_prefix(), "\n", def.description()));
  if (!def.description_suffix().empty())
    def.set_description(absl::StrCat(def.description(), "\n", def.description_suffix()));
  def.clear_description_prefix();
  def.clear_description_suffix();
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<ApiDefs> ApiDefs::ForOpList(std::string_view bytes) {
  proto::OpList list;
  RETURN_IF_ERROR(ParseBinary(bytes, "the list of ops", list));
  ApiDefs defs;
  for (const proto::OpDef& op : list.op()) {
    proto::ApiDef def;
    def.set_graph_op_name(op.name());
    def.set_visibility(proto::ApiDef::VISIBLE);
    def.add_endpoint()->set_name(op.name());
    for (const auto& input : op.input_arg())
      def.add_arg_order(AddNamed(input, *def.mutable_in_arg()).name());
    for (const auto& output : op.output_arg()) AddNamed(output, *def.mutable_out_arg());
    for (const auto& attr : op.attr()) {
      proto::ApiDef::Attr& added = AddNamed(attr, *def.mutable_attr());
      if (attr.has_default_value()) *added.mutable_default_value() = attr.default_value();
    }
    defs.serialized_[op.name()] = def.SerializeAsString();
  }
  return defs;
}

absl::Status ApiDefs::Amend(std::string_view text) {
  proto::ApiDefs changes;
  RETURN_IF_ERROR(ParseText(QuoteHereDocuments(text), "the text", changes));
  for (const proto::ApiDef& change : changes.op()) {
    const auto stored = serialized_.find(change.graph_op_name());
    if (stored == serialized_.end()) continue;
    proto::ApiDef def;
    RETURN_IF_ERROR(ParseBinary(stored->second, "the op's entry", def));
    RETURN_IF_ERROR(WithContext(Merge(change, def), absl::StrCat("op ", stored->first)));
    stored->second = def.SerializeAsString();
  }
  return absl::OkStatus();
}

absl::StatusOr<std::string> ApiDefs::Find(const std::string& op) const {
  const auto found = serialized_.find(op);
  if (found == serialized_.end()) return NotFound("the list has no op named %s", op);
  return found->second;
}

}  // namespace runnel
