/* `split` of passes.py in C. That file is the definition, and the tests hold this one to it. */
#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <stdbool.h>
#include <string.h>

typedef const unsigned char *Text;

enum { PADDING = 8, RECENT = 1024 };

typedef struct {
  int start, length, partner, around, begin;
} Token;

typedef struct {
  int open, count;
} Chain;

typedef struct {
  Text code;
  Token *tokens;
  int count, open, begin;
} Splitter;

static bool is_digit(unsigned char byte) { return byte >= '0' && byte <= '9'; }

static bool is_plain(unsigned char byte) {
  return byte == '_' || is_digit(byte) || ((byte | 32) >= 'a' && (byte | 32) <= 'z');
}

static bool is_in_word(unsigned char byte) { return is_plain(byte) || byte == '$' || byte >= 128; }

static bool is_space(unsigned char byte) { return byte == ' ' || (byte >= '\t' && byte <= '\r'); }

/* A token never goes past a line's end, and the text ends in a 0 byte, so no bound is needed. */
static Text skip_token(Text at) {
  unsigned char first = *at++;
  if (is_digit(first) || (first == '.' && is_digit(*at))) {
    for (;; at++) {
      if (((*at | 32) == 'e' || (*at | 32) == 'p') && (at[1] == '+' || at[1] == '-')) at++;
      else if (!is_in_word(*at) && *at != '.' && !(*at == '\'' && is_plain(at[1]))) return at;
    }
  }
  if (is_in_word(first)) {
    while (is_in_word(*at)) at++;
    return at;
  }
  if (first == '"' || first == '\'') {
    while (*at == first) at++;
    return at;
  }
  if (first == '.') return at[0] == '.' && at[1] == '.' ? at + 2 : at;
  if (first && *at == first && strchr(":#&|+-", first)) return at + 1;
  if (first && *at == '=' && strchr("-+*/%&|^=!<>", first)) return at + 1;
  return first == '-' && *at == '>' ? at + 1 : at;
}

static unsigned char open_bracket(const Splitter *self) {
  return self->open ? self->code[self->tokens[self->open].start] : 0;
}

static void close_innermost(Splitter *self, int partner) {
  self->tokens[self->open].partner = partner;
  self->open = self->tokens[self->open].around;
}

static void push(Splitter *self, Text start, Text end, int partner) {
  self->tokens[self->count++] =
      (Token){(int)(start - self->code), (int)(end - start), partner, self->open, self->begin};
}

static void add(Splitter *self, Text at, Text end) {
  while (at < end) {
    unsigned char byte = *at;
    if (is_space(byte)) {
      at++;
      continue;
    }
    int index = self->count, partner = index;
    if (byte == ')' || byte == ']' || byte == '}') {
      while (byte == '}' && self->open && open_bracket(self) != '{') close_innermost(self, index - 1);
      if (open_bracket(self) == (byte == ')' ? '(' : byte == ']' ? '[' : '{')) {
        partner = self->open;
        close_innermost(self, index);
        self->begin = self->tokens[partner].begin;
      }
    }
    Text after = skip_token(at);
    push(self, at, after, partner);
    if (byte == '(' || byte == '[' || byte == '{') self->open = index;
    if (self->open == index || byte == ';' || byte == '}') self->begin = index + 1;
    at = after;
  }
}

static void finish(Splitter *self, Text end) {
  while (self->open) close_innermost(self, self->count);
  push(self, end, end, self->count);
  self->begin = self->count;
}

/* The `#` of the next directive, or `end`. Gives the end of its line too. */
static Text next_directive(Text code, Text at, Text end, Text *line_end) {
  for (Text sign; (sign = memchr(at, '#', (size_t)(end - at))); at = *line_end) {
    Text line = sign;
    while (line > code && line[-1] != '\n' && line[-1] != '\r' && is_space(line[-1])) line--;
    if (!(*line_end = memchr(sign, '\n', (size_t)(end - sign)))) *line_end = end;
    if (line == code || line[-1] == '\n') return sign;
  }
  return *line_end = end;
}

/* Gives the index of the first token of a directive. */
static int add_all(Splitter *self, Text end, Chain *chains) {
  Text code = self->code, sign, line_end;
  int depth = 0;
  for (Text at = code; at < end; at = line_end) {
    add(self, at, sign = next_directive(code, at, end, &line_end));
    if (sign == end) break;
    const char *name = (const char *)sign + 1 + strspn((const char *)sign + 1, " \t");
    if (!strncmp(name, "if", 2)) {
      chains[depth++] = (Chain){self->open, self->count};
    } else if (depth && !strncmp(name, "el", 2)) {
      while (self->open >= chains[depth - 1].count) close_innermost(self, self->count - 1);
      self->open = chains[depth - 1].open;
    } else if (depth && !strncmp(name, "endif", 5)) {
      depth--;
    }
  }
  finish(self, end);
  int first_directive = self->count;
  for (Text at = code; (sign = next_directive(code, at, end, &line_end)) < end; at = line_end) {
    add(self, sign, line_end);
    finish(self, line_end);
  }
  for (int each = 0; each < PADDING; each++) finish(self, end);
  return first_directive;
}

/* A token that was seen lately is shared, which saves making it and hashing it again. */
static PyObject *texts_of(const Splitter *self) {
  int recent[RECENT] = {0};
  PyObject *texts = PyList_New(self->count);
  for (int index = 0; texts && index < self->count; index++) {
    const Token *token = &self->tokens[index];
    Text text = self->code + token->start;
    unsigned hash = 0;
    for (int at = 0; at < token->length; at++) hash = hash * 33 + text[at];
    const Token *other = &self->tokens[recent[hash %= RECENT]];
    PyObject *made;
    if (token->length && other->length == token->length &&
        !memcmp(self->code + other->start, text, (size_t)token->length)) {
      made = Py_NewRef(PyList_GetItem(texts, recent[hash]));
    } else {
      made = PyBytes_FromStringAndSize((const char *)text, token->length);
      recent[hash] = index;
    }
    if (!made || PyList_SetItem(texts, index, made) < 0) Py_CLEAR(texts);
  }
  return texts;
}

static PyObject *columns_of(const Splitter *self) {
  size_t count = (size_t)self->count;
  PyObject *packed = PyBytes_FromStringAndSize(NULL, (Py_ssize_t)(4 * count * sizeof(int)));
  int *columns = packed ? (int *)PyBytes_AsString(packed) : NULL;
  for (size_t index = 0; columns && index < count; index++) {
    columns[index] = self->tokens[index].start;
    columns[count + index] = self->tokens[index].partner;
    columns[2 * count + index] = self->tokens[index].around;
    columns[3 * count + index] = self->tokens[index].begin;
  }
  return packed;
}

PyObject *hipgen_split(PyObject *Py_UNUSED(module), PyObject *code) {
  char *buffer;
  Py_ssize_t size;
  if (PyBytes_AsStringAndSize(code, &buffer, &size) < 0) return NULL;
  if (size > INT_MAX / 2) return PyErr_Format(PyExc_OverflowError, "the text is too long");
  /* Every token has a byte of its own, and so has the empty one after a directive: its line's end. */
  Splitter self = {(Text)buffer, PyMem_Malloc(((size_t)size + PADDING + 3) * sizeof(Token)), 1, 0, 1};
  Chain *chains = PyMem_Malloc(((size_t)size / 3 + 1) * sizeof(Chain));
  PyObject *result = self.tokens && chains ? NULL : PyErr_NoMemory();
  if (self.tokens && chains) {
    self.tokens[0] = (Token){0};
    int first_directive = add_all(&self, self.code + size, chains);
    PyObject *texts = texts_of(&self), *columns = texts ? columns_of(&self) : NULL;
    result = columns ? Py_BuildValue("OOi", texts, columns, first_directive) : NULL;
    Py_XDECREF(texts);
    Py_XDECREF(columns);
  }
  PyMem_Free(self.tokens);
  PyMem_Free(chains);
  return result;
}
