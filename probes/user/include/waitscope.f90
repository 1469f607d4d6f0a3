! Marks regions of a Fortran program for Waitscope, and pauses its measurement.
!
! Compile this file with the program. There is nothing to link, and without the tool the calls do
! nothing.
module waitscope
  use, intrinsic :: iso_c_binding
  implicit none
  private
  public :: waitscope_begin, waitscope_end, waitscope_pause, waitscope_resume

  abstract interface
    subroutine tool_entry(text, length) bind(c)
      import :: c_char, c_size_t
      character(kind=c_char), intent(in) :: text(*)
      integer(c_size_t), value :: length
    end subroutine
  end interface

  interface
    type(c_funptr) function dlsym(handle, symbol) bind(c)
      import :: c_char, c_funptr, c_ptr
      type(c_ptr), value :: handle
      character(kind=c_char), intent(in) :: symbol(*)
    end function
  end interface

  ! Threads that race to fill these store the same values.
  type(c_funptr), volatile, save :: entries(4)
  logical, volatile, save :: is_looked_up(4) = .false.

contains

  ! A region begins and ends on one thread, and regions nest. Trailing blanks do not count.
  recursive subroutine waitscope_begin(name)
    character(len=*), intent(in) :: name
    call waitscope_call(1, "waitscope_tool_begin" // c_null_char, name)
  end subroutine

  recursive subroutine waitscope_end(name)
    character(len=*), intent(in) :: name
    call waitscope_call(2, "waitscope_tool_end" // c_null_char, name)
  end subroutine

  ! These two apply to all threads of the calling process, and do not nest.
  recursive subroutine waitscope_pause()
    call waitscope_call(3, "waitscope_tool_pause" // c_null_char, " ")
  end subroutine

  recursive subroutine waitscope_resume()
    call waitscope_call(4, "waitscope_tool_resume" // c_null_char, " ")
  end subroutine

  recursive subroutine waitscope_call(which, symbol, text)
    integer, intent(in) :: which
    character(len=*), intent(in) :: symbol, text
    type(c_funptr) :: address
    procedure(tool_entry), pointer :: tool
    if (.not. is_looked_up(which)) then
      entries(which) = dlsym(c_null_ptr, symbol)
      is_looked_up(which) = .true.
    end if
    address = entries(which)
    if (.not. c_associated(address)) return
    call c_f_procpointer(address, tool)
    call tool(text, len(text, c_size_t))
  end subroutine

end module
