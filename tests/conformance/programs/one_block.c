// What AMD's hardware and device library give a kernel, for one block whose threads run one after another.
#include <stdint.h>
#include <stdlib.h>

static unsigned thread;
static uint64_t launches;

size_t __ockl_get_local_id(unsigned dimension) { return dimension ? 0 : thread; }
size_t __ockl_get_local_size(unsigned dimension) { return dimension ? 1 : 32; }
size_t __ockl_get_group_id(unsigned dimension) { return 0; }
void* __ockl_dm_alloc(size_t size) { return malloc(size); }
void __ockl_dm_dealloc(void* memory) { free(memory); }
uint64_t amd_dispatch_id(void) { return launches; }
void* amd_dispatch_ptr(void) { return &launches; }

void launch(void (*kernel)(void*), unsigned threads, void* argument) {
  ++launches;
  for (thread = 0; thread < threads; ++thread) kernel(argument);
}
