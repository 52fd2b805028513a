cc_test(
    name = "environment_test",
    size = "small",
    srcs = ["environment_test.cc"],
    data = ["environment.sh"],
    deps = [
        "//testing:expect",
        "//testing:model_files",
        "//testing:shell",
        "@com_google_googletest//:gtest_main",
    ],
)

cc_binary(
    name = "runnel",
    visibility = ["//visibility:public"],
    deps = ["//tools/command:main"],
)
