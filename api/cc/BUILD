cc_test(
    name = "model_test",
    size = "small",
    srcs = ["model_test.cc"],
    deps = [
        ":runnel",
        "//testing:expect",
        "//testing:model_files",
        "@com_google_googletest//:gtest_main",
    ],
)

cc_library(
    name = "runnel",
    srcs = ["model.cc"],
    hdrs = ["runnel/runnel.h"],
    includes = ["."],
    visibility = ["//visibility:public"],
    deps = [
        "//api/engine:guard",
        "//api/engine:model",
        "//framework:errors",
    ],
)
