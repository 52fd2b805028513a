load("//tools/cc:defs.bzl", "cc_library", "cc_test")

package(default_visibility = ["//:__subpackages__"])

cc_library(
    name = "architecture",
    hdrs = ["architecture.h"],
)

cc_library(
    name = "dispatch",
    srcs = ["dispatch.cc"],
    hdrs = ["dispatch.h"],
    deps = [":architecture"],
)

cc_library(
    name = "dot_products",
    hdrs = [
        "dot_products.h",
        "dot_products_arm.h",
        "dot_products_x86.h",
    ],
    deps = [":dispatch"],
)

cc_test(
    name = "dot_products_test",
    size = "small",
    srcs = ["dot_products_test.cc"],
    deps = [
        ":dot_products",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "float_mode",
    hdrs = ["float_mode.h"],
)

cc_test(
    name = "float_mode_test",
    size = "small",
    srcs = ["float_mode_test.cc"],
    deps = [
        ":float_mode",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "fused_multiply_add",
    hdrs = ["fused_multiply_add.h"],
)

cc_library(
    name = "relocation",
    srcs = ["relocation.cc"],
    hdrs = ["relocation.h"],
    deps = [
        ":architecture",
        "//framework/base:errors",
        "@runnel_absl//absl/status",
    ],
)

cc_test(
    name = "relocation_test",
    size = "small",
    srcs = ["relocation_test.cc"],
    deps = [
        ":relocation",
        "//testing:expect",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "spin",
    hdrs = ["spin.h"],
)

cc_library(
    name = "table_lookup",
    hdrs = ["table_lookup.h"],
    deps = [":dispatch"],
)
