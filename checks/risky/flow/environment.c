#include "checks/risky/flow/environment.h"

/* A value that was given inside a branch, over the one from before. */
typedef struct Version Version;
struct Version {
    const Taint *taint;
    uint32_t reach;
    Version *earlier;
};

typedef struct Variable Variable;
struct Variable {
    const char *name;
    Version *version;
    uint32_t read_until; /* past the first byte of its latest read */
    unsigned depth;      /* of its function */
    Variable *hidden;    /* the one of the same name further out */
};

struct Environment {
    Arena *arena;
    GTree *visible;
    GPtrArray *locals; /* Variable, those of the innermost function last */
    unsigned depth;
};

Environment *environment_new(Arena *arena)
{
    Environment environment = {arena, string_map_new(NULL), g_ptr_array_new()};
    return g_memdup2(&environment, sizeof environment);
}

void environment_free(Environment *environment)
{
    g_tree_unref(environment->visible);
    g_ptr_array_unref(environment->locals);
    g_free(environment);
}

void environment_enter_function(Environment *environment)
{
    environment->depth++;
}

void environment_leave_function(Environment *environment)
{
    GPtrArray *locals = environment->locals;
    for (const Variable *last;
         (last = list_at(locals, locals->len - 1)) != NULL && last->depth == environment->depth;) {
        string_map_put(environment->visible, last->name, last->hidden);
        g_ptr_array_set_size(locals, (int)locals->len - 1);
    }
    environment->depth--;
}

/* After a branch, the variable holds either value. */
static void leave_branches(Arena *arena, Variable *variable, uint32_t byte)
{
    for (Version *last; (last = variable->version)->earlier != NULL && last->reach <= byte;) {
        last->earlier->taint = taint_join(arena, last->earlier->taint, last->taint);
        variable->version = last->earlier;
    }
}

bool environment_read(Environment *environment, const char *name, uint32_t byte,
                      const Taint **taint)
{
    Variable *variable = g_tree_lookup(environment->visible, name);
    if (variable == NULL)
        return false;
    leave_branches(environment->arena, variable, byte);
    variable->read_until = MAX(variable->read_until, byte + 1);
    *taint = variable->version->taint;
    return true;
}

/* An object's members are shared by its methods. */
static bool is_shared(const char *name)
{
    return name[0] == '@' || strings_contain(STRINGS("self", "this", "$this"), name);
}

static Variable *declare(Environment *environment, const char *name, Variable *hidden)
{
    Arena *arena = environment->arena;
    Variable *variable =
        ARENA_NEW(arena, Variable, arena_take(arena, g_strdup(name)),
                  ARENA_NEW(arena, Version, .reach = G_MAXUINT32),
                  .depth = is_shared(name) ? 0 : environment->depth, .hidden = hidden);
    if (variable->depth > 0)
        g_ptr_array_add(environment->locals, variable);
    string_map_put(environment->visible, name, variable);
    return variable;
}

void environment_write(Environment *environment, const char *name, const Taint *taint, Write write)
{
    Variable *variable = g_tree_lookup(environment->visible, name);
    if (variable == NULL ||
        (variable->depth != environment->depth && !write.is_outwards && !is_shared(name)))
        variable = declare(environment, name, variable);
    leave_branches(environment->arena, variable, write.start);
    /* `if (name) name = escape(name)` skips the escape only where there is nothing to escape. */
    bool replaces_itself = variable->read_until > write.start;
    if (write.reach < variable->version->reach && !replaces_itself)
        variable->version =
            ARENA_NEW(environment->arena, Version, taint, write.reach, variable->version);
    else
        variable->version->taint = taint;
}
