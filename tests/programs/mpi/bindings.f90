! Ten barriers through each binding, and the arguments that Fortran passes in ways of its own.
module bindings
contains
  subroutine with_include()
    include 'mpif.h'
    integer :: i, error, sum(2), copy, length
    character(len=MPI_MAX_OBJECT_NAME) :: name
    do i = 1, 10
      call MPI_Barrier(MPI_COMM_WORLD, error) ! barrier
    end do
    sum = 1
    call MPI_Allreduce(MPI_IN_PLACE, sum, 2, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, error)
    if (any(sum /= 2)) error stop 'in place'
    call MPI_Comm_dup(MPI_COMM_WORLD, copy, error)
    call MPI_Comm_set_name(copy, 'from fortran  ', error)
    call MPI_Comm_get_name(copy, name, length, error)
    if (name /= 'from fortran' .or. length /= 12) error stop 'name'
  end subroutine

  subroutine with_module()
    use mpi
    integer :: i, error, rank, requests(2), absolute, ones(2), places(2), each(2), all(2)
    integer, volatile :: box
    integer(MPI_ADDRESS_KIND) :: address(1)
    do i = 1, 10
      call MPI_Barrier(MPI_COMM_WORLD, error) ! barrier
    end do
    call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
    call MPI_Get_address(box, address(1), error)
    call MPI_Type_create_hindexed(1, [1], address, MPI_INTEGER, absolute, error)
    call MPI_Type_commit(absolute, error)
    call MPI_Irecv(MPI_BOTTOM, 1, absolute, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, requests(1), error)
    call MPI_Isend(rank, 1, MPI_INTEGER, 1 - rank, 0, MPI_COMM_WORLD, requests(2), error)
    call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE, error)
    if (box /= 1 - rank) error stop 'bottom'
    ones = 1
    places = [0, 1]
    each = rank
    call MPI_Alltoallv(each, ones, places, MPI_INTEGER, all, ones, places, MPI_INTEGER, &
                       MPI_COMM_WORLD, error)
  end subroutine

  subroutine with_f08()
    use mpi_f08
    integer :: i, rank, out(6), total
    integer, volatile :: in(3)
    type(MPI_Request) :: request
    type(MPI_Op) :: op
    procedure(MPI_User_function) :: add_and_double
    do i = 1, 10
      call MPI_Barrier(MPI_COMM_WORLD) ! barrier
    end do
    call MPI_Comm_rank(MPI_COMM_WORLD, rank)
    out = [1, 2, 3, 4, 5, 6]
    call MPI_Irecv(in, 3, MPI_INTEGER, 1 - rank, 0, MPI_COMM_WORLD, request)
    call MPI_Send(out(1:6:2), 3, MPI_INTEGER, 1 - rank, 0, MPI_COMM_WORLD)
    call MPI_Wait(request, MPI_STATUS_IGNORE)
    if (any(in /= [1, 3, 5])) error stop 'section'
    call MPI_Op_create(add_and_double, .true., op)
    call MPI_Allreduce(out(3), total, 1, MPI_INTEGER, op, MPI_COMM_WORLD)
    if (total /= 12) error stop 'callback'
    if (MPI_Wtime() < 0) error stop 'clock'
  end subroutine
end module

subroutine add_and_double(first, second, length, datatype)
  use iso_c_binding
  use mpi_f08
  type(c_ptr), value :: first, second
  integer :: length
  type(MPI_Datatype) :: datatype
  integer, pointer :: a(:), b(:)
  call c_f_pointer(first, a, [length])
  call c_f_pointer(second, b, [length])
  b = 2 * (a + b)
end subroutine

program main
  use bindings
  use mpi_f08
  interface
    subroutine barriers_from_c() bind(c)
    end subroutine
  end interface
  call MPI_Init()
  call barriers_from_c()
  call with_include()
  call with_module()
  call with_f08()
  call MPI_Finalize()
end program
