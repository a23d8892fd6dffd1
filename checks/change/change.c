#include "checks/change/change.h"

#include "checks/change/added_suppressions.h"
#include "checks/change/agent_files.h"
#include "checks/change/api/api.h"
#include "checks/change/checks_config.h"
#include "checks/change/executable.h"
#include "checks/change/parses.h"
#include "checks/change/ruff_rules.h"
#include "checks/change/submodules.h"
#include "checks/change/unresolved/unresolved.h"
#include "checks/project/generated.h"
#include "gate/base/glob.h"
#include "gate/base/path.h"
#include "gate/base/regex.h"
#include "gate/core/finding_group.h"
#include "gate/git/tree.h"

enum { SHEBANG_LIMIT = 256 };

typedef struct {
    const CheckInput *input;
    FindingList *findings;
    json_t *exempt, *settings, *scripts; /* lists of paths */
    const LinkNames *links;
    const Reach *reach;
    guint64 lines, files; /* that a reviewer has to read */
} ChangeCheck;

static void check_sensitive(const ChangeCheck *check, const ChangedFile *file)
{
    Strings globs = check->input->policy->paths.review;
    if (!glob_match_paths(globs, file->path) &&
        (file->before.mode == FILE_ABSENT || !glob_match_paths(globs, file->before.path)))
        return;
    g_autofree char *how = edit_describe(file);
    Finding *finding = finding_add(check->findings, RULE_SENSITIVE_PATH, SEVERITY_MEDIUM,
                                   "A file under `paths.review` %s", how);
    finding_place(finding, file->path, 0);
    finding_identify(finding, STRINGS(file->path, file->after.id.hex));
    bool only_moves =
        object_id_equal(&file->before.id, &file->after.id) && file->before.mode == file->after.mode;
    const char *summary = only_moves ? "files under `paths.review` are renamed, and not edited"
                                     : "files under `paths.review` change";
    finding_set_cause(finding, STRINGS(summary), summary);
}

static void check_binary(const ChangeCheck *check, const Edit *edit)
{
    const ChangedFile *file = edit->file;
    const char *kind = executable_kind(edit->after, file->after.mode);
    if (kind == NULL || (object_id_equal(&file->before.id, &file->after.id) &&
                         executable_kind(edit->before, file->before.mode) != NULL))
        return;
    Finding *finding = finding_add(
        check->findings, RULE_BINARY, SEVERITY_MEDIUM, "The change %s %s (%zu bytes)",
        file->before.mode == FILE_ABSENT ? "adds" : "replaces", kind, edit->after->size);
    finding_place(finding, file->path, 0);
    finding_identify(finding, STRINGS(file->path, file->after.id.hex));
}

static void note_script(const ChangeCheck *check, const TreeFile *file, const Blob *content)
{
    if (tree_file_is_regular(file) && strchr(path_name(file->path), '.') == NULL &&
        regex_finds_in(REGEX("^#![^\\n]*\\b(?:ba|da|k)?sh\\b"), content->bytes,
                       MIN(content->size, SHEBANG_LIMIT)))
        json_array_append_new(check->scripts, json_text(file->path));
}

/* Nobody reads a lockfile, or the lines of a file that is deleted. */
static void count_size(ChangeCheck *check, const Edit *edit)
{
    if (glob_match_path("{*.lock,*-lock.json,*-lock.yaml,npm-shrinkwrap.json,go.sum}",
                        path_name(edit->file->path)))
        return;
    check->files++;
    for (guint i = 0; edit->hunks != NULL && edit->after->size > 0 && i < edit->hunks->len; i++) {
        const Hunk *hunk = &g_array_index(edit->hunks, Hunk, i);
        check->lines += hunk->old_count + hunk->new_count;
    }
}

static void check_size(const ChangeCheck *check)
{
    const ChangeSettings *limits = &check->input->policy->change;
    bool too_long = check->lines > limits->lines;
    if (!too_long && check->files <= limits->files)
        return;
    Finding *finding = finding_add(
        check->findings, RULE_LARGE, SEVERITY_LOW,
        "The change touches %zu line%s in %zu file%s, and `change.%s` is %zu", (size_t)check->lines,
        plural(check->lines), (size_t)check->files, plural(check->files),
        too_long ? "lines" : "files", (size_t)(too_long ? limits->lines : limits->files));
    finding_identify(finding, STRINGS("size"));
}

/* An example or a benchmark comes and goes with its own settings. */
static bool is_whole_example(const CheckInput *input, const ChangedFile *file)
{
    g_autofree char *folder = regex_capture(
        REGEX("^((?:examples?|samples?|demos?|bench(?:marks?|es)?)/[^/]++)/"), file->path);
    if (folder == NULL || (file->before.mode != FILE_ABSENT && file->after.mode != FILE_ABSENT))
        return false;
    const Change *change = input->change;
    return !tree_has_folder(
        input->view, file->after.mode == FILE_ABSENT ? &change->head : &change->base, folder);
}

static void check_settings(const ChangeCheck *check, const ChangedFile *file, const Edit *edit)
{
    if (checks_config_control(check->input, file, edit, check->findings) ||
        is_whole_example(check->input, file))
        return;
    bool is_held = edit != NULL && checks_config_settings(edit, check->findings);
    /* A later ruff may take an ignored code for a selected rule. The base's settings show that. */
    if (is_held || (edit != NULL && edit_is_in_place(file) &&
                    ruff_rules_ignore_more(edit->before, edit->after)))
        json_array_append_new(check->settings, json_text(file->path));
    if (!is_held && !checks_config_linked(check->input, check->links, file, edit, check->findings))
        checks_config_reached(check->reach, file, edit, check->findings);
}

/* `edit` is NULL for a file that is exempt or cannot be read. */
static void check_guarded(const ChangeCheck *check, const ChangedFile *file, const Edit *edit)
{
    guint known = check->findings->len;
    check_settings(check, file, edit);
    agent_files_report(check->links, file, edit, check->findings->len > known, check->findings);
}

static void check_content(ChangeCheck *check, const ChangedFile *file)
{
    g_autoptr(GError) why = NULL;
    g_autoptr(Edit) edit = edit_load(check->input->view, file, &why);
    check_guarded(check, file, edit);
    if (edit == NULL) {
        if (file->after.mode != FILE_ABSENT || !error_is(why, GATE_ERROR_LIMIT))
            finding_set_file_error(
                finding_add_incomplete(check->findings, file->path, "%s", why->message), why, NULL);
        return;
    }
    note_script(check, &file->before, edit->before);
    note_script(check, &file->after, edit->after);
    count_size(check, edit);
    if (tree_file_is_regular(&file->after)) {
        check_binary(check, edit);
        suppressions_report_added(edit, check->findings);
    }
}

static void check_code(const CheckInput *input, const GPtrArray *files, FindingList *findings)
{
    g_autoptr(Codebase) codebase = codebase_open(input, files);
    parses_report(codebase, files, findings);
    g_autoptr(GTree) reported = string_map_new(NULL);
    api_report(codebase, reported, findings);
    unresolved_report(codebase, reported, findings);
    if (codebase->error != NULL)
        finding_add_incomplete(findings, NULL, "Not every use of a changed name was checked: %s",
                               codebase->error->message);
}

static bool is_exempt(Exemptions *exemptions, const TreeFile *file)
{
    return file->mode == FILE_ABSENT || exemptions_cover(exemptions, file->path);
}

static json_t *add_list(json_t *facts, const char *key)
{
    json_object_set_new(facts, key, json_array());
    return json_object_get(facts, key);
}

static bool run(const CheckInput *input, CheckOutput *output, GError **error)
{
    g_autoptr(Exemptions) exemptions = exemptions_load(input, error);
    g_autoptr(LinkNames) links = exemptions != NULL ? link_names_find(input, error) : NULL;
    if (links == NULL)
        return false;
    g_autoptr(Reach) reach = reach_find(input);
    ChangeCheck check = {input,
                         output->findings,
                         add_list(output->facts, "exempt"),
                         add_list(output->facts, "settings"),
                         add_list(output->facts, "scripts"),
                         links,
                         reach};
    g_autoptr(GPtrArray) own_files = g_ptr_array_new();
    FOR_EACH(ChangedFile, file, input->change->files) {
        check_sensitive(&check, file);
        if (exemptions_cover(exemptions, file->path))
            json_array_append_new(check.exempt, json_text(file->path));
        else
            g_ptr_array_add(own_files, file);
        if (is_exempt(exemptions, &file->before) && is_exempt(exemptions, &file->after))
            check_guarded(&check, file, NULL);
        else
            check_content(&check, file);
    }
    check_size(&check);
    check_code(input, own_files, output->findings);
    submodules_report(input, output->findings);
    return true;
}

const Check check_change = {"change", run};
