/* What the rules about the change itself read: settings, attributes, marks and binaries. */
#include "checks/change/added_suppressions.h"
#include "checks/change/executable.h"
#include "checks/change/settings_edit.h"
#include "checks/project/gitattributes.h"
#include "checks/tests/runners/runner.h"
#include "tests/fuzz/fuzz.h"

static void read_settings(const Blob *input)
{
    for (const SettingsFile *row = test_settings(); row->file != NULL; row++) {
        const Blob named = {row->file, input->bytes, input->size};
        g_autoptr(SettingsEdit) edit = settings_edit_find(row, NULL, &named);
    }
}

static void read_marks(const Blob *input)
{
    Blob before = blob_of_string("a.py", "a = 1  # noqa\n");
    g_autoptr(Hunks) hunks = hunks_between(&before, input, NULL);
    const ChangedFile file = {.path = before.path};
    g_autoptr(FindingList) findings = finding_list_new();
    suppressions_report_added(&(Edit){&file, &before, (Blob *)input, hunks}, findings);
    g_assert(findings->len <= SUPPRESSION_FILE_LIMIT + 1);
}

void fuzz_one(const Blob *input)
{
    read_settings(input);
    read_marks(input);
    executable_kind(input, FILE_EXECUTABLE);
    g_autoptr(AttributeLines) attributes = attributes_parse(input);
    attributes_apply(attributes, "src/a.py", 0);
}
