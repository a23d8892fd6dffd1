/* What a name says of the value that it is given. */
#pragma once

#include "checks/secrets/formats/match.h"

/* What may follow a name's last word, as in `DB_PASSWORD_PROD`. */
#define NAME_VARIANT "(?i:[_-]?(?:v?\\d|prod(?:uction)?|live|dev|staging))?"

typedef enum {
    NAME_ORDINARY,
    NAME_SUGGESTIVE, /* such as `VENDOR_KEY` or `auth`, which other things are called too */
    NAME_SECRET,
} NameMeaning;

/* The word that the anchor is part of. The caller frees it. */
char *name_at_anchor(const Candidate *candidate);

NameMeaning name_meaning(const char *name);

/* Whether its last word is `password`, `secret` or the like. */
bool name_ends_in_password(const char *name);
