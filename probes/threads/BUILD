cc_library(
    name = "threads",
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
