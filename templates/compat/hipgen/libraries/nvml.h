/* Takes the place of <nvml.h>: NVML's common queries, answered by the amdgpu driver. They need no library,
   and do not start the GPU runtime. As in NVML, devices are numbered by their PCI addresses, and a query
   that a device cannot answer gives NVML_ERROR_NOT_SUPPORTED. For C and C++. */
#ifndef HIPGEN_NVML_H
#define HIPGEN_NVML_H

#include "../version.h"

#ifdef HIPGEN_ON_NVIDIA
#include <nvml.h>
#else
#include "amdgpu_files.h"
#include "nvml_types.h"

#define HIPGEN_NVML static __inline__ nvmlReturn_t
#define nvmlInit_v2 nvmlInit
#define nvmlDeviceGetCount_v2 nvmlDeviceGetCount
#define nvmlDeviceGetHandleByIndex_v2 nvmlDeviceGetHandleByIndex
#define nvmlDeviceGetHandleByPciBusId_v2 nvmlDeviceGetHandleByPciBusId
#define nvmlDeviceGetPciInfo_v3 nvmlDeviceGetPciInfo
#define nvmlSystemGetCudaDriverVersion_v2 nvmlSystemGetCudaDriverVersion

HIPGEN_NVML hipgen_nvml_give_text(const char* text, char* buffer, unsigned size) {
  if (!buffer) return NVML_ERROR_INVALID_ARGUMENT;
  if (strlen(text) >= size) return NVML_ERROR_INSUFFICIENT_SIZE;
  strcpy(buffer, text);
  return NVML_SUCCESS;
}

HIPGEN_NVML hipgen_nvml_text(nvmlDevice_t device, const char* file, char* buffer, unsigned size) {
  char line[128];
  if (!device) return NVML_ERROR_INVALID_ARGUMENT;
  if (!hipgen_amdgpu_text((uintptr_t)device, file, line, sizeof line)) return NVML_ERROR_NOT_SUPPORTED;
  return hipgen_nvml_give_text(line, buffer, size);
}

/* `unit` is how many of the driver's units make one of NVML's. */
HIPGEN_NVML hipgen_nvml_number(nvmlDevice_t device, const char* file, double unit, unsigned* value) {
  unsigned long long number;
  if (!device || !value) return NVML_ERROR_INVALID_ARGUMENT;
  if (!hipgen_amdgpu_number((uintptr_t)device, file, &number)) return NVML_ERROR_NOT_SUPPORTED;
  *value = (unsigned)((double)number / unit + 0.5);
  return NVML_SUCCESS;
}

HIPGEN_NVML nvmlInit(void) { return hipgen_amdgpu_next(0) ? NVML_SUCCESS : NVML_ERROR_DRIVER_NOT_LOADED; }
HIPGEN_NVML nvmlShutdown(void) { return NVML_SUCCESS; }

HIPGEN_NVML nvmlInitWithFlags(unsigned flags) {
  (void)flags;
  return nvmlInit();
}

static __inline__ const char* nvmlErrorString(nvmlReturn_t status) {
  return status == NVML_SUCCESS                   ? "Success"
         : status == NVML_ERROR_INVALID_ARGUMENT  ? "Invalid Argument"
         : status == NVML_ERROR_NOT_SUPPORTED     ? "Not Supported"
         : status == NVML_ERROR_NOT_FOUND         ? "Not Found"
         : status == NVML_ERROR_INSUFFICIENT_SIZE ? "Insufficient Size"
         : status == NVML_ERROR_DRIVER_NOT_LOADED ? "Driver Not Loaded"
                                                  : "Unknown Error";
}

/* The driver that comes with Linux has no version but the kernel's. */
HIPGEN_NVML nvmlSystemGetDriverVersion(char* version, unsigned size) {
  char line[NVML_SYSTEM_DRIVER_VERSION_BUFFER_SIZE];
  if (!hipgen_first_line(HIPGEN_SYSFS "/module/amdgpu/version", line, sizeof line) &&
      !hipgen_first_line("/proc/sys/kernel/osrelease", line, sizeof line)) {
    return NVML_ERROR_UNKNOWN;
  }
  return hipgen_nvml_give_text(line, version, size);
}

HIPGEN_NVML nvmlSystemGetCudaDriverVersion(int* version) {
  if (!version) return NVML_ERROR_INVALID_ARGUMENT;
  *version = HIPGEN_CUDA_VERSION;
  return NVML_SUCCESS;
}

HIPGEN_NVML nvmlDeviceGetCount(unsigned* count) {
  uintptr_t device = 0;
  if (!count) return NVML_ERROR_INVALID_ARGUMENT;
  for (*count = 0; (device = hipgen_amdgpu_next(device)) != 0;) ++*count;
  return NVML_SUCCESS;
}

HIPGEN_NVML nvmlDeviceGetHandleByIndex(unsigned index, nvmlDevice_t* handle) {
  uintptr_t device = hipgen_amdgpu_next(0);
  for (; device && index; --index) device = hipgen_amdgpu_next(device);
  if (!device || !handle) return NVML_ERROR_INVALID_ARGUMENT;
  *handle = (nvmlDevice_t)device;
  return NVML_SUCCESS;
}

HIPGEN_NVML nvmlDeviceGetHandleByPciBusId(const char* address, nvmlDevice_t* handle) {
  const uintptr_t device = address ? hipgen_amdgpu_device(address) : 0;
  if (!device || !handle) return NVML_ERROR_INVALID_ARGUMENT;
  if (hipgen_amdgpu_next(device - 1) != device) return NVML_ERROR_NOT_FOUND;
  *handle = (nvmlDevice_t)device;
  return NVML_SUCCESS;
}

HIPGEN_NVML nvmlDeviceGetIndex(nvmlDevice_t handle, unsigned* index) {
  uintptr_t device = 0;
  if (!handle || !index) return NVML_ERROR_INVALID_ARGUMENT;
  for (*index = 0; (device = hipgen_amdgpu_next(device)) != 0; ++*index) {
    if (device == (uintptr_t)handle) return NVML_SUCCESS;
  }
  return NVML_ERROR_GPU_IS_LOST;
}

HIPGEN_NVML nvmlDeviceGetPciInfo(nvmlDevice_t device, nvmlPciInfo_t* pci) {
  const uintptr_t number = (uintptr_t)device - 1;
  unsigned vendor = 0, model = 0, card_vendor = 0, card_model = 0;
  if (!device || !pci) return NVML_ERROR_INVALID_ARGUMENT;
  hipgen_amdgpu_address((uintptr_t)device, 8, pci->busId, sizeof pci->busId);
  memcpy(pci->busIdLegacy, pci->busId + 4, sizeof "0000:00:00.0");
  pci->domain = (unsigned)(number >> 16);
  pci->bus = number >> 8 & 255;
  pci->device = number >> 3 & 31;
  hipgen_nvml_number(device, "vendor", 1, &vendor);
  hipgen_nvml_number(device, "device", 1, &model);
  hipgen_nvml_number(device, "subsystem_vendor", 1, &card_vendor);
  hipgen_nvml_number(device, "subsystem_device", 1, &card_model);
  pci->pciDeviceId = model << 16 | vendor;
  pci->pciSubSystemId = card_model << 16 | card_vendor;
  return NVML_SUCCESS;
}

/* Only server cards tell their name. */
HIPGEN_NVML nvmlDeviceGetName(nvmlDevice_t device, char* name, unsigned size) {
  char line[32];
  unsigned model = 0;
  const nvmlReturn_t status = hipgen_nvml_text(device, "product_name", name, size);
  if (status != NVML_ERROR_NOT_SUPPORTED) return status;
  hipgen_nvml_number(device, "device", 1, &model);
  snprintf(line, sizeof line, "AMD GPU %04x", model);
  return hipgen_nvml_give_text(line, name, size);
}

/* This is the spelling that HIP_VISIBLE_DEVICES takes. */
HIPGEN_NVML nvmlDeviceGetUUID(nvmlDevice_t device, char* uuid, unsigned size) {
  char line[NVML_DEVICE_UUID_BUFFER_SIZE] = "GPU-";
  const nvmlReturn_t status = hipgen_nvml_text(device, "unique_id", line + 4, sizeof line - 4);
  return status == NVML_SUCCESS ? hipgen_nvml_give_text(line, uuid, size) : status;
}

HIPGEN_NVML nvmlDeviceGetSerial(nvmlDevice_t device, char* serial, unsigned size) {
  return hipgen_nvml_text(device, "serial_number", serial, size);
}

HIPGEN_NVML nvmlDeviceGetVbiosVersion(nvmlDevice_t device, char* version, unsigned size) {
  return hipgen_nvml_text(device, "vbios_version", version, size);
}

HIPGEN_NVML nvmlDeviceGetCudaComputeCapability(nvmlDevice_t device, int* major, int* minor) {
  if (!device || !major || !minor) return NVML_ERROR_INVALID_ARGUMENT;
  *major = HIPGEN_CAPABILITY_MAJOR;
  *minor = HIPGEN_CAPABILITY_MINOR;
  return NVML_SUCCESS;
}

HIPGEN_NVML nvmlDeviceGetComputeMode(nvmlDevice_t device, nvmlComputeMode_t* mode) {
  if (!device || !mode) return NVML_ERROR_INVALID_ARGUMENT;
  *mode = NVML_COMPUTEMODE_DEFAULT;
  return NVML_SUCCESS;
}

HIPGEN_NVML nvmlDeviceGetMemoryInfo(nvmlDevice_t device, nvmlMemory_t* memory) {
  if (!device || !memory) return NVML_ERROR_INVALID_ARGUMENT;
  if (!hipgen_amdgpu_number((uintptr_t)device, "mem_info_vram_total", &memory->total) ||
      !hipgen_amdgpu_number((uintptr_t)device, "mem_info_vram_used", &memory->used)) {
    return NVML_ERROR_NOT_SUPPORTED;
  }
  memory->free = memory->total - memory->used;
  return NVML_SUCCESS;
}

/* Integrated GPUs do not tell how busy their memory is, and give 0 for it. */
HIPGEN_NVML nvmlDeviceGetUtilizationRates(nvmlDevice_t device, nvmlUtilization_t* rates) {
  if (!rates) return NVML_ERROR_INVALID_ARGUMENT;
  if (hipgen_nvml_number(device, "mem_busy_percent", 1, &rates->memory) != NVML_SUCCESS) rates->memory = 0;
  return hipgen_nvml_number(device, "gpu_busy_percent", 1, &rates->gpu);
}

/* The MI300 has no sensor at the chip's edge, so its hottest spot serves. */
HIPGEN_NVML nvmlDeviceGetTemperature(nvmlDevice_t device, nvmlTemperatureSensors_t sensor,
                                     unsigned* celsius) {
  nvmlReturn_t status;
  if (sensor != NVML_TEMPERATURE_GPU) return NVML_ERROR_INVALID_ARGUMENT;
  status = hipgen_nvml_number(device, "hwmon/temp1_input", 1e3, celsius);
  return status == NVML_ERROR_NOT_SUPPORTED ? hipgen_nvml_number(device, "hwmon/temp2_input", 1e3, celsius)
                                            : status;
}

/* A device gives either its average or its present power. */
HIPGEN_NVML nvmlDeviceGetPowerUsage(nvmlDevice_t device, unsigned* milliwatts) {
  const nvmlReturn_t status = hipgen_nvml_number(device, "hwmon/power1_average", 1e3, milliwatts);
  return status == NVML_ERROR_NOT_SUPPORTED
             ? hipgen_nvml_number(device, "hwmon/power1_input", 1e3, milliwatts)
             : status;
}

HIPGEN_NVML nvmlDeviceGetPowerManagementLimit(nvmlDevice_t device, unsigned* milliwatts) {
  return hipgen_nvml_number(device, "hwmon/power1_cap", 1e3, milliwatts);
}

HIPGEN_NVML nvmlDeviceGetEnforcedPowerLimit(nvmlDevice_t device, unsigned* milliwatts) {
  return nvmlDeviceGetPowerManagementLimit(device, milliwatts);
}

HIPGEN_NVML nvmlDeviceGetClockInfo(nvmlDevice_t device, nvmlClockType_t type, unsigned* megahertz) {
  if (type == NVML_CLOCK_VIDEO) return NVML_ERROR_NOT_SUPPORTED;
  return hipgen_nvml_number(device, type == NVML_CLOCK_MEM ? "hwmon/freq2_input" : "hwmon/freq1_input", 1e6,
                            megahertz);
}

HIPGEN_NVML nvmlDeviceGetFanSpeed(nvmlDevice_t device, unsigned* percent) {
  return hipgen_nvml_number(device, "hwmon/pwm1", 255 / 100.0, percent);
}

HIPGEN_NVML nvmlDeviceGetCurrPcieLinkWidth(nvmlDevice_t device, unsigned* lanes) {
  return hipgen_nvml_number(device, "current_link_width", 1, lanes);
}

HIPGEN_NVML nvmlDeviceGetMaxPcieLinkWidth(nvmlDevice_t device, unsigned* lanes) {
  return hipgen_nvml_number(device, "max_link_width", 1, lanes);
}

#undef HIPGEN_NVML

#endif
#endif
