#include "checks/risky/flow/table.h"

/* The extractors of axum and Actix Web. */
static const Source sources[] = {
    {{ON_DEFINITION, "axum actix_web"},
     {.dangers = DANGERS_OF_TEXT},
     "\\A.*: *(\\w+::)*(Query|Path|Form|Json)<(?!\\(?([iu]\\d+|[iu]size|Uuid)\\b)"},
    {{0}},
};

static const Sink sinks[] = {
    {{ON_CALL,
      "*.fs.read *.fs.read_to_string *.fs.write *.fs.read_dir *.fs.remove_file *.fs.remove_dir_all "
      "*.File.open *.File.create "
      "*.NamedFile.open *.NamedFile.open_async",
      &sink_path},
     "0"},
    {{ON_CALL, "reqwest.get *.Client.new().get *.Client.new().post ureq.get", &sink_request}, "0"},
    {{ON_CALL, "*.Html", &sink_html}, "0"},
    {{ON_CALL, "*.body", &sink_html, {{is_beside, NULL, "text/html|ContentType::html"}}}, "0"},
    {{ON_CALL, "*.Redirect.to *.Redirect.temporary *.Redirect.permanent", &sink_redirect}, "0"},
    {{ON_CALL, "*.Command.new", &sink_program}, "0"},
    {{0}},
};

const FlowTable flow_rust = {sources, sinks, .returns_last_value = true};
