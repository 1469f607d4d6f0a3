package(default_visibility = ["//visibility:public"])

cc_library(
    name = "support",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    textual_hdrs = ["options.inc"],
    deps = ["//third_party:fmt"],
)
