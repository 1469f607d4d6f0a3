! The first three operations of mpi.c through mpi_f08, mpif.h (-DHEADER) or `use mpi` (-DMODULE).
program bench
#if defined(HEADER)
  implicit none
  include 'mpif.h'
  integer :: requests(2)
#elif defined(MODULE)
  use mpi
  implicit none
  integer :: requests(2)
#else
  use mpi_f08
  implicit none
  type(MPI_Request) :: requests(2)
#endif
  integer, parameter :: count = 4000
  character(len=16) :: name
  integer :: batch, i, error
  integer(8) :: begin, end, rate
  logical :: found
  double precision :: out = 1, best = 1d30
  double precision, asynchronous :: in

  call get_command_argument(1, name)
  call MPI_Init(error)
  do batch = 1, 40
    call system_clock(begin, rate)
    select case (name)
    case ('iprobe')
      do i = 1, count
        call MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, found, MPI_STATUS_IGNORE, error)
      end do
    case ('allreduce')
      do i = 1, count
        call MPI_Allreduce(out, in, 1, MPI_DOUBLE_PRECISION, MPI_SUM, MPI_COMM_WORLD, error)
      end do
    case ('exchange')
      do i = 1, count
        call MPI_Irecv(in, 1, MPI_DOUBLE_PRECISION, 0, 0, MPI_COMM_WORLD, requests(1), error)
        call MPI_Isend(out, 1, MPI_DOUBLE_PRECISION, 0, 0, MPI_COMM_WORLD, requests(2), error)
        call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE, error)
      end do
    end select
    call system_clock(end)
    best = min(best, 1d9 * (end - begin) / rate / count)
  end do
  print '(a, f12.4)', 'figure ', best
  call MPI_Finalize(error)
end program
