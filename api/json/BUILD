load("//tools/cc:defs.bzl", "cc_library", "cc_test")

cc_library(
    name = "json",
    srcs = ["json.cc"],
    hdrs = ["json.h"],
    visibility = [
        "//api/serving:__subpackages__",
        "//tools/command:__pkg__",
        "//tools/fuzz:__pkg__",
    ],
    deps = [
        ":quote",
        "//framework/base:errors",
        "//framework/tensor:shape",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/strings",
        "@runnel_rapidjson",
    ],
)

cc_test(
    name = "json_test",
    size = "small",
    srcs = [
        "json_test.cc",
        "write_trace_test.cc",
    ],
    deps = [
        ":json",
        ":quote",
        ":write_trace",
        "//testing:expect",
        "@runnel_absl//absl/strings:str_format",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "quote",
    srcs = ["quote.cc"],
    hdrs = ["quote.h"],
    visibility = [
        "//api/serving:__subpackages__",
        "//tools/command:__pkg__",
    ],
    deps = ["@runnel_rapidjson"],
)

cc_library(
    name = "read_tensor",
    srcs = ["read_tensor.cc"],
    hdrs = ["read_tensor.h"],
    visibility = [
        "//api/serving:__subpackages__",
        "//tools/command:__pkg__",
        "//tools/fuzz:__pkg__",
    ],
    deps = [
        ":json",
        "//framework/base:errors",
        "//framework/tensor",
        "//framework/tensor:narrow_float",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "write_float",
    srcs = ["write_float.cc"],
    hdrs = ["write_float.h"],
    visibility = ["//api/serving:__subpackages__"],
)

cc_test(
    name = "write_float_test",
    size = "small",
    srcs = ["write_float_test.cc"],
    deps = [
        ":write_float",
        "@runnel_absl//absl/strings:str_format",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "write_tensor",
    srcs = ["write_tensor.cc"],
    hdrs = ["write_tensor.h"],
    visibility = [
        "//api/serving:__subpackages__",
        "//tools/command:__pkg__",
        "//tools/fuzz:__pkg__",
    ],
    deps = [
        ":json",
        ":quote",
        ":write_float",
        "//framework/base:errors",
        "//framework/tensor",
        "//framework/tensor:narrow_float",
        "@runnel_absl//absl/status",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "write_trace",
    srcs = ["write_trace.cc"],
    hdrs = ["write_trace.h"],
    visibility = [
        "//api/c:__pkg__",
        "//tools/command:__pkg__",
    ],
    deps = [
        ":quote",
        "//common_runtime/tracing",
        "@runnel_absl//absl/container:flat_hash_map",
        "@runnel_absl//absl/strings",
    ],
)
