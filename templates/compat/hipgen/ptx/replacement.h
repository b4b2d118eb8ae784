/* Takes the place of `asm` where the instruction has a counterpart; the instruction is dropped. */
#ifndef HIPGEN_PTX_H
#define HIPGEN_PTX_H

#define HIPGEN_PTX(counterpart, ...) ((void)(counterpart))

#endif
