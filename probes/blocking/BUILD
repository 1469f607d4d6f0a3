cc_library(
    name = "blocking",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = ["//probes:__subpackages__"],
    deps = ["//runtime"],
)
