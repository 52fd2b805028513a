load("@rules_cc//cc:defs.bzl", "cc_library")
load(":wire_format.bzl", "schema_bytes", "wire_format")

package(default_visibility = [
    "//common_runtime/formats:__pkg__",
    "//testing:__pkg__",
])

wire_format(name = "tensor")

wire_format(
    name = "graph",
    imports = ["tensor"],
)

wire_format(
    name = "saved_model",
    imports = [
        "graph",
        "tensor",
    ],
)

wire_format(
    name = "checkpoint",
    imports = ["tensor"],
)

wire_format(
    name = "c_api",
    imports = ["tensor"],
)

wire_format(name = "config")

wire_format(name = "example")

wire_format(
    name = "api_def",
    imports = [
        "graph",
        "tensor",
    ],
)

wire_format(name = "run_metadata")

wire_format(name = "xla")

wire_format(
    name = "forest",
    visibility = [
        "//common_runtime/formats/forest:__pkg__",
        "//testing:__pkg__",
    ],
)

wire_format(
    name = "scann",
    visibility = [
        "//common_runtime/formats:__pkg__",
        "//kernels/cpu/retrieval:__pkg__",
        "//testing:__pkg__",
    ],
)

wire_format(
    name = "sentencepiece",
    visibility = ["//kernels/cpu/text:__pkg__"],
)

schema_bytes(
    name = "schema_bytes",
    srcs = glob(["*.proto"]),
    out = "schema.inc",
)

cc_library(
    name = "schema",
    srcs = [
        "schema.cc",
        "schema.inc",
    ],
    hdrs = ["schema.h"],
    deps = ["@runnel_protobuf//:protobuf"],
)
