#include "checks/lint/results/mismatch.h"

#include "checks/lint/plan/detect.h"
#include "checks/lint/results/pins.h"
#include "gate/base/file.h"
#include "gate/base/regex.h"

#define INSTALL "before gate runs or under `setup` in the policy."

static const SettingsFile flake8_section[] = {{"pyproject.toml", STRINGS("tool/flake8")}, {NULL}};
static const SettingsFile flake8_plugin[] = {
    {"{pyproject.toml,setup.cfg,tox.ini,*requirements*.{txt,in},.pre-commit-config.y*ml}",
     .passages = "(?im)^[^#\\n]*?flake8[-_]pyproject"},
    {NULL}};

/* The file whose settings flake8 reads only through a plugin, or NULL. Beside settings that it
 * reads itself, those count only if the project has the plugin. */
static char *settings_for_plugin(const CheckInput *input, const Linter *linter, const char *dir)
{
    if (!text_equal(linter->name, "flake8"))
        return NULL;
    g_autoptr(Detector) detector = detector_new(input->view, &input->change->base);
    const FoundSettings *found = detector_look(detector, flake8_section, dir);
    if (found == NULL || (detector_look(detector, linter->settings, dir) != NULL &&
                          detector_nearest(detector, flake8_plugin, dir) == NULL))
        return NULL;
    return g_strconcat(dir, found->file, NULL);
}

/* What the linter printed for `--version`, or NULL. */
static char *read_answer(const CheckInput *input, const char *side)
{
    const char *folder = json_get_text(input->arguments, side);
    g_autoptr(Blob) status = file_read_beneath(folder, "out/1.status", KIB, NULL);
    g_autoptr(Blob) answer = file_read_beneath(folder, "out/1.out", MIB, NULL);
    return status != NULL && status->bytes[0] == '0' && answer != NULL ? g_strdup(answer->bytes)
                                                                       : NULL;
}

static char *doubt_version(const CheckInput *input, const Pins *pins, const char *answer)
{
    /* A build from source may name only its compiler, as in "(devel) built with go1.26.2". */
    g_autofree char *version =
        regex_capture(REGEX("(?<![\\w.:])v?(\\d{1,4}+(?:\\.\\d{1,4}+){1,2}+)"), answer);
    const Pin *pin = pins_against(pins, version);
    if (answer == NULL || pin == NULL)
        return NULL;
    /* A change that moves the pin to this version answers for what it finds. */
    const char *linter = json_get_text(input->arguments, "linter");
    ObjectId tested = {0};
    object_id_parse(&tested, json_get_text(input->arguments, "tested"));
    g_autoptr(Pins) own =
        pins_find(input->view, &tested, linter, json_get_text(input->arguments, "dir"));
    if (own->len > 0 && pins_against(own, version) == NULL)
        return NULL;
    return g_strdup_printf("`%s` %s ran, but `%s` asks for `%s`, which may not report this. "
                           "Install that version " INSTALL,
                           linter, version ?: "of an unknown version", pin->path, pin->version);
}

static char *doubt_settings(const char *path, const char *answer)
{
    if (path == NULL || answer == NULL || regex_finds(REGEX("(?i)pyproject|toml"), answer))
        return NULL;
    return g_strdup_printf("`flake8` ran without its settings in `%s`, which only a plugin can "
                           "read. Install `flake8-pyproject` " INSTALL,
                           path);
}

static bool lacks(const CheckInput *input, const char *side, CheckOutput *output)
{
    bool is_missing = json_get_text(input->arguments, side) == NULL;
    json_put_text(output->facts, "needs", is_missing ? side : NULL);
    return is_missing;
}

static bool run(const CheckInput *input, CheckOutput *output, G_GNUC_UNUSED GError **error)
{
    const Linter *linter = linter_find(json_get_text(input->arguments, "linter"));
    const char *dir = json_get_text(input->arguments, "dir");
    g_autoptr(Pins) pins = pins_find(input->view, &input->change->base, linter->name, dir);
    g_autofree char *settings = settings_for_plugin(input, linter, dir);
    if ((pins->len == 0 && settings == NULL) || lacks(input, "head", output))
        return true;
    g_autofree char *answer = read_answer(input, "head");
    g_autofree char *doubt = doubt_settings(settings, answer) ?: doubt_version(input, pins, answer);
    if (doubt == NULL || lacks(input, "base", output))
        return true;
    /* Otherwise the change brought this linter, or its answer. */
    g_autofree char *on_base = read_answer(input, "base");
    json_put_text(output->facts, "doubt", text_equal(answer, on_base) ? doubt : NULL);
    return true;
}

const Check check_lint_mismatch = {"lint-mismatch", run};
