"""Builds the MPI layer for one ABI."""

def mpi_layer(name, mpi):
    native.genrule(
        name = name + "_entry_points",
        srcs = ["functions.table", "generator/generate.py", "generator/later_mpich.h", mpi + "//:headers"],
        outs = [name + "_entry_points.cc"],
        cmd = " ".join([
            "set -- $(locations %s//:headers);" % mpi,
            "gcc -E -P -I$$(dirname $$1) -DOMPI_OMIT_MPI1_COMPAT_DECLS=0 $(location generator/later_mpich.h) |",
            "python3 $(location generator/generate.py) $(location functions.table) > $@",
        ]),
    )
    native.cc_library(
        name = name,
        srcs = native.glob(["**/*.cc", "**/*.h"]) + [name + "_entry_points.cc", "//mpit_plugin/mpi_t:sources"],
        # Wide loads of words that were just stored one by one stall the processor.
        copts = ["-fno-tree-slp-vectorize"],
        local_defines = ["MPICH_SKIP_MPICXX", "OMPI_SKIP_MPICXX"],
        visibility = ["//:__pkg__"],
        deps = [
            mpi,
            "//aggregator/merge",
            "//aggregator/record",
            "//aggregator/trace:conventions",
            "//runtime",
            "//support",
        ],
        alwayslink = True,
    )
