# shellcheck shell=bash
# conda-forge's MPICH 5, which has the other soname, with programs that load it late, and a newer PAPI.
micromamba create -y -q -p "$PWD/env" --override-channels -c conda-forge \
  'mpich=5' gfortran mpi4py petsc petsc4py ittapi 'papi=7.2'

cat >&3 << END
export TEST_MPI=mpich5
export TEST_CONDA=$PWD/env
export TEST_MPICC=$PWD/env/bin/mpicc
export TEST_MPICXX=$PWD/env/bin/mpicxx
export TEST_MPIFORT='env MPICH_FC=$PWD/env/bin/gfortran $PWD/env/bin/mpifort'
export TEST_MPIEXEC='env MPIR_CVAR_CH4_PROGRESS_THROTTLE=1 MPIR_CVAR_CH4_PROGRESS_THROTTLE_NO_PROGRESS_COUNT=16 $PWD/env/bin/mpiexec -launcher fork -iface lo'
END
