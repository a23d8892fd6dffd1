#include "checks/change/names/classes.h"

#include "checks/change/names/modules.h"
#include "gate/base/regex.h"

enum { ANCESTORS_LIMIT = 16, HEADER_LIMIT = 64, LOOK_BACK_LIMIT = 512, VALUE_LENGTH = 6 };
enum { FUNCTION_SIZE_LIMIT = 16 * KIB };

static bool is_class(const Item *item)
{
    return item != NULL && !item->is_function &&
           pattern_finds("^(abstract_)?class(_de\\w+)?$|^impl_item$", item->node_type);
}

const Item *class_of_self(Source *source, const Leaf *leaf)
{
    const Item *item = source_item_at(source, leaf);
    bool is_script = source->dialect->family == FAMILY_SCRIPT;
    /* These functions keep the object of the code around them. A method that stands in a function
     * is one of an anonymous class. */
    while (item != NULL && item->is_function && !is_class(item->parent) &&
           !text_equal(item->node_type, "method_declaration") &&
           (!is_script || text_equal(item->node_type, "arrow_function") ||
            text_equal(item->node_type, "variable_declarator")))
        item = item->parent;
    return item != NULL && item->is_function && is_class(item->parent) ? item->parent : NULL;
}

/* The names between that of the class and its body, without type arguments. */
static GPtrArray *bases_of(const Source *source, const Item *class)
{
    GPtrArray *bases = g_ptr_array_new();
    Family family = source->dialect->family;
    FOR_EACH_LEAF(name, source, class->name) {
        int depth = 0;
        for (int i = 1; name->start == class->name_range.start && i < HEADER_LIMIT; i++) {
            const Leaf *leaf = leaf_step(source, name, i);
            if (leaf_is(source, leaf, 0, family == FAMILY_PYTHON ? ":" : "{") ||
                (family == FAMILY_RUBY && leaf->line > name->line))
                break;
            if (family != FAMILY_RUBY)
                depth += leaf_is_any(source, leaf, 0, STRINGS("<", "[")) -
                         leaf_is_any(source, leaf, 0, STRINGS(">", "]"));
            if (leaf->is_name && depth == 0 && !leaf_is_any(source, leaf, 1, STRINGS(".", "=")) &&
                !leaf_is_any(source, leaf, 0, STRINGS("object", "ABC", "ABCMeta", "Generic")))
                g_ptr_array_add(bases, (void *)leaf);
        }
    }
    return bases;
}

bool class_has_bases(const Source *source, const Item *class)
{
    g_autoptr(GPtrArray) bases = bases_of(source, class);
    return bases->len > 0;
}

/* As in `Object.assign(A.prototype, b)` and `setattr(A, b, c)`. */
static bool is_extended_outside(const Source *source, const Item *class)
{
    FOR_EACH_LEAF(leaf, source, class->name) {
        if ((leaf_is(source, leaf, 2, "prototype") && !leaf_is(source, leaf, 3, ".")) ||
            leaf_is(source, leaf, -2, "setattr"))
            return true;
    }
    return false;
}

static bool makes_up_members(const Source *source, const Item *class)
{
    Blob text = {NULL, source->text->bytes + class->whole.start,
                 class->whole.end - class->whole.start};
    return source->has_errors || pattern_finds("\\bpartial ", class->modifiers) ||
           is_extended_outside(source, class) ||
           item_has_attribute(class, "^@(?!(\\w+\\.)*(dataclass|final|Deprecated|Suppress))") ||
           pattern_finds_in_blob(
               "\\b(__getattr(ibute)?__|__new__|setattr|__dict__|__call(Static)?|method_missing|"
               "define_method|Proxy|assign\\(this|defineProperty)\\b|this\\[|"
               "(?m)(^|[{;])[ \\t]*+(use|include|extend|prepend) +[A-Z\\\\]",
               &text);
}

static const Item *find_class(Source *source, const char *name)
{
    const GPtrArray *items = source != NULL && source_word(source, name)->is_declared
                                 ? source_outline(source)->items
                                 : NULL;
    FOR_EACH(const Item, item, items) {
        if (text_equal(item->name, name) &&
            (is_class(item) || text_equal(item->node_type, "interface_declaration")))
            return item;
    }
    return NULL;
}

/* The file that would declare a base class. */
static Source *home_of(Codebase *codebase, Source *source, const Leaf *base, const char *name)
{
    if (!base->is_member && source_word(source, name)->is_declared)
        return source;
    const Import *import = g_tree_lookup(source->by_local, name);
    const Module *module = base->is_member ? module_of_member(codebase, source, base)
                           : import != NULL
                               ? module_find(codebase, source->text->path, import->module)
                               : NULL;
    if (module != NULL && module->kind == MODULE_FOUND)
        return codebase_source(codebase, module->path);
    const GPtrArray *paths = codebase_named(codebase, name);
    return !source->dialect->has_modules && import == NULL && !base->is_member &&
                   list_length(paths) == 1
               ? codebase_source(codebase, paths->pdata[0])
               : NULL;
}

typedef struct {
    Codebase *codebase;
    Strings harmless; /* foreign bases that cannot have the member in question */
    unsigned visited;
} Ancestry;

static bool is_closed(Ancestry *ancestry, Source *source, const Item *class)
{
    if (class == NULL || *class->name == '\0' || ++ancestry->visited > ANCESTORS_LIMIT ||
        makes_up_members(source, class))
        return false;
    g_autoptr(GPtrArray) bases = bases_of(source, class);
    FOR_EACH(const Leaf, base, bases) {
        g_autofree char *name = leaf_text(source, base);
        Source *home = home_of(ancestry->codebase, source, base, name);
        if (!leaf_is_any(source, base, 0, ancestry->harmless) &&
            !is_closed(ancestry, home, find_class(home, name)))
            return false;
    }
    return true;
}

bool class_is_closed(Codebase *codebase, Source *source, const Item *class)
{
    return is_closed(&(Ancestry){codebase}, source, class);
}

/* The `Store` of `b: Store`, if the object is that parameter of its function, and nothing there
 * rebinds it or asks for its type. */
static const Leaf *annotation_of(Source *source, const Leaf *object, const char *name)
{
    const Item *function = source_item_at(source, object);
    while (function != NULL && !function->is_function)
        function = function->parent;
    if (function == NULL || function->whole.end - function->whole.start > FUNCTION_SIZE_LIMIT)
        return NULL;
    const Leaf *leaf = object;
    while (leaf[-1].depth != 0 && leaf[-1].start >= function->whole.start)
        leaf--;
    const Leaf *type = NULL;
    for (; leaf->depth != 0 && leaf->start < function->whole.end; leaf++) {
        if (leaf_is_any(source, leaf, 0, STRINGS("isinstance", "instanceof", "match")))
            return NULL;
        if (leaf->is_read || leaf->is_member || !leaf_is(source, leaf, 0, name))
            continue;
        if (leaf->start >= function->body.start || !leaf_is(source, leaf, 1, ":") ||
            !leaf_is_any(source, leaf, 3, STRINGS(",", ")")))
            return NULL;
        type = leaf_step(source, leaf, 2);
    }
    return type;
}

/* The `Store` of `Store.a`, `Store().a`, or `b = new Store()` and then `b.a`. */
static const Leaf *class_before(Source *source, const Leaf *member)
{
    const Leaf *object = leaf_step(source, member, -2);
    if (leaf_is(source, object, 0, ")"))
        return leaf_step(source, leaf_partner(source, object) ?: member, -1);
    g_autofree char *name = leaf_text(source, object);
    for (int i = 1; g_ascii_islower(*name) && !object->is_member && i < LOOK_BACK_LIMIT; i++) {
        const Leaf *leaf = leaf_step(source, object, -i);
        if (!leaf->is_name || leaf->is_read || !leaf_is(source, leaf, 0, name))
            continue;
        const Leaf *maker = leaf_step(source, leaf, leaf_is(source, leaf, 2, "new") ? 3 : 2);
        const Leaf *close = leaf_partner(source, leaf_step(source, maker, 1));
        bool is_whole = close != NULL &&
                        (leaf_is(source, close, 1, ";") || close[1].line > close->line) &&
                        !leaf_is(source, close, 1, ".");
        if (leaf_is(source, leaf, 1, ":"))
            return annotation_of(source, object, name) ?: object;
        return leaf_is(source, leaf, 1, "=") && is_whole ? maker : object;
    }
    return object;
}

bool class_of_object_lacks(Codebase *codebase, Source *source, const Leaf *member)
{
    const Leaf *leaf = class_before(source, member);
    g_autofree char *class = leaf_text(source, leaf);
    g_autofree char *name = leaf_text(source, member);
    Source *home =
        leaf->is_name && g_ascii_isupper(*class) ? home_of(codebase, source, leaf, class) : NULL;
    Strings enums = STRINGS("Enum", "IntEnum", "StrEnum", "Flag", "IntFlag", "str", "int");
    bool is_constant = g_ascii_isupper(*name);
    return home != NULL && !source_word(home, name)->is_declared &&
           !(is_constant && source_word(home, name)->bindings > 0) &&
           is_class(find_class(home, class)) &&
           is_closed(&(Ancestry){codebase, is_constant ? enums : NULL}, home,
                     find_class(home, class));
}

const Leaf *class_super_call(Source *source, const Leaf *base)
{
    bool is_python = source->dialect->family == FAMILY_PYTHON;
    bool is_only_base = is_python
                            ? leaf_is(source, base, -3, "class") && leaf_is(source, base, 1, ")")
                            : leaf_is(source, base, -1, "extends");
    const Item *class = is_only_base ? source_item_at(source, base) : NULL;
    for (const Leaf *leaf = base;
         is_class(class) && leaf->depth != 0 && leaf->start < class->whole.end; leaf++) {
        if (leaf_is(source, leaf, 0, "class"))
            break;
        if (is_python ? leaf_is(source, leaf, 0, "__init__") && leaf_is(source, leaf, -4, "super")
                      : leaf_is(source, leaf, 0, "super") && leaf_is(source, leaf, 1, "("))
            return leaf;
    }
    return NULL;
}

/* `Store`, or a function that Go would make one with. */
static bool names_class(const Source *source, const Leaf *leaf, const char *class)
{
    g_autofree char *maker = g_strconcat("New", class, NULL);
    return leaf_is(source, leaf, 0, class) || leaf_is(source, leaf, 0, maker);
}

/* `Store a`, `a: Store`, `a *shop.Store`, `a = Store(…)`, `a := &Store{…}` or `a = Store.new`. */
static bool is_bound_to(const Source *source, const Leaf *variable, const char *class)
{
    if (leaf_is(source, variable, leaf_is(source, variable, -1, "$") ? -2 : -1, class))
        return true;
    for (int i = 1; i <= VALUE_LENGTH; i++) {
        const Leaf *leaf = leaf_step(source, variable, i);
        if (names_class(source, leaf, class))
            return !leaf_is_any(source, leaf, 1, STRINGS(".", "::")) ||
                   leaf_is(source, leaf, 2, "new");
        if (!leaf_is_any(source, leaf, 0, STRINGS("=", ":=", ":", "new", "*", "&", "mut", ".")) &&
            !(i > 1 && leaf_is(source, leaf, 1, ".")) &&
            !(leaf->is_name && leaf_is(source, leaf, 1, ".") &&
              source->dialect->family == FAMILY_GO))
            break;
    }
    return false;
}

static bool variable_holds(const Source *source, const Leaf *variable, const char *class)
{
    g_autofree char *name = leaf_text(source, variable);
    for (int i = 1; i < LOOK_BACK_LIMIT; i++) {
        const Leaf *leaf = leaf_step(source, variable, -i);
        if (!leaf_is(source, leaf, 0, name) || leaf_is_any(source, leaf, 1, STRINGS(".", "->")))
            continue;
        if (is_bound_to(source, leaf, class))
            return true;
        if (leaf_is_any(source, leaf, 1, STRINGS("=", ":=", ":", "in", "of")))
            break;
    }
    return false;
}

bool class_owns(Source *source, const Leaf *member, const char *class)
{
    const Leaf *object = leaf_step(source, member, -2);
    if (!member->is_member || leaf_is(source, object, 0, source->dialect->self) ||
        leaf_is_any(source, object, 0, STRINGS("cls", "Self"))) {
        const Item *own = class_of_self(source, member);
        return own != NULL && text_equal(own->name, class);
    }
    const Leaf *open = leaf_is(source, object, 0, ")") ? leaf_partner(source, object) : NULL;
    const Leaf *maker = open != NULL ? leaf_step(source, open, -1) : object;
    if (leaf_is(source, maker, 0, "new"))
        maker = leaf_step(source, maker, -2);
    return names_class(source, maker, class) ||
           (open == NULL && variable_holds(source, object, class));
}
