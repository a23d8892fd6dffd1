#pragma once

#include "gate/policy/sections/schema.h"

typedef enum { COMMENT_ALWAYS, COMMENT_HELD, COMMENT_NEVER } CommentWhen;

typedef struct {
    Strings owners;
    guint64 deadline_ms; /* 0: none */
    CommentWhen comment;
    bool request;
    bool dismiss_stale;
    bool self;
    bool run_forks;
} ReviewSettings;

extern const Section review_section;
