load("//tools/cc:defs.bzl", "cc_library")

cc_library(
    name = "loader",
    srcs = ["loader.cc"],
    hdrs = ["loader.h"],
    visibility = [
        "//api:__subpackages__",
        "//common_runtime/formats:__pkg__",
        "//common_runtime/inspection:__pkg__",
        "//tools/command:__pkg__",
    ],
    deps = [
        ":restore_variables",
        "//common_runtime/formats:saved_model",
        "//common_runtime/graph:model_graph",
        "//common_runtime/session",
        "//common_runtime/tracing",
        "//framework/base:errors",
        "//framework/base:log",
        "@runnel_absl//absl/status:statusor",
    ],
)

cc_library(
    name = "restore_variables",
    srcs = ["restore_variables.cc"],
    hdrs = ["restore_variables.h"],
    deps = [
        "//common_runtime/formats:checkpoint",
        "//common_runtime/formats:saved_model",
        "//common_runtime/session",
        "//framework/base:errors",
        "@runnel_absl//absl/container:flat_hash_map",
        "@runnel_absl//absl/status",
    ],
)
