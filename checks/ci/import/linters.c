/* The policy's `lint`: what the CI runs and detection does not, or not in that way. */
#include "checks/ci/commands/arguments.h"
#include "checks/ci/import/draft.h"
#include "checks/lint/plan/plan.h"
#include "gate/base/regex.h"

enum { ADDED_LIMIT = 12 };

bool ci_setup_brings_linter(const Project *project, const CiCommand *command)
{
    g_autofree char *text = ci_without_launchers(project, command->dir, command->text);
    g_autofree char *program =
        regex_capture(REGEX("^(?:bundle exec |python3 -m |php )?(?:\\S*/)?([\\w.-]++)"), text);
    /* These come with the language. */
    return strings_contain(STRINGS("go", "gofmt", "cargo"), program) ||
           ci_setup_brings(project, command->dir, text_equal(program, "tsc") ? "typescript" : program ?: "");
}

static char *write_command(const Project *project, const CiCommand *command)
{
    g_autofree char *text = ci_without_launchers(project, command->dir, command->text);
    /* No other program is there to turn these formats into annotations. */
    return regex_remove(REGEX(" --(?:output-|error-)?format[= ](?:github|checkstyle)\\S*+"), text);
}

/* A tool that gate cannot read only passes or fails, so all that it needs must be there. */
static bool can_stand_alone(const Project *project, const CiEntry *entry, const CiCommand *command)
{
    return command->linter != NULL ||
           (ci_setup_brings_linter(project, command) &&
            ci_entry_count(entry, CI_OTHER, command) + ci_entry_count(entry, CI_BUILD, command) ==
                0 &&
            !regex_finds(REGEX("^(make|npm|pnpm|yarn|bun|composer)\\b| --(write|fix)\\b"),
                         command->text));
}

/* A listed linter takes the place of the detected one. */
static bool displaces(const GPtrArray *added, const CiCommand *own)
{
    FOR_EACH(const CiCommand, other, added) {
        if (own->linter != NULL && other->linter == own->linter && text_equal(other->dir, own->dir))
            return true;
    }
    return false;
}

/* Detected, it would hold nothing once the job that calls it is dropped. */
static bool needs_caller(const Linter *linter)
{
    return linter_is_formatter(linter) && linter->callers != NULL;
}

static bool is_wanted(const CiDraft *draft, const GPtrArray *added, const CiCommand *command)
{
    const CiCommand *own = gate_commands_find(draft->detected, command);
    if (own != NULL && (command->linter == NULL || ci_commands_agree(own, command)) &&
        !displaces(added, own) && !needs_caller(command->linter))
        return false;
    FOR_EACH(const CiCommand, other, added) {
        if (command->linter != NULL ? ci_commands_agree(other, command)
                                    : text_equal(other->text, command->text))
            return false;
    }
    return added->len < ADDED_LIMIT;
}

/* It is required only if detection would have required it. */
static void add_linter(CiDraft *draft, const CiCommand *command)
{
    const CiCommand *own = gate_commands_find(draft->detected, command);
    g_autofree char *text = write_command(&draft->survey->project, command);
    json_t *list = json_array_at(draft->policy, "lint");
    if (json_array_size(list) == 0)
        json_array_append_new(list, ci_policy_command(LINT_DETECTED, "."));
    json_t *described = ci_policy_command(text, command->dir);
    json_put_text(described, "format", command->linter != NULL ? NULL : "exit");
    if (own == NULL || own->is_optional)
        json_put_bool(described, "optional", true);
    json_array_append_new(list, described);
    json_array_append_new(draft->stricter,
                          json_sprintf("`%s` can block, in examples and documentation too", text));
}

static void add_wanted(CiDraft *draft, GPtrArray *added)
{
    FOR_EACH(const CiEntry, entry, draft->survey->entries) {
        FOR_EACH(const CiCommand, command, entry->is_preview ? NULL : entry->commands) {
            if (command->kind != CI_LINT || command->obstacle != NULL ||
                strstr(command->text, "cargo +") != NULL || !is_wanted(draft, added, command) ||
                !can_stand_alone(&draft->survey->project, entry, command))
                continue;
            g_ptr_array_add(added, (void *)command);
            add_linter(draft, command);
        }
    }
}

void ci_draft_linters(CiDraft *draft)
{
    g_autoptr(GPtrArray) added = g_ptr_array_new();
    add_wanted(draft, added);
    /* Again, for those that detection covered until a later one displaced it. */
    add_wanted(draft, added);
}
