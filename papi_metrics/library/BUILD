# PAPI itself, without the runtime. Only its header is needed to build.
cc_library(
    name = "library",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = [
        "//cli:__subpackages__",
        "//papi_metrics:__pkg__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//support",
        "//support/system",
    ],
)
