/* What new code uses and its own file cannot account for. The rest of the repository still may. */
#pragma once

#include "checks/change/names/codebase.h"

typedef enum {
    SUSPECT_FILE,    /* unless a build makes it */
    SUSPECT_PACKAGE, /* unless the base imports it, or some settings name it */
    SUSPECT_EXPORT,  /* unless some code adds it to its module */
    SUSPECT_NAME,    /* unless any file declares it */
    SUSPECT_GLOBAL,  /* unless some file makes it global, or relies on it too */
} SuspectKind;

typedef struct {
    SuspectKind kind;
    const Source *source;
    unsigned line;
    char *name;
    char *message;
} Suspect;

/* One changed file that is being looked at. */
typedef struct {
    Codebase *codebase;
    Revision *revision;
    Source *source;
    const char *path;
    GPtrArray *suspects;
} Inquiry;

void suspect_add(const Inquiry *inquiry, SuspectKind kind, unsigned line, const char *name,
                 const char *format, ...) G_GNUC_PRINTF(5, 6);
/* For a file that would be at `path`, and is imported as `shown`. */
void suspect_add_file(const Inquiry *inquiry, unsigned line, const char *path, const char *shown);
void suspect_add_package(const Inquiry *inquiry, unsigned line, const char *package);
bool inquiry_is_new(const Inquiry *inquiry, unsigned line);

void suspects_of_imports(const Inquiry *inquiry);
void suspects_of_names(const Inquiry *inquiry);

/* Whether a file of the head that has the suspect's name accounts for it. */
bool suspect_is_excused_by(Codebase *codebase, const Suspect *suspect, const TreeFile *file);
/* Whether a file or folder that is not in the tree may be made by a build. */
bool path_may_be_built(Codebase *codebase, const char *path);
