/* Names that nothing declares: in new lines, and in old ones whose declaration the change removes.
 */
#include "checks/change/names/classes.h"
#include "checks/change/names/crates.h"
#include "checks/change/names/modules.h"
#include "checks/change/names/standard.h"
#include "checks/change/unresolved/suspects.h"
#include "checks/project/path_kind.h"
#include "gate/base/regex.h"

static bool is_called(const Source *source, const Leaf *leaf)
{
    return leaf_is(source, leaf, 1, "(");
}

static bool is_of_self(const Source *source, const Leaf *member)
{
    return leaf_is(source, member, -2, source->dialect->self) ||
           (source->dialect->family == FAMILY_PYTHON && leaf_is(source, member, -2, "cls"));
}

/* Whether the file used the name in the same way before, so that this change is not the cause. */
static bool was_used(const Inquiry *inquiry, const Leaf *leaf, const char *name)
{
    const Source *former = strstr(inquiry->revision->before->bytes, name) != NULL
                               ? revision_former(inquiry->revision)
                               : NULL;
    if (former == NULL)
        return false;
    if (!leaf->is_member)
        return source_relies_on(former, name);
    if (is_of_self(inquiry->source, leaf) && source_word(former, name)->is_declared)
        return false;
    g_autofree char *object = leaf_text(inquiry->source, leaf_step(inquiry->source, leaf, -2));
    FOR_EACH_LEAF(old, former, name) {
        if (old->is_member && leaf_is(former, old, -2, object))
            return true;
    }
    return false;
}

static void add_name(const Inquiry *inquiry, SuspectKind kind, const Leaf *leaf, const char *name)
{
    if (was_used(inquiry, leaf, name))
        return;
    suspect_add(inquiry, kind, leaf->line, name, "`%s` is %s, but %s", name,
                is_called(inquiry->source, leaf) ? "called" : "used",
                kind == SUSPECT_GLOBAL ? "this file neither defines nor imports it"
                                       : "nothing in the repository defines it");
}

/* Whether a method may be written in this file, or is one that every object has. */
static bool may_be_method(const Source *source, const char *name)
{
    return source_word(source, name)->is_declared || g_str_has_prefix(name, "__") ||
           regex_finds(
               REGEX("^([tT]oString|[eE]quals|hashCode|[gG]et(Class|Type|HashCode)|clone|wait|"
                     "notify(All)?|MemberwiseClone|ReferenceEquals|nameof|hasOwnProperty|"
                     "valueOf|constructor|call|apply|bind|mro)$"),
               name);
}

static void check_own_method(const Inquiry *inquiry, const Leaf *leaf, const char *name)
{
    Source *source = inquiry->source;
    if (may_be_method(source, name))
        return;
    const Item *class = class_of_self(source, leaf);
    /* A bare call may mean a method of a class around this one. */
    if (class != NULL && (leaf->is_member || class->parent == NULL) &&
        strstr(class->name, "Mixin") == NULL && !text_equal(class->node_type, "impl_item") &&
        class_is_closed(inquiry->codebase, source, class))
        add_name(inquiry, SUSPECT_NAME, leaf, name);
}

/* `crate::a::b()`, or `a::b()` for a module of this crate. */
static bool is_in_own_crate(const Source *source, const Leaf *leaf)
{
    g_autofree char *module = leaf_text(source, leaf_step(source, leaf, -2));
    while (leaf_is(source, leaf, -1, "::") && g_ascii_islower(*module) && leaf->depth != 0)
        leaf = leaf_step(source, leaf, -2);
    g_autofree char *first = leaf_text(source, leaf);
    const Import *import = g_tree_lookup(source->by_local, first);
    const Leaf *declared = source_leaf(source, source_word(source, first)->first);
    return g_ascii_islower(*module) &&
           (regex_finds(REGEX("^(crate|super)\\b"), import != NULL ? import->module : first) ||
            (declared != NULL && leaf_is(source, declared, -1, "mod")));
}

/* A member of one of the project's modules, or of an object of one of its classes. */
static void check_other_member(const Inquiry *inquiry, const Leaf *leaf, const char *name)
{
    Source *source = inquiry->source;
    Family family = source->dialect->family;
    const Module *module = module_of_member(inquiry->codebase, source, leaf);
    bool is_new_call = is_called(source, leaf) && !may_be_method(source, name);
    bool is_constant = family == FAMILY_PYTHON && regex_finds(REGEX("^[A-Z][A-Z\\d_]++$"), name);
    if (family != FAMILY_GO && (is_new_call || is_constant) &&
        class_of_object_lacks(inquiry->codebase, source, leaf))
        add_name(inquiry, SUSPECT_NAME, leaf, name);
    /* JavaScript may read a member just to see whether it is there. */
    else if (module != NULL && module->kind == MODULE_FOUND &&
             (family != FAMILY_SCRIPT || is_new_call) &&
             module_provides(inquiry->codebase, module->path, name) == ANSWER_NO &&
             !was_used(inquiry, leaf, name))
        suspect_add(inquiry, SUSPECT_EXPORT, leaf->line, name,
                    "`%s` is taken from `%s`, which does not %s it", name, module->path,
                    family == FAMILY_SCRIPT ? "export" : "define");
}

static void check_member(const Inquiry *inquiry, const Leaf *leaf, const char *name)
{
    const Source *source = inquiry->source;
    Family family = source->dialect->family;
    g_autofree char *object = leaf_text(source, leaf_step(source, leaf, -2));
    if (family == FAMILY_RUST) {
        if (is_called(source, leaf) && leaf_is(source, leaf, -1, "::") &&
            is_in_own_crate(source, leaf) &&
            !crate_module_is_open(inquiry->codebase, source, object))
            add_name(inquiry, SUSPECT_NAME, leaf, name);
    } else if (is_of_self(source, leaf) && !leaf_step(source, leaf, -2)->is_member) {
        /* Kotlin and Ruby give every object methods that no file shows. */
        if (is_called(source, leaf) && family != FAMILY_RUBY &&
            !g_str_has_suffix(inquiry->path, ".kt"))
            check_own_method(inquiry, leaf, name);
    } else if (source->dialect->has_modules && !g_str_has_prefix(name, "__")) {
        check_other_member(inquiry, leaf, name);
    }
}

static bool is_undefined_in_go(const Inquiry *inquiry, const char *name)
{
    g_autofree char *package = module_of_file(inquiry->path);
    return inquiry->source->stars->len == 0 &&
           module_provides(inquiry->codebase, package, name) == ANSWER_NO;
}

static bool stars_are_open(const Inquiry *inquiry)
{
    FOR_EACH(const Import, star, inquiry->source->stars) {
        if (crate_module_is_open(inquiry->codebase, inquiry->source, star->module))
            return true;
    }
    return crate_file_is_open(inquiry->source);
}

/* JavaScript's hosts have too many classes to list, and frameworks import hooks by themselves. */
static bool is_no_host_global(const Source *source, const Leaf *leaf, const char *name)
{
    if (!g_ascii_islower(*name))
        return regex_finds(
            REGEX("^(?!(Type|Range|Syntax|Reference|Eval|URI|Aggregate|Suppressed|Internal|"
                  "Media|Overconstrained|(GPU|RTC|Web|Geo|DOM)\\w*)Error)[A-Z]\\w+Error$|"
                  "^[A-Z]+(_[A-Z0-9]+)+$"),
            name);
    return (leaf_is_any(source, leaf, 1, STRINGS("(", ".")) || !g_str_has_prefix(name, "on")) &&
           !regex_finds(REGEX("^(use|define)[A-Z]|^(import|super|async)$"), name);
}

/* Nuxt, Nitro and unplugin-auto-import, known by their files. */
static bool imports_by_itself(Codebase *codebase)
{
    FOR_EACH_STRING(stem, STRINGS("nuxt", "nitro", "auto-imports")) {
        if (codebase_named(codebase, stem) != NULL)
            return true;
    }
    return false;
}

static void check_bare(const Inquiry *inquiry, const Leaf *leaf, const char *name)
{
    const Source *source = inquiry->source;
    Family family = source->dialect->family;
    const Word *word = source_word(source, name);
    if (word->bindings > 0 || word->is_imported || !leaf->is_read ||
        standard_has_global(family, name))
        return;
    bool is_call = is_called(source, leaf);
    /* Outside functions, settings and scripts read names that their host supplies. */
    if (!is_call && !leaf->is_local && !leaf_is(source, leaf, -1, "@") &&
        !leaf_is(source, leaf, -3, "class"))
        return;
    if (family == FAMILY_PYTHON) {
        if (!source->is_open && !regex_finds(REGEX("^(_|__\\w+__)$"), name) &&
            module_stars_provide(inquiry->codebase, source, name) == ANSWER_NO &&
            !pattern_finds_in_blob("\\bNameError\\b|\\bF821\\b|undefined-variable", source->text))
            add_name(inquiry, SUSPECT_GLOBAL, leaf, name);
    } else if (family == FAMILY_SCRIPT) {
        /* A script shares the names of its page. */
        if (source->is_module && is_no_host_global(source, leaf, name) &&
            !imports_by_itself(inquiry->codebase))
            add_name(inquiry, SUSPECT_GLOBAL, leaf, name);
    } else if (family == FAMILY_GO) {
        if (is_call && is_undefined_in_go(inquiry, name))
            add_name(inquiry, SUSPECT_GLOBAL, leaf, name);
    } else if (family == FAMILY_RUST) {
        if (is_call && g_ascii_islower(*name) && !stars_are_open(inquiry))
            add_name(inquiry, SUSPECT_NAME, leaf, name);
    } else if (family == FAMILY_C_SHARP || g_str_has_suffix(inquiry->path, ".java")) {
        if (is_call && !leaf_is_any(source, leaf, -1, STRINGS("new", "@", ">")) &&
            !pattern_finds_in_blob("\\busing static |\\bimport static [\\w.]+\\*", source->text))
            check_own_method(inquiry, leaf, name);
    }
}

/* The words of the lines that the change takes out. */
static GTree *words_removed(const Revision *revision)
{
    GTree *words = string_map_new(NULL);
    for (Line line = {0}; text_next_line(revision->before, &line);) {
        if (hunks_find(revision->hunks, line.number, true) == 0)
            continue;
        g_autofree char *text = g_strndup(line.start, line.length);
        regex_collect(REGEX("([\\w$]++)"), text, words);
    }
    return words;
}

/* An old line can lose an import, or a function or method of its file. Other files' names are for
 * `change/api`, and other languages have a compiler. */
static bool may_be_orphan(const Source *source, const Leaf *leaf, GTree *removed, const char *name)
{
    Family family = source->dialect->family;
    return (family == FAMILY_PYTHON || family == FAMILY_SCRIPT) &&
           (!leaf->is_member || is_of_self(source, leaf)) && string_map_has(removed, name);
}

void suspects_of_names(const Inquiry *inquiry)
{
    const Source *source = inquiry->source;
    /* A manual's snippets leave things out. */
    if (source->has_errors || path_is_documentation(inquiry->path))
        return;
    g_autoptr(GTree) seen = string_map_new(NULL);
    g_autoptr(GTree) removed = words_removed(inquiry->revision);
    for (const Leaf *leaf = source_leaf(source, 1); leaf->depth != 0; leaf++) {
        if (!leaf->is_name || leaf->is_declared || leaf->is_imported || leaf->may_fail ||
            !(leaf->is_read || leaf->is_member))
            continue;
        g_autofree char *name = leaf_text(source, leaf);
        if (!inquiry_is_new(inquiry, leaf->line) && !may_be_orphan(source, leaf, removed, name))
            continue;
        g_autofree char *object = leaf->is_member ? leaf_text(source, leaf - 2) : NULL;
        g_autofree char *key =
            g_strdup_printf("%s.%s%d", object ?: "", name, is_called(source, leaf));
        if (string_map_add(seen, key))
            (leaf->is_member ? check_member : check_bare)(inquiry, leaf, name);
    }
}
