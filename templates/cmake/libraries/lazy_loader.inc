/* Loads one library at the first call, in C or C++. HipgenLazy.cmake defines the HIPGEN_LAZY_ macros. */

#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef __cplusplus
#define HIPGEN_LAZY_INTERNAL extern "C" __attribute__((visibility("hidden")))
#else
#define HIPGEN_LAZY_INTERNAL __attribute__((visibility("hidden")))
#endif

struct library_file {
  const char* name;
  const char* folder; /* where it was when the program was built, or empty */
};

/* Each stub jumps through a slot, which is followed in memory by the function's name. */
struct slot {
  void* target;
};

static const struct library_file files[] = {HIPGEN_LAZY_FILES};
static const char* const toolkit_variables[] = {HIPGEN_LAZY_TOOLKIT_VARIABLES};
enum { FILE_COUNT = sizeof files / sizeof files[0] };

static pthread_once_t once = PTHREAD_ONCE_INIT;
static void* handles[FILE_COUNT];
static int is_loaded;
static char report[8192]; /* the message after a failure */
static char places[7168];

__attribute__((format(printf, 1, 2))) static void add_to_places(const char* format, ...) {
  const size_t used = strlen(places);
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(places + used, sizeof places - used, format, arguments);
  va_end(arguments);
}

/* The environment must not choose what a set-user-ID program loads. */
static const char* setting(const char* name) {
  const char* value = secure_getenv(name);
  return value && *value ? value : NULL;
}

static void* try_path(const char* folder, const char* below, const char* name, const char* why) {
  char path[PATH_MAX];
  void* handle;
  snprintf(path, sizeof path, "%s%s%s", folder, below, name);
  handle = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
  if (handle) {
    add_to_places("\n    %s (%s): loaded", path, why);
  } else {
    const char* error = dlerror();
    add_to_places("\n    %s (%s): %s", path, why, access(path, F_OK) == 0 ? error : "no such file");
  }
  return handle;
}

static void list_system_folders(void) {
#ifdef __GLIBC__
  Dl_info info;
  Dl_serinfo size;
  Dl_serinfo* folders;
  void* self = NULL;
  unsigned i;
  if (!dladdr1(&once, &info, &self, RTLD_DL_LINKMAP) || dlinfo(self, RTLD_DI_SERINFOSIZE, &size) != 0) return;
  folders = (Dl_serinfo*)malloc(size.dls_size);
  if (!folders) return;
  *folders = size;
  if (dlinfo(self, RTLD_DI_SERINFO, folders) == 0) {
    const Dl_serpath* paths = folders->dls_serpath;
    for (i = 0; i < folders->dls_cnt; ++i) add_to_places("\n      %s", paths[i].dls_name);
  }
  free(folders);
#endif
}

static void* try_system(const char* name) {
  void* handle = dlopen(name, RTLD_LAZY | RTLD_LOCAL);
  add_to_places("\n    LD_LIBRARY_PATH, the run path and the system's folders: %s", handle ? "loaded" : dlerror());
  if (!handle) list_system_folders();
  return handle;
}

static void* open_file(const struct library_file* file) {
  const char* chosen = setting(HIPGEN_LAZY_VARIABLE);
  const char* const* variable;
  void* handle;
  if (chosen) {
    struct stat status;
    const int is_folder = stat(chosen, &status) == 0 && S_ISDIR(status.st_mode);
    return try_path(chosen, is_folder ? "/" : "", is_folder ? file->name : "", HIPGEN_LAZY_VARIABLE);
  }
  handle = try_system(file->name);
  for (variable = toolkit_variables; !handle && *variable; ++variable) {
    const char* toolkit = setting(*variable);
    if (toolkit) handle = try_path(toolkit, "/lib/", file->name, *variable);
    if (toolkit && !handle) handle = try_path(toolkit, "/lib64/", file->name, *variable);
  }
  if (!handle && *file->folder) handle = try_path(file->folder, "/", file->name, "its place at build time");
  return handle;
}

static void load(void) {
  int i;
  for (i = 0; i < FILE_COUNT; ++i) {
    handles[i] = open_file(&files[i]);
    if (!handles[i]) {
      snprintf(report, sizeof report,
               "%s (%s) could not be loaded.\n  Searched:%s\n  Remedy: %s; or name its file or folder in %s",
               HIPGEN_LAZY_TITLE, files[i].name, places, HIPGEN_LAZY_REMEDY, HIPGEN_LAZY_VARIABLE);
      return;
    }
  }
  is_loaded = 1;
}

HIPGEN_LAZY_INTERNAL const char* HIPGEN_LAZY_ERROR(void);
HIPGEN_LAZY_INTERNAL const char* HIPGEN_LAZY_ERROR(void) {
  pthread_once(&once, load);
  return is_loaded ? NULL : report;
}

/* No value that a stub could return means failure to every caller. So it ends as the system's loader would. */
__attribute__((noreturn)) static void fail(const char* function) {
  static pthread_mutex_t only_one = PTHREAD_MUTEX_INITIALIZER;
  pthread_mutex_lock(&only_one);
  fflush(stdout);
  if (is_loaded) {
    fprintf(stderr, "Cannot call %s: this version of %s (%s) has no such function.\n  Searched:%s\n", function,
            HIPGEN_LAZY_TITLE, files[0].name, places);
    fprintf(stderr, "  Remedy: upgrade it; or name another file or folder in %s\n", HIPGEN_LAZY_VARIABLE);
  } else {
    fprintf(stderr, "Cannot call %s: %s\n", function, report);
  }
  fflush(stderr);
  _exit(127);
}

/* Called from assembly, hence the fixed name. Threads that meet here store the same address. */
__attribute__((used)) static void* bind_slot(struct slot* slot) __asm__("hipgen_lazy_bind");
static void* bind_slot(struct slot* slot) {
  const char* function = (const char*)(slot + 1);
  const int saved_errno = errno;
  void* target = NULL;
  int i;
  if (HIPGEN_LAZY_ERROR()) fail(function);
  for (i = 0; i < FILE_COUNT && !target; ++i) target = dlsym(handles[i], function);
  if (!target) fail(function);
  __atomic_store_n(&slot->target, target, __ATOMIC_RELEASE);
  errno = saved_errno;
  return target;
}
