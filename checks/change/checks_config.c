#include "checks/change/checks_config.h"

#include "checks/change/change.h"
#include "checks/change/control_files.h"
#include "checks/change/settings_edit.h"
#include "checks/change/workflow_edit.h"
#include "checks/lint/linters/linter.h"
#include "checks/project/command_line.h"
#include "checks/project/managers/manager.h"
#include "checks/project/path_kind.h"
#include "checks/tests/runners/runner.h"
#include "gate/base/glob.h"
#include "gate/base/path.h"
#include "gate/base/regex.h"

/* A decision about one version of the file must not hold for the next. */
static void identify(Finding *finding, const ChangedFile *file)
{
    finding_identify(finding, STRINGS(file->path, file->after.id.hex));
}

static bool is_policy(const CheckInput *input, const char *path)
{
    return text_equal(path, json_get_text(input->arguments, "policy_path")) ||
           strings_contain(STRINGS(".gate.yml", ".gate.yaml"), path);
}

static bool starts_file(const CommandLine *line, const char *dir, const char *path,
                        const GRegex *interpreters)
{
    FOR_EACH(const SimpleCommand, command, line->commands) {
        size_t at = command->program;
        if (regex_finds(interpreters, command_word(command, at))) {
            while (regex_finds(REGEX("^-(?!m$)"), command_word(command, ++at)))
                continue;
        }
        g_autofree char *word = shell_unquote(command_word(command, at) ?: "");
        g_autofree char *script = path_join(dir ?: ".", word);
        if (word[0] != '/' && text_equal(script, path))
            return true;
    }
    return false;
}

/* Whether a line starts this file as a program, directly or through one of the `interpreters`. */
static bool runs_script(const char *text, const char *dir, const char *path,
                        const GRegex *interpreters)
{
    if (strstr(text, path_name(path)) == NULL)
        return false;
    /* What is substituted, or is quoted for `sh -c` or `eval`, is looked at as lines of its own. */
    g_autofree char *opened =
        regex_replace(REGEX("[$<]\\(|`|(?:\\s-\\w*c|\\beval)\\s++['\"]"), text, "\n");
    g_autofree char *unquoted = regex_remove(REGEX("[()'\"]"), opened);
    g_autoptr(CommandLine) line = command_line_parse(text);
    g_autoptr(CommandLine) inner = command_line_parse(unquoted);
    return line->has_errors || starts_file(line, dir, path, interpreters) ||
           starts_file(inner, dir, path, interpreters);
}

/* A linter has no tests to be named on its command line, so any script there is the linter. */
static bool is_lint_script(const LintCommand *lint, const char *path)
{
    return runs_script(lint->run, lint->dir, path,
                       REGEX("^((ba)?sh|python[\\d.]*|node|ruby|perl)$"));
}

/* Where there is a report, a script that runs fewer tests shows as tests that are gone. */
static bool is_trusted_test_script(const TestSuite *suite, const char *path)
{
    bool reports = suite->format == TEST_FORMAT_TAP || strstr(suite->run, "{report}") != NULL;
    return !reports && runs_script(suite->run, suite->dir, path, REGEX("^(ba)?sh$"));
}

static const char *control_kind(const CheckInput *input, const TreeFile *file)
{
    if (file->mode == FILE_ABSENT)
        return NULL;
    if (is_policy(input, file->path))
        return "The policy";
    for (const ControlFiles *row = control_files; row->what != NULL; row++) {
        if (glob_match_paths(row->paths, file->path))
            return row->what;
    }
    /* These come first on a command's path. */
    FOR_EACH_STRING(folder, managers_program_folders()) {
        for (const char *at = file->path; (at = strstr(at, folder)) != NULL; at++) {
            if ((at == file->path || at[-1] == '/') && at[strlen(folder)] == '/')
                return "An installed program";
        }
    }
    FOR_EACH(const LintCommand, lint, input->policy->lint) {
        if (is_lint_script(lint, file->path))
            return "A script that the policy runs as a linter";
    }
    FOR_EACH(const TestSuite, suite, input->policy->test) {
        if (is_trusted_test_script(suite, file->path))
            return "The script that runs the tests";
    }
    return NULL;
}

/* Once merged, a policy that does not parse leaves every later change without a verdict. */
static void validate_policy(const CheckInput *input, const Blob *file, Finding *finding)
{
    g_autoptr(GError) why = NULL;
    g_autoptr(Policy) policy = policy_parse(file, input->policy->known_rules, &why);
    if (policy != NULL) {
        text_set(&finding->remedy, "It applies from the next change on. Check that it lets "
                                   "nothing through by mistake.");
        return;
    }
    text_setf(&finding->message, "The new policy is not valid: %s", why->message);
    text_set(&finding->remedy, "Fix it before merging, or gate can judge no later change. "
                               "`gate policy FILE` checks it.");
}

bool checks_config_control(const CheckInput *input, const ChangedFile *file, const Edit *edit,
                           FindingList *findings)
{
    const char *kind = control_kind(input, &file->after);
    bool is_new_policy = file->after.mode != FILE_ABSENT && is_policy(input, file->after.path);
    if (kind == NULL && (kind = control_kind(input, &file->before)) == NULL)
        return false;
    unsigned line = 0;
    if (edit != NULL && !is_new_policy && workflow_edit_is_harmless(edit, findings, &line))
        return true;
    g_autofree char *how = edit_describe(file);
    Finding *finding =
        finding_add(findings, RULE_CHECKS_CONFIG, SEVERITY_MEDIUM, "%s %s", kind, how);
    finding_place(finding, file->path, 0);
    identify(finding, file);
    if (edit != NULL)
        edit_show(edit, line, finding);
    if (edit != NULL && is_new_policy)
        validate_policy(input, edit->after, finding);
    return true;
}

static bool holds_settings(const SettingsFile *row, const TreeFile *file)
{
    return file->mode != FILE_ABSENT && settings_file_matches(row, file->path) &&
           !path_is_fixture(file->path);
}

static SettingsEdit *find_edit(const SettingsFile *row, const Edit *edit)
{
    const ChangedFile *file = edit->file;
    const Blob *before = holds_settings(row, &file->before) ? edit->before : NULL;
    const Blob *after = holds_settings(row, &file->after) ? edit->after : NULL;
    if ((before == NULL && after == NULL) ||
        (row->role == SETTINGS_MANIFEST && edit_is_in_place(file)))
        return NULL;
    /* A link shows us a path, and the tool the settings that are there. */
    if (after != NULL && file->after.mode == FILE_LINK)
        return g_new0(SettingsEdit, 1);
    if (edit_is_in_place(file))
        return object_id_equal(&file->before.id, &file->after.id)
                   ? NULL
                   : settings_edit_find(row, before, after);
    /* Settings that move apply to other files. */
    SettingsEdit *gone = before != NULL ? settings_edit_find(row, before, NULL) : NULL;
    return gone != NULL || after == NULL ? gone : settings_edit_find(row, NULL, after);
}

static bool check_row(const char *tool, const SettingsFile *row, const Edit *edit,
                      FindingList *findings)
{
    g_autoptr(SettingsEdit) found = find_edit(row, edit);
    if (found == NULL)
        return false;
    g_autofree char *how = edit_describe(edit->file);
    Finding *finding = finding_add(findings, RULE_CHECKS_CONFIG, SEVERITY_MEDIUM,
                                   "A file with settings for `%s` %s", tool, how);
    if (edit_is_in_place(edit->file) && found->key != NULL)
        text_setf(&finding->message, "The setting `%s` of `%s` changes", found->key, tool);
    else if (edit_is_in_place(edit->file) && row->passages != NULL)
        text_setf(&finding->message, "What `%s` checks is changed here", tool);
    else if (edit_is_in_place(edit->file) && row->parts != NULL)
        text_set(&finding->message, "A file that can hold the settings of checks is edited, and "
                                    "gate cannot parse it");
    edit_show(edit, found->line, finding);
    identify(finding, edit->file);
    return true;
}

bool checks_config_settings(const Edit *edit, FindingList *findings)
{
    for (const Linter *linter = linters; linter->name != NULL; linter++) {
        for (const SettingsFile *row = linter->settings; row->file != NULL; row++) {
            if (check_row(linter->name, row, edit, findings))
                return true;
        }
    }
    for (const SettingsFile *row = test_settings(); row->file != NULL; row++) {
        bool needs_review = row->role != SETTINGS_TEST_DATA && row->role != SETTINGS_MEMBERS;
        if (needs_review && check_row(row->tool, row, edit, findings))
            return true;
    }
    return false;
}
