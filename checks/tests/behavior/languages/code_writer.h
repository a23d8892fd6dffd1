/* Writes values and calls as code. */
#pragma once

#include "checks/tests/behavior/languages/driver_language.h"

struct CodeWriter {
    const DriverLanguage *language;
    GPtrArray *statements; /* that must come before what has been written */
    GTree *references;     /* each name that it has used, to the Value that says where that is */
    GTree *variables;
};

CodeWriter code_writer_start(const DriverLanguage *language);
void code_writer_clear(CodeWriter *writer);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CodeWriter, code_writer_clear)

void code_append_value(CodeWriter *writer, GString *out, const Value *value);
/* Appends `name`, and notes that it is from a module of the language's library. */
void code_append_standard(CodeWriter *writer, GString *out, const char *module, const char *name);
/* In quotes, with escapes for all that is not printable; with `as_bytes`, for all but ASCII. */
void code_append_text(GString *out, const char *text, bool as_bytes);
void code_append_number(GString *out, const Value *number);

/* The caller frees what these return. */
char *code_of_value(CodeWriter *writer, const Value *value);
/* Adds a statement that puts `code` into a new variable, and gives its name. */
char *code_declare(CodeWriter *writer, const char *name, const char *code);
/* Adds the steps before `end` as statements, and gives the variable of their object. */
char *code_of_steps(CodeWriter *writer, const Value *steps, size_t end);
/* One call. `self` is the variable of its object, or NULL. */
char *code_of_call(CodeWriter *writer, const char *self, const Value *call);
/* Fit to have a member or an index after it. */
char *code_enclose(const char *expression);
/* A field, or a key of `operators`, of the object that `expression` gives. */
char *code_of_member(const CodeWriter *writer, const char *expression, const char *name);
/* `template` with its placeholders filled in; `fillings` are rows of a placeholder and its text. */
char *code_fill(const char *template, Strings fillings);
