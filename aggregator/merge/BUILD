cc_library(
    name = "merge",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = ["//visibility:public"],
    deps = [
        "//aggregator/profile",
        "//support",
    ],
)
