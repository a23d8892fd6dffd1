#include "checks/risky/flow/table.h"

const Hazard sink_path = {RISK_PATH, "as a file's path",
                          "Keep only the file's own name, or resolve the path and refuse it unless "
                          "it is inside the folder."};
const Hazard sink_request = {
    RISK_REQUEST, "as the host to connect to",
    "Keep the host constant, or check it against a list of allowed hosts."};
const Hazard sink_html = {RISK_HTML, "as markup, unescaped",
                          "Escape the value, or pass it to a template that escapes."};
const Hazard sink_template = {RISK_EVAL, "as the source of a template",
                              "Keep the template constant, and pass the values as its variables."};
const Hazard sink_redirect = {RISK_REDIRECT, "as the target of a redirect",
                              "Accept only a path of this site, or a host from a list."};
const Hazard sink_xml = {RISK_XML, "as XML whose entities are expanded",
                         "Turn off DTDs and entities in the parser. In Python, use `defusedxml`."};
const Hazard sink_nosql = {RISK_QUERY,
                           "as a filter, where an object such as `{\"$ne\": null}` is an operator",
                           "Convert the value to a string, check its type, or wrap it in `$eq`."};
const Hazard sink_nosql_code = {RISK_QUERY, "as part of a database's expression",
                                "Use the query operators, and pass the value as data."};
const Hazard sink_ldap = {RISK_QUERY, "as part of an LDAP filter",
                          "Escape the value with the library's function for filters."};
const Hazard sink_xpath = {RISK_QUERY, "as part of an XPath expression",
                           "Keep the expression constant, and pass the value as a variable."};
const Hazard sink_sql = {RISK_SQL, "as SQL",
                         "Keep the statement constant, and pass the values as parameters."};
const Hazard sink_program = {RISK_SHELL, "as the program to start",
                             "Choose the program from a fixed list."};
const Hazard sink_shell = {RISK_SHELL, "as part of a shell command",
                           "Start the program itself with a list of arguments, and no shell."};
const Hazard sink_code = {RISK_EVAL, "as code",
                          "Parse the text as data, or choose among known functions with a table."};

const FlowTable *flow_table_of(const Language *language)
{
    static const struct {
        const char *language;
        const FlowTable *table;
    } tables[] = {
        {"Python", &flow_python},
        {"JavaScript", &flow_javascript},
        {"TypeScript", &flow_javascript},
        {"TSX", &flow_javascript},
        {"Go", &flow_go},
        {"Java", &flow_java},
        {"PHP", &flow_php},
        {"Ruby", &flow_ruby},
        {"C#", &flow_c_sharp},
        {"Rust", &flow_rust},
    };
    for (size_t i = 0; language != NULL && i < G_N_ELEMENTS(tables); i++) {
        if (text_equal(tables[i].language, language->name))
            return tables[i].table;
    }
    return NULL;
}
