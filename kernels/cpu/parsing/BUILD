load("//tools/cc:defs.bzl", "cc_library", "cc_test")

cc_library(
    name = "csv_record",
    srcs = ["csv_record.cc"],
    hdrs = ["csv_record.h"],
    visibility = [
        "//kernels/cpu/data:__pkg__",
        "//tools/fuzz:__pkg__",
    ],
    deps = [
        "//framework/base:errors",
        "//framework/tensor",
        "//kernels/cpu/strings:parse_element",
        "@runnel_absl//absl/functional:function_ref",
        "@runnel_absl//absl/status",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "family",
    srcs = [
        "bytes_kernels.cc",
        "csv_kernel.cc",
        "example_kernel.cc",
        "family.cc",
        "feature_column.cc",
        "feature_column.h",
    ],
    hdrs = ["family.h"],
    visibility = ["//kernels/cpu:__pkg__"],
    deps = [
        ":csv_record",
        "//common_runtime/formats:compression",
        "//common_runtime/formats:example",
        "//common_runtime/formats:example_json",
        "//common_runtime/formats:tensor_proto",
        "//framework/base:errors",
        "//framework/execution:kernel",
        "//framework/execution:kernel_registry",
        "//framework/ops/parsing:example_ops",
        "//kernels/cpu/grouping:rows",
        "//kernels/cpu/strings:parse_element",
        "@runnel_absl//absl/container:flat_hash_map",
        "@runnel_absl//absl/status",
    ],
)

cc_test(
    name = "family_test",
    size = "small",
    srcs = ["family_test.cc"],
    deps = [
        "//testing:call_op",
        "//testing:expect",
        "//testing:graph_text",
        "//testing:test_model",
        "@runnel_absl//absl/strings",
        "@runnel_googletest//:gtest_main",
    ],
)
