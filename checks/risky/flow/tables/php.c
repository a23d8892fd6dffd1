#include "checks/risky/flow/table.h"

/* Laravel's, Symfony's and PSR-7's. */
static const Part request[] = {
    {"input get query post request json cookie cookies route", DANGERS_OF_TEXT},
    {"all only except getQueryParams getParsedBody", DANGERS_OF_TEXT, .is_collection = true},
    {"getContent getBody string", DANGERS_OF_TEXT},
    {"header headers", DANGERS_OF_TEXT & ~DANGER(RISK_REDIRECT)},
    {"user attributes session server files"},
    {"*", DANGERS_OF_TEXT},
    {0},
};

static const Part server[] = {
    {"QUERY_STRING HTTP_USER_AGENT HTTP_X_FORWARDED_FOR", DANGERS_OF_TEXT},
    {"PHP_SELF REQUEST_URI PATH_INFO HTTP_REFERER", DANGERS_OF_OWN_URL},
    {0},
};

static const Source sources[] = {
    {{ON_REFERENCE, "$_GET $_POST $_REQUEST $_COOKIE"},
     {.dangers = DANGERS_OF_DOCUMENT, .is_collection = true}},
    /* PHP has cut the folders off an upload's name. */
    {{ON_REFERENCE, "$_FILES"},
     {.dangers = DANGERS_OF_TEXT & ~DANGER(RISK_PATH), .is_collection = true}},
    {{ON_REFERENCE, "$_SERVER"}, {.parts = server}},
    {{ON_DEFINITION, "Request ServerRequestInterface"},
     {.parts = request},
     "\\A.*(Request|RequestInterface) \\$\\w+\\n"},
    {{ON_CALL, "filter_input", .only_with = "(?s)\\A(?!.*FILTER_(VALIDATE|SANITIZE))"},
     {.dangers = DANGERS_OF_TEXT}},
    {{ON_CALL, "request", .only_with = "\\brequest\\("}, {NULL, 0, request}},
    {{ON_CALL, "*.Request.input *.Request.get *.Input.get"}, {.dangers = DANGERS_OF_TEXT}},
    {{0}},
};

static const Sink sinks[] = {
    {{ON_CALL,
      "include include_once require require_once fopen file_get_contents file_put_contents file "
      "readfile unlink rmdir mkdir scandir "
      "opendir highlight_file show_source *.BinaryFileResponse response().download response().file "
      "*.File.get *.File.delete",
      &sink_path},
     "0"},
    {{ON_CALL, "copy rename", &sink_path}, "0 1"},
    {{ON_CALL, "move_uploaded_file", &sink_path}, "1"},

    {{ON_CALL,
      "curl_init fsockopen get_headers *.Http.get *.Http.post *.Client().get *.Client().post",
      &sink_request},
     "0"},
    {{ON_CALL, "*.Client().request", &sink_request}, "1"},
    {{ON_CALL,
      "curl_setopt",
      &sink_request,
      {
          {reads_as, "1", "CURLOPT_URL"},
      }},
     "2"},

    {{ON_CALL, "echo <?= print printf die exit", &sink_html, {{function_lacks, NULL, IS_NO_PAGE}}},
     "*"},
    {{ON_CALL,
      "response *.Response *.HtmlString",
      &sink_html,
      {{function_lacks, NULL, IS_NO_PAGE}}},
     "0"},
    {{ON_CALL, "*.createTemplate *.Blade.render", &sink_template}, "0"},

    {{ON_CALL, "header", &sink_redirect, {{reads_as, "0", "(?i)^location:"}}}, "0"},
    {{ON_CALL,
      "*.redirect *.RedirectResponse redirect().to redirect().away *.Redirect.to wp_redirect",
      &sink_redirect},
     "0"},

    {{ON_CALL,
      "simplexml_load_string *.SimpleXMLElement *.loadXML",
      &sink_xml,
      {{is_beside, NULL, "LIBXML_(NOENT|DTDLOAD)"}}},
     "0"},

    {{ON_CALL, "*.find *.findOne *.updateOne *.deleteOne *.deleteMany", &sink_nosql,
      .only_with = "Mongo|\\$collection"},
     "0",
     DANGER_OPERATORS},
    {{ON_CALL, "ldap_search ldap_list ldap_read", &sink_ldap}, "1 2"},
    {{ON_CALL, "*.xpath *.DOMXPath().query *.DOMXPath().evaluate", &sink_xpath}, "0"},
    {{0}},
};

const FlowTable flow_php = {sources, sinks};
