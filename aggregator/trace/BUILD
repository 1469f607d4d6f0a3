cc_library(
    name = "conventions",
    hdrs = ["conventions.h"],
    visibility = ["//visibility:public"],
)
