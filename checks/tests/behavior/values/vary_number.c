/* Numbers and dates. */
#include <math.h>

#include "checks/tests/behavior/values/vary.h"

/* Every language holds an integer up to here exactly. */
#define EXACT_LIMIT 9007199254740991.0

static double pick_near(const Material *material, const json_t *numbers, double otherwise)
{
    static const double steps[] = {0, 0, 0, 1, -1};
    const json_t *number = material_pick_from(material, numbers);
    return (number != NULL ? json_number_value(number) : otherwise) +
           MATERIAL_PICK(material, steps);
}

static double vary_whole(const Material *material, double number)
{
    static const double small[] = {0, 0, 1, 1, -1, 2, 3};
    static const double bounds[] = {9,   10,  11,   59,   60,   99,   100,  101,    255,
                                    256, 999, 1000, 1001, 1023, 1024, 9999, 999999, 1000000};
    static const double huge[] = {2147483647, 2147483648, 4294967296, 999999999999, 1e15};
    switch (material_pick(material, 20)) {
    case 0 ... 4:
        return pick_near(material, material->numbers, number);
    case 5 ... 7:
        return MATERIAL_PICK(material, small);
    case 8 ... 10:
        return pick_near(material, material->own_numbers, number);
    case 11 ... 12:
        return number + (material_chance(material, 50) ? 1 : -1);
    case 13:
        return -number;
    case 14:
        return material_chance(material, 50) ? number * 2 : floor(number / 2);
    case 15:
        return pick_near(material, material->numbers, 10) *
               pick_near(material, material_chance(material, 50) ? material->numbers : NULL, 2);
    case 16:
        return MATERIAL_PICK(material, bounds);
    case 17:
        return material_chance(material, 15) ? MATERIAL_PICK(material, huge)
                                             : (double)material_pick(material, 5000);
    default:
        return (double)material_pick(material, 30);
    }
}

/* Just beside a boundary, or where rounding has to choose. */
static double add_fraction(const Material *material, double number)
{
    static const double fractions[] = {0.5,   -0.5,  0.1,    0.25,  0.01,
                                       -0.01, 0.005, -0.001, -0.05, 1e-7};
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    double sum =
        material_chance(material, 15) ? number / 10 : number + MATERIAL_PICK(material, fractions);
    return g_ascii_strtod(g_ascii_formatd(digits, sizeof digits, "%.12g", sum), NULL);
}

Value *vary_number(const Material *material, const Value *number)
{
    double old = json_number_value(number);
    bool takes_fraction = json_is_real(number) || material->mixes_numbers;
    double varied =
        takes_fraction && material_chance(material, 15) ? old : vary_whole(material, old);
    if (takes_fraction && material_chance(material, json_is_real(number) ? 45 : 15))
        varied = add_fraction(material, varied);
    if (!(fabs(varied) <= EXACT_LIMIT))
        return json_incref((Value *)number);
    /* Adding 0 takes the sign from a negative zero. */
    return json_is_real(number) || (takes_fraction && varied != floor(varied))
               ? json_real(varied + 0)
               : json_integer((json_int_t)varied);
}

enum { YEAR, MONTH, DAY, HOUR, MINUTE, SECOND, MICROSECOND, DATE_PARTS };

static int vary_part(const Material *material, int part, int old)
{
    static const int years[] = {1970, 1999, 2000, 2023, 2024, 2100};
    static const int least[] = {1900, 1, 1, 0, 0, 0, 0};
    static const int greatest[] = {2200, 12, 31, 23, 59, 59, 999000};
    int step = part == MICROSECOND ? 1000 : 1;
    if (part == YEAR && material_chance(material, 30)) {
        double gap = pick_near(material, material->numbers, 0);
        double year = material_chance(material, 50) ? old + gap : old - gap;
        return (int)CLAMP(year, least[YEAR], greatest[YEAR]);
    }
    int varied = material_chance(material, 30)
                     ? old + (material_chance(material, 50) ? step : -step)
                 : part == YEAR                  ? MATERIAL_PICK(material, years)
                 : material_chance(material, 30) ? least[part]
                 : material_chance(material, 40)
                     ? greatest[part]
                     : step * (int)material_pick(material, greatest[part] / step + 1);
    return CLAMP(varied, least[part], greatest[part]);
}

Value *vary_date(const Material *material, const Value *date)
{
    size_t count = MIN(value_size(date), DATE_PARTS);
    int parts[DATE_PARTS] = {0};
    for (size_t i = 0; i < count; i++) {
        parts[i] = (int)CLAMP(json_integer_value(value_at(date, i)), 0, 999999);
        if (material_chance(material, i <= DAY ? 45 : 20))
            parts[i] = vary_part(material, (int)i, parts[i]);
    }
    parts[YEAR] = CLAMP(parts[YEAR], 1, 9999);
    parts[MONTH] = CLAMP(parts[MONTH], 1, 12);
    parts[DAY] = MIN(parts[DAY], g_date_get_days_in_month(parts[MONTH], parts[YEAR]));
    Value *varied = value_copy_with(date, NULL);
    for (size_t i = 0; i < count; i++)
        value_append(varied, json_integer(parts[i]));
    return varied;
}
