#include "gate/policy/sections/dependencies.h"

static const Field fields[] = {
    {"api", FIELD_TEXT, offsetof(DependencySettings, api), "The address of the OSV API.",
     .check = schema_check_url},
    {NULL},
};
const Section dependencies_section = {sizeof(DependencySettings), fields};
