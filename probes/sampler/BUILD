cc_library(
    name = "sampler",
    srcs = glob([
        "*.cc",
        "*.h",
    ]),
    visibility = ["//:__pkg__"],
    deps = ["//runtime"],
    alwayslink = True,
)
