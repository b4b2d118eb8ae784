noinst_LIBRARIES = libscale.a
libscale_a_SOURCES = scale.cu factor.cu
bin_PROGRAMS = program
program_SOURCES = main.cpp status.c
program_LDADD = device.o libscale.a

device.o: libscale.a
	$(NVCC) -dlink libscale.a -o $@

.cu.o:
	$(NVCC) -rdc=true -c $< -o $@
