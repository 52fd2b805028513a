load("@rules_cc//cc:defs.bzl", "cc_test")

cc_test(
    name = "generation_test",
    size = "small",
    srcs = ["generation_test.cc"],
    data = glob([
        "*/**",
    ]),
    deps = [
        "//api/cc:runnel",
        "@runnel_absl//absl/strings",
        "@runnel_googletest//:gtest_main",
    ],
)
