/* Reads what Linux's amdgpu driver tells about its devices in sysfs. For C and C++.

   A device is named by its PCI address as one number, which is never 0 and sorts as addresses do. */
#ifndef HIPGEN_AMDGPU_FILES_H
#define HIPGEN_AMDGPU_FILES_H

#include <dirent.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifndef HIPGEN_SYSFS
#define HIPGEN_SYSFS "/sys"
#endif
#define HIPGEN_AMDGPU_FOLDER HIPGEN_SYSFS "/bus/pci/drivers/amdgpu"

/* Gives 0 for a text that is no PCI address. */
static __inline__ uintptr_t hipgen_amdgpu_device(const char* address) {
  unsigned domain = 0, bus, slot, function = 0;
  if (sscanf(address, "%x:%x:%x.%x", &domain, &bus, &slot, &function) < 3) {
    domain = 0;
    if (sscanf(address, "%x:%x.%x", &bus, &slot, &function) != 3) return 0;
  }
  return ((uintptr_t)domain << 16 | bus << 8 | slot << 3 | function) + 1;
}

static __inline__ void hipgen_amdgpu_address(uintptr_t device, int domain_digits, char* text, size_t size) {
  const uintptr_t number = device - 1;
  snprintf(text, size, "%0*x:%02x:%02x.%x", domain_digits, (unsigned)(number >> 16),
           (unsigned)(number >> 8 & 255), (unsigned)(number >> 3 & 31), (unsigned)(number & 7));
}

/* The first device after this one, or 0. The first of all comes after 0. */
static __inline__ uintptr_t hipgen_amdgpu_next(uintptr_t after) {
  DIR* folder = opendir(HIPGEN_AMDGPU_FOLDER);
  const struct dirent* entry;
  uintptr_t next = 0;
  if (!folder) return 0;
  while ((entry = readdir(folder)) != NULL) {
    const uintptr_t device = hipgen_amdgpu_device(entry->d_name);
    if (device > after && (!next || device < next)) next = device;
  }
  closedir(folder);
  return next;
}

/* These return whether the file has something to read. */

static __inline__ int hipgen_first_line(const char* path, char* line, int size) {
  FILE* file = fopen(path, "r");
  if (!file) return 0;
  if (!fgets(line, size, file)) line[0] = 0;
  fclose(file);
  line[strcspn(line, "\n")] = 0;
  return line[0] != 0;
}

/* A name that starts with `hwmon/` is looked for in the device's sensor folder, whose number varies. */
static __inline__ int hipgen_amdgpu_text(uintptr_t device, const char* name, char* line, int size) {
  char address[32], path[sizeof HIPGEN_AMDGPU_FOLDER + 512];
  const struct dirent* entry;
  DIR* sensors;
  int is_read = 0;
  hipgen_amdgpu_address(device, 4, address, sizeof address);
  if (strncmp(name, "hwmon/", 6) != 0) {
    snprintf(path, sizeof path, "%s/%s/%.64s", HIPGEN_AMDGPU_FOLDER, address, name);
    return hipgen_first_line(path, line, size);
  }
  snprintf(path, sizeof path, "%s/%s/hwmon", HIPGEN_AMDGPU_FOLDER, address);
  if (!(sensors = opendir(path))) return 0;
  while (!is_read && (entry = readdir(sensors)) != NULL) {
    snprintf(path, sizeof path, "%s/%s/hwmon/%s/%.64s", HIPGEN_AMDGPU_FOLDER, address, entry->d_name,
             strchr(name, '/') + 1);
    is_read = entry->d_name[0] != '.' && hipgen_first_line(path, line, size);
  }
  closedir(sensors);
  return is_read;
}

static __inline__ int hipgen_amdgpu_number(uintptr_t device, const char* name, unsigned long long* number) {
  char line[32], *end;
  if (!hipgen_amdgpu_text(device, name, line, sizeof line)) return 0;
  *number = strtoull(line, &end, 0);
  return end != line;
}

#endif
