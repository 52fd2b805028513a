cc_test(
    name = "model_test",
    size = "small",
    srcs = ["model_test.cc"],
    deps = [
        ":runnel",
        "//testing:expect",
        "//testing:model_files",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "runnel",
    srcs = ["runnel/internal/model.h"],
    hdrs = ["runnel/runnel.h"],
    includes = ["."],
    visibility = ["//visibility:public"],
    deps = [
        "//api/c:c_api",
        "//api/c:headers",
    ],
)

filegroup(
    name = "header_files",
    srcs = glob(["runnel/**/*.h"]),
    visibility = ["//tools:__pkg__"],
)
