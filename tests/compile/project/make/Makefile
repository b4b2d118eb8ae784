# The fixed paths are what many real Makefiles have.
NVCC = /usr/local/cuda/bin/nvcc
CPPFLAGS = -I/usr/local/cuda/include -MMD -MP
NVCCFLAGS = -gencode arch=compute_30,code=[sm_30,compute_30] -Xcompiler -Wall,-Werror -MMD -MP

program: main.o status.o device.o libscale.a
	$(CXX) $^ -o $@ -L/usr/local/cuda/lib64 -lcudart -lcuda

device.o: libscale.a
	$(NVCC) -dlink -L. -lscale -o $@

libscale.a: scale.o factor.o
	$(NVCC) -lib $^ -o $@

%.o: %.cu
	$(NVCC) $(NVCCFLAGS) -dc $< -o $@

-include *.d
