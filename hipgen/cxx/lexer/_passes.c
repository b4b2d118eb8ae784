/* passes.py in C. That file is the definition, and the tests hold this one to it.

   Every text here is the buffer of a bytes object, so the byte at `end` can be read, and is 0. */
#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef const unsigned char *Text;

enum { LONGEST_DELIMITER = 16, MOST_SLOTS = 1 << 16, PROBES = 8, HASH_BITS = 19, SIEVE_BYTES = 1 << (HASH_BITS - 3) };

static bool is_among(unsigned char byte, const char *bytes) { return byte && strchr(bytes, byte); }

static bool is_hex(unsigned char byte) { return is_among(byte, "0123456789abcdefABCDEF"); }

static bool is_in_word(unsigned char byte) {
  return byte == '_' || (byte >= '0' && byte <= '9') || ((byte | 32) >= 'a' && (byte | 32) <= 'z');
}

static bool follows_word(Text start, Text at, const char *word) {
  Py_ssize_t length = (Py_ssize_t)strlen(word);
  if (at - start < length || memcmp(at - length, word, (size_t)length)) return false;
  return at - length == start || !is_in_word(at[-length - 1]);
}

/* Each skip_ function gets the first byte of its construct. It gives the byte after it, or NULL for none. */

static Text skip_splice(Text at) {
  do at++;
  while (*at == ' ' || *at == '\t');
  if (*at == '\r') return at + (at[1] == '\n' ? 2 : 1);
  return *at == '\n' ? at + 1 : NULL;
}

static Text skip_line_comment(Text at, Text end) {
  while (at < end && *at != '\n' && *at != '\r') {
    Text next_line = *at == '\\' ? skip_splice(at) : NULL;
    at = next_line ? next_line : at + 1;
  }
  return at;
}

static Text skip_block_comment(Text at, Text end) {
  for (at += 2; at < end; at++)
    if (at[0] == '*' && at[1] == '/') return at + 2;
  return end;
}

static Text skip_quoted(Text at, Text end) {
  unsigned char quote = *at++;
  for (; at < end && *at != '\n' && *at != '\r'; at++) {
    if (*at == quote) return at + 1;
    if (*at == '\\' && at + 1 < end) at += at[1] == '\r' && at[2] == '\n' ? 2 : 1;
  }
  return at;
}

static Text skip_raw_string(Text at, Text end) {
  Text delimiter = ++at;
  while (at < end && at - delimiter < LONGEST_DELIMITER && !is_among(*at, " \t\n\v\f\r()\\")) at++;
  if (*at != '(') return NULL;
  Py_ssize_t length = at - delimiter;
  for (; end - at >= length + 2; at++)
    if (*at == ')' && at[length + 1] == '"' && !memcmp(at + 1, delimiter, (size_t)length))
      return at + length + 2;
  return end;
}

static bool opens_raw_string(Text start, Text at) {
  if (at == start || at[-1] != 'R') return false;
  return follows_word(start, at, "R") || follows_word(start, at, "uR") || follows_word(start, at, "UR") ||
         follows_word(start, at, "LR") || follows_word(start, at, "u8R");
}

static bool is_digit_separator(Text start, Text at) {
  return at > start && is_hex(at[-1]) && is_hex(at[1]) && !follows_word(start, at, "u8") &&
         !follows_word(start, at, "case");
}

static Text skip_not_code(Text start, Text at, Text end) {
  if (*at == '\\') return skip_splice(at);
  if (*at == '\'') return is_digit_separator(start, at) ? NULL : skip_quoted(at, end);
  if (*at == '"') {
    Text after = opens_raw_string(start, at) ? skip_raw_string(at, end) : NULL;
    return after ? after : skip_quoted(at, end);
  }
  if (*at != '/') return NULL;
  return at[1] == '/' ? skip_line_comment(at, end) : at[1] == '*' ? skip_block_comment(at, end) : NULL;
}

static PyObject *mask(PyObject *Py_UNUSED(module), PyObject *source) {
  char *buffer;
  Py_ssize_t size;
  if (PyBytes_AsStringAndSize(source, &buffer, &size) < 0) return NULL;
  PyObject *result = PyBytes_FromStringAndSize(NULL, size);
  if (!result) return NULL;
  char *code = memcpy(PyBytes_AsString(result), buffer, (size_t)size);
  Text start = (Text)buffer, end = start + size, at = start;
  while (at < end && (at += strcspn((const char *)at, "/\"'\\\r")) < end) {
    Text after = skip_not_code(start, at, end);
    if (after) memset(code + (at - start), *at == '"' || *at == '\'' ? *at : ' ', (size_t)(after - at));
    if (*at == '\r') code[at - start] = '\n';
    at = after ? after : at + 1;
  }
  return result;
}

static bool is_space(unsigned char byte) { return byte == ' ' || (byte >= '\t' && byte <= '\r'); }

static PyObject *squeeze(PyObject *Py_UNUSED(module), PyObject *code) {
  char *at;
  Py_ssize_t size;
  if (PyBytes_AsStringAndSize(code, &at, &size) < 0) return NULL;
  char *buffer = PyMem_Calloc((size_t)size + 2, 1);
  if (!buffer) return PyErr_NoMemory();
  char *start = buffer + 2, *next = start;
  for (const char *end = at + size; at < end;) {
    const char *word = next;
    while (at < end && !is_space((unsigned char)*at)) *next++ = *at++;
    while (at < end && is_space((unsigned char)*at)) at++;
    bool joins_right = *at == '(' || (at[0] == ':' && at[1] == ':');
    bool joins_left =
        next[-1] == '.' || (next - word > 1 && (!memcmp(next - 2, "::", 2) || !memcmp(next - 2, "->", 2)));
    if (next > start && at < end && !joins_right && !joins_left) *next++ = ' ';
  }
  PyObject *result = PyBytes_FromStringAndSize(start, next - start);
  PyMem_Free(buffer);
  return result;
}

typedef struct {
  Text start;
  size_t length;
} Token;

static uint32_t with_byte(uint32_t sum, unsigned char byte) { return sum * 33 + byte; }

static uint32_t hash_of(uint32_t sum) { return sum * 2654435761u >> (32 - HASH_BITS); }

static PyObject *sieve(PyObject *Py_UNUSED(module), PyObject *words) {
  char *at;
  Py_ssize_t size;
  if (PyBytes_AsStringAndSize(words, &at, &size) < 0) return NULL;
  PyObject *result = PyBytes_FromStringAndSize(NULL, SIEVE_BYTES);
  if (!result) return NULL;
  unsigned char *bits = memset(PyBytes_AsString(result), 0, SIEVE_BYTES);
  for (const char *end = at + size; at < end; at++) {
    uint32_t sum = 0;
    while (at < end && *at != ' ') sum = with_byte(sum, (unsigned char)*at++);
    bits[hash_of(sum) / 8] |= 1 << hash_of(sum) % 8;
  }
  return result;
}

/* Notes a token, and says whether it was noted before. Giving up on a crowded slot keeps any input linear. */
static bool is_repeat(Token *slots, size_t count, Token token, uint32_t hash) {
  for (size_t probe = 0; probe < PROBES; probe++) {
    Token *slot = &slots[(hash + probe) & (count - 1)];
    if (!slot->length) {
      *slot = token;
      return false;
    }
    if (slot->length == token.length && !memcmp(slot->start, token.start, token.length)) return true;
  }
  return false;
}

/* Gives the length of what it has put in `joined`, which has room for twice the text. */
static Py_ssize_t join_tokens(Text at, Text end, Text table, Text bits, Token *slots, size_t count,
                              unsigned char *joined) {
  unsigned char *next = joined;
  while (at < end) {
    unsigned char byte = table[*at];
    if (byte == ' ') {
      at++;
      continue;
    }
    size_t length = 0;
    uint32_t sum = 0;
    do {
      next[length++] = byte;
      sum = with_byte(sum, byte);
    } while (++at < end && byte != '(' && (byte = table[*at]) != ' ');
    uint32_t hash = hash_of(sum);
    if ((!bits || bits[hash / 8] >> hash % 8 & 1) && !is_repeat(slots, count, (Token){next, length}, hash)) {
      next += length;
      *next++ = ' ';
    }
  }
  return next > joined ? next - joined - 1 : 0;
}

static PyObject *tokens(PyObject *Py_UNUSED(module), PyObject *arguments) {
  Text code, table, bits;
  Py_ssize_t size, table_size, sieve_size;
  if (!PyArg_ParseTuple(arguments, "y#y#y#", &code, &size, &table, &table_size, &bits, &sieve_size))
    return NULL;
  if (table_size != 256 || (sieve_size && sieve_size != SIEVE_BYTES))
    return PyErr_Format(PyExc_ValueError, "the table or the sieve has the wrong size");
  size_t count = 64;
  while (count < MOST_SLOTS && count < (size_t)size / (sieve_size ? 256 : 16)) count *= 2;
  Token *slots = PyMem_Malloc(count * sizeof(Token));
  unsigned char *joined = PyMem_Malloc(2 * (size_t)size + 1);
  PyObject *result = slots && joined ? NULL : PyErr_NoMemory();
  if (slots && joined) {
    memset(slots, 0, count * sizeof(Token));
    size = join_tokens(code, code + size, table, sieve_size ? bits : NULL, slots, count, joined);
    result = PyBytes_FromStringAndSize((const char *)joined, size);
  }
  PyMem_Free(slots);
  PyMem_Free(joined);
  return result;
}

static PyObject *directives(PyObject *Py_UNUSED(module), PyObject *code) {
  char *start;
  Py_ssize_t size;
  if (PyBytes_AsStringAndSize(code, &start, &size) < 0) return NULL;
  PyObject *found = PyList_New(0);
  const char *end = start + size, *sign, *line_end = start;
  while (found && (sign = memchr(line_end, '#', (size_t)(end - line_end)))) {
    const char *line = sign, *name = sign + 1 + strspn(sign + 1, " \t"), *rest = name;
    while (line > start && is_among((unsigned char)line[-1], " \t\v\f\r")) line--;
    while (*rest == '_' || (*rest >= 'a' && *rest <= 'z')) rest++;
    line_end = memchr(rest, '\n', (size_t)(end - rest));
    if (!line_end) line_end = end;
    if (rest == name || (line > start && line[-1] != '\n')) continue;
    PyObject *directive = Py_BuildValue("y#y#nn", name, (Py_ssize_t)(rest - name), rest,
                                        (Py_ssize_t)(line_end - rest), line - start, line_end - start);
    if (!directive || PyList_Append(found, directive) < 0) Py_CLEAR(found);
    Py_XDECREF(directive);
  }
  return found;
}

static PyObject *block_end(PyObject *Py_UNUSED(module), PyObject *arguments) {
  PyObject *code;
  Py_ssize_t at, depth = 1;
  if (!PyArg_ParseTuple(arguments, "Sn", &code, &at)) return NULL;
  const char *text = PyBytes_AsString(code);
  Py_ssize_t size = PyBytes_Size(code);
  for (; at >= 0 && at < size && (at += (Py_ssize_t)strcspn(text + at, "{}")) < size; at++) {
    depth += (text[at] == '{') - (text[at] == '}');
    if (!depth) return PyLong_FromSsize_t(at);
  }
  return PyLong_FromSsize_t(size);
}

PyObject *hipgen_split(PyObject *module, PyObject *code);

static PyMethodDef functions[] = {
    {"split", hipgen_split, METH_O, NULL},
    {"mask", mask, METH_O, NULL},
    {"squeeze", squeeze, METH_O, NULL},
    {"sieve", sieve, METH_O, NULL},
    {"tokens", tokens, METH_VARARGS, NULL},
    {"directives", directives, METH_O, NULL},
    {"block_end", block_end, METH_VARARGS, NULL},
    {NULL, NULL, 0, NULL},
};
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "_passes", .m_methods = functions};

PyMODINIT_FUNC PyInit__passes(void) { return PyModuleDef_Init(&definition); }
