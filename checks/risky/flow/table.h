/* Where request data enters a language's programs, and where it must not arrive. */
#pragma once

#include "checks/risky/conditions/conditions.h"

/* What a value could still do: a bit for each Risk, and two more. */
typedef guint32 Dangers;
#define DANGER(risk) (1U << (risk))
#define DANGER_OPERATORS DANGER(RISK_COUNT)     /* it may be an object such as `{"$ne": null}` */
#define DANGER_STATEMENT DANGER(RISK_COUNT + 1) /* it may be SQL that was built from a string */
#define DANGERS_OF_URL (DANGER(RISK_REQUEST) | DANGER(RISK_REDIRECT))
#define DANGERS_OF_PLACE (DANGER(RISK_PATH) | DANGERS_OF_URL)
#define DANGERS_OF_TEXT (DANGER(RISK_COUNT) - 1)
#define DANGERS_OF_DOCUMENT (DANGERS_OF_TEXT | DANGER_OPERATORS)
/* The request's own URL names this site. */
#define DANGERS_OF_OWN_URL (DANGERS_OF_TEXT & ~DANGERS_OF_URL)
#define DANGERS_ALL G_MAXUINT32

/* Members of a request object that hold what the sender wrote. A list ends with a zero row. */
typedef struct Part Part;
struct Part {
    const char *names; /* between spaces; `*` is any other that is not called */
    Dangers dangers;
    const Part *parts;  /* its own members, if they differ from it */
    bool is_collection; /* it is no text, though its members are */
};

/* ON_REFERENCE and ON_CALL match a name. ON_DEFINITION matches a parameter, in a file that holds
 * the words of one of the pattern's names. */
typedef struct {
    Pattern pattern;
    Part holds;
    /* A regex for a line with the parameter (and " : " and the bases of its class, if that is in
     * the file), a line with the file's path, and then the function's header: its decorators, or
     * the call that it is given to, up to its body. */
    const char *parameter;
} Source;

/* ON_CALL and ON_SETTING match a name. ON_DEFINITION matches what a function returns, if its header
 * matches the regex in `operand`. The pattern's conditions must hold too. */
typedef struct {
    Pattern pattern;
    const char *operand; /* as in a Condition, or `receiver`, or `0.1` for an item of an argument */
    Dangers danger;      /* 0 for that of the hazard's risk */
    bool needs_markup;   /* the text is a page only if it has tags */
} Sink;

typedef struct {
    const Source *sources; /* each ends with a zero row */
    const Sink *sinks;
    bool returns_last_value;
} FlowTable;

/* NULL if the language has none. */
const FlowTable *flow_table_of(const Language *language);

extern const FlowTable flow_c_sharp, flow_go, flow_java, flow_javascript, flow_php, flow_python,
    flow_ruby, flow_rust;

extern const Hazard sink_path, sink_request, sink_html, sink_template, sink_redirect, sink_xml,
    sink_nosql, sink_nosql_code, sink_ldap, sink_xpath, sink_sql, sink_program, sink_shell,
    sink_code;

/* A response that says what it is, and is no page. */
#define IS_NO_PAGE                                                                                 \
    "(?i)text/(plain|csv|event-stream)|application[/_](json|octet)|\\.type\\(.(json|te?xt)"
