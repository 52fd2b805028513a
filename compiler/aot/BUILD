load("//tools/cc:defs.bzl", "cc_library", "cc_test")

cc_library(
    name = "compile",
    srcs = ["compile.cc"],
    hdrs = ["compile.h"],
    visibility = ["//api/engine:__pkg__"],
    deps = [
        ":cpp_names",
        ":entry_point",
        ":header",
        ":request",
        "//common_runtime/executor:plan",
        "//compiler/codegen:machine_code",
        "//framework/base:errors",
        "//framework/platform:float_mode",
        "@runnel_absl//absl/status:statusor",
    ],
)

cc_library(
    name = "cpp_names",
    srcs = ["cpp_names.cc"],
    hdrs = ["cpp_names.h"],
    deps = [
        "//framework/base:errors",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/strings",
    ],
)

cc_test(
    name = "cpp_names_test",
    size = "small",
    srcs = ["cpp_names_test.cc"],
    deps = [
        ":cpp_names",
        "//testing:expect",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "header",
    srcs = ["header.cc"],
    hdrs = ["header.h"],
    deps = [
        ":cpp_names",
        ":entry_point",
        ":request",
        "@runnel_absl//absl/strings",
        "@runnel_absl//absl/strings:str_format",
    ],
)

cc_library(
    name = "request",
    hdrs = ["request.h"],
    visibility = ["//api/engine:__pkg__"],
    deps = [
        "//framework/tensor:data_type",
        "//framework/tensor:shape",
    ],
)

cc_library(
    name = "entry_point",
    srcs = ["entry_point.cc"],
    hdrs = ["entry_point.h"],
    deps = [
        ":request",
        "//common_runtime/executor:plan",
        "//compiler/lowering:lower",
        "//compiler/passes:pipeline",
        "//compiler/schedule:assign_buffers",
        "//compiler/schedule:pipeline",
        "//compiler/schedule:program",
        "//compiler/schedule:target",
        "//framework/base:errors",
        "@runnel_absl//absl/container:flat_hash_map",
        "@runnel_absl//absl/status:statusor",
    ],
)
