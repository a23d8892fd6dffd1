#include "checks/ci/commands/arguments.h"

#include "checks/lint/linters/invocation.h"
#include "gate/base/regex.h"

/* For the tools that match, options that do not bear on the result: those that take a value, those
 * that may, and those that take none. */
static const struct {
    const char *tools, *valued, *optional, *flags;
} idle_options[] = {
    {"",
     "^--(reporters?|reporter-options?|output-?[fF]\\w+|(error-)?format|cache-\\w+|shard|"
     "max-?[wW]orkers|verbosity|jobs|test-reporter\\S*|test-threads)$",
     NULL,
     "^(-v+|--verbose|-q+|--quiet|--silent|--(no-)?colou?rs?|--ci|--(no-)?cache|--no-progress|"
     "--(experimental-test-)?coverage([.A-Z]\\S*)?|--(no-)?(ansi|interaction)|--statistics|--count|"
     "--show-[\\w-]+|--diff|--bail|--no-fail-fast|--?failfast|--timing)$"},
    {"^pytest$",
     "^(--(cov-(report|config|fail-under|context)|junit-?xml|junit-prefix|basetemp|durations|tb|"
     "color|numprocesses|dist|maxfail|html|splits|group)|-n|-r)$",
     "^--cov$", "^(-[vsxlq]*(r[a-zA-Z]+)?|-n\\w+|--(no-)?cov[\\w-]*|--showlocals)$"},
    {"^(django|unittest)$", "^(--testrunner|-v)$", "^--parallel$",
     "^(--no-?input|-v\\d|-b|--buffer)$"},
    {"^(jest|vitest|mocha|ava|node-tap)$", "^-R$", NULL, "^(--run|--(no-)?watch(All)?|--tap)$"},
    {"^go$", "^-(coverprofile|covermode|coverpkg|count|p|parallel)$", NULL,
     "^--?(cover|json|race)$"},
    {"^(cargo|clippy|rustfmt)$", "^(--color|-j)$", NULL,
     "^--(locked|frozen|offline|no-?capture|show-output)$"},
    {"^phpunit$", "^--(coverage-(clover|cobertura|html|xml|php)|log-junit)$", NULL,
     "^--(coverage-text|no-coverage|testdox)$"},
    {"^(rspec|rubocop|bats)$", "^(--out|--formatter|-f)$", NULL,
     "^(--tap|-t|--parallel|--force-colou?r|--print-output-on-failure)$"},
    {"^(maven|gradle)$", "^(--file|-f|--console|-T)$", NULL,
     "^(-[BXeVUo]|-ntp|clean|--(batch-mode|errors|no-transfer-progress|no-daemon|info|stacktrace|"
     "scan|continue|offline))$"},
    {"^(ctest|meson|make)$", "^(-C|--test-dir|--build-config)$", "^(-j|--parallel)$",
     "^(-V+|-j\\d+|--output-on-failure|--print-errorlogs|V=1|VERBOSE=1)$"},
};

/* How many words, from an option on, do not bear on the result. */
static size_t count_idle(const char *tool, Strings words)
{
    g_autofree char *name = regex_remove(REGEX("^-[^=]*+\\K=.*"), words[0]);
    bool has_value = !text_equal(name, words[0]);
    bool may_be_value = !has_value && words[1] != NULL && words[1][0] != '-';
    for (size_t i = G_N_ELEMENTS(idle_options); i-- > 0;) {
        if (!pattern_finds(idle_options[i].tools, tool))
            continue;
        /* A lone `-v` takes a level in Django, and none in unittest. */
        bool takes_next = may_be_value && (!text_equal(name, "-v") || g_ascii_isdigit(*words[1]));
        if (pattern_finds(idle_options[i].valued, name) ||
            (idle_options[i].optional != NULL && pattern_finds(idle_options[i].optional, name)))
            return 1 + takes_next;
        if (pattern_finds(idle_options[i].flags, name))
            return 1;
    }
    return 0;
}

static GStrv linter_words(const CiCommand *command)
{
    g_auto(GStrv) words = invocation_arguments(command->linter, command->text);
    g_autoptr(GStrvBuilder) quoted = g_strv_builder_new();
    FOR_EACH_STRING(word, words) {
        g_autofree char *text = text_shell_word(word);
        if (!text_equal(word, "{files}"))
            g_strv_builder_add(quoted, text);
    }
    return g_strv_builder_end(quoted);
}

GStrv ci_arguments(const CiCommand *command)
{
    g_auto(GStrv) words = command->invocation != NULL ? g_strdupv(command->invocation->arguments)
                          : command->linter != NULL   ? linter_words(command)
                                                      : g_new0(char *, 1);
    g_autoptr(GPtrArray) kept = paths_new();
    for (size_t i = 0, idle; words[i] != NULL; i += MAX(idle, 1)) {
        if ((idle = count_idle(command->tool, (Strings)words + i)) == 0)
            g_ptr_array_add(kept, g_strdup(words[i]));
    }
    if (text_equal(list_at(kept, kept->len - 1), "--"))
        g_ptr_array_set_size(kept, (int)kept->len - 1);
    g_ptr_array_add(kept, NULL);
    return (GStrv)g_ptr_array_free(g_steal_pointer(&kept), false);
}

/* What a tool does anyway when gate runs it. */
static bool is_implied(const CiCommand *command, const char *word)
{
    if (command->linter != NULL)
        return regex_finds(REGEX("^(\\./?|\\./\\.\\.\\.|--|-[ldcw]|--(check(-only)?|all|write|fix|"
                                 "list-different|dry-run|Werror|noEmit|exit-non-zero-on-fix))$"),
                           word);
    return regex_finds(REGEX("^(run|discover|--|--all|--workspace)$"), word) ||
           (text_equal(word, ".") && !text_equal(command->tool, "go"));
}

char *ci_arguments_beyond(const CiCommand *command, const CiCommand *other)
{
    g_auto(GStrv) own = ci_arguments(command);
    g_auto(GStrv) others = ci_arguments(other);
    g_autoptr(GPtrArray) beyond = g_ptr_array_new();
    FOR_EACH_STRING(word, own) {
        if (!is_implied(command, word) && !strings_contain((Strings)others, word))
            g_ptr_array_add(beyond, (char *)word);
    }
    return list_join(beyond, " ");
}

/* A threshold needs a plugin and the whole suite. Go's race detector needs a C compiler, and builds
 * the standard library again. */
char *ci_dropped_check(const CiCommand *command, const CiCommand *other)
{
    if (command->invocation == NULL || other->invocation == NULL)
        return NULL;
    FOR_EACH_STRING(word, command->invocation->arguments) {
        if (regex_finds(REGEX("^(--?race$|--cov-fail-under|--coverage[.A-Z]\\S*hreshold)"), word) &&
            !strings_contain((Strings)other->invocation->arguments, word))
            return g_strdup(word);
    }
    return NULL;
}

bool ci_commands_agree(const CiCommand *one, const CiCommand *other)
{
    if (!text_equal(one->tool, other->tool) || !text_equal(one->dir, other->dir))
        return false;
    g_autofree char *more = ci_arguments_beyond(one, other);
    g_autofree char *less = ci_arguments_beyond(other, one);
    return *more == '\0' && *less == '\0';
}
