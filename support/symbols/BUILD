cc_library(
    name = "symbols",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = ["//visibility:public"],
    deps = [
        "//support",
        "//third_party:libdw",
        "//third_party:zlib",
    ],
)
