include "waitscope.f90"

program marked
  use waitscope
  character(len=20) :: padded = "step"
  do i = 1, 3
    call waitscope_begin(padded)
    call waitscope_end("step")
    call waitscope_pause()
    call waitscope_begin("step")
    call waitscope_end("step")
    call waitscope_resume()
  end do
end program
