# shellcheck shell=bash
# Debian's Open MPI, unpacked and not installed, since installing it takes over mpicc and mpiexec.
# shellcheck source=tools/mpi_stacks.d/private_apt.bash
. "$(dirname "$0")/private_apt.bash"

prepare_private_apt deb
private_apt download openmpi-bin openmpi-common libopenmpi3 libopenmpi-dev libpmix2 libmunge2 \
  libevent-core-2.1-7 libevent-pthreads-2.1-7
for package in ./*.deb; do dpkg -x "$package" root; done
rm -rf apt ./*.deb

lib=$PWD/root/usr/lib/$(gcc -print-multiarch)
ln -s "$lib/openmpi/include" include
mkdir bin

write_compiler() {
  cat > "bin/$1" << END
#!/bin/sh
exec $2 "\$@" -I$PWD/include -L$lib/openmpi/lib -Wl,--disable-new-dtags,-rpath,$lib $3 -lmpi
END
}
write_compiler mpicc "\${OMPI_CC:-gcc}" ""
write_compiler mpicxx "\${OMPI_CXX:-g++} -DOMPI_SKIP_MPICXX" ""
write_compiler mpifort "gfortran -I$(echo "$lib"/fortran/*/openmpi)" \
  "-lmpi_usempif08 -lmpi_usempi_ignore_tkr -lmpi_mpifh"

cat > bin/mpiexec << END
#!/bin/sh
export OPAL_DESTDIR=$PWD/root PMIX_DESTDIR=$PWD/root LD_LIBRARY_PATH=$lib\${LD_LIBRARY_PATH:+:\$LD_LIBRARY_PATH}
export PMIX_MCA_mca_base_component_path=$lib/pmix2/lib/pmix
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
exec $PWD/root/usr/bin/orterun --oversubscribe --bind-to none --mca plm isolated --mca pml ob1 \\
  --mca btl self,vader --mca btl_vader_single_copy_mechanism none --mca oob_tcp_if_include lo \\
  --mca mpi_yield_when_idle 1 "\$@"
END
chmod +x bin/*

cat >&3 << END
export TEST_MPI=openmpi
export TEST_MPICC=$PWD/bin/mpicc
export TEST_MPICXX=$PWD/bin/mpicxx
export TEST_MPIFORT=$PWD/bin/mpifort
export TEST_MPIEXEC=$PWD/bin/mpiexec
END
