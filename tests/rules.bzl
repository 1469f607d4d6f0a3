"""The two kinds of test."""

def unit_test(name, srcs, deps = [], copts = [], **attrs):
    native.cc_test(
        name = name,
        srcs = srcs,
        # Tests spend their time compiling, not running.
        copts = ["-O0"] + copts,
        deps = deps + ["//tests/harness:main"],
        **attrs
    )

def end_to_end_test(name, srcs, deps = [], data = [], **attrs):
    """Builds programs of tests/programs at test time and profiles them; see harness/launch.h."""
    unit_test(
        name = name,
        srcs = srcs,
        data = data + ["//:product", "//tests/programs"],
        deps = deps + ["//tests/harness"],
        **attrs
    )
