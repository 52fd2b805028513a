#include "compiler/codegen/program_key.h"

#include <optional>
#include <type_traits>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "compiler/codegen/call_memory.h"

namespace runnel::codegen {
namespace {

using schedule::ExprRef;

// Each struct is taken apart with a structured binding, so a new member does not compile until it
// is part of the key.
class KeyWriter {
 public:
  template <typename... Parts>
  void Write(const Parts&... parts) {
    (Add(parts), ...);
  }
  std::string Finish() && { return std::move(key_); }

 private:
  template <typename T>
    requires std::is_integral_v<T> || std::is_enum_v<T>
  void Add(T number) {
    absl::StrAppend(&key_, static_cast<int64_t>(number), " ");
  }
  template <typename T>
  void Add(const std::vector<T>& all) {
    Add(all.size());
    for (const T& one : all) Add(one);
  }
  template <typename T>
  void Add(const std::optional<T>& value) {
    Add(value.has_value());
    if (value.has_value()) Add(*value);
  }
  void Add(const std::string& text) { absl::StrAppend(&key_, text.size(), " ", text); }
  void Add(const ir::Dim& dim) { absl::StrAppend(&key_, dim.ToString(), " "); }
  void Add(const Tensor& literal) {
    Write(literal.dtype(),
          literal.has_value() ? std::string(literal.data<char>(), literal.byte_size()) : "");
  }
  void Add(const ir::Layout& layout) {
    const auto& [offset, strides] = layout;
    Write(offset, strides);
  }
  void Add(const ir::Type& type) {
    const auto& [dtype, dims] = type;
    Write(dtype, dims);
  }
  void Add(const schedule::Buffer& buffer) {
    const auto& [kind, dtype, size, literal, pitch, slot, weight] = buffer;
    Write(kind, dtype, size, pitch, slot, IsEmbedded(buffer) ? literal : Tensor());
  }
  // An expression may be shared many times over, so a repeat is only its number.
  void Add(const ExprRef& expr) {
    const auto [entry, is_new] = numbers_.try_emplace(expr.get(), numbers_.size());
    Add(entry->second);
    if (!is_new) return;
    const auto& [opcode, dtype, operands, literal, buffer, layout, scales, axes, combiner] = *expr;
    Write(opcode, dtype, operands, literal, buffer, layout, scales, axes, combiner);
  }
  void Add(const schedule::Store& store) {
    const auto& [place, value, combiner, begins] = store;
    Write(place, value, combiner, begins);
  }
  void Add(const schedule::Nest& nest) {
    const auto& [dims, stores, tile] = nest;
    const auto& [rows, columns, skips_zeros, panel_columns] = tile;
    Write(dims, stores, rows, columns, skips_zeros, panel_columns);
  }
  void Add(const schedule::Statement& statement) {
    // `reach`, `team` and `prefetch` are left out, since only a GPU's code uses them.
    const auto& [kind, nest, reads, writes, blocks, site, axis, rows, chunk, least_chunk, reach,
                 team, prefetch] = statement;
    Write(kind, nest, reads, writes, blocks, site, axis, rows, chunk, least_chunk);
  }
  void Add(const schedule::CallSite& site) {
    const auto& [callee, types, buffers, operands] = site;
    Write(callee, types, buffers, operands);
  }
  void Add(const schedule::Program& program) {
    // The names of the loops are no part of the code.
    const auto& [symbols, buffers, arguments, results, result_types, sites, loops, slots, routines,
                 body] = program;
    Write(symbols, buffers, arguments, results, result_types, sites, slots, routines, body);
  }

  std::string key_;
  absl::flat_hash_map<const schedule::Expr*, size_t> numbers_;
};

}  // namespace

std::string KeyOf(const schedule::Program& program, const Machine& machine, int workers) {
  KeyWriter writer;
  const auto& [cpu, features] = machine;
  writer.Write(cpu, features, workers, program);
  return std::move(writer).Finish();
}

}  // namespace runnel::codegen
