/* What gate's job must install for its runners and linters. */
#include "checks/ci/files/document.h"
#include "checks/ci/import/draft.h"
#include "gate/base/regex.h"

#define GOLANGCI_LINT "golangci/golangci-lint-action@ba0d7d2ec06a0ea1cb5fa41b2e4a3ab91d21278a"

/* Tools that no package manager of a project brings. */
static const struct {
    const char *tool, *package;
} system_packages[] = {{"bats", "bats"},
                       {"meson", "meson"},
                       {"cppcheck", "cppcheck"},
                       {"clang-tidy", "clang-tidy"},
                       {"clang-format", "clang-format"},
                       {"shellcheck", "shellcheck"}};

static bool has_step_for(const json_t *steps, const char *word)
{
    FOR_EACH_ITEM(step, steps) {
        if (strstr(json_get_text(step, "uses") ?: "", word) != NULL)
            return true;
    }
    return false;
}

static void add_tools(CiDraft *draft, const GateCommands *own)
{
    json_t *steps = json_array_at(draft->job, "steps");
    FOR_EACH(const CiCommand, command, own->commands) {
        for (size_t i = 0; i < G_N_ELEMENTS(system_packages); i++) {
            if (text_equal(system_packages[i].tool, command->tool) &&
                !has_step_for(steps, command->tool))
                ci_list_add(json_array_at(draft->job, "packages"), system_packages[i].package);
        }
        if (command->kind == CI_LINT && g_str_has_prefix(command->text, "cargo "))
            ci_list_add(json_array_at(draft->job, "components"),
                        text_equal(command->tool, "clippy") ? "clippy" : "rustfmt");
        if (strings_contain(STRINGS("rspec", "minitest"), command->tool) && draft->has_actions &&
            !has_step_for(steps, "setup-ruby")) {
            ci_list_add(json_array_at(draft->job, "packages"), "ruby-bundler");
            ci_list_add(json_array_at(draft->job, "packages"), "ruby-dev");
        }
    }
}

/* A linter that the CI installs by its name or through its action runs none of the project's code
 * as it is installed. */
static void add_linter_installs(CiDraft *draft, const GateCommands *own, const CiCommand *command)
{
    json_t *steps = json_array_at(draft->job, "steps");
    const char *version = json_get_text(command->step->with, "version") ?: "latest";
    if (text_equal(command->text, "golangci/golangci-lint-action") && draft->has_actions &&
        !has_step_for(steps, "golangci-lint") &&
        regex_finds(REGEX("^(latest|v2[\\d.]*+)\\z"), version))
        json_array_append_new(steps, json_pack("{ss s{ss sb}}", "uses", GOLANGCI_LINT, "with",
                                               "version", version, "install-only", true));
    bool can_install = command->kind == CI_INSTALL && command->obstacle == NULL &&
                       has_step_for(steps, "setup-python");
    FOR_EACH_STRING(package, can_install ? command->packages : NULL) {
        g_autofree char *word = text_shell_word(package);
        FOR_EACH(const CiCommand, linter, own->commands) {
            if (linter->kind == CI_LINT && g_str_has_prefix(package, linter->tool) &&
                !(linter->linter != NULL && linter->linter->follows_imports) &&
                !ci_setup_brings_linter(&draft->survey->project, linter)) {
                ci_list_add(json_array_at(draft->job, "linters"), word);
                ci_draft_carry(draft, command, "gate's job installs these linters");
            }
        }
    }
}

bool ci_draft_installs(const CiDraft *draft, const CiCommand *linter)
{
    g_autofree char *all = ci_join(draft->job, " ");
    g_autofree char *program = g_strndup(linter->text, strcspn(linter->text, " "));
    return strstr(all, linter->tool) != NULL || strstr(all, program) != NULL ||
           ci_setup_brings_linter(&draft->survey->project, linter);
}

void ci_draft_tools(CiDraft *draft, const GateCommands *own)
{
    add_tools(draft, own);
    FOR_EACH(const CiEntry, entry, draft->choice.models) {
        FOR_EACH(const CiCommand, command, entry->commands)
            add_linter_installs(draft, own, command);
    }
}
