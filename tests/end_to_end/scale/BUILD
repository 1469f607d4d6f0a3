load("//tests:rules.bzl", "end_to_end_test")

cc_binary(
    name = "simulate_merge",
    testonly = True,
    srcs = [
        "halo_job.cc",
        "halo_job.h",
        "simulate_merge.cc",
        "simulated_ranks.cc",
        "simulated_ranks.h",
    ],
    deps = [
        "//aggregator/merge",
        "//tests/reports:synthetic",
    ],
)

end_to_end_test(
    name = "scale",
    timeout = "long",
    srcs = glob(["*_test.cc"]),
    data = [":simulate_merge"],
    deps = ["//aggregator/profile"],
)
