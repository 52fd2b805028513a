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
        "@com_google_googletest//:gtest_main",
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
