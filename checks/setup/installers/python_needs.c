#include "checks/setup/installers/python_needs.h"

#include "gate/base/formats/json_loop.h"
#include "gate/base/regex.h"

enum { INCLUDE_DEPTH_LIMIT = 8, REQUIREMENTS_LIMIT = 2000 };

typedef struct {
    const InstallRequest *request;
    PythonPurpose purposes;
    PythonNeeds needs;
    GTree *seen;
} Reader;

static bool name_serves(const char *name, PythonPurpose purposes)
{
    return ((purposes & PYTHON_FOR_TESTS) &&
            regex_finds(REGEX("(?i)^(tests?|testing|pytest|unit[-_]?tests?)\\z"), name)) ||
           ((purposes & PYTHON_FOR_DEVELOPMENT) &&
            regex_finds(REGEX("(?i)^(dev|devel(op(ment)?)?|local|ci)\\z"), name)) ||
           ((purposes & PYTHON_FOR_LINTERS) &&
            regex_finds(REGEX("(?i)^(lint(ing|ers?)?|typing|types?|mypy|style|format)\\z"), name));
}

static void add_once(const Reader *reader, GPtrArray *list, const char *text)
{
    g_autofree char *key = g_strdup_printf("%p%s", (void *)list, text);
    if (!text_empty(text) && list->len < REQUIREMENTS_LIMIT && string_map_add(reader->seen, key))
        g_ptr_array_add(list, g_strdup(text));
}

/* Lines with tox's conditions or substitutions are for other environments, and options are no
 * requirements. */
static void add_lines(const Reader *reader, GPtrArray *list, const char *lines)
{
    const GRegex *plain = REGEX("(?m)^[ \\t]*(?:(-r) *(?:\\{tox\\w*\\}/)?)?(?![\\w,!{} -]+:\\s)"
                                "(\\w[^\\r\\n#{]*?)[ \\t]*(?:#.*|\\r)?$");
    FOR_EACH_MATCH(match, plain, lines ?: "") {
        g_autofree char *option = g_match_info_fetch(match, 1);
        g_autofree char *text = g_match_info_fetch(match, 2);
        if (text_empty(option) && !pattern_finds("^(file|attr):", text))
            add_once(reader, list, text);
        else if (install_side_has(reader->request, text))
            add_once(reader, reader->needs.files, text);
    }
}

static void add_items(const Reader *reader, GPtrArray *list, const json_t *items)
{
    FOR_EACH_ITEM(item, items) {
        if (pattern_finds("^\\w", json_string_value(item) ?: ""))
            add_once(reader, list, json_string_value(item));
    }
}

/* Only the newest pip reads groups itself. */
static void add_group(const Reader *reader, const json_t *groups, const char *name, unsigned depth)
{
    g_autofree char *key = g_strconcat("group ", name, NULL);
    if (depth == INCLUDE_DEPTH_LIMIT || !string_map_add(reader->seen, key))
        return;
    add_items(reader, reader->needs.others, json_object_get(groups, name));
    FOR_EACH_ITEM(item, json_object_get(groups, name)) {
        if (json_get_text(item, "include-group") != NULL)
            add_group(reader, groups, json_get_text(item, "include-group"), depth + 1);
    }
}

/* Poetry's versions are in a notation of its own, so only the names are kept. */
static void add_poetry_names(const Reader *reader, const json_t *table)
{
    FOR_EACH_MEMBER(name, version, table) {
        bool is_always =
            json_is_string(version) ||
            (json_object_get(version, "version") != NULL &&
             json_object_size(version) == 1 + (json_object_get(version, "extras") != NULL));
        if (is_always && !text_equal(name, "python") && g_ascii_isalnum(name[0]))
            add_once(reader, reader->needs.of_project, name);
    }
}

static void read_poetry(const Reader *reader, const json_t *poetry)
{
    add_poetry_names(reader, json_object_get(poetry, "dependencies"));
    if (reader->purposes & PYTHON_FOR_DEVELOPMENT)
        add_poetry_names(reader, json_object_get(poetry, "dev-dependencies"));
    FOR_EACH_MEMBER(name, group, json_object_get(poetry, "group")) {
        if (!name_serves(name, reader->purposes))
            continue;
        add_once(reader, reader->needs.groups, name);
        add_poetry_names(reader, json_object_get(group, "dependencies"));
    }
}

static void read_pyproject(const Reader *reader, const json_t *pyproject)
{
    const PythonNeeds *needs = &reader->needs;
    add_items(reader, needs->of_project, manifest_at(pyproject, "project/dependencies"));
    FOR_EACH_MEMBER(name, items, manifest_at(pyproject, "project/optional-dependencies")) {
        if (!name_serves(name, reader->purposes))
            continue;
        add_once(reader, needs->extras, name);
        add_items(reader, needs->of_project, items);
    }
    FOR_EACH_STRING(table, STRINGS("dependency-groups", "tool/pdm/dev-dependencies")) {
        FOR_EACH_MEMBER(name, items, manifest_at(pyproject, table)) {
            if (!name_serves(name, reader->purposes))
                continue;
            add_once(reader, needs->groups, name);
            add_group(reader, manifest_at(pyproject, table), name, 0);
        }
    }
    FOR_EACH_MEMBER(name, environment, manifest_at(pyproject, "tool/hatch/envs")) {
        if (!name_serves(name, reader->purposes) &&
            !strings_contain(STRINGS("default", "hatch-test"), name))
            continue;
        add_items(reader, needs->others, json_object_get(environment, "dependencies"));
        add_items(reader, needs->others, json_object_get(environment, "extra-dependencies"));
    }
    add_items(reader, needs->others, manifest_at(pyproject, "tool/tox/env_run_base/deps"));
    if (reader->purposes & PYTHON_FOR_DEVELOPMENT)
        add_items(reader, needs->others, manifest_at(pyproject, "tool/uv/dev-dependencies"));
    read_poetry(reader, manifest_at(pyproject, "tool/poetry"));
}

static void read_setup_cfg(const Reader *reader, const json_t *settings)
{
    const PythonNeeds *needs = &reader->needs;
    const json_t *options = json_object_get(settings, "options");
    add_lines(reader, needs->of_project, json_get_text(options, "install_requires"));
    add_lines(reader, needs->others, json_get_text(options, "tests_require"));
    FOR_EACH_MEMBER(name, lines, json_object_get(settings, "options.extras_require")) {
        if (!name_serves(name, reader->purposes))
            continue;
        add_once(reader, needs->extras, name);
        add_lines(reader, needs->of_project, json_string_value(lines));
    }
}

/* It is a program; only what stands in it as a plain list is seen. */
static void read_setup_py(const Reader *reader, const char *text)
{
    const GRegex *list = REGEX("(?i)(?:\\b(install_requires|tests_require)[\"']?\\s*[=:]|"
                               "[\"']([\\w-]+)[\"']\\s*:)\\s*(?:\\[((?:\"[^\"]*\"|'[^']*'|"
                               "[^\\]\"'])*+)\\]|\\w)");
    FOR_EACH_MATCH(match, list, text ?: "") {
        g_autofree char *key = g_match_info_fetch(match, 1);
        g_autofree char *extra = g_match_info_fetch(match, 2);
        g_autofree char *items = g_match_info_fetch(match, 3);
        if (text_empty(key) && !name_serves(extra, reader->purposes))
            continue;
        add_once(reader, reader->needs.extras, extra);
        GPtrArray *into =
            text_equal(key, "tests_require") ? reader->needs.others : reader->needs.of_project;
        FOR_EACH_MATCH(item, REGEX("([\"'])(\\w.*?)\\1"), items ?: "") {
            g_autofree char *requirement = g_match_info_fetch(item, 2);
            add_once(reader, into, requirement);
        }
    }
}

static void read_tox(const Reader *reader, const json_t *tox)
{
    const json_t *environment = json_object_get(tox, "testenv");
    add_lines(reader, reader->needs.others, json_get_text(environment, "deps"));
    add_lines(reader, reader->needs.extras, json_get_text(environment, "extras"));
}

/* Those with one of the `names`, or else those that serve the purposes. */
static void add_files(const Reader *reader, Strings names)
{
    const GRegex *named = REGEX("^(?|requirements[-_./](\\w+)|(\\w+)[-_/]requirements|"
                                "requirements())\\.txt\\z");
    FOR_EACH(const TreeFile, file, reader->request->side->files) {
        const char *inside = path_below(reader->request->dir, file->path);
        g_autofree char *name = inside != NULL && g_str_has_suffix(inside, ".txt")
                                    ? regex_capture(named, inside)
                                    : NULL;
        if (names != NULL ? strings_contain(names, name) && g_str_has_prefix(inside, "requirements")
                          : name_serves(name, reader->purposes))
            add_once(reader, reader->needs.files, inside);
    }
}

/* The project's own first, so that those for its tests have the last word. */
static void find_files(const Reader *reader)
{
    add_files(reader, STRINGS("", "base", "common", "main"));
    if (reader->needs.files->len == 0)
        add_files(reader, STRINGS("prod", "production"));
    add_files(reader, NULL);
}

PythonNeeds python_needs_read(const InstallRequest *request, PythonPurpose purposes)
{
    g_autoptr(GTree) seen = string_map_new(NULL);
    const Reader reader = {
        request, purposes, {paths_new(), paths_new(), paths_new(), paths_new(), paths_new()}, seen};
    g_autoptr(json_t) pyproject = manifest_load(request->side, request->dir, "pyproject.toml");
    g_autoptr(json_t) setup_cfg = manifest_load(request->side, request->dir, "setup.cfg");
    g_autoptr(json_t) tox = manifest_load(request->side, request->dir, "tox.ini");
    g_autoptr(json_t) pipfile = manifest_load(request->side, request->dir, "Pipfile");
    g_autofree char *setup_py = project_read(request->side, request->dir, "setup.py");
    find_files(&reader);
    read_pyproject(&reader, pyproject);
    read_setup_cfg(&reader, setup_cfg);
    read_setup_py(&reader, setup_py);
    add_poetry_names(&reader, json_object_get(pipfile, "packages"));
    if (purposes & PYTHON_FOR_TESTS) {
        read_tox(&reader, tox);
        add_poetry_names(&reader, json_object_get(pipfile, "dev-packages"));
    }
    return reader.needs;
}

void python_needs_clear(PythonNeeds *needs)
{
    g_ptr_array_unref(needs->files);
    g_ptr_array_unref(needs->extras);
    g_ptr_array_unref(needs->groups);
    g_ptr_array_unref(needs->of_project);
    g_ptr_array_unref(needs->others);
}

static unsigned count_lists(const InstallRequest *request, PythonPurpose purposes)
{
    g_auto(PythonNeeds) needs = python_needs_read(request, purposes);
    return needs.files->len + needs.extras->len + needs.groups->len + needs.others->len;
}

PythonPurpose python_purposes(const InstallRequest *request)
{
    if (request->for_linters)
        return PYTHON_FOR_TESTS | PYTHON_FOR_DEVELOPMENT | PYTHON_FOR_LINTERS;
    bool lists_tests = count_lists(request, PYTHON_FOR_TESTS) > count_lists(request, 0);
    return PYTHON_FOR_TESTS | (lists_tests ? 0 : PYTHON_FOR_DEVELOPMENT);
}
