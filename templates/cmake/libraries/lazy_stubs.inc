/* The assembly of lazy loading: the macro `hipgen_stub NAME`, and the code that a stub's first call reaches.
 *
 * A stub passes its slot in a scratch register and jumps to the address in that slot. At first that is
 * hipgen_lazy_first_call, which keeps the arguments while hipgen_lazy_bind fills the slot in. Since
 * arguments are never touched, no function's signature needs to be known.
 */

#if defined(__x86_64__)

#define HIPGEN_LAZY_LANDING "endbr64\n"
#define HIPGEN_LAZY_JUMP(slot) "leaq " slot "(%rip), %r11\n jmpq *(%r11)\n"
/* %rax counts the vector arguments of a variadic call. 184 bytes also align the stack. */
#define HIPGEN_LAZY_FIRST_CALL                                                                 \
  "subq $184, %rsp\n .cfi_adjust_cfa_offset 184\n"                                             \
  ".irp n, 0, 1, 2, 3, 4, 5, 6, 7\n movaps %xmm\\n, 16*\\n(%rsp)\n .endr\n"                    \
  "movq %rdi, 128(%rsp)\n movq %rsi, 136(%rsp)\n movq %rdx, 144(%rsp)\n movq %rcx, 152(%rsp)\n" \
  "movq %r8, 160(%rsp)\n movq %r9, 168(%rsp)\n movq %rax, 176(%rsp)\n"                         \
  "movq %r11, %rdi\n call hipgen_lazy_bind\n movq %rax, %r11\n"                                \
  "movq 128(%rsp), %rdi\n movq 136(%rsp), %rsi\n movq 144(%rsp), %rdx\n movq 152(%rsp), %rcx\n" \
  "movq 160(%rsp), %r8\n movq 168(%rsp), %r9\n movq 176(%rsp), %rax\n"                         \
  ".irp n, 0, 1, 2, 3, 4, 5, 6, 7\n movaps 16*\\n(%rsp), %xmm\\n\n .endr\n"                    \
  "addq $184, %rsp\n .cfi_adjust_cfa_offset -184\n jmpq *%r11\n"

#elif defined(__aarch64__)

#define HIPGEN_LAZY_LANDING "hint 34\n" /* bti c, for assemblers that do not know it */
#define HIPGEN_LAZY_JUMP(slot) "adrp x16, " slot "\n add x16, x16, :lo12:" slot "\n ldar x17, [x16]\n br x17\n"
/* x8 points to a result that is returned in memory. */
#define HIPGEN_LAZY_FIRST_CALL                                                                      \
  "stp x29, x30, [sp, -224]!\n .cfi_def_cfa_offset 224\n .cfi_offset 29, -224\n .cfi_offset 30, -216\n" \
  "mov x29, sp\n"                                                                                   \
  "stp x0, x1, [sp, 16]\n stp x2, x3, [sp, 32]\n stp x4, x5, [sp, 48]\n stp x6, x7, [sp, 64]\n"     \
  "stp q0, q1, [sp, 96]\n stp q2, q3, [sp, 128]\n stp q4, q5, [sp, 160]\n stp q6, q7, [sp, 192]\n"  \
  "str x8, [sp, 80]\n"                                                                              \
  "mov x0, x16\n bl hipgen_lazy_bind\n mov x17, x0\n"                                               \
  "ldr x8, [sp, 80]\n"                                                                              \
  "ldp x0, x1, [sp, 16]\n ldp x2, x3, [sp, 32]\n ldp x4, x5, [sp, 48]\n ldp x6, x7, [sp, 64]\n"     \
  "ldp q0, q1, [sp, 96]\n ldp q2, q3, [sp, 128]\n ldp q4, q5, [sp, 160]\n ldp q6, q7, [sp, 192]\n"  \
  "ldp x29, x30, [sp], 224\n .cfi_restore 29\n .cfi_restore 30\n .cfi_def_cfa_offset 0\n br x17\n"

#else
#error "hipgen loads libraries lazily only on x86-64 and AArch64"
#endif

/* Stubs are weak, so a program's own definition wins, and hidden, so they never stand in for the real
 * functions in another shared object. Each has its own sections, which the linker drops if it is unused. */
#define HIPGEN_LAZY_ASSEMBLY                                          \
  ".pushsection .text.hipgen_lazy_first_call, \"ax\", %progbits\n"    \
  ".balign 16\n .type hipgen_lazy_first_call, %function\n"            \
  "hipgen_lazy_first_call:\n .cfi_startproc\n"                        \
  HIPGEN_LAZY_LANDING HIPGEN_LAZY_FIRST_CALL                          \
  ".cfi_endproc\n .size hipgen_lazy_first_call, . - hipgen_lazy_first_call\n" \
  ".popsection\n"                                                     \
                                                                      \
  ".macro hipgen_stub name\n"                                         \
  ".pushsection .data.hipgen_lazy.\\name, \"aw\", %progbits\n"        \
  ".balign 8\n"                                                       \
  ".Lslot_\\name:\n .quad hipgen_lazy_first_call\n .asciz \"\\name\"\n" \
  ".popsection\n"                                                     \
  ".pushsection .text.hipgen_lazy.\\name, \"ax\", %progbits\n"        \
  ".balign 16\n .weak \\name\n .hidden \\name\n .type \\name, %function\n" \
  "\\name:\n" HIPGEN_LAZY_LANDING HIPGEN_LAZY_JUMP(".Lslot_\\name")   \
  ".size \\name, . - \\name\n"                                        \
  ".popsection\n"                                                     \
  ".endm\n"
