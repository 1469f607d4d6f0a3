program writes
  implicit none
  character(len=1000) :: record = 'x'
  integer :: i
  open (10, file='fortran', access='stream')
  do i = 1, 10000
    write (10) record
  end do
  close (10)
end program
