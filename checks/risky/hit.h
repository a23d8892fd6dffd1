/* What a scanner finds in one version of one file, before it is known whether that is new. */
#pragma once

#include "checks/risky/rules.h"
#include "gate/base/text.h"

/* One way of being risky. A message is a hit's subject followed by `problem`. */
typedef struct {
    Risk risk;
    const char *problem;
    const char *remedy;
    bool is_minor;  /* it has low severity, whatever its risk */
    bool is_option; /* it stays the same hit when the other arguments of its call change */
} Hazard;

typedef struct {
    const Hazard *hazard;
    char *subject; /* the call or setting: "os.system" */
    unsigned first_line, last_line;
    unsigned cause_line; /* where its value was made, if that is known; else 0 */
    char *source;        /* the request data that reaches the subject, or NULL */
    GArray *way;         /* the lines that a value passes on its way here, or NULL */
    bool is_dormant;     /* it is no finding, but the same code is not new once it becomes one */
    GChecksum *code;
    char *context; /* what else must be the same if it moves to another file, or NULL */
} Hit;

/* A GPtrArray that owns its hits. */
typedef GPtrArray Hits;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Hits, g_ptr_array_unref)
Hits *hits_new(void);

/* Appends a hit on one line and returns it, borrowed. */
Hit *hits_add(Hits *hits, const Hazard *hazard, const char *subject, unsigned line);

void hits_drop_dormant(Hits *hits);

/* Adds code to what tells this hit from others. Layout and the kind of quotes play no part. */
void hit_describe(Hit *hit, const char *code, size_t length);
void hit_describe_text(Hit *hit, const char *code);

/* What is wrong, in one line. The caller frees it. */
char *hit_message(const Hit *hit);

/* Equal for two hits of the same code, wherever it stands. The caller frees it. */
char *hit_identity(const Hit *hit);
