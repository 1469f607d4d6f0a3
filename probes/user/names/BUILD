cc_library(
    name = "interface",
    hdrs = ["function_identity.h"],
    visibility = ["//probes/user:__pkg__"],
    deps = ["//support"],
)

cc_library(
    name = "names",
    srcs = ["function_identity.cc"],
    visibility = ["//:__pkg__"],
    deps = [
        ":interface",
        "//support/symbols",
    ],
    alwayslink = True,
)
