cc_library(
    name = "call",
    hdrs = ["call.h"],
    visibility = ["//compiler:__subpackages__"],
)
