/* Compiles a source with NVRTC, and prints the status, the lowered names and the log.

   compile SOURCE [NAME=FILE for a header in memory | ?EXPRESSION | OPTION]...

   The cubin goes to SOURCE.cubin, the PTX to SOURCE.ptx, and code for the linker to SOURCE.ltoir. */
#include <nvrtc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST = 1 << 20 };

static const char* read_file(const char* path) {
  char* text = (char*)calloc(1, MOST);
  FILE* file = fopen(path, "rb");
  if (!file || (fread(text, 1, MOST - 1, file), fclose(file))) exit(2);
  return text;
}

static void save(const char* source, const char* suffix, nvrtcProgram program,
                 nvrtcResult (*get_size)(nvrtcProgram, size_t*), nvrtcResult (*get)(nvrtcProgram, char*)) {
  char path[4096], *bytes;
  size_t size = 0;
  FILE* file;
  if (get_size(program, &size) != NVRTC_SUCCESS) exit(3);
  bytes = (char*)malloc(size + 1);
  snprintf(path, sizeof path, "%s.%s", source, suffix);
  file = fopen(path, "wb");
  if (size && get(program, bytes) == NVRTC_SUCCESS) fwrite(bytes, 1, size, file);
  fclose(file);
  free(bytes);
}

int main(int count, char** words) {
  const char *options[64], *names[64], *headers[64], *lowered;
  int option_count = 0, header_count = 0, index;
  nvrtcProgram program;
  nvrtcResult result;
  for (index = 2; index < count; ++index) {
    char* file = strchr(words[index], '=');
    if (*words[index] != '-' && *words[index] != '?' && file) {
      *file = '\0';
      names[header_count] = words[index];
      headers[header_count++] = read_file(file + 1);
    } else if (*words[index] != '?') {
      options[option_count++] = words[index];
    }
  }
  if (nvrtcCreateProgram(&program, read_file(words[1]), words[1], header_count, headers, names)) return 4;
  for (index = 2; index < count; ++index)
    if (*words[index] == '?') nvrtcAddNameExpression(program, words[index] + 1);
  result = nvrtcCompileProgram(program, option_count, options);
  printf("%d", (int)result);
  for (index = 2; index < count; ++index)
    if (*words[index] == '?' && !nvrtcGetLoweredName(program, words[index] + 1, &lowered))
      printf(" %s", lowered);
  save(words[1], "log", program, nvrtcGetProgramLogSize, nvrtcGetProgramLog);
  save(words[1], "cubin", program, nvrtcGetCUBINSize, nvrtcGetCUBIN);
  save(words[1], "ptx", program, nvrtcGetPTXSize, nvrtcGetPTX);
  save(words[1], "ltoir", program, nvrtcGetLTOIRSize, nvrtcGetLTOIR);
  return nvrtcDestroyProgram(&program) != NVRTC_SUCCESS || program != NULL;
}
