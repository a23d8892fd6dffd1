#include "gate/policy/quantity.h"

#include "gate/core/vocabulary.h"

/* Far above any real limit, and far enough below 2^63 for callers to scale it. */
#define QUANTITY_LIMIT 1e15

typedef struct {
    guint64 factor;
    Strings names; /* the first is the one that is printed */
} Unit;

static const Unit size_units[] = {
    {1ULL << 40, STRINGS("T", "TB", "Ti", "TiB")},
    {1ULL << 30, STRINGS("G", "GB", "Gi", "GiB")},
    {1ULL << 20, STRINGS("M", "MB", "Mi", "MiB")},
    {1ULL << 10, STRINGS("K", "KB", "Ki", "KiB")},
    {1, STRINGS("B", "bytes")},
    {0},
};

static const Unit time_units[] = {
    {7 * 24 * 3600 * 1000ULL, STRINGS("w", "week", "weeks")},
    {24 * 3600 * 1000ULL, STRINGS("d", "day", "days")},
    {3600 * 1000ULL, STRINGS("h", "hr", "hour", "hours")},
    {60 * 1000ULL, STRINGS("m", "min", "mins", "minute", "minutes")},
    {1000, STRINGS("s", "sec", "secs", "second", "seconds")},
    {1, STRINGS("ms")},
    {0},
};

/* Reads one number with its unit and moves past it. Gives a negative value if there is none. */
static double read_term(const char **cursor, const Unit *units)
{
    g_autofree char *digits = g_strndup(*cursor, strspn(*cursor, G_CSET_DIGITS "."));
    char *end = NULL;
    double number = g_ascii_strtod(digits, &end);
    if (end == digits || *end != '\0')
        return -1;
    *cursor += strlen(digits);
    *cursor += strspn(*cursor, " ");
    g_autofree char *name = g_strndup(*cursor, strspn(*cursor, G_CSET_a_2_z G_CSET_A_2_Z));
    *cursor += strlen(name);
    *cursor += strspn(*cursor, " ");
    for (const Unit *unit = units; unit->factor != 0; unit++) {
        if (vocabulary_find(unit->names, name) >= 0)
            return number * (double)unit->factor;
    }
    return -1;
}

static bool parse(const char *text, const Unit *units, guint64 *value)
{
    double total = 0;
    while (*text != '\0') {
        double term = read_term(&text, units);
        if (term < 0)
            return false;
        total += term;
    }
    if (total < 1 || total > QUANTITY_LIMIT)
        return false;
    *value = (guint64)total;
    return true;
}

bool quantity_parse_size(const char *text, guint64 *bytes, GError **error)
{
    return parse(text, size_units, bytes) ||
           fail(error, GATE_ERROR_INPUT,
                "`%s` is not a size; give a number above 0 and a unit, such as 512M or 4G", text);
}

bool quantity_parse_duration(const char *text, guint64 *milliseconds, GError **error)
{
    return parse(text, time_units, milliseconds) ||
           fail(error, GATE_ERROR_INPUT,
                "`%s` is not a duration; give a number above 0 and a unit, such as 90s, 10m or 3d",
                text);
}

static char *format(guint64 value, const Unit *unit)
{
    while (value % unit->factor != 0)
        unit++;
    return g_strdup_printf("%" G_GUINT64_FORMAT "%s", value / unit->factor, unit->names[0]);
}

char *quantity_format_size(guint64 bytes)
{
    return format(bytes, size_units);
}

char *quantity_format_duration(guint64 milliseconds)
{
    return format(milliseconds, time_units);
}
