cc_library(
    name = "io",
    srcs = glob([
        "*.cc",
        "*.h",
    ]),
    visibility = ["//:__pkg__"],
    deps = [
        "//probes/blocking",
        "//runtime",
    ],
    alwayslink = True,
)
