program sum_up
  use omp_lib
  implicit none
  integer :: i, total = 0

  call omp_set_num_threads(omp_get_max_threads())
  !$omp parallel do reduction(+:total)
  do i = 1, 100
    total = total + i
  end do
  print '(a, i0)', 'truth sum ', total
end program
