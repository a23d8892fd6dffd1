/* Tells what a machine drew at random from what a person typed. */
#pragma once

#include <stdbool.h>

/* For text in a provider's format: a filler such as xxxx or 1234, plain words, or a sample from
 * the provider's documentation. A real token practically never is. */
bool token_is_placeholder(const char *body);

/* For a password: a variable, a template, a mask or a word such as "changeme". */
bool password_is_placeholder(const char *password);

/* Whether most of it is made of syllables, as names, paths and phrases are. */
bool text_is_wordy(const char *text);

/* Whether it mixes letters with digits or signs as a password does, and an identifier does not. */
bool password_is_composed(const char *password);

/* Whether, on its looks alone, the text was drawn at random. */
bool text_is_random(const char *text);
