# shellcheck shell=bash
# Debian's MPICH, rebuilt with QMPI and MPI_T's variables and events. It has the packaged one's ABI,
# so programs are built as usual and only the launcher's environment differs.
# shellcheck source=tools/mpi_stacks.d/private_apt.bash
. "$(dirname "$0")/private_apt.bash"

prepare_private_apt deb-src
private_apt source mpich
stack=$PWD
(
  cd mpich-*/ || exit
  ./configure --prefix="$stack" --enable-qmpi --enable-mpit-pvars=all --enable-mpit-events=yes \
    --with-device=ch4:ofi --with-libfabric=/usr --with-hwloc=/usr --with-datatype-engine=dataloop \
    --without-yaksa --disable-fortran --disable-cxx --disable-static --enable-fast=O0 \
    --disable-dependency-tracking --disable-maintainer-mode --with-pm=none \
    MPILIBNAME=mpich CC=gcc PKG_CONFIG_LIBDIR=/nonexistent
  make -j "$(nproc)" install
)
rm -rf apt mpich[-_]*

cat >&3 << END
export TEST_MPI=qmpi
export TEST_MPIEXEC='env LD_LIBRARY_PATH=$stack/lib FI_PROVIDER=shm IPATH_NO_BACKTRACE=1 mpiexec.mpich -launcher fork -iface lo'
END
