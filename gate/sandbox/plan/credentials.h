/* The files of a home that are decoys in a sandbox. */
#pragma once

#include "gate/sandbox/plan/volume.h"

/* An SDK looks at its settings whenever it starts, and takes their place from a variable. That
 * leads it to the same file under a second name, below this folder, where opening it is not
 * reported. */
#define SECOND_NAMES SANDBOX_HOME "/.sdk"

typedef struct {
    const char *path;     /* below a home */
    const char *text;     /* valid, so that no tool trips over it, and holding nothing */
    bool routine;         /* ordinary tools open it whenever they start */
    const char *variable; /* or NULL */
    bool variable_names_folder;
} Credential;

/* Ends with a zero row. */
extern const Credential credentials[];
