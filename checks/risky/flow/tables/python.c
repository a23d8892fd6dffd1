#include "checks/risky/flow/table.h"

static const Part upload[] = {
    {"filename name content_type read stream file chunks", DANGERS_OF_TEXT}, {0}};
static const Part url[] = {{"query", DANGERS_OF_TEXT, .is_collection = true}, {0}};

static const Part request[] = {
    {"args form values GET POST query query_params path_params params match_info cookies COOKIES "
     "post "
     "view_args files FILES forms matchdict",
     DANGERS_OF_TEXT, .is_collection = true},
    /* A browser sets these itself, so a link cannot. */
    {"headers META", DANGERS_OF_TEXT & ~DANGER(RISK_REDIRECT), .is_collection = true},
    {"json get_json json_body", DANGERS_OF_DOCUMENT, .is_collection = true},
    {"data", DANGERS_OF_DOCUMENT},
    {"body get_data text read stream query_string user_agent", DANGERS_OF_TEXT},
    {"url rel_url path full_path path_info get_full_path uri", DANGERS_OF_OWN_URL, url},
    {0},
};

static const Part lambda_event[] = {
    {"queryStringParameters pathParameters", DANGERS_OF_TEXT, .is_collection = true},
    {"body", DANGERS_OF_TEXT},
    {0},
};

#define FRAMEWORKS                                                                                 \
    "\\b(django|rest_framework|fastapi|starlette|aiohttp|sanic|pyramid|litestar|falcon|werkzeug|"  \
    "webob)\\b"
#define DECORATED_ROUTE "@[\\w.]+\\.(route|get|post|put|patch|delete|api_route)\\("
#define IS_NO_NUMBER "(?!\\w+\\s*:\\s*(Optional\\[|Annotated\\[)?(int|float|bool|UUID|Literal)\\b)"

static const Source sources[] = {
    {{ON_REFERENCE, "flask.request quart.request bottle.request cherrypy.request"},
     {.parts = request}},
    {{ON_REFERENCE, "request", .only_with = "\\brequest\\.(args|form|files|get_json)\\b"},
     {.parts = request}},
    {{ON_DEFINITION, "queryStringParameters pathParameters"},
     {.parts = lambda_event},
     "\\Aevent\\b"},
    {{ON_REFERENCE, "*.request", .only_with = "\\bself\\.request\\b"}, {.parts = request}},
    {{ON_CALL, "*.get_argument *.get_arguments *.get_query_argument *.get_body_argument",
      .only_with = "tornado"},
     {.dangers = DANGERS_OF_TEXT}},
    {{ON_CALL, "cgi.FieldStorage"}, {.dangers = DANGERS_OF_TEXT, .is_collection = true}},
    {{ON_DEFINITION, "request req",
      .only_with = FRAMEWORKS "|\\brequest\\.(GET|POST|FILES|query_params)\\b"},
     {.parts = request},
     "\\Areq(uest)?\\b"},
    {{ON_DEFINITION, "UploadFile"}, {.parts = upload}, "\\A.*\\bUploadFile\\b"},
    {{ON_DEFINITION, "flask quart bottle sanic"},
     {.dangers = DANGERS_OF_TEXT},
     "\\A(\\w+)\\b.*\\n(?s:.*)<(path:|string:)?\\1(:path)?>"},
    /* FastAPI fills all that it does not inject. */
    {{ON_DEFINITION, "fastapi litestar ninja"},
     {.dangers = DANGERS_OF_TEXT},
     "\\A(?!.*\\b(Depends|Security)\\()" IS_NO_NUMBER
     "\\w+(\\s*(=.*)?|\\s*:\\s*(Optional\\[|Annotated\\[)?(str|HttpUrl|AnyUrl|"
     ".* : "
     ".*BaseModel|\\w+(Request|Payload|Body|Input|In|Create|Update|Params|Data))\\b.*)\\n.*\\n(?s:."
     "*"
     ")" DECORATED_ROUTE},
    {{ON_DEFINITION, "django"},
     {.dangers = DANGERS_OF_TEXT},
     "\\A" IS_NO_NUMBER "(?!\\w*(id|pk|slug|year|page)\\b)\\w*(name|path|file|url)\\w*\\b.*\\n.*"
     "\\bviews\\b.*\\n(?s:.*)def [a-z]\\w*\\((self, )?request\\b"},
    {{0}},
};

#define CLIENTS(module)                                                                            \
    module ".get " module ".post " module ".put " module ".patch " module ".delete " module ".hea" \
           "d "
#define WITHOUT_ENTITIES "(?s)\\A(?!.*(resolve_entities\\s*=\\s*False|defuse))"
#define IS_PAGE                                                                                    \
    {                                                                                              \
        function_lacks, NULL, IS_NO_PAGE                                                           \
    }

static const Sink sinks[] = {
    {{ON_CALL,
      "open io.open codecs.open os.open aiofiles.open os.remove os.unlink os.rmdir os.listdir "
      "os.scandir os.walk os.mkdir "
      "os.makedirs os.chmod shutil.rmtree tarfile.open zipfile.ZipFile gzip.open glob.glob "
      "pandas.read_csv "
      "*.send_file *.responses.FileResponse *.web.FileResponse flask.send_from_directory",
      &sink_path},
     "0 file path path_or_file directory"},
    {{ON_CALL,
      "os.rename os.replace os.symlink shutil.copy shutil.copy2 shutil.copyfile shutil.copytree "
      "shutil.move",
      &sink_path},
     "0 1 src dst"},
    {{ON_CALL,
      "*.read_text *.read_bytes *.write_text *.write_bytes *.open *.unlink *.mkdir *.rmdir "
      "*.iterdir",
      &sink_path, .only_with = "\\bpathlib\\b"},
     "receiver"},
    {{ON_CALL, "*.save *.extractall", &sink_path, .only_with = "\\brequest\\.files\\b"}, "0"},

    {{ON_CALL,
      CLIENTS("requests") CLIENTS("httpx") CLIENTS("*.Session()") CLIENTS("*.Client()")
          CLIENTS("*.AsyncClient()")
              CLIENTS("*.ClientSession()") "*.urlopen *.urlretrieve "
                                           "http.client.HTTPConnection http.client.HTTPSConnection",
      &sink_request},
     "0 url"},
    {{ON_CALL,
      "*.get *.post",
      &sink_request,
      {{is_beside, NULL, "\\b_?(http_?)?client\\.(get|post)\\("}},
      .only_with = "\\b(httpx|aiohttp)\\b"},
     "0 url"},
    {{ON_CALL,
      "requests.request httpx.request httpx.stream aiohttp.request *.PoolManager().request "
      "*.Session().request *.AsyncClient().request *.AsyncClient().stream",
      &sink_request},
     "1 url"},

    {{ON_CALL,
      "*.render_template_string jinja2.Template *.from_string mako.template.Template "
      "django.template.Template",
      &sink_template},
     "0 source"},
    {{ON_CALL, "*.Markup *.mark_safe *.SafeString *.HTMLResponse django.utils.html.format_html",
      &sink_html},
     "0 content"},
    {{ON_CALL,
      "*.HttpResponse *.HttpResponseBadRequest *.HttpResponseNotFound *.HttpResponseForbidden "
      "*.make_response flask.Response",
      &sink_html,
      {IS_PAGE}},
     "0 content response"},
    {{ON_CALL, "aiohttp.web.Response *.write", &sink_html, .only_with = "aiohttp|tornado"},
     "0 text body",
     .needs_markup = true},
    {{ON_DEFINITION, "flask quart bottle", &sink_html, {IS_PAGE}},
     DECORATED_ROUTE "|@(route|get|post)\\("},
    {{ON_DEFINITION, "HTMLResponse", &sink_html}, "response_class\\s*=\\s*HTMLResponse"},

    {{ON_CALL,
      "*.redirect *.HttpResponseRedirect *.HttpResponsePermanentRedirect *.RedirectResponse "
      "*.HTTPFound *.HTTPSeeOther",
      &sink_redirect},
     "0 url location to redirect_to"},
    {{ON_SETTING, "*.Location *.location", &sink_redirect, .only_with = "[\"']Location[\"']"}},

    {{ON_CALL,
      "*.etree.fromstring *.etree.XML *.etree.parse *.objectify.fromstring "
      "*.ElementTree.fromstring *.ElementTree.parse *.ElementTree.XML "
      "*.cElementTree.fromstring xml.dom.minidom.parseString xml.dom.minidom.parse "
      "xml.sax.parseString xml.sax.parse *.make_parser().parse "
      "*.pulldom.parseString",
      &sink_xml, .only_with = WITHOUT_ENTITIES},
     "0"},

    {{ON_CALL,
      "*.find *.find_one *.find_one_and_update *.find_one_and_delete *.update_one *.update_many "
      "*.delete_one *.delete_many "
      "*.count_documents *.aggregate",
      &sink_nosql, .only_with = "(?i)mongo|motor|\\.(find|update|delete)_one\\b"},
     "0 filter",
     DANGER_OPERATORS},
    {{ON_SETTING, "*.$where", &sink_nosql_code, .only_with = "\\$where"}},
    {{ON_CALL, "*.search_s *.search_st *.search_ext_s", &sink_ldap}, "0 2 filterstr"},
    {{ON_CALL,
      "*.search",
      &sink_ldap,
      {{is_beside, NULL, "(?<!\\bre)\\.search\\("}},
      .only_with = "\\bldap3?\\b"},
     "0 1 search_base search_filter"},
    {{ON_CALL,
      "*.find *.findall *.iterfind",
      &sink_xpath,
      {{reads_as, "0", "\\[@?\\w+\\s*="}},
      .only_with = "ElementTree|lxml"},
     "0"},
    {{ON_SETTING, "*.FilterExpression *.KeyConditionExpression", &sink_nosql_code}},
    {{ON_CALL, "*.xpath *.etree.XPath", &sink_xpath}, "0"},

    {{ON_CALL, "*.execute *.executemany *.executescript *.raw sqlalchemy.text", &sink_sql,
      .only_with = "(?i)sql|cursor|psycopg|objects\\.raw"},
     "0"},
    {{ON_CALL,
      "subprocess.run subprocess.call subprocess.check_call subprocess.check_output "
      "subprocess.Popen os.execv os.execl",
      &sink_program},
     "0 0.0"},
    {{0}},
};

const FlowTable flow_python = {sources, sinks};
