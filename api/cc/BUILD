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
