#include "gate/cli/options.h"

#include <stdio.h>
#include <stdlib.h>

#include "gate/core/variant.h"

enum { JOBS_LIMIT = 256, SHARD_LIMIT = 1024 };

/* Options that are given as text and kept in another form. */
typedef struct {
    GStrv only;
    char *shard, *format;
    gboolean help;
} RawOptions;

static void raw_options_clear(RawOptions *raw)
{
    g_strfreev(raw->only);
    g_free(raw->shard);
    g_free(raw->format);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RawOptions, raw_options_clear)

/* Every text is read as a file name, which GLib passes on unconverted whatever the locale. */
#define TEXT(name, slot, value, help)                                                              \
    {                                                                                              \
        name, 0, 0, G_OPTION_ARG_FILENAME, slot, help, value                                       \
    }
#define NUMBER(name, slot, help)                                                                   \
    {                                                                                              \
        name, 0, 0, G_OPTION_ARG_INT, slot, help, "N"                                              \
    }
#define FLAG(name, slot, help)                                                                     \
    {                                                                                              \
        name, 0, 0, G_OPTION_ARG_NONE, slot, help, NULL                                            \
    }

static bool has_entry(const GOptionEntry *entries, const char *name)
{
    while (entries != NULL && entries->long_name != NULL && !text_equal(entries->long_name, name))
        entries++;
    return entries != NULL && entries->long_name != NULL;
}

/* A command's `own` entry takes the place of a shared one with its name. */
static void add_entries(GOptionContext *context, OptionGroups groups, const GOptionEntry *own,
                        Options *options, RawOptions *raw)
{
    const struct {
        OptionGroups group;
        GOptionEntry entry;
    } table[] = {
        {OPTIONS_REPOSITORY,
         TEXT("repo", &options->repo, "PATH|URL", "The repository; never written to (default: .)")},
        {OPTIONS_CHANGE, TEXT("base", &options->base, "REV",
                              "What the change goes into (default: the default branch)")},
        {OPTIONS_REPOSITORY,
         TEXT("head", &options->head, "REV", "The commit to look at (default: HEAD)")},
        {OPTIONS_CHANGE, NUMBER("pr", &options->pr, "Take both sides from this pull request")},
        {OPTIONS_CHANGE, FLAG("worktree", &options->worktree,
                              "The head is the working tree, uncommitted work included")},
        {OPTIONS_POLICY,
         TEXT("policy", &options->policy, "FILE", "Use this policy, which you trust")},
        {OPTIONS_POLICY, TEXT("policy-path", &options->policy_path, "PATH",
                              "The policy's path at the base (default: .gate.yml)")},
        {OPTIONS_STAGES,
         {"only", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &raw->only,
          "Run just these of lint, secrets, sca, focused, broad", "STAGE,..."}},
        {OPTIONS_STAGES,
         NUMBER("jobs", &options->jobs, "Sandboxes at once (default: the core count)")},
        {OPTIONS_TESTS, FLAG("keep-going", &options->keep_going,
                             "Run the broad tests even after a focused test broke")},
        {OPTIONS_TESTS, TEXT("shard", &raw->shard, "I/N", "Run this machine's part of the tests")},
        {OPTIONS_TESTS, TEXT("seed", &options->seed, "N",
                             "The value of GATE_SEED for commands (default: a new one)")},
        {OPTIONS_TESTS, TEXT("prompt", &options->prompt, "FILE",
                             "Keep the prompt behind the change in the evidence")},
        {OPTIONS_ADVISORIES, TEXT("advisories", &options->advisories, "DIR",
                                  "The advisory index; given, nothing else is asked")},
        {OPTIONS_FORMAT,
         TEXT("format", &raw->format, "FORMAT", "text, json, markdown or sarif (default: text)")},
        {OPTIONS_DATA_FORMAT,
         TEXT("format", &raw->format, "FORMAT", "text or json (default: text)")},
        {OPTIONS_OUT, TEXT("out", &options->out, "DIR", "Keep the evidence in this folder")},
        {OPTIONS_POST, FLAG("post", &options->post,
                            "Post the comment and the status, with GATE_TOKEN or GITHUB_TOKEN")},
        {OPTIONS_VARIANT, TEXT("variant", &options->variant, "NAME",
                               "This job of a matrix; it posts the status gate/NAME")},
        {OPTIONS_VARIANT, NUMBER("variants", &options->variants,
                                 "The matrix's jobs, all of which the status gate waits for")},
        {OPTIONS_FORGE, TEXT("forge", &options->forge, "NAME",
                             "github, gitea or gitlab (default: from the CI environment)")},
        {OPTIONS_FORGE, TEXT("api-url", &options->api_url, "URL", "The forge's API")},
        {OPTIONS_FORGE,
         TEXT("project", &options->project, "OWNER/NAME", "The repository on the forge")},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(table); i++) {
        const GOptionEntry entries[] = {table[i].entry, G_OPTION_ENTRY_NULL};
        if ((groups & table[i].group) != 0 && !has_entry(own, entries->long_name))
            g_option_context_add_main_entries(context, entries, NULL);
    }
}

static bool read_stages(Options *options, GStrv only, GError **error)
{
    options->only_given = only != NULL;
    g_autofree char *joined = g_strjoinv(",", only != NULL ? only : (GStrv)stage_names);
    g_auto(GStrv) names = g_strsplit_set(joined, ", ", -1);
    bool any = false;
    FOR_EACH_STRING(name, names) {
        int stage = vocabulary_find(stage_names, name);
        if (stage < 0 && !text_empty(name))
            return fail(error, GATE_ERROR_INPUT, "--only: unknown stage `%s`; did you mean `%s`?",
                        name, text_nearest(name, stage_names));
        if (stage >= 0)
            any = options->selected[stage] = true;
    }
    return any || fail(error, GATE_ERROR_INPUT, "--only names no stage; try --only lint,secrets");
}

static bool read_shard(Options *options, const char *shard, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(shard != NULL ? shard : "1/1", "/", -1);
    guint64 index = 0;
    guint64 count = 0;
    if (g_strv_length(parts) != 2 ||
        !g_ascii_string_to_unsigned(g_strstrip(parts[1]), 10, 1, SHARD_LIMIT, &count, NULL) ||
        !g_ascii_string_to_unsigned(g_strstrip(parts[0]), 10, 1, count, &index, NULL))
        return fail(error, GATE_ERROR_INPUT,
                    "--shard takes I/N, such as 2/4, with I from 1 to N and N up to %d",
                    SHARD_LIMIT);
    options->shard_index = index;
    options->shard_count = count;
    return true;
}

static bool read_format(Options *options, OptionGroups groups, const char *format, GError **error)
{
    Strings names = (groups & OPTIONS_FORMAT) != 0 ? STRINGS("text", "json", "markdown", "sarif")
                                                   : STRINGS("text", "json");
    int index = vocabulary_find(names, format != NULL ? format : names[FORMAT_TEXT]);
    options->format = MAX(index, 0);
    return index >= 0 ||
           fail(error, GATE_ERROR_INPUT, "--format: unknown format `%s`; did you mean `%s`?",
                format, text_nearest(format, names));
}

static bool check_values(const Options *options, GError **error)
{
    if (options->jobs < 1 || options->jobs > JOBS_LIMIT)
        return fail(error, GATE_ERROR_INPUT, "--jobs takes a number from 1 to %d", JOBS_LIMIT);
    if (options->pr < 0)
        return fail(error, GATE_ERROR_INPUT, "--pr takes the number of a pull request");
    if (options->seed != NULL &&
        !g_ascii_string_to_unsigned(options->seed, 10, 0, G_MAXUINT32, NULL, NULL))
        return fail(error, GATE_ERROR_INPUT, "--seed takes a number from 0 to %u", G_MAXUINT32);
    if (options->policy != NULL && options->policy_path != NULL)
        return fail(error, GATE_ERROR_INPUT, "give --policy or --policy-path, not both");
    if (options->worktree && (options->head != NULL || options->pr != 0 || options->post))
        return fail(error, GATE_ERROR_INPUT,
                    "--worktree judges work that is not committed, so it cannot go with --head, "
                    "--pr or --post");
    if (options->variant == NULL && options->variants != 0)
        return fail(error, GATE_ERROR_INPUT, "--variants needs --variant, the name of this job");
    return options->variant == NULL || variant_check(options->variant, options->variants, error);
}

static bool take_arguments(Options *options, const Subcommand *command, GStrv left, GError **error)
{
    g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();
    bool separated = false;
    FOR_EACH_STRING(argument, left + 1) {
        if (!separated && text_equal(argument, "--"))
            separated = true;
        else
            g_strv_builder_add(arguments, argument);
    }
    options->arguments = g_strv_builder_end(arguments);
    return command->arguments != NULL || options->arguments[0] == NULL ||
           fail(error, GATE_ERROR_INPUT, "unexpected argument `%s`; see `gate %s --help`",
                options->arguments[0], command->name);
}

static void print_help(GOptionContext *context, const Subcommand *command)
{
    g_autofree char *help = g_option_context_get_help(context, TRUE, NULL);
    const char *listed = strstr(help, "\n  -");
    printf("%s\n\nUsage: gate %s [OPTION...]%s%s\n\nOptions:%s", command->summary, command->name,
           command->arguments != NULL ? " " : "",
           command->arguments != NULL ? command->arguments : "", listed);
    printf("Examples:\n%s%s", command->examples,
           g_str_has_suffix(command->examples, "\n") ? "" : "\n");
}

bool options_parse(Options *options, const Subcommand *command, OptionGroups groups,
                   const GOptionEntry *own, char **argv, GError **error)
{
    *options = (Options){.jobs = (int)MIN(g_get_num_processors(), JOBS_LIMIT)};
    g_auto(RawOptions) raw = {0};
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_help_enabled(context, FALSE);
    if (own != NULL)
        g_option_context_add_main_entries(context, own, NULL);
    add_entries(context, groups, own, options, &raw);
    const GOptionEntry help[] = {{"help", 'h', 0, G_OPTION_ARG_NONE, &raw.help, "Show this help"},
                                 G_OPTION_ENTRY_NULL};
    g_option_context_add_main_entries(context, help, NULL);

    g_auto(GStrv) left = g_strdupv(argv);
    g_autoptr(GError) why = NULL;
    if (!g_option_context_parse_strv(context, &left, &why))
        return fail(error, GATE_ERROR_INPUT, "%s; see `gate %s --help`", why->message,
                    command->name);
    if (raw.help) {
        print_help(context, command);
        exit(EXIT_PASS);
    }
    return take_arguments(options, command, left, error) && read_stages(options, raw.only, error) &&
           read_shard(options, raw.shard, error) &&
           read_format(options, groups, raw.format, error) && check_values(options, error);
}

void options_clear(Options *options)
{
    char *const texts[] = {options->repo,   options->base,       options->head,
                           options->policy, options->seed,       options->policy_path,
                           options->prompt, options->advisories, options->out,
                           options->forge,  options->api_url,    options->project,
                           options->variant};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
    g_strfreev(options->arguments);
}
