load("//framework/proto:wire_format.bzl", "wire_format")

package(default_visibility = ["//api/serving:__subpackages__"])

wire_format(
    name = "tensorflow",
    reflection = True,
)

wire_format(
    name = "config",
    reflection = True,
    well_known = ["wrappers"],
)

wire_format(
    name = "serving",
    imports = [
        "config",
        "tensorflow",
    ],
    reflection = True,
    well_known = ["wrappers"],
)

wire_format(
    name = "inference",
    reflection = True,
)

wire_format(
    name = "health",
    reflection = True,
    alwayslink = True,
)
