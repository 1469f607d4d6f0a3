program loops
  implicit none
  integer :: i, total
  real :: field(1000)
  total = 0
  !$omp parallel num_threads(2)
  !$omp do schedule(dynamic, 25)
  do i = 1, 100
    !$omp critical
    total = total + 1
    !$omp end critical
  end do
  !$omp workshare
  field = 1
  !$omp end workshare
  !$omp task
  !$omp atomic
  total = total + 1
  !$omp end task
  !$omp end parallel
  print '(a, i0)', 'truth total ', total + nint(sum(field))
end program
