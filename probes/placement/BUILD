cc_library(
    name = "placement",
    srcs = glob([
        "*.cc",
        "*.h",
    ]),
    visibility = ["//:__pkg__"],
    deps = [
        "//runtime",
        "//support/system",
    ],
    alwayslink = True,
)
