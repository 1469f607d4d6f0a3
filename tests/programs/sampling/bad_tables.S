// Each counts its argument down, with unwind tables that are absent or wrong.
#define COUNT_DOWN 1: dec %rdi; jnz 1b
#define BEGIN(name) .globl name; .type name, @function; name:
#define END(name) .size name, . - name

  .text
BEGIN(without_table)
  COUNT_DOWN
  ret
END(without_table)

// Pushes and does not say so, as many BLAS kernels do.
BEGIN(with_wild_return_address)
  .cfi_startproc
  push $0x12345678
  COUNT_DOWN
  pop %rax
  ret
  .cfi_endproc
END(with_wild_return_address)

BEGIN(with_wild_frame)
  .cfi_startproc
  movabs $0x7ffffffffffff000, %rax
  .cfi_def_cfa %rax, 0
  COUNT_DOWN
  ret
  .cfi_endproc
END(with_wild_frame)

BEGIN(with_endless_callers)
  .cfi_startproc
  lea 1f + 1(%rip), %rax
  .cfi_def_cfa %rsp, 0
  .cfi_register %rip, %rax
  COUNT_DOWN
  ret
  .cfi_endproc
END(with_endless_callers)

  .section .note.GNU-stack, "", @progbits
