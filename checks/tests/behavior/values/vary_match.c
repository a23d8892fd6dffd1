#include "checks/tests/behavior/values/vary.h"

enum { MATCH_LIMIT = 300, DEPTH_LIMIT = 12, WORK_LIMIT = 20000 };

typedef struct {
    const Material *material;
    const char *at;
    GString *out;
    unsigned depth, work;
} Writer;

static void write_choice(Writer *self);

static gunichar take(Writer *self)
{
    gunichar letter = g_utf8_get_char(self->at);
    self->at = letter != 0 ? g_utf8_next_char(self->at) : self->at;
    return letter;
}

static gunichar pick_letter(const Writer *self, const char *letters)
{
    return letters[material_pick(self->material, strlen(letters))];
}

/* After a backslash. 0 for what matches no letter. */
static gunichar take_escape(Writer *self)
{
    static const char *const classes[] = {"d0159", "wazAZ09_", "s \t", "Da-", "W -.", "Sa1/", "n\n",
                                          "r\r",   "t\t",      "pAa",  "b",   "B",    "A",    "Z"};
    gunichar letter = take(self);
    size_t digits = letter == 'x' ? 2 : letter == 'u' ? 4 : 0;
    if (digits > 0 && strspn(self->at, "0123456789abcdefABCDEF") >= digits) {
        g_autofree char *hex = g_strndup(self->at, digits);
        self->at += digits;
        return (gunichar)g_ascii_strtoull(hex, NULL, 16);
    }
    if (letter == 'p' && strchr(self->at, '}') != NULL)
        self->at = strchr(self->at, '}') + 1;
    for (size_t i = 0; i < G_N_ELEMENTS(classes); i++) {
        if ((gunichar)classes[i][0] == letter)
            return pick_letter(self, classes[i] + 1);
    }
    return letter;
}

static gunichar take_member(Writer *self)
{
    gunichar letter = take(self);
    return letter == '\\' ? take_escape(self) : letter;
}

/* The ends of a range are likelier to matter than its middle. */
static gunichar take_class(Writer *self)
{
    bool is_negated = *self->at == '^' && take(self);
    gunichar chosen = 0;
    for (size_t count = 1; *self->at != '\0' && *self->at != ']'; count++) {
        gunichar first = take_member(self);
        bool is_range = self->at[0] == '-' && self->at[1] != ']' && take(self);
        gunichar last = is_range ? take_member(self) : first;
        if (material_pick(self->material, count) == 0)
            chosen = last <= first || material_chance(self->material, 30) ? first
                     : material_chance(self->material, 40)
                         ? last
                         : first + material_pick(self->material, last - first);
    }
    take(self);
    return is_negated && material_chance(self->material, 85) ? pick_letter(self, "ax1") : chosen;
}

static void write_group(Writer *self)
{
    size_t start = self->out->len;
    const char *mark = *self->at == '?' ? self->at + 1 + (self->at[1] == '<') : "";
    bool only_looks = *mark == '=' || *mark == '!';
    if (*self->at == '?')
        self->at += strcspn(self->at, ":=!>)");
    if (*mark != '\0' && *self->at != ')')
        take(self);
    write_choice(self);
    take(self);
    if (only_looks && material_chance(self->material, 70))
        g_string_truncate(self->out, start);
}

static void write_atom(Writer *self)
{
    gunichar letter = take(self);
    self->work++;
    if (letter == '(') {
        write_group(self);
        return;
    }
    letter = letter == '['                    ? take_class(self)
             : letter == '\\'                 ? take_escape(self)
             : letter == '.'                  ? pick_letter(self, "ab1.")
             : letter == '^' || letter == '$' ? 0
                                              : letter;
    if (letter != 0 && g_unichar_validate(letter))
        g_string_append_unichar(self->out, letter);
}

static size_t take_count(Writer *self)
{
    size_t least = *self->at != '*' && *self->at != '?';
    size_t most = *self->at == '*' || *self->at == '+' ? 3 : 1;
    char *end = NULL;
    if (*self->at == '{' && g_ascii_isdigit(self->at[1])) {
        least = most = g_ascii_strtoull(self->at + 1, &end, 10);
        if (*end == ',')
            most = g_ascii_strtoull(end + 1, &end, 10) ?: least + 2;
        self->at = end;
    } else if (least == most) {
        return 1;
    }
    take(self);
    self->at += *self->at == '?';
    size_t count =
        material_chance(self->material, 25) ? most : least + material_pick(self->material, 2);
    return MIN(count, MIN(most, MATCH_LIMIT));
}

static void write_repeated(Writer *self)
{
    const char *atom = self->at;
    size_t start = self->out->len;
    write_atom(self);
    size_t count = take_count(self);
    const char *end = self->at;
    if (count == 0)
        g_string_truncate(self->out, start);
    for (size_t i = 1; i < count && self->out->len < MATCH_LIMIT && self->work < WORK_LIMIT; i++) {
        self->at = atom;
        write_atom(self);
    }
    self->at = end;
}

static void write_choice(Writer *self)
{
    if (++self->depth > DEPTH_LIMIT)
        self->at += strlen(self->at);
    size_t start = self->out->len;
    for (size_t count = 1;; count++) {
        size_t chosen_end = self->out->len;
        while (strchr("|)", *self->at) == NULL)
            write_repeated(self);
        if (material_pick(self->material, count) == 0)
            g_string_erase(self->out, (gssize)start, (gssize)(chosen_end - start));
        else
            g_string_truncate(self->out, chosen_end);
        if (*self->at != '|')
            break;
        take(self);
    }
    self->depth--;
}

char *vary_match(const Material *material, const char *pattern)
{
    Writer writer = {material, pattern, g_string_new(NULL)};
    write_choice(&writer);
    return g_string_free(writer.out, false);
}
