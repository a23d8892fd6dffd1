#include "checks/change/change.h"

#include "checks/change/added_suppressions.h"
#include "checks/change/checks_config.h"
#include "checks/change/executable.h"
#include "checks/project/generated.h"
#include "gate/base/glob.h"
#include "gate/base/path.h"
#include "gate/base/regex.h"

enum { SHEBANG_LIMIT = 256 };

typedef struct {
    const CheckInput *input;
    FindingList *findings;
    json_t *exempt, *settings, *scripts; /* lists of paths */
    guint64 lines, files;                /* that a reviewer has to read */
} Review;

static void check_sensitive(const Review *review, const ChangedFile *file)
{
    Strings globs = review->input->policy->paths.review;
    if (!glob_match_paths(globs, file->path) &&
        (file->before.mode == FILE_ABSENT || !glob_match_paths(globs, file->before.path)))
        return;
    g_autofree char *how = edit_describe(file);
    Finding *finding = finding_add(review->findings, RULE_SENSITIVE_PATH, SEVERITY_MEDIUM,
                                   "A file under `paths.review` %s", how);
    finding_place(finding, file->path, 0);
    finding_identify(finding, STRINGS(file->path, file->after.id.hex));
}

static void check_binary(const Review *review, const Edit *edit)
{
    const ChangedFile *file = edit->file;
    const char *kind = executable_kind(edit->after, file->after.mode);
    if (kind == NULL || (object_id_equal(&file->before.id, &file->after.id) &&
                         executable_kind(edit->before, file->before.mode) != NULL))
        return;
    Finding *finding = finding_add(
        review->findings, RULE_BINARY, SEVERITY_MEDIUM, "The change %s %s (%zu bytes)",
        file->before.mode == FILE_ABSENT ? "adds" : "replaces", kind, edit->after->size);
    finding_place(finding, file->path, 0);
    finding_identify(finding, STRINGS(file->path, file->after.id.hex));
}

static void note_script(const Review *review, const TreeFile *file, const Blob *content)
{
    if (tree_file_is_regular(file) && strchr(path_name(file->path), '.') == NULL &&
        regex_finds_in(REGEX("^#![^\\n]*\\b(?:ba|da|k)?sh\\b"), content->bytes,
                       MIN(content->size, SHEBANG_LIMIT)))
        json_array_append_new(review->scripts, json_text(file->path));
}

/* Nobody reads a lockfile, or the lines of a file that is deleted. */
static void count_size(Review *review, const Edit *edit)
{
    if (glob_match_path("{*.lock,*-lock.json,*-lock.yaml,npm-shrinkwrap.json,go.sum}",
                        path_name(edit->file->path)))
        return;
    review->files++;
    for (guint i = 0; edit->hunks != NULL && edit->after->size > 0 && i < edit->hunks->len; i++) {
        const Hunk *hunk = &g_array_index(edit->hunks, Hunk, i);
        review->lines += hunk->old_count + hunk->new_count;
    }
}

static void check_size(const Review *review)
{
    const ChangeSettings *limits = &review->input->policy->change;
    bool too_long = review->lines > limits->lines;
    if (!too_long && review->files <= limits->files)
        return;
    Finding *finding = finding_add(
        review->findings, RULE_LARGE, SEVERITY_LOW,
        "The change touches %zu line%s in %zu file%s, and `change.%s` is %zu",
        (size_t)review->lines, plural(review->lines), (size_t)review->files, plural(review->files),
        too_long ? "lines" : "files", (size_t)(too_long ? limits->lines : limits->files));
    finding_identify(finding, STRINGS("size"));
}

static void check_content(Review *review, const ChangedFile *file)
{
    g_autoptr(GError) why = NULL;
    g_autoptr(Edit) edit = edit_load(review->input->view, file, &why);
    bool controls = checks_config_control(review->input, file, edit, review->findings);
    if (edit == NULL) {
        if (file->after.mode != FILE_ABSENT || !error_is(why, GATE_ERROR_LIMIT))
            finding_add_incomplete(review->findings, file->path, "%s", why->message);
        return;
    }
    if (!controls && checks_config_settings(edit, review->findings))
        json_array_append_new(review->settings, json_text(file->path));
    note_script(review, &file->before, edit->before);
    note_script(review, &file->after, edit->after);
    count_size(review, edit);
    if (tree_file_is_regular(&file->after)) {
        check_binary(review, edit);
        suppressions_report_added(edit, review->findings);
    }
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
    if (exemptions == NULL)
        return false;
    Review review = {input, output->findings, add_list(output->facts, "exempt"),
                     add_list(output->facts, "settings"), add_list(output->facts, "scripts")};
    FOR_EACH(const ChangedFile, file, input->change->files) {
        check_sensitive(&review, file);
        if (exemptions_cover(exemptions, file->path))
            json_array_append_new(review.exempt, json_text(file->path));
        if (is_exempt(exemptions, &file->before) && is_exempt(exemptions, &file->after))
            checks_config_control(input, file, NULL, output->findings);
        else
            check_content(&review, file);
    }
    check_size(&review);
    return true;
}

const Check check_change = {"change", run};
