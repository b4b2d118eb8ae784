/* Prints what NVML tells about each device. */
#include <nvml.h>

#include "check.h"

int main(void) {
  unsigned count = 0, i;
  const nvmlReturn_t started = nvmlInit();
  if (started != NVML_SUCCESS) return !puts(nvmlErrorString(started));
  SUCCEEDS(nvmlDeviceGetCount(&count));
  for (i = 0; i < count; ++i) {
    char name[NVML_DEVICE_NAME_BUFFER_SIZE];
    unsigned index, celsius, milliwatts, megahertz;
    nvmlDevice_t device, again;
    nvmlPciInfo_t pci;
    nvmlMemory_t memory;
    nvmlUtilization_t busy;
    SUCCEEDS(nvmlDeviceGetHandleByIndex(i, &device));
    SUCCEEDS(nvmlDeviceGetPciInfo(device, &pci));
    SUCCEEDS(nvmlDeviceGetHandleByPciBusId(pci.busId, &again));
    SUCCEEDS(nvmlDeviceGetIndex(again, &index));
    CHECK(index == i);
    CHECK(nvmlDeviceGetName(device, name, 2) == NVML_ERROR_INSUFFICIENT_SIZE);
    SUCCEEDS(nvmlDeviceGetName(device, name, sizeof name));
    SUCCEEDS(nvmlDeviceGetMemoryInfo(device, &memory));
    SUCCEEDS(nvmlDeviceGetUtilizationRates(device, &busy));
    SUCCEEDS(nvmlDeviceGetTemperature(device, NVML_TEMPERATURE_GPU, &celsius));
    SUCCEEDS(nvmlDeviceGetPowerUsage(device, &milliwatts));
    SUCCEEDS(nvmlDeviceGetClockInfo(device, NVML_CLOCK_SM, &megahertz));
    printf("%s %s: %llu MiB free, %u%%, %u C, %u mW, %u MHz\n", pci.busIdLegacy, name, memory.free >> 20,
           busy.gpu, celsius, milliwatts, megahertz);
  }
  {
    nvmlDevice_t device;
    CHECK(nvmlDeviceGetHandleByIndex(count, &device) == NVML_ERROR_INVALID_ARGUMENT);
  }
  SUCCEEDS(nvmlShutdown());
  return failures;
}
