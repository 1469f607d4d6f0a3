cc_library(
    name = "user",
    srcs = glob([
        "*.cc",
        "*.h",
    ]),
    visibility = ["//:__pkg__"],
    deps = [
        "//probes/user/names:interface",
        "//runtime",
    ],
    alwayslink = True,
)

exports_files(glob(["include/*"]))
