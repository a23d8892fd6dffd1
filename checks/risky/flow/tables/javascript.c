#include "checks/risky/flow/table.h"

/* In a browser, a request or a path harms no server. */
#define IN_BROWSER (DANGER(RISK_HTML) | DANGER(RISK_REDIRECT) | DANGER(RISK_EVAL))
#define OF_PAGE_URL (IN_BROWSER & ~DANGER(RISK_REDIRECT))

static const Part url[] = {{"searchParams query search", DANGERS_OF_TEXT, .is_collection = true},
                           {0}};
static const Part upload[] = {{"originalname originalFilename filename", DANGERS_OF_TEXT}, {0}};
static const Part stored_upload[] = {{"originalname buffer", DANGERS_OF_TEXT}, {0}};

static const Part request[] = {
    {"body query json payload", DANGERS_OF_DOCUMENT, .is_collection = true},
    {"params param queries cookies formData parseBody pathParameters queryStringParameters",
     DANGERS_OF_TEXT, .is_collection = true},
    {"headers", DANGERS_OF_TEXT & ~DANGER(RISK_REDIRECT), .is_collection = true},
    {"get header", DANGERS_OF_TEXT & ~DANGER(RISK_REDIRECT)},
    {"text rawBody on", DANGERS_OF_TEXT},
    {"url originalUrl path nextUrl", DANGERS_OF_OWN_URL, url},
    {"file", .parts = stored_upload},
    {0},
};

/* Koa's and Hono's. */
static const Part context[] = {
    {"req request", .parts = request},
    {"query", DANGERS_OF_TEXT, .is_collection = true},
    {"params", DANGERS_OF_TEXT, .is_collection = true},
    {0},
};

static const Part page_url[] = {{"searchParams", IN_BROWSER, .is_collection = true}, {0}};
static const Part location[] = {{"hash search", IN_BROWSER}, {"href", OF_PAGE_URL, page_url}, {0}};
static const Part document[] = {
    {"location", OF_PAGE_URL, location},
    {"URL documentURI baseURI referrer", OF_PAGE_URL, page_url},
    {0},
};
static const Part message[] = {{"data", IN_BROWSER}, {0}};
static const Part route[] = {{"query params", IN_BROWSER, .is_collection = true}, {0}};

#define READS_REQUEST                                                                              \
    "\\breq(uest)?\\??\\.(body|query|json|payload|param|cookies|formData|header|text|on\\(|url|"   \
    "originalUrl|path|nextUrl|file|get\\()|\\}\\s*=\\s*req\\b"

static const Source sources[] = {
    {{ON_DEFINITION, "req request", .only_with = READS_REQUEST},
     {.parts = request},
     "\\A(@Req(uest)?\\(\\) "
     ")?(req\\b|request\\b(\\s*:\\s*(\\w+\\.)?(Next|Fastify|Express|Http|NextApi)Request|(?s:.*)"
     "\\b(response|reply|res|h|GET|POST|PUT|PATCH|DELETE|loader|action)\\b))"},
    {{ON_DEFINITION, "res", .only_with = "\\(\\s*\\{[^}]{0,100}\\}(: \\w+)?, res\\b"},
     {.parts = request},
     "\\A\\{.*\\n(?s:.*), res\\b"},
    {{ON_DEFINITION, "ctx c",
      .only_with =
          "\\bctx\\.(request\\.|query|params)|\\bc\\.req\\.(query|param|json|header|parseBody)"},
     {.parts = context},
     "\\A(ctx|c)\\b"},
    {{ON_DEFINITION, "pathParameters queryStringParameters"}, {.parts = request}, "\\Aevent\\b"},
    {{ON_DEFINITION, "params searchParams", .only_with = "\\b(GET|POST|PUT|DELETE|loader)\\b"},
     {.dangers = DANGERS_OF_TEXT, .is_collection = true},
     "\\A(params|searchParams)\\n.*\\n(?s:.*)\\b(GET|POST|PUT|DELETE|loader)\\b"},
    {{ON_DEFINITION, "nestjs"},
     {.dangers = DANGERS_OF_TEXT},
     "\\A@(Query|Param|Body|Headers)\\((?!.*(Parse\\w+Pipe|: (number|boolean)))"},
    {{ON_DEFINITION, "UploadedFile"}, {.parts = upload}, "\\A@UploadedFile\\("},
    {{ON_CALL, "getQuery readBody getRouterParam h3.getQuery h3.readBody h3.getRouterParam",
      .only_with = "[eE]ventHandler"},
     {.dangers = DANGERS_OF_TEXT, .is_collection = true}},

    {{ON_REFERENCE, "location",
      .only_with = "\\blocation\\.(hash|search|href)|URL\\((window\\.)?location\\)"},
     {NULL, OF_PAGE_URL, location}},
    {{ON_REFERENCE, "document",
      .only_with = "\\bdocument\\.(location|URL|documentURI|baseURI|referrer)"},
     {.parts = document}},
    /* Any other window can post a message. */
    {{ON_DEFINITION, "addEventListener",
      .only_with = "(?s)\\A(?!.*\\.origin\\b).*window\\.addEventListener\\(.message"},
     {.parts = message},
     "\\n.*\\naddEventListener\\(.message\\b"},
    {{ON_REFERENCE, "*.$route"}, {.parts = route}},
    {{ON_CALL, "*.useRoute *.useRouter", .only_with = "\\.(query|params)\\b"}, {.parts = route}},
    {{ON_CALL, "*.useLocation"}, {.parts = location}},
    {{ON_CALL, "*.useSearchParams *.useParams"}, {.dangers = IN_BROWSER, .is_collection = true}},
    {{0}},
};

#define FILES(method) "fs." method " fs." method "Sync fs.promises." method " fs-extra." method " "
#define CLIENT(name)                                                                               \
    name " " name ".get " name ".post " name ".put " name ".patch " name ".delete " name ".head "
#define IS_ON(receivers)                                                                           \
    {                                                                                              \
        is_beside, NULL, "\\b(" receivers ")\\s*\\."                                               \
    }
#define IS_RESPONSE IS_ON("res|resp|response")
#define IS_PAGE                                                                                    \
    {                                                                                              \
        function_lacks, NULL, IS_NO_PAGE                                                           \
    }

static const Sink sinks[] = {
    {{ON_CALL,
      FILES("readFile") FILES("writeFile") FILES("appendFile") FILES("open") FILES("unlink")
          FILES("rm") FILES("rmdir") FILES("mkdir")
              FILES("readdir") "fs.createReadStream fs.createWriteStream fs-extra.remove Bun.file "
                               "Bun.write Deno.readTextFile Deno.readFile",
      &sink_path},
     "0"},
    {{ON_CALL, FILES("rename") FILES("copyFile") "fs-extra.copy fs-extra.move", &sink_path}, "0 1"},
    {{ON_CALL,
      "*.sendFile *.download",
      &sink_path,
      {IS_RESPONSE, {lacks_argument, NULL, "\\broot\\b"}}},
     "0"},

    {{ON_CALL,
      CLIENT("axios") CLIENT("got") CLIENT("superagent") CLIENT("needle") CLIENT("request")
          CLIENT("ky") "fetch node-fetch undici.fetch undici.request axios.request http.get "
                       "https.get http.request https.request",
      &sink_request},
     "0"},
    {{ON_CALL,
      "axios axios.request axios.create got request http.get https.get http.request https.request",
      &sink_request},
     "url uri host hostname baseURL"},
    {{ON_CALL, "*.goto", &sink_request, .only_with = "puppeteer|playwright"}, "0"},

    {{ON_CALL, "*.send", &sink_html, {IS_RESPONSE, IS_PAGE}}, "0"},
    {{ON_CALL, "*.write *.end", &sink_html, {IS_RESPONSE}}, "0", .needs_markup = true},
    {{ON_CALL,
      "Response *.NextResponse *.send",
      &sink_html,
      {{is_beside, NULL, "text/html"}},
      .only_with = "text/html"},
     "0"},
    {{ON_SETTING, "*.body", &sink_html, {IS_ON("ctx")}, .only_with = "\\bctx\\.body\\b"},
     .needs_markup = true},
    {{ON_SETTING, "*.innerHTML *.outerHTML *.__html *.srcdoc", &sink_html}},
    {{ON_CALL,
      "document.write document.writeln *.html *.setContent *.createContextualFragment "
      "*.bypassSecurityTrustHtml",
      &sink_html},
     "0"},
    {{ON_CALL, "$().append $().prepend $().after $().before jQuery().append", &sink_html,
      .only_with = "(\\$|jQuery)\\("},
     "0"},
    {{ON_CALL, "*.insertAdjacentHTML", &sink_html}, "1"},
    {{ON_CALL,
      "ejs.render ejs.compile pug.render pug.compile handlebars.compile nunjucks.renderString "
      "lodash.template",
      &sink_template},
     "0"},

    {{ON_CALL, "*.redirect", &sink_redirect}, "0 1"},
    {{ON_CALL, "*.location.assign *.location.replace", &sink_redirect}, "0"},
    {{ON_SETTING, "*.location.href *.Location", &sink_redirect}},
    {{ON_SETTING, "location document.location", &sink_redirect}},
    {{ON_CALL,
      "*.setHeader *.set",
      &sink_redirect,
      {{reads_as, "0", "(?i)^location$"}},
      .only_with = "[\"'][Ll]ocation[\"']"},
     "1"},

    {{ON_CALL, "*.parseXml *.parseXmlString", &sink_xml, {{reads_as, "noent", "^true$"}}}, "0"},

    {{ON_CALL,
      "*.find *.findOne *.findOneAndUpdate *.findOneAndDelete *.updateOne *.updateMany *.deleteOne "
      "*.deleteMany *.countDocuments",
      &sink_nosql,
      {IS_ON("[A-Z]\\w*|collection\\(.*\\)|\\w*([cC]ollection|[mM]odel|Col)|db\\.\\w+|[a-z]+s(?=\\."
             "(findOne|updateOne|deleteOne))"),
       {lacks_argument, NULL, "\\bwhere\\b"}},
      .only_with = "(?s)\\A(?!.*([sS]anitizeFilter|ongo-sanitize|validationResult))"},
     "0",
     DANGER_OPERATORS},
    {{ON_SETTING, "*.$where", &sink_nosql_code, .only_with = "\\$where"}},
    {{ON_SETTING, "*.FilterExpression *.KeyConditionExpression", &sink_nosql_code}},
    {{ON_CALL, "*.search", &sink_ldap, .only_with = "\\bldap(js|ts)\\b"}, "filter"},
    {{ON_CALL, "xpath.select xpath.select1 xpath.evaluate", &sink_xpath}, "0"},

    {{ON_CALL, "*.query *.execute *.$queryRawUnsafe *.$executeRawUnsafe", &sink_sql,
      .only_with = "(?i)sql|\\b(pg|pool|db|sequelize|prisma|connection)\\b"},
     "0"},
    {{ON_CALL,
      "child_process.spawn child_process.spawnSync child_process.execFile "
      "child_process.execFileSync child_process.fork",
      &sink_program},
     "0"},
    {{0}},
};

const FlowTable flow_javascript = {sources, sinks};
