#include "checks/risky/flow/table.h"

static const Part request[] = {
    {"getParameter getHeader getQueryString getInputStream getReader getPart", DANGERS_OF_TEXT},
    {"getParameterValues getParameterMap getParameterNames getHeaders getHeaderNames getCookies "
     "getParts",
     DANGERS_OF_TEXT, .is_collection = true},
    {"getPathInfo getRequestURI getRequestURL getServletPath", DANGERS_OF_OWN_URL},
    {0},
};

static const Part upload[] = {{"getOriginalFilename getInputStream getBytes", DANGERS_OF_TEXT},
                              {0}};

static const Source sources[] = {
    {{ON_DEFINITION, "HttpServletRequest ServletRequest"},
     {.parts = request},
     "\\A.*ServletRequest \\w+\\n"},
    {{ON_DEFINITION, "MultipartFile"}, {.parts = upload}, "\\A.*\\bMultipartFile \\w+\\n"},
    {{ON_DEFINITION, "RequestParam PathVariable RequestBody RequestHeader CookieValue "
                     "ModelAttribute QueryParam PathParam FormParam HeaderParam"},
     {.dangers = DANGERS_OF_TEXT},
     "\\A(?!.*(@Pattern|\\b([iI]nt|Integer|[lL]ong|[bB]oolean|[dD]ouble|UUID|LocalDate\\w*)>? "
     "\\w+\\n))"
     ".*@(Request(Param|Body|Header)|PathVariable|CookieValue|ModelAttribute|(Query|Path|Form|"
     "Header)Param)\\b"},
    /* Spring fills a plain parameter from the query. */
    {{ON_DEFINITION, "GetMapping PostMapping RequestMapping"},
     {.dangers = DANGERS_OF_TEXT},
     "\\A(final )?String \\w+\\n(?s:.*)@\\w+Mapping\\b"},
    {{0}},
};

#define WITHOUT_ENTITIES                                                                           \
    "(?s)\\A(?!.*(disallow-doctype-decl|external-general-entities|ACCESS_EXTERNAL_DTD|SUPPORT_"    \
    "DTD|IS_SUPPORTING_EXTERNAL|FEATURE_SECURE_PROCESSING)).*"
#define WRITER(method) "*.getWriter()." method " *.getOutputStream()." method " "

static const Sink sinks[] = {
    {{ON_CALL,
      "*.FileInputStream *.FileOutputStream *.FileReader *.FileWriter *.RandomAccessFile "
      "*.FileSystemResource *.ClassPathResource *.UrlResource "
      "*.Files.readAllBytes *.Files.readString *.Files.readAllLines *.Files.lines *.Files.write "
      "*.Files.writeString *.Files.newInputStream "
      "*.Files.newOutputStream *.Files.newBufferedReader *.Files.newBufferedWriter *.Files.delete "
      "*.Files.deleteIfExists *.Files.list *.Files.createDirectories "
      "*.FileUtils.readFileToString *.FileUtils.readFileToByteArray *.FileUtils.writeStringToFile "
      "*.transferTo *.getRequestDispatcher",
      &sink_path},
     "0"},
    {{ON_CALL, "*.Files.copy *.Files.move", &sink_path, {{lacks_argument, NULL, "getInputStream"}}},
     "0"},
    {{ON_CALL, "*.Files.copy *.Files.move", &sink_path}, "1"},
    {{ON_CALL,
      "*.File().delete *.File().exists *.File().listFiles *.File().mkdirs *.File().createNewFile",
      &sink_path},
     "receiver"},

    {{ON_CALL, "*.openConnection *.openStream", &sink_request}, "receiver"},
    {{ON_CALL,
      "*.getForObject *.getForEntity *.postForObject *.postForEntity *.exchange *.HttpGet "
      "*.HttpPost *.Jsoup.connect "
      "*.HttpRequest.newBuilder *.newBuilder().uri *.Builder().url *.get().uri *.post().uri "
      "*.WebClient.create",
      &sink_request},
     "0"},

    {{ON_CALL,
      WRITER("print") WRITER("println") WRITER("write") WRITER("append")
          WRITER("printf") "*.getWriter().format",
      &sink_html,
      {{function_lacks, NULL, IS_NO_PAGE}}},
     "*"},
    {{ON_CALL, "*.ResponseEntity *.ResponseEntity.ok *.body", &sink_html},
     "0",
     .needs_markup = true},
    {{ON_DEFINITION, "RestController ResponseBody Produces", &sink_html},
     "@(\\w+Mapping|GET|POST)\\b",
     .needs_markup = true},
    {{ON_CALL, "*.Velocity.evaluate", &sink_template}, "3"},

    {{ON_CALL,
      "*.ModelAndView",
      &sink_redirect,
      {{reads_as, "0", "^redirect:"}},
      .only_with = "\"redirect:"},
     "0"},
    {{ON_CALL,
      "*.status().location *.setLocation *.sendRedirect *.RedirectView *.seeOther "
      "*.temporaryRedirect",
      &sink_redirect},
     "0"},
    {{ON_CALL,
      "*.setHeader *.addHeader *.header",
      &sink_redirect,
      {{reads_as, "0", "(?i)\\blocation$"}},
      .only_with = "\"Location\"|LOCATION"},
     "1"},
    {{ON_DEFINITION,
      "redirect",
      &sink_redirect,
      {{is_beside, NULL, "\"redirect:"}},
      .only_with = "\"redirect:"},
     "@\\w+Mapping\\b"},

    {{ON_CALL,
      "*.newDocumentBuilder().parse *.newSAXParser().parse *.createXMLReader().parse "
      "*.SAXReader().read *.SAXBuilder().build "
      "*.createXMLStreamReader *.createXMLEventReader",
      &sink_xml, .only_with = WITHOUT_ENTITIES},
     "0"},

    {{ON_CALL, "*.BasicQuery *.Document.parse *.BasicDBObject.parse *.Filters.where",
      &sink_nosql_code},
     "0"},
    {{ON_CALL,
      "*.put *.append *.BasicDBObject *.Document",
      &sink_nosql_code,
      {{reads_as, "0", "^\\$where$"}},
      .only_with = "\\$where"},
     "1"},
    {{ON_CALL, "*.search", &sink_ldap, .only_with = "DirContext|LdapContext|LdapTemplate"}, "0 1"},
    {{ON_CALL, "*.evaluate *.newXPath().compile *.selectNodes *.selectSingleNode", &sink_xpath,
      .only_with = "XPath|dom4j"},
     "0"},

    {{ON_CALL,
      "*.executeQuery *.executeUpdate *.prepareStatement *.prepareCall *.createQuery "
      "*.createNativeQuery *.queryForList *.queryForObject "
      "*.createStatement().execute *.addBatch",
      &sink_sql},
     "0"},
    {{ON_CALL, "*.ProcessBuilder", &sink_program}, "0"},
    {{0}},
};

const FlowTable flow_java = {sources, sinks};
