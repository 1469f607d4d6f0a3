cc_library(
    name = "cli",
    srcs = glob([
        "**/*.cc",
        "**/*.h",
    ]),
    visibility = ["//:__pkg__"],
    deps = [
        "//aggregator/merge",
        "//aggregator/profile",
        "//papi_metrics/library",
        "//reports",
        "//startup:libraries",
        "//support",
        "//support/symbols",
        "//third_party:libdw",
    ],
    alwayslink = True,
)
