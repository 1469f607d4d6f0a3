cc_library(
    name = "symbols",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    linkopts = ["-lz"],
    visibility = ["//visibility:public"],
    deps = [
        "//support",
        "//third_party:libdw",
    ],
)
