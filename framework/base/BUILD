load("//tools/cc:defs.bzl", "cc_library", "cc_test")

cc_library(
    name = "errors",
    srcs = ["errors.cc"],
    hdrs = ["errors.h"],
    visibility = [
        "//api:__subpackages__",
        "//common_runtime:__subpackages__",
        "//compiler:__subpackages__",
        "//framework:__subpackages__",
        "//kernels:__subpackages__",
        "//testing:__pkg__",
        "//tools/command:__pkg__",
        "//tools/fuzz:__pkg__",
    ],
    deps = [
        "@runnel_absl//absl/status",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/strings",
        "@runnel_absl//absl/strings:str_format",
    ],
)

cc_library(
    name = "file_access",
    srcs = ["file_access.cc"],
    hdrs = ["file_access.h"],
    visibility = [
        "//api:__subpackages__",
        "//common_runtime/formats:__pkg__",
        "//common_runtime/session:__pkg__",
        "//kernels/common:__pkg__",
        "//kernels/cpu:__subpackages__",
    ],
    deps = [
        ":errors",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/strings",
    ],
)

cc_test(
    name = "file_access_test",
    size = "small",
    srcs = ["file_access_test.cc"],
    deps = [
        ":file_access",
        "//testing:expect",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "log",
    srcs = ["log.cc"],
    hdrs = ["log.h"],
    visibility = [
        "//api/c:__pkg__",
        "//api/engine:__pkg__",
        "//common_runtime/loading:__pkg__",
        "//common_runtime/session:__pkg__",
        "//compiler/jit:__pkg__",
        "//framework/weights:__pkg__",
        "//kernels/cpu:__subpackages__",
        "//kernels/gpu/runtime:__pkg__",
    ],
    deps = [
        "@runnel_absl//absl/base:core_headers",
        "@runnel_absl//absl/functional:function_ref",
        "@runnel_absl//absl/synchronization",
    ],
)

cc_library(
    name = "parallel",
    srcs = ["parallel.cc"],
    hdrs = ["parallel.h"],
    visibility = [
        "//common_runtime/formats:__pkg__",
        "//common_runtime/session:__pkg__",
        "//common_runtime/threads:__pkg__",
        "//compiler:__subpackages__",
        "//framework/execution:__pkg__",
        "//framework/weights:__pkg__",
        "//kernels:__subpackages__",
    ],
    deps = ["@runnel_absl//absl/functional:function_ref"],
)
