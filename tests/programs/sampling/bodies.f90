module solver
contains
  subroutine holder(steps)
    integer :: steps, i
    real, volatile :: x
    !$omp parallel private(x)
    x = 1
    do i = 1, steps
      x = x * 0.5 + 1
    end do
    !$omp end parallel
  end subroutine
end module

program bodies
  use solver
  call holder(40000000)
end program
