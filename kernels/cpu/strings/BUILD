load("//tools/cc:defs.bzl", "cc_library", "cc_test")

cc_library(
    name = "family",
    srcs = ["family.cc"],
    hdrs = ["family.h"],
    visibility = ["//kernels/cpu:__pkg__"],
    deps = [
        ":edit_kernels",
        ":format_kernels",
        ":hash_kernels",
        ":join_kernels",
        ":regex_kernels",
        ":split_kernels",
        ":unicode_kernels",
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
    name = "edit_kernels",
    srcs = ["edit_kernels.cc"],
    hdrs = ["edit_kernels.h"],
    deps = [
        ":encodings",
        ":letter_case",
        ":parse_element",
        "//framework:errors",
        "//framework:kernel_registry",
        "//framework/ops:broadcast_plan",
        "@runnel_absl//absl/functional:function_ref",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "encodings",
    srcs = ["encodings.cc"],
    hdrs = ["encodings.h"],
    visibility = ["//kernels/cpu/text:__pkg__"],
    deps = [
        "//framework:errors",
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
    name = "format_kernels",
    srcs = ["format_kernels.cc"],
    hdrs = ["format_kernels.h"],
    deps = [
        "//framework:errors",
        "//framework:kernel_registry",
        "//framework:narrow_float",
        "//framework:tensor_text",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "hash_kernels",
    srcs = ["hash_kernels.cc"],
    hdrs = ["hash_kernels.h"],
    deps = [
        ":hashes",
        "//framework:errors",
        "//framework:kernel_registry",
    ],
)

cc_library(
    name = "join_kernels",
    srcs = ["join_kernels.cc"],
    hdrs = ["join_kernels.h"],
    deps = [
        "//framework:errors",
        "//framework:kernel_registry",
        "//framework/ops/strings:token_ops",
        "//kernels/cpu/grouping:rows",
        "//kernels/cpu/ragged:splits",
        "@runnel_absl//absl/functional:function_ref",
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
        "//framework:errors",
        "//framework:tensor",
        "@runnel_absl//absl/status",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "regex_kernels",
    srcs = ["regex_kernels.cc"],
    hdrs = ["regex_kernels.h"],
    deps = [
        ":last_compiled",
        "//framework:errors",
        "//framework:kernel_registry",
        "@runnel_re2",
    ],
)

cc_library(
    name = "split_kernels",
    srcs = ["split_kernels.cc"],
    hdrs = ["split_kernels.h"],
    deps = [
        "//framework:errors",
        "//framework:kernel_registry",
        "//kernels/cpu/grouping:rows",
        "@runnel_absl//absl/functional:function_ref",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "unicode_kernels",
    srcs = ["unicode_kernels.cc"],
    hdrs = ["unicode_kernels.h"],
    deps = [
        ":encodings",
        ":unicode_version",
        "//framework:errors",
        "//framework:kernel_registry",
        "//kernels/cpu/grouping:rows",
        "//kernels/cpu/ragged:splits",
        "@runnel_icu",
    ],
)

cc_library(
    name = "unicode_version",
    srcs = ["unicode_version.cc"],
    hdrs = ["unicode_version.h"],
    visibility = ["//kernels/cpu/text:__pkg__"],
    deps = ["@runnel_icu"],
)
