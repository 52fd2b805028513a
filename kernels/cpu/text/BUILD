load("//tools/cc:defs.bzl", "cc_library", "cc_test")

cc_library(
    name = "batch",
    srcs = ["batch.cc"],
    hdrs = ["batch.h"],
    deps = [
        ":tokens",
        "//framework/base:errors",
        "//framework/base:parallel",
        "//framework/execution:kernel",
        "//kernels/cpu/grouping:rows",
        "//kernels/cpu/ragged:splits",
        "@runnel_absl//absl/functional:function_ref",
        "@runnel_absl//absl/status:statusor",
    ],
)

cc_library(
    name = "double_array",
    hdrs = ["double_array.h"],
)

cc_library(
    name = "family",
    srcs = [
        "boise_kernels.cc",
        "constrained_sequence_kernel.cc",
        "family.cc",
        "flat_model_kernels.cc",
        "normalize_kernels.cc",
        "regex_split_kernel.cc",
        "sentence_kernels.cc",
        "sentencepiece_kernels.cc",
        "spanning_tree_kernel.cc",
        "split_kernels.cc",
        "token_sequence_kernels.cc",
        "wordpiece_kernel.cc",
    ],
    hdrs = ["family.h"],
    visibility = ["//kernels/cpu:__pkg__"],
    deps = [
        ":batch",
        ":fast_normalizer",
        ":fast_sentencepiece",
        ":fast_wordpiece",
        ":phrase_tokenizer",
        ":punctuation",
        ":sentencepiece_model",
        ":whitespace",
        "//framework/base:errors",
        "//framework/execution:kernel_registry",
        "//framework/execution:resource_table",
        "//framework/tensor:variant",
        "//kernels/cpu/grouping:rows",
        "//kernels/cpu/lookup:lookup_table",
        "//kernels/cpu/ragged:splits",
        "//kernels/cpu/strings:encodings",
        "//kernels/cpu/strings:last_compiled",
        "//kernels/cpu/strings:unicode_version",
        "@runnel_absl//absl/container:inlined_vector",
        "@runnel_absl//absl/hash",
        "@runnel_absl//absl/strings",
        "@runnel_icu",
        "@runnel_re2",
    ],
)

cc_test(
    name = "family_test",
    size = "small",
    srcs = ["family_test.cc"],
    visibility = ["//testing:__pkg__"],
    deps = [
        ":test_models",
        "//framework/graph",
        "//framework/ops:standard_ops",
        "//testing:call_op",
        "//testing:expect",
        "//testing:graph_text",
        "//testing:test_model",
        "@runnel_absl//absl/strings",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "fast_normalizer",
    srcs = ["fast_normalizer.cc"],
    hdrs = ["fast_normalizer.h"],
    visibility = ["//tools/fuzz:__pkg__"],
    deps = [
        ":double_array",
        ":flat_table",
        "//framework/base:errors",
        "//kernels/cpu/strings:encodings",
        "@runnel_absl//absl/status:statusor",
    ],
)

cc_library(
    name = "fast_sentencepiece",
    srcs = ["fast_sentencepiece.cc"],
    hdrs = ["fast_sentencepiece.h"],
    visibility = ["//tools/fuzz:__pkg__"],
    deps = [
        ":double_array",
        ":flat_table",
        ":tokens",
        "//framework/base:errors",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "fast_wordpiece",
    srcs = ["fast_wordpiece.cc"],
    hdrs = ["fast_wordpiece.h"],
    visibility = ["//tools/fuzz:__pkg__"],
    deps = [
        ":double_array",
        ":flat_table",
        ":tokens",
        "//framework/base:errors",
        "//kernels/cpu/strings:encodings",
        "//kernels/cpu/strings:unicode_version",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/strings",
        "@runnel_icu",
    ],
)

cc_library(
    name = "flat_table",
    srcs = ["flat_table.cc"],
    hdrs = ["flat_table.h"],
    deps = [
        "//framework/base:errors",
        "@runnel_absl//absl/status:statusor",
        "@runnel_flatbuffers",
    ],
)

cc_library(
    name = "phrase_tokenizer",
    srcs = ["phrase_tokenizer.cc"],
    hdrs = ["phrase_tokenizer.h"],
    visibility = ["//tools/fuzz:__pkg__"],
    deps = [
        ":double_array",
        ":flat_table",
        ":tokens",
        ":whitespace",
        "//framework/base:errors",
        "@runnel_absl//absl/status:statusor",
    ],
)

cc_library(
    name = "punctuation",
    srcs = ["punctuation.cc"],
    hdrs = ["punctuation.h"],
    deps = [
        "//kernels/cpu/strings:encodings",
        "//kernels/cpu/strings:unicode_version",
        "@runnel_absl//absl/strings",
        "@runnel_icu",
    ],
)

cc_library(
    name = "sentencepiece_model",
    srcs = ["sentencepiece_model.cc"],
    hdrs = ["sentencepiece_model.h"],
    visibility = ["//tools/fuzz:__pkg__"],
    deps = [
        ":double_array",
        ":flat_table",
        ":tokens",
        "//framework/base:errors",
        "//framework/proto:sentencepiece_cc_proto",
        "@runnel_absl//absl/status:statusor",
        "@runnel_sentencepiece",
    ],
)

cc_library(
    name = "tokens",
    hdrs = ["tokens.h"],
)

cc_library(
    name = "whitespace",
    hdrs = ["whitespace.h"],
    deps = ["//kernels/cpu/strings:encodings"],
)

cc_library(
    name = "test_models",
    testonly = True,
    srcs = ["test_models.cc"],
    hdrs = ["test_models.h"],
    copts = ["-O0"],
    visibility = ["//tools/fuzz:__pkg__"],
    deps = [
        "//framework/proto:sentencepiece_cc_proto",
        "@runnel_absl//absl/strings",
        "@runnel_flatbuffers",
    ],
)
