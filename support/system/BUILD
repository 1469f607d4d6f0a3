# Reads what the kernel and MPI say of themselves.
cc_library(
    name = "system",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = ["//visibility:public"],
    deps = ["//support"],
)
