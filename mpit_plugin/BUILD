load(":layer.bzl", "mpi_layer")

mpi_layer(
    name = "mpit_plugin",
    mpi = "@mpich",
)

mpi_layer(
    name = "openmpi",
    mpi = "@openmpi",
)
