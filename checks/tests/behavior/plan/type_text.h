/* Takes the text of a type apart, in any language that nests with brackets. */
#pragma once

#include "gate/base/text.h"

/* The parts between those of `separators` that are in no bracket or quote, without blanks around
 * them and without empty ones. The caller frees the list. */
GStrv type_text_split(const char *text, const char *separators);

/* Such a part as `name?: type = value`. */
typedef struct {
    char *name, *type, *value; /* the last two are empty if it has none */
    bool is_optional;
} TypeField;

/* False if the text is no field. */
bool type_field_read(const char *text, TypeField *field);
void type_field_clear(TypeField *field);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TypeField, type_field_clear)
