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
        "//framework:errors",
        "//framework:tensor",
        "//kernels/cpu/strings:parse_element",
        "@runnel_absl//absl/functional:function_ref",
        "@runnel_absl//absl/status",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "family",
    srcs = ["family.cc"],
    hdrs = ["family.h"],
    visibility = ["//kernels/cpu:__pkg__"],
    deps = [
        ":bytes_kernels",
        ":csv_kernel",
        ":example_kernel",
    ],
)

cc_library(
    name = "bytes_kernels",
    srcs = ["bytes_kernels.cc"],
    hdrs = ["bytes_kernels.h"],
    deps = [
        "//common_runtime/formats:compression",
        "//common_runtime/formats:tensor_proto",
        "//framework:errors",
        "//framework:kernel_registry",
    ],
)

cc_library(
    name = "csv_kernel",
    srcs = ["csv_kernel.cc"],
    hdrs = ["csv_kernel.h"],
    deps = [
        ":csv_record",
        "//framework:errors",
        "//framework:kernel_registry",
        "//kernels/cpu/strings:parse_element",
    ],
)

cc_library(
    name = "example_kernel",
    srcs = ["example_kernel.cc"],
    hdrs = ["example_kernel.h"],
    deps = [
        ":feature_column",
        "//common_runtime/formats:example",
        "//common_runtime/formats:example_json",
        "//framework:errors",
        "//framework:kernel_registry",
        "//framework/ops/parsing:example_ops",
        "@runnel_absl//absl/container:flat_hash_map",
    ],
)

cc_library(
    name = "feature_column",
    srcs = ["feature_column.cc"],
    hdrs = ["feature_column.h"],
    deps = [
        "//common_runtime/formats:example",
        "//framework:errors",
        "//framework:kernel",
        "//framework/ops/parsing:example_ops",
        "//kernels/cpu/grouping:rows",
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
