load("//tools/cc:defs.bzl", "cc_library", "cc_test")

cc_library(
    name = "family",
    srcs = [
        "dense_table.cc",
        "dense_table.h",
        "family.cc",
        "table_kernels.cc",
        "vocabulary_file.cc",
        "vocabulary_file.h",
    ],
    hdrs = ["family.h"],
    visibility = ["//kernels/cpu:__pkg__"],
    deps = [
        ":hash_table",
        ":lookup_table",
        "//common_runtime/formats:file",
        "//framework/base:errors",
        "//framework/base:file_access",
        "//framework/execution:kernel_registry",
        "//kernels/common:named_resource",
        "//kernels/cpu/strings:hashes",
        "//kernels/cpu/strings:parse_element",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "hash_table",
    srcs = ["hash_table.cc"],
    hdrs = ["hash_table.h"],
    visibility = ["//kernels/cpu/data:__pkg__"],
    deps = [
        ":lookup_table",
        "//framework/base:errors",
        "//framework/memory:budget",
        "//framework/tensor:tensor_text",
        "@runnel_absl//absl/container:flat_hash_map",
        "@runnel_absl//absl/functional:function_ref",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "lookup_table",
    srcs = ["lookup_table.cc"],
    hdrs = ["lookup_table.h"],
    visibility = ["//kernels/cpu/text:__pkg__"],
    deps = [
        "//framework/base:errors",
        "//framework/execution:run_context",
        "//framework/tensor",
        "//kernels/common:named_resource",
        "@runnel_absl//absl/base:core_headers",
        "@runnel_absl//absl/container:inlined_vector",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/synchronization",
    ],
)

cc_test(
    name = "family_test",
    size = "small",
    srcs = ["family_test.cc"],
    deps = [
        "//testing:call_op",
        "//testing:expect",
        "//testing:model_files",
        "//testing:test_model",
        "@runnel_absl//absl/strings",
        "@runnel_googletest//:gtest_main",
    ],
)
