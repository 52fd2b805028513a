load("//tools/cc:defs.bzl", "cc_library", "cc_test")

cc_library(
    name = "examples",
    srcs = ["examples.cc"],
    hdrs = ["examples.h"],
    deps = ["//common_runtime/formats/forest"],
)

cc_library(
    name = "family",
    srcs = ["family.cc"],
    hdrs = ["family.h"],
    visibility = ["//kernels/cpu:__pkg__"],
    deps = [
        ":inference",
        "//common_runtime/formats:file",
        "//common_runtime/formats/forest:read_forest",
        "//framework/base:errors",
        "//framework/base:file_access",
        "//framework/execution:kernel_registry",
        "//framework/memory:budget",
        "//kernels/common:named_resource",
        "@runnel_absl//absl/base:core_headers",
        "@runnel_absl//absl/strings",
        "@runnel_absl//absl/synchronization",
    ],
)

cc_test(
    name = "family_test",
    size = "small",
    srcs = ["family_test.cc"],
    visibility = ["//testing:__pkg__"],
    deps = [
        "//testing:expect",
        "//testing:forest_files",
        "//testing:graph_text",
        "//testing:model_files",
        "//testing:test_model",
        "@runnel_absl//absl/strings",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "inference",
    srcs = ["inference.cc"],
    hdrs = ["inference.h"],
    visibility = ["//tools/fuzz:__pkg__"],
    deps = [
        ":examples",
        ":keyed_trees",
        ":traversal",
        "//framework/base:errors",
        "//framework/base:parallel",
        "//framework/tensor",
        "@runnel_absl//absl/functional:function_ref",
        "@runnel_absl//absl/status",
    ],
)

cc_test(
    name = "inference_test",
    size = "small",
    srcs = ["inference_test.cc"],
    deps = [
        ":inference",
        ":traversal",
        "//common_runtime/formats/forest:read_forest",
        "//testing:each_isa",
        "//testing:expect",
        "//testing:forest_files",
        "@runnel_absl//absl/strings",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "keyed_trees",
    srcs = ["keyed_trees.cc"],
    hdrs = ["keyed_trees.h"],
    deps = [
        ":examples",
        "//common_runtime/formats/forest",
        "//framework/tensor:shape",
    ],
)

cc_library(
    name = "traversal",
    srcs = ["traversal.cc"],
    hdrs = ["traversal.h"],
    deps = [
        ":examples",
        ":keyed_trees",
        "//framework/platform:dispatch",
        "//framework/tensor:shape",
    ],
)
