/* The settings of JavaScript's runners. They are programs, so only what is spelt out is read. */
#pragma once

#include "checks/project/tree.h"

/* The caller frees what these return, and may pass NULL on as a text. */

/* The file `stem`, with any usual extension, or else the `member` of package.json, as JavaScript
 * without comments. `member` may be NULL. */
char *js_settings_read(const Project *project, const char *dir, const char *stem,
                       const char *member);
/* The members of the object under `key`, without the objects among them. */
char *js_settings_section(const char *text, const char *key);
/* The value of `key`, if the key occurs once and has a string or a list of nothing else. */
GStrv js_settings_list(const char *text, const char *key);
