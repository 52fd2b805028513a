load("//tools/cc:defs.bzl", "cc_library", "cc_test")

cc_library(
    name = "family",
    srcs = [
        "edit_kernels.cc",
        "family.cc",
        "format_kernels.cc",
        "hash_kernels.cc",
        "join_kernels.cc",
        "regex_kernels.cc",
        "split_kernels.cc",
        "unicode_kernels.cc",
    ],
    hdrs = ["family.h"],
    visibility = ["//kernels/cpu:__pkg__"],
    deps = [
        ":encodings",
        ":hashes",
        ":last_compiled",
        ":letter_case",
        ":parse_element",
        ":unicode_version",
        "//framework/base:errors",
        "//framework/execution:kernel_registry",
        "//framework/ops:broadcast_plan",
        "//framework/ops/strings:token_ops",
        "//framework/tensor:narrow_float",
        "//framework/tensor:tensor_text",
        "//kernels/cpu/grouping:rows",
        "//kernels/cpu/ragged:splits",
        "@runnel_absl//absl/functional:function_ref",
        "@runnel_absl//absl/strings",
        "@runnel_icu",
        "@runnel_re2",
    ],
)

cc_library(
    name = "hashes",
    srcs = ["hashes.cc"],
    hdrs = ["hashes.h"],
    visibility = [
        "//kernels/cpu/lookup:__pkg__",
        "//kernels/cpu/sparse:__pkg__",
    ],
)

cc_library(
    name = "encodings",
    srcs = ["encodings.cc"],
    hdrs = ["encodings.h"],
    visibility = ["//kernels/cpu/text:__pkg__"],
    deps = [
        "//framework/base:errors",
        "@runnel_absl//absl/status:statusor",
        "@runnel_icu",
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

cc_library(
    name = "last_compiled",
    hdrs = ["last_compiled.h"],
    visibility = ["//kernels/cpu/text:__pkg__"],
    deps = [
        "@runnel_absl//absl/base:core_headers",
        "@runnel_absl//absl/synchronization",
    ],
)

cc_library(
    name = "letter_case",
    srcs = ["letter_case.cc"],
    hdrs = ["letter_case.h"],
    deps = [
        ":encodings",
        ":unicode_version",
        "@runnel_absl//absl/strings",
        "@runnel_icu",
    ],
)

cc_library(
    name = "parse_element",
    srcs = ["parse_element.cc"],
    hdrs = ["parse_element.h"],
    visibility = [
        "//kernels/cpu/data:__pkg__",
        "//kernels/cpu/lookup:__pkg__",
        "//kernels/cpu/parsing:__pkg__",
    ],
    deps = [
        "//framework/base:errors",
        "//framework/tensor",
        "@runnel_absl//absl/status",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "unicode_version",
    srcs = ["unicode_version.cc"],
    hdrs = ["unicode_version.h"],
    visibility = ["//kernels/cpu/text:__pkg__"],
    deps = ["@runnel_icu"],
)
