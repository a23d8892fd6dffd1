#include "checks/change/checks_config.h"

#include "checks/change/change.h"
#include "checks/change/control_files.h"
#include "checks/change/reach/tool_settings.h"
#include "checks/change/settings_edit.h"
#include "checks/change/workflow_edit.h"
#include "checks/project/managers/manager.h"
#include "checks/project/path_kind.h"
#include "gate/base/glob.h"
#include "gate/base/path.h"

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
    const ChangedFile *file = edit->file;
    if (!tool_settings_may_be_in(file->path) &&
        (file->before.mode == FILE_ABSENT || !tool_settings_may_be_in(file->before.path)))
        return false;
    for (const ToolSettings *found = tool_settings(); found->row != NULL; found++) {
        if (check_row(found->tool, found->row, edit, findings))
            return true;
    }
    return false;
}

static void check_under_name(const CheckInput *input, const ChangedFile *file, const Edit *edit,
                             char *name, FindingList *findings)
{
    /* To whoever opens the link, a file that moves away is deleted. */
    bool stays = file->after.mode != FILE_ABSENT &&
                 (file->before.mode == FILE_ABSENT || edit_is_in_place(file));
    const ChangedFile linked = {name,
                                {name, file->before.id, file->before.mode},
                                {name, file->after.id, stays ? file->after.mode : FILE_ABSENT}};
    if (edit == NULL) {
        checks_config_control(input, &linked, NULL, findings);
        return;
    }
    Blob before = {name, edit->before->bytes, edit->before->size};
    Blob after = {name, edit->after->bytes, edit->after->size};
    const Edit seen = {&linked, &before, &after, edit->hunks};
    if (!checks_config_control(input, &linked, &seen, findings))
        checks_config_settings(&seen, findings);
}

bool checks_config_linked(const CheckInput *input, const LinkNames *links, const ChangedFile *file,
                          const Edit *edit, FindingList *findings)
{
    guint first = findings->len;
    g_autoptr(GPtrArray) names =
        link_names_of(links, file->before.mode != FILE_ABSENT ? file->before.path : file->path);
    FOR_EACH(char, name, names) {
        check_under_name(input, file, edit, name, findings);
        for (guint i = first; i < findings->len; i++) {
            Finding *finding = findings->pdata[i];
            text_setf(&finding->message, "%s (`%s` links to this file)", finding->message, name);
            finding_place(finding, file->path, finding->line);
        }
        if (findings->len > first)
            return true;
    }
    return false;
}

void checks_config_reached(const Reach *reach, const ChangedFile *file, const Edit *edit,
                           FindingList *findings)
{
    const Reached *reached = reach_lookup(reach, file->path);
    if (reached == NULL && (reached = reach_lookup(reach, file->before.path)) == NULL)
        return;
    if (reached->how != REACHED_SCRIPT && reached->how != REACHED_PART && edit != NULL &&
        edit_is_in_place(file) && tree_file_is_regular(&file->after)) {
        g_autoptr(SettingsEdit) found =
            settings_edit_find(&(SettingsFile){0}, edit->before, edit->after);
        if (found == NULL)
            return;
    }
    g_autofree char *how = reached->how == REACHED_PART ? g_strdup("changes") : edit_describe(file);
    Finding *finding =
        finding_add(findings, RULE_CHECKS_CONFIG, SEVERITY_MEDIUM, "%s %s", reached->what, how);
    finding_place(finding, file->path, 0);
    identify(finding, file);
    if (edit != NULL)
        edit_show(edit, reached->line, finding);
}
