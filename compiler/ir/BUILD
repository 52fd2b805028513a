load("//tools/cc:defs.bzl", "cc_library", "cc_test")

cc_library(
    name = "builder",
    srcs = ["builder.cc"],
    hdrs = ["builder.h"],
    visibility = ["//compiler:__subpackages__"],
    deps = [
        ":elements",
        ":ir",
        "//framework/ops:precision",
        "@runnel_absl//absl/functional:function_ref",
    ],
)

cc_library(
    name = "dim",
    srcs = ["dim.cc"],
    hdrs = ["dim.h"],
    visibility = ["//compiler:__subpackages__"],
    deps = ["@runnel_absl//absl/strings"],
)

cc_test(
    name = "dim_test",
    size = "small",
    srcs = ["dim_test.cc"],
    deps = [
        ":dim",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "elements",
    srcs = ["elements.cc"],
    hdrs = ["elements.h"],
    visibility = ["//compiler:__subpackages__"],
    deps = [
        ":opcode",
        "//framework/ops:precision",
        "//framework/tensor",
        "//framework/tensor:narrow_float",
        "//kernels/math:binary",
        "//kernels/math:convert",
        "//kernels/math:float_math",
        "//kernels/math:unary",
    ],
)

cc_library(
    name = "evaluator",
    srcs = ["evaluator.cc"],
    hdrs = ["evaluator.h"],
    visibility = ["//compiler:__subpackages__"],
    deps = [
        ":elements",
        ":ir",
        ":library",
        "//framework/base:errors",
        "//framework/tensor:narrow_float",
        "//framework/weights:weight",
        "@runnel_absl//absl/status:statusor",
    ],
)

cc_test(
    name = "evaluator_test",
    size = "small",
    srcs = ["evaluator_test.cc"],
    deps = [
        ":evaluator",
        ":parser",
        "//testing:expect",
        "//testing:graph_text",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "ir",
    srcs = ["ir.cc"],
    hdrs = ["ir.h"],
    visibility = ["//compiler:__subpackages__"],
    deps = [
        ":dim",
        ":layout",
        ":opcode",
        "//framework/tensor",
        "@runnel_absl//absl/functional:function_ref",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "layout",
    srcs = ["layout.cc"],
    hdrs = ["layout.h"],
    deps = [":dim"],
)

cc_test(
    name = "layout_test",
    size = "small",
    srcs = ["layout_test.cc"],
    deps = [
        ":layout",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "library",
    hdrs = ["library.h"],
    visibility = ["//compiler:__subpackages__"],
    deps = [
        "//framework/tensor",
        "@runnel_absl//absl/status",
    ],
)

cc_library(
    name = "opcode",
    srcs = ["opcode.cc"],
    hdrs = ["opcode.h"],
    visibility = ["//compiler:__subpackages__"],
    deps = ["//framework/tensor:data_type"],
)

cc_library(
    name = "parser",
    srcs = ["parser.cc"],
    hdrs = ["parser.h"],
    visibility = [
        "//compiler/codegen:__pkg__",
        "//compiler/passes:__pkg__",
        "//compiler/schedule:__pkg__",
        "//tools/fuzz:__pkg__",
    ],
    deps = [
        ":builder",
        ":elements",
        ":ir",
        ":verifier",
        "//framework/base:errors",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/strings",
    ],
)

cc_test(
    name = "parser_test",
    size = "small",
    srcs = ["parser_test.cc"],
    deps = [
        ":parser",
        ":printer",
        "//testing:expect",
        "//testing:graph_text",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "printer",
    srcs = ["printer.cc"],
    hdrs = ["printer.h"],
    visibility = [
        "//compiler:__subpackages__",
        "//tools/fuzz:__pkg__",
    ],
    deps = [
        ":elements",
        ":ir",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "verifier",
    srcs = ["verifier.cc"],
    hdrs = ["verifier.h"],
    visibility = ["//compiler:__subpackages__"],
    deps = [
        ":builder",
        ":ir",
        "//framework/base:errors",
        "@runnel_absl//absl/status",
    ],
)

cc_library(
    name = "graphviz",
    srcs = ["graphviz.cc"],
    hdrs = ["graphviz.h"],
    visibility = ["//compiler:__subpackages__"],
    deps = [
        ":ir",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "aliases",
    srcs = ["aliases.cc"],
    hdrs = ["aliases.h"],
    visibility = ["//compiler:__subpackages__"],
    deps = [
        ":ir",
    ],
)
