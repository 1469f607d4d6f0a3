cc_library(
    name = "papi_metrics",
    srcs = glob([
        "*.cc",
        "*.h",
    ]),
    visibility = ["//:__pkg__"],
    deps = [
        "//papi_metrics/library",
        "//runtime",
    ],
    alwayslink = True,
)
