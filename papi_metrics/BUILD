cc_library(
    name = "papi_metrics",
    srcs = glob([
        "*.cc",
        "*.h",
    ]),
    visibility = ["//:__pkg__"],
    deps = ["//runtime"],
    alwayslink = True,
)
