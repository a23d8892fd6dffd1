#include "checks/change/api/signature.h"
#include "checks/change/api/uses.h"
#include "checks/change/names/classes.h"
#include "checks/change/names/crates.h"
#include "checks/change/names/modules.h"
#include "checks/change/names/standard.h"
#include "gate/base/regex.h"

enum { REEXPORTS_LIMIT = 32 };

typedef struct {
    Codebase *codebase;
    const Break *broken;
    Source *source;
    const char *path;
} User;

static bool is_home(const Break *broken, const Source *source)
{
    return text_equal(source->text->path, broken->revision->file->path);
}

bool uses_has_namesake(const Break *broken, const Source *source)
{
    unsigned own = 0;
    if (broken->kind == BREAK_SIGNATURE && is_home(broken, source)) {
        if (broken->owner == NULL)
            return false;
        own = broken->after->len;
    }
    unsigned count = 0;
    FOR_EACH_LEAF(leaf, source, broken->name) {
        /* What a grammar could not read may be a declaration. */
        count += leaf->is_declared || (leaf->is_in_error && !leaf->is_member) ||
                 leaf_is_any(source, leaf, -1, STRINGS("class", "interface"));
    }
    g_autofree char *symbol = g_strconcat(" :", broken->name, NULL);
    return count > own ||
           (source->dialect->family == FAMILY_RUBY && strstr(source->text->bytes, symbol) != NULL);
}

static bool is_new(const User *user, const Leaf *first, const Leaf *last)
{
    return codebase_is_new(user->codebase, user->path, first->line, last->line);
}

/* Whether a leaf that surely means the thing is wrong now. */
static bool is_stale(const User *user, const Leaf *leaf)
{
    const Break *broken = user->broken;
    const Source *source = user->source;
    if (leaf->may_fail || broken->kind != BREAK_SIGNATURE)
        return !leaf->may_fail;
    bool is_made_by_new = broken->is_constructor && source->dialect->family == FAMILY_RUBY;
    const Leaf *open = leaf_step(source, leaf, is_made_by_new ? 3 : 1);
    const Leaf *close = leaf_partner(source, open);
    bool is_declaration = leaf->is_declared ||
                          (source->dialect->family == FAMILY_C && !leaf->is_read) ||
                          leaf_is_any(source, leaf, -1, STRINGS("def", "class", "function"));
    return close != NULL && !is_declaration &&
           (!is_made_by_new || leaf_is(source, leaf, 2, "new")) &&
           signatures_break_call(broken->before, broken->after, source, open,
                                 !is_new(user, leaf, close));
}

static unsigned first_stale_bare(const User *user, const char *name)
{
    if (source_shadows(user->source, name))
        return 0;
    FOR_EACH_LEAF(leaf, user->source, name) {
        if (leaf->is_member || leaf_is_any(user->source, leaf, 1, STRINGS(":", "=")))
            continue;
        const Leaf *use =
            (user->broken->is_constructor ? class_super_call(user->source, leaf) : NULL) ?: leaf;
        if (is_stale(user, use))
            return use->line;
    }
    return 0;
}

/* Whether the name, taken from `module`, is the broken one. */
static bool leads_home(const User *user, const Module *module, unsigned *followed)
{
    const Break *broken = user->broken;
    if (module == NULL || module->kind == MODULE_UNKNOWN || module->kind == MODULE_FOREIGN)
        return false;
    if (text_equal(module->path, broken->module))
        return true;
    const Source *source = ++*followed < REEXPORTS_LIMIT && broken->kind != BREAK_MODULE
                               ? codebase_source(user->codebase, module->path)
                               : NULL;
    if (source == NULL || source_word(source, broken->name)->is_declared ||
        (broken->kind == BREAK_NAME &&
         module_provides(user->codebase, module->path, broken->name) != ANSWER_NO))
        return false;
    FOR_EACH(const Import, import, source->imports) {
        if (strings_contain(STRINGS(broken->name, IMPORT_ALL), import->name) &&
            leads_home(user, module_find(user->codebase, module->path, import->module), followed))
            return true;
    }
    return false;
}

static bool imports_home(const User *user, const Import *import)
{
    return leads_home(user, module_find(user->codebase, user->path, import->module),
                      &(unsigned){0});
}

/* `require("a").b(…)` */
static unsigned stale_in_place(const User *user, const Import *import)
{
    FOR_EACH_LEAF(leaf, user->source, user->broken->name) {
        if (leaf->line == import->line && leaf_is(user->source, leaf, -2, ")") &&
            is_stale(user, leaf))
            return leaf->line;
    }
    return 0;
}

static unsigned use_by_import(const User *user, const Import *import)
{
    const Break *broken = user->broken;
    if (g_hash_table_contains(user->source->optional, import) && broken->kind != BREAK_SIGNATURE)
        return 0;
    if (broken->kind == BREAK_MODULE) {
        const Module *bound = module_bound_by(user->codebase, user->source, import);
        return imports_home(user, import) || leads_home(user, bound, &(unsigned){0}) ? import->line
                                                                                     : 0;
    }
    bool is_star = text_equal(import->name, IMPORT_ALL);
    bool is_named = broken->is_default ? text_equal(import->name ?: "default", "default")
                                       : text_equal(import->name, broken->name);
    if (!(is_star || is_named) || !imports_home(user, import))
        return 0;
    if (is_named && broken->kind == BREAK_NAME)
        return import->line;
    if (is_named)
        return import->local != NULL ? first_stale_bare(user, import->local)
                                     : stale_in_place(user, import);
    const Word *word = source_word(user->source, broken->name);
    return word->bindings == 0 && !word->is_imported && user->source->stars->len == 1
               ? first_stale_bare(user, broken->name)
               : 0;
}

static unsigned use_through_modules(const User *user)
{
    const Break *broken = user->broken;
    const Source *source = user->source;
    FOR_EACH(const Import, import, source->imports) {
        unsigned line = use_by_import(user, import);
        if (line != 0)
            return line;
    }
    FOR_EACH_LEAF(leaf, source, broken->name) {
        if (leaf->is_member && !leaf->is_declared &&
            leads_home(user, module_of_member(user->codebase, source, leaf), &(unsigned){0}) &&
            is_stale(user, leaf))
            return leaf->line;
    }
    g_autofree char *module = module_of_file(user->path);
    const Word *word = source_word(source, broken->name);
    Family family = broken->dialect->family;
    bool is_free = broken->kind == BREAK_SIGNATURE ||
                   (family == FAMILY_GO ? !word->is_declared
                                        : word->bindings == 0 && !word->is_imported &&
                                              !standard_has_global(family, broken->name));
    return is_free && text_equal(module, broken->module) ? first_stale_bare(user, broken->name) : 0;
}

/* Whether a package, namespace or path, as an import writes it, ends as the broken file's does. */
static bool fits_qualifier(const User *user, const char *qualifier)
{
    const Break *broken = user->broken;
    g_autofree char *last = regex_capture(REGEX("(\\w++)\\z"), qualifier);
    g_autofree char *folder = g_path_get_dirname(broken->module);
    bool is_rust = broken->dialect->family == FAMILY_RUST;
    g_autofree char *own = is_rust
                               ? regex_capture(REGEX("(\\w++)(?:/mod)?\\.rs\\z"), broken->module)
                               : g_strdup(path_name(folder));
    if (last == NULL || own == NULL)
        return false;
    if (!is_rust || !text_equal(own, "lib"))
        return g_ascii_strcasecmp(last, own) == 0;
    if (path_within(user->path, folder))
        return text_equal(last, "crate");
    /* From outside, the root of a crate has the name of its package. */
    g_autofree char *crate = crate_name_of(user->codebase, broken->module);
    return text_equal(last, crate);
}

/* Whether a name that stands alone in this file can be the broken one. */
static bool is_in_scope(const User *user)
{
    const Break *broken = user->broken;
    const Source *source = user->source;
    Family family = broken->dialect->family;
    const Import *import = g_tree_lookup(source->by_local, broken->name);
    if (import != NULL)
        return fits_qualifier(user, import->module) ||
               (family == FAMILY_PHP && !broken->has_namesake &&
                !codebase_is_new(user->codebase, user->path, import->line, import->line) &&
                g_str_has_prefix(import->module, "App"));
    if (is_home(broken, source))
        return broken->kind == BREAK_SIGNATURE || !broken->has_namesake;
    if (broken->has_namesake)
        return false;
    FOR_EACH(const Import, star, source->stars) {
        if (fits_qualifier(user, star->module))
            return true;
    }
    g_autofree char *folder = g_path_get_dirname(user->path);
    g_autofree char *home = g_path_get_dirname(broken->module);
    if (family == FAMILY_JVM)
        return text_equal(path_name(folder), path_name(home));
    g_autofree char *outer = regex_capture(REGEX("(\\w++)\\.\\w++\\z"), broken->shown);
    if (family == FAMILY_RUBY && outer != NULL && !broken->is_constructor)
        return source_word(source, outer)->first != 0;
    return family != FAMILY_RUST;
}

/* In a language whose imports do not name files. */
static unsigned use_by_name(const User *user)
{
    const Break *broken = user->broken;
    const Source *source = user->source;
    bool is_rust = broken->dialect->family == FAMILY_RUST;
    bool in_scope = is_in_scope(user);
    /* Elsewhere, a name that is declared anew is the same thing in another place. */
    if (broken->kind == BREAK_NAME && broken->has_namesake &&
        (!is_rust || source_word(source, broken->name)->is_declared))
        return 0;
    FOR_EACH_LEAF(leaf, source, broken->name) {
        g_autofree char *qualifier = leaf_text(source, leaf_step(source, leaf, -2));
        bool is_meant = leaf->is_member
                            ? leaf_is(source, leaf, -1, "::") && fits_qualifier(user, qualifier) &&
                                  !standard_has_module(FAMILY_RUST, qualifier) &&
                                  !leaf_is(source, leaf, -4, "std")
                            : in_scope;
        bool is_use = leaf->is_imported ||
                      (broken->is_function
                           ? leaf_is(source, leaf, 1, "(") &&
                                 (leaf->is_read || broken->dialect->family != FAMILY_C)
                           : leaf->is_read || leaf->is_member || !g_ascii_islower(*broken->name));
        /* In PHP, a part of another name. */
        bool is_part = leaf_is(source, leaf, 1, "\\") || leaf_is(source, leaf, -1, "namespace") ||
                       (leaf_is(source, leaf, -1, "\\") && !leaf->is_imported &&
                        !fits_qualifier(user, qualifier));
        if (is_meant && !is_part && (is_use || broken->is_constructor) && is_stale(user, leaf))
            return leaf->line;
    }
    return 0;
}

/* Without its object's type, a member is told only by a name that nothing else has. */
static bool can_only_be_member(const User *user, const Leaf *leaf)
{
    const Break *broken = user->broken;
    const Source *source = user->source;
    g_autofree char *object = leaf_text(source, leaf_step(source, leaf, -2));
    bool knows_owner = source_word(source, broken->owner)->first != 0 ||
                       g_ascii_strcasecmp(object, broken->owner) == 0;
    bool is_telling = regex_finds(REGEX("[a-z][_A-Z]"), broken->name) &&
                      !text_equal(object, source->dialect->self) &&
                      (source->dialect->has_modules || source->dialect->family == FAMILY_RUBY);
    return leaf->is_member && broken->is_function && !broken->has_namesake &&
           !broken->is_forwarded && !standard_has_member(broken->name) &&
           (leaf_is(source, leaf, 1, "(") || source->dialect->family == FAMILY_RUBY) &&
           !string_map_has(source->by_local, object) && (knows_owner || is_telling);
}

static bool imports_go_home(const User *user)
{
    FOR_EACH(const Import, import, user->source->imports) {
        if (imports_home(user, import))
            return true;
    }
    return false;
}

/* Whether the name of the member's type stands for another type in this file. */
static bool has_other_owner(const User *user)
{
    const Break *broken = user->broken;
    const Source *source = user->source;
    g_autofree char *own = module_of_file(user->path);
    if (is_home(broken, source) || text_equal(own, broken->module))
        return false;
    const Word *word = source_word(source, broken->owner);
    if (broken->dialect->family == FAMILY_GO)
        return word->is_declared || (word->first != 0 && !imports_go_home(user));
    const Import *import = g_tree_lookup(source->by_local, broken->owner);
    const Module *module =
        import != NULL ? module_find(user->codebase, user->path, import->module) : NULL;
    if (module != NULL && module->kind == MODULE_FOUND)
        source = codebase_source(user->codebase, module->path);
    return source != NULL && !is_home(broken, source) &&
           !string_map_has(source->by_local, broken->owner) &&
           source_word(source, broken->owner)->is_declared;
}

static unsigned use_of_member(const User *user)
{
    const Break *broken = user->broken;
    Source *source = user->source;
    Family family = broken->dialect->family;
    bool has_overloads = family == FAMILY_JVM || family == FAMILY_C_SHARP;
    if (broken->may_inherit && (broken->kind == BREAK_NAME || has_overloads) &&
        (broken->has_namesake || (standard_has_member(broken->name) && family != FAMILY_GO &&
                                  !text_equal(broken->name, "new"))))
        return 0;
    FOR_EACH_LEAF(leaf, source, broken->name) {
        bool is_bare_call = has_overloads && leaf_is(source, leaf, 1, "(");
        if (leaf->is_declared || !(leaf->is_member || is_bare_call) || !is_stale(user, leaf))
            continue;
        /* `Store.refund(store)` has one argument more. */
        if (broken->kind == BREAK_SIGNATURE && leaf_is(source, leaf, -2, broken->owner) &&
            ((const Signature *)broken->before->pdata[0])->has_self && family == FAMILY_RUST)
            continue;
        if (class_owns(source, leaf, broken->owner) ||
            (can_only_be_member(user, leaf) && !is_new(user, leaf, leaf)))
            return leaf->line;
    }
    return 0;
}

/* Crates have modules and types of the same names, so one must name the other to use it. */
static bool is_in_unrelated_crate(const User *user)
{
    const Break *broken = user->broken;
    g_autofree char *home = crate_name_of(user->codebase, broken->module);
    g_autofree char *own = crate_name_of(user->codebase, user->path);
    if (home == NULL || text_equal(home, own))
        return false;
    const Import *import = g_tree_lookup(user->source->by_local, broken->owner ?: broken->name);
    g_autofree char *first =
        import != NULL ? g_strndup(import->module, strcspn(import->module, ":")) : NULL;
    return first != NULL ? !text_equal(first, home) : source_word(user->source, home)->first == 0;
}

unsigned uses_in_code(Codebase *codebase, const Break *broken, Source *source)
{
    const User user = {codebase, broken, source, source->text->path};
    /* A macro or type that goes from a header is most often one that the system has too. */
    if (broken->dialect->family == FAMILY_C && !broken->is_function)
        return 0;
    if (broken->dialect->family == FAMILY_RUST && is_in_unrelated_crate(&user))
        return 0;
    if (broken->owner != NULL)
        return has_other_owner(&user) ? 0 : use_of_member(&user);
    return broken->dialect->has_modules ? use_through_modules(&user) : use_by_name(&user);
}
