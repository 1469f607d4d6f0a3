load("//tests:rules.bzl", "end_to_end_test")

end_to_end_test(
    name = "sampling",
    srcs = [
        "hotspots.h",
        "names_test.cc",
        "sampling_test.cc",
    ],
    deps = ["//support/symbols"],
)
