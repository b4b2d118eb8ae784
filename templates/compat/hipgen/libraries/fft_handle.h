/* A cuFFT plan is an int, and programs set it to -1 or keep it among other ints. hipFFT's is a pointer.
   Translated code keeps the int. This header includes nothing, since a host file may only store plans. */
#ifndef HIPGEN_FFT_HANDLE_H
#define HIPGEN_FFT_HANDLE_H

typedef int hipgen_fft_handle;

#endif
