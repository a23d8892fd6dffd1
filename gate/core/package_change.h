/* The report's `packages`: what the change does to each package of each project. */
#pragma once

#include "gate/base/formats/json.h"

enum {
    PACKAGE_CHANGES_LIMIT = 500,
    PACKAGE_ADVISORIES_LIMIT = 200,
    PACKAGE_TEXT_LIMIT = 512,
};

/* The policy keys that a finding can be `lowered` by. */
#define KEY_DEVELOPMENT_ONLY "dependencies.development-only"
#define KEY_NO_FIX "dependencies.no-fix"

typedef enum {
    MOVE_CHANGED, /* in a way that has no direction, such as to another range or commit */
    MOVE_ADDED,
    MOVE_REMOVED,
    MOVE_UPGRADED,
    MOVE_DOWNGRADED,
    MOVE_COUNT,
} PackageMove;
extern const char *const package_move_names[];

typedef enum { IMPORTED_UNKNOWN, IMPORTED_YES, IMPORTED_NO } Imported;

/* A text that does not apply is NULL. */
typedef struct {
    char *ecosystem, *name, *path;
    PackageMove move;
    char *from, *to; /* versions or, where none is pinned, ranges; several are joined by commas */
    bool direct, development_only;
    char *via;          /* the direct package that brings it in */
    GStrv added, fixed; /* one id for each advisory, the worst first */
    char *move_to;      /* the least version without those of its advisories that have a fix */
    Imported imported;
    char *imported_in; /* one file that does */
    /* Until `imported` is known: what its dependency files say that it is imported as. */
    char *import_names;
    bool has_other_imports;
} PackageChange;

typedef struct PackageChanges {
    GPtrArray *list; /* PackageChange, those that matter most first */
    /* How many there are, with those that the list has no room for. */
    unsigned direct, indirect[MOVE_COUNT];
} PackageChanges;

PackageChanges *package_changes_new(void);
void package_changes_free(PackageChanges *changes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PackageChanges, package_changes_free)

PackageChange *package_changes_add(PackageChanges *changes, const char *ecosystem, const char *name,
                                   const char *path);
/* Once all are added: counts and orders them, and drops those past the limit. */
void package_changes_settle(PackageChanges *changes);

bool package_change_has_advisories(const PackageChange *change);

/* What a reader of the table would not call nothing. */
typedef struct {
    size_t with_advisories, downgraded, still_imported;
    bool is_cut; /* there may be more, past the list's limit */
} PackageNews;
PackageNews package_changes_news(const PackageChanges *changes);

json_t *package_changes_to_json(const PackageChanges *changes);
/* Replaces the contents, trusting nothing of `json`, which may be NULL. */
void package_changes_read(PackageChanges *changes, const json_t *json);
/* Appends one change as package_change_to_json wrote it. */
PackageChange *package_changes_add_from_json(PackageChanges *changes, const json_t *json);
json_t *package_change_to_json(const PackageChange *change);
