#ifndef RUNNEL_TOOLS_COMMAND_INPUTS_H_
#define RUNNEL_TOOLS_COMMAND_INPUTS_H_

#include <span>
#include <string>

#include "absl/status/statusor.h"
#include "api/engine/model.h"

namespace runnel {

// Each of `arguments` is KEY=VALUE, KEY=FILE, KEY=FILE.npz[NAME], or a value or file alone.
absl::StatusOr<LoadedModel::Tensors> ReadInputs(std::span<const std::string> arguments,
                                                const Signature& signature);

// `chosen`, or the signature that a JSON request among the arguments names. They must not differ.
absl::StatusOr<std::string> SignatureFor(std::span<const std::string> arguments,
                                         std::string chosen);

}  // namespace runnel

#endif  // RUNNEL_TOOLS_COMMAND_INPUTS_H_
