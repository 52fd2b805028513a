cc_library(
    name = "c_api",
    hdrs = ["c_api.h"],
)
