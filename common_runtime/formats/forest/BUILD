load("//tools/cc:defs.bzl", "cc_library")

cc_library(
    name = "columns",
    srcs = ["columns.cc"],
    hdrs = ["columns.h"],
    deps = [
        ":forest",
        "//framework/base:errors",
        "//framework/proto:forest_cc_proto",
        "@runnel_absl//absl/status",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "forest",
    srcs = ["forest.cc"],
    hdrs = ["forest.h"],
    visibility = ["//kernels/cpu/forests:__pkg__"],
)

cc_library(
    name = "read_forest",
    srcs = ["read_forest.cc"],
    hdrs = ["read_forest.h"],
    visibility = [
        "//kernels/cpu/forests:__pkg__",
        "//tools/fuzz:__pkg__",
    ],
    deps = [
        ":columns",
        ":forest",
        "//common_runtime/formats:compression",
        "//common_runtime/formats:message",
        "//framework/base:errors",
        "//framework/proto:forest_cc_proto",
        "@runnel_absl//absl/functional:function_ref",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/strings",
        "@runnel_absl//absl/strings:str_format",
    ],
)
