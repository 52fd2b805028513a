load("//tools/cc:defs.bzl", "cc_test")

cc_test(
    name = "layers_test",
    size = "small",
    srcs = ["layers_test.cc"],
    data = ["layers"],
    deps = [
        "//testing:expect",
        "//testing:model_files",
        "//testing:shell",
        "@runnel_absl//absl/strings",
        "@runnel_googletest//:gtest_main",
    ],
)
