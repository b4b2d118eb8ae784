AC_INIT([scale], [1])
AM_INIT_AUTOMAKE([foreign])
AC_PROG_CC
AC_PROG_CXX
AC_PROG_RANLIB
AC_PATH_PROG([NVCC], [nvcc])
cuda=`dirname "$NVCC"`/..
CPPFLAGS="$CPPFLAGS -I$cuda/include"
LDFLAGS="$LDFLAGS -L$cuda/lib64"
AC_CHECK_HEADER([cuda_runtime.h], [], [AC_MSG_ERROR([CUDA's headers are missing])])
AC_CHECK_LIB([cudart], [cudaMalloc], [], [AC_MSG_ERROR([CUDA's runtime is missing])])
AC_CHECK_LIB([cudnn], [cudnnCreate], [AC_MSG_ERROR([cuDNN must not be found])])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
