/* The options that several commands share. */
#pragma once

#include "gate/cli/command.h"

typedef enum {
    OPTIONS_REPOSITORY = 1 << 0,   /* --repo --head */
    OPTIONS_CHANGE = 1 << 1,       /* --base --pr --worktree */
    OPTIONS_POLICY = 1 << 2,       /* --policy --policy-path */
    OPTIONS_STAGES = 1 << 3,       /* --only --jobs */
    OPTIONS_TESTS = 1 << 4,        /* --keep-going --shard --seed --prompt */
    OPTIONS_ADVISORIES = 1 << 5,   /* --advisories */
    OPTIONS_FORMAT = 1 << 6,       /* --format */
    OPTIONS_OUT = 1 << 7,          /* --out */
    OPTIONS_POST = 1 << 8,         /* --post */
    OPTIONS_FORGE = 1 << 9,        /* --forge --api-url --project */
    OPTIONS_DATA_FORMAT = 1 << 10, /* --format, of text and json only */
    OPTIONS_VARIANT = 1 << 15,     /* --variant --variants */
} OptionGroups;

typedef enum { FORMAT_TEXT, FORMAT_JSON, FORMAT_MARKDOWN, FORMAT_SARIF } OutputFormat;

/* A text that was not given is NULL. */
typedef struct {
    char *repo, *base, *head;
    int pr;
    gboolean worktree;
    char *policy, *policy_path;
    bool only_given, selected[STAGE_COUNT];
    int jobs;
    gboolean keep_going;
    unsigned shard_index, shard_count;
    char *variant;
    int variants;
    char *seed, *prompt;
    char *advisories;
    OutputFormat format;
    char *out;
    gboolean post;
    char *forge, *api_url, *project;
    GStrv arguments; /* what is left, `--` taken away; never NULL */
} Options;

void options_clear(Options *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, options_clear)

/* Reads the `groups` and the command's `own` entries (or NULL), and fills in the defaults.
 * Arguments are refused unless the command declares some. --help prints and exits. */
bool options_parse(Options *options, const Subcommand *command, OptionGroups groups,
                   const GOptionEntry *own, char **argv, GError **error);
