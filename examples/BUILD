load("//tools:defs.bzl", "runnel_library")

filegroup(
    name = "smoother_model",
    srcs = glob(["smoother/**"]),
)

cc_binary(
    name = "smooth",
    srcs = ["smooth.cc"],
    data = [":smoother_model"],
    deps = ["//api/cc:runnel"],
)

cc_test(
    name = "examples_test",
    size = "small",
    srcs = ["examples_test.cc"],
    data = [
        ":smooth",
        ":smooth_c",
        "//tools:runnel",
    ],
    deps = [
        "//testing:shell",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_binary(
    name = "smooth_c",
    srcs = ["smooth.c"],
    data = [":smoother_model"],
    deps = [
        "//api/c:c_api",
        "//api/c:headers",
    ],
)

runnel_library(
    name = "compiled_smoother",
    cpp_class = "examples::Smoother",
    cpu = "x86-64",
    model = ":smoother_model",
    shapes = [
        {"series": [3]},
        {"series": [4]},
    ],
)

cc_test(
    name = "compiled_smoother_use_test",
    size = "small",
    srcs = ["compiled_smoother_use_test.cc"],
    deps = [
        ":compiled_smoother",
        "@runnel_googletest//:gtest_main",
    ],
)
