#include "tests/unit/risky/twins.h"

static const Twins express[] = {
    {RISK_PATH, "fs.readFile(path.join(ROOT, req.params.name), done)",
     "fs.readFile(path.join(ROOT, path.basename(req.params.name)), done)"},
    {RISK_PATH, "const {name = 'a', size} = req.body; await fs.promises.unlink(`up/${name}`)",
     "await fs.promises.unlink(req.file.path)"},
    {RISK_PATH, "res.sendFile(req.query.a)", "res.sendFile(req.query.a, {root: ROOT})"},
    {RISK_PATH, "req.body.names.forEach(n => fs.unlinkSync(n))",
     "const p = path.resolve(ROOT, req.query.a); if (!p.startsWith(ROOT)) return; "
     "fs.unlinkSync(p)"},
    {RISK_PATH, "const read = a => fs.readFileSync(a); read(req.query.a)",
     "const read = a => fs.readFileSync(a); read(req.user.home)"},
    {RISK_REQUEST, "await fetch(req.query.url)",
     "await fetch(`https://a.example/${req.query.id}`)"},
    {RISK_REQUEST, "await axios({url: req.body.url})",
     "await axios.post(API, {url: req.body.url})"},
    {RISK_REQUEST, "fetch(new URL(req.url).searchParams.get('a'))",
     "const u = new URL(req.query.a); if (HOSTS.includes(u.hostname)) fetch(u)"},
    {RISK_REQUEST, "const u = new URL(API); u.host = req.query.a; fetch(u.toString())",
     "const u = new URL(API); u.searchParams.set('a', req.query.a); fetch(u.toString())"},
    {RISK_HTML, "res.send('<b>' + req.query.a)", "res.send({a: req.query.a})"},
    {RISK_HTML, "res.status(404).send(`No ${req.params.a}`)",
     "res.send(`No ${escapeHtml(req.params.a)}`)"},
    {RISK_HTML, "res.send(req.body.a.map(b => `<li>${b}`).join(''))",
     "res.send(req.body.a.map(b => `<li>${_.escape(b)}`).join(''))"},
    {RISK_HTML,
     "let b = ''; req.on('data', c => { b += c }); req.on('end', () => res.end('<p>' + b))",
     "res.send(req.body)"},
    {RISK_HTML, "res.send(req.query.a.replace(' ', '-'))",
     "res.send(req.query.a.replace(/</g, '&lt;'))"},
    {RISK_REDIRECT, "res.redirect(req.query.next || '/')", "res.redirect('/a/' + req.query.next)"},
    {RISK_XML, "libxml.parseXml(req.body, {noent: true})", "libxml.parseXml(req.body)"},
    {RISK_QUERY, "const {name} = req.body; User.findOne({name})",
     "const {name} = req.body; User.findOne({where: {name}})"},
    {RISK_QUERY, "User.findOne({a: req.query.a})",
     "if (typeof req.query.a === 'string') User.findOne({a: req.query.a})"},
    {RISK_QUERY, "const q = {}; if (req.query.a) q.a = req.query.a; User.find(q)",
     "User.find({a: req.params.a, b: String(req.body.b)})"},
    {RISK_QUERY, "db.users.find({$where: `this.a == ${req.params.a}`})",
     "users.find(u => u.a === req.body.a)"},
    {RISK_SQL, "const run = q => db.query(q); run(`SELECT a FROM b WHERE c = ${d}`)",
     "const run = (q, v) => db.query(q, v); run('SELECT a FROM b WHERE c = $1', [req.body.d])"},
};

Test(flow_languages, express)
{
    const char *frame = "const fs = require('fs'), path = require('path'), axios = "
                        "require('axios');\napp.get('/', async (req, res) => { @@ })";
    EXPECT_TWINS("a.js", frame, express);
    EXPECT_TWINS("a.ts", frame, express);
}

static const Twins scripts[] = {
    {RISK_HTML, "box.innerHTML = '<b>' + location.hash", "box.textContent = location.hash"},
    {RISK_HTML, "const p = new URLSearchParams(window.location.search); $('#a').html(p.get('a'))",
     "box.innerHTML = DOMPurify.sanitize(location.hash)"},
    {RISK_HTML,
     "const [p] = useSearchParams(); <i dangerouslySetInnerHTML={{__html: p.get('a')}}/>",
     "const [p] = useSearchParams(); <i>{p.get('a')}</i>"},
    {RISK_REDIRECT, "window.location.href = new URL(location.href).searchParams.get('a')",
     "location.href = location.href + '#a'; fetch(location.hash)"},
    {RISK_REQUEST,
     "export async function POST(request: Request) { const {a} = await request.json(); fetch(a) }",
     "function retry(request) { fetch(request.body) }"},
    {RISK_REDIRECT, "app.get('/', c => c.redirect(c.req.query('a')))",
     "app.get('/', c => c.redirect(c.req.path))"},
    {RISK_HTML, "router.get('/', ctx => { ctx.body = `<b>${ctx.query.a}` })",
     "router.get('/', ctx => { ctx.body = {a: ctx.query.a} })"},
    {RISK_REQUEST,
     "import {Query} from '@nestjs/common'; class A { @Get() a(@Query('u') u: string) { fetch(u) } "
     "}",
     "import {Query} from '@nestjs/common'; class A { a(u: string) { fetch(u) } }"},
};

Test(flow_languages, browsers_and_other_javascript_frameworks)
{
    EXPECT_TWINS("a.tsx", "import {useSearchParams} from 'react-router'\n@@\n", scripts);
}

static const Twins go[] = {
    {RISK_PATH, "os.Open(filepath.Join(root, r.URL.Query().Get(\"a\")))",
     "os.Open(filepath.Join(root, filepath.Base(r.FormValue(\"a\"))))"},
    {RISK_HTML, "_, h, _ := r.FormFile(\"a\"); fmt.Fprint(w, \"<b>\", h.Filename)",
     "_, h, _ := r.FormFile(\"a\"); os.Create(\"up/\" + h.Filename)"},
    {RISK_REQUEST,
     "u, _ := url.Parse(r.FormValue(\"a\")); if u.Scheme == \"https\" { http.Get(u.String()) }",
     "u, _ := url.Parse(r.FormValue(\"a\")); if u.Host == api { http.Get(u.String()) }"},
    {RISK_PATH, "os.Open(filepath.Clean(r.FormValue(\"a\")))",
     "p := filepath.Clean(r.FormValue(\"a\")); if strings.HasPrefix(p, root) { os.Open(p) }"},
    {RISK_PATH, "for _, n := range r.Form[\"a\"] { os.Remove(n) }",
     "n, _ := strconv.Atoi(r.FormValue(\"a\")); os.Remove(fmt.Sprintf(\"%d\", n))"},
    {RISK_REQUEST, "var b Hook; json.NewDecoder(r.Body).Decode(&b); http.Get(b.URL)",
     "http.Get(fmt.Sprintf(\"%s/a/%s\", api, r.FormValue(\"a\")))"},
    {RISK_HTML, "fmt.Fprintf(w, \"<b>%s</b>\", r.FormValue(\"a\"))",
     "fmt.Fprintf(w, \"<b>%s</b>\", html.EscapeString(r.FormValue(\"a\")))"},
    {RISK_HTML, "w.Write([]byte(\"<b>\" + r.FormValue(\"a\")))",
     "fmt.Fprintf(os.Stderr, \"<b>%s\", r.FormValue(\"a\"))"},
    {RISK_REDIRECT, "http.Redirect(w, r, r.FormValue(\"a\"), 302)",
     "http.Redirect(w, r, r.URL.Path+\"/\", 302)"},
    {RISK_PATH, "g.GET(\"/\", func(c *gin.Context) { c.File(c.Query(\"a\")) })",
     "g.GET(\"/\", func(c *gin.Context) { c.File(c.GetString(\"a\")) })"},
    {RISK_PATH, "s.read(root, r.FormValue(\"a\")) }\nfunc (s *S) read(a, b string) { os.Open(b)",
     "s.read(r.FormValue(\"a\"), root) }\nfunc (s *S) read(a, b string) { os.Open(b)"},
};

Test(flow_languages, go)
{
    EXPECT_TWINS("a.go",
                 "package a\nimport (\"encoding/json\"; \"fmt\"; \"html\"; \"net/http\"; \"os\"; "
                 "\"path/filepath\")\n"
                 "func (s *S) page(w http.ResponseWriter, r *http.Request) { @@ }\n",
                 go);
}

#define SERVLET(code)                                                                              \
    "void doGet(HttpServletRequest q, HttpServletResponse r) { String a = "                        \
    "q.getParameter(\"a\"); " code " }"

static const Twins java[] = {
    {RISK_PATH, SERVLET("new FileInputStream(new File(ROOT, a));"),
     SERVLET("new FileInputStream(new File(ROOT, FilenameUtils.getName(a)));")},
    {RISK_PATH,
     "@GetMapping(\"/\") byte[] a(@RequestParam String n) { return "
     "Files.readAllBytes(Paths.get(ROOT, n)); }",
     "@GetMapping(\"/\") byte[] a(@RequestParam long n) { return Files.readAllBytes(Paths.get(ROOT "
     "+ n)); }"},
    {RISK_PATH,
     SERVLET(
         "new FileReader(new B().place(a));") "class B { String place(String b) { return b; } }",
     SERVLET("new FileReader(new B().place(a));") "class B { String place(String b) { return "
                                                  "\"b\"; } }"},
    {RISK_REQUEST, SERVLET("new URL(a).openStream();"),
     SERVLET("new URL(\"https://a.example/\" + a).openStream();")},
    {RISK_HTML,
     SERVLET("StringBuilder b = new StringBuilder(); b.append(\"<b>\").append(a); "
             "r.getWriter().println(b.toString());"),
     SERVLET("r.getWriter().println(Encode.forHtml(a));")},
    {RISK_HTML, SERVLET("for (Cookie c : q.getCookies()) r.getWriter().print(c.getValue());"),
     SERVLET("System.out.println(a); r.getWriter().print(a.length());")},
    {RISK_REDIRECT, "@GetMapping(\"/\") String a(String to) { return \"redirect:\" + to; }",
     "@GetMapping(\"/\") String a(String to) { return \"redirect:/a/\" + to; }"},
    {RISK_XML,
     SERVLET(
         "DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(q.getInputStream());"),
     SERVLET("f.setFeature(\"disallow-doctype-decl\", true); "
             "f.newDocumentBuilder().parse(q.getInputStream());")},
    {RISK_QUERY, SERVLET("DirContext c = open(); c.search(DN, \"(uid=\" + a + \")\", how);"),
     SERVLET("DirContext c = open(); c.search(DN, \"(uid={0})\", new Object[]{a}, how);")},
};

Test(flow_languages, java)
{
    EXPECT_TWINS("A.java", "class A { @@ }", java);
}

static const Twins php[] = {
    {RISK_PATH, "include 'pages/' . $_GET['a'];", "include 'pages/' . basename($_GET['a']);"},
    {RISK_PATH, "function a(Request $q) { readfile(\"up/{$q->name}\"); }",
     "function a(Request $q) { readfile(\"up/{$q->user()->id}\"); }"},
    {RISK_PATH, "function a(Request $q) { unlink($q->query->get('a')); }",
     "$a = $_GET['a']; if (in_array($a, $pages)) include $a;"},
    {RISK_REQUEST, "curl_setopt($c, CURLOPT_URL, $_POST['a']);",
     "curl_setopt($c, CURLOPT_POSTFIELDS, $_POST['a']);"},
    {RISK_HTML, "$a = $_GET['a'] ?? ''; echo '<b>', $a;",
     "echo htmlspecialchars($_GET['a']), (int) $_GET['b'];"},
    {RISK_HTML, "?><b><?= $_GET['a'] ?></b>", "?><b><?= htmlentities($_GET['a']) ?></b>"},
    {RISK_REDIRECT, "header('Location: ' . $_GET['a']);",
     "header('Location: /a?b=' . $_GET['a']);"},
    {RISK_QUERY, "ldap_search($l, DN, \"(uid=$_GET[a])\");",
     "ldap_search($l, DN, '(uid=' . ldap_escape($_GET['a']) . ')');"},
};

Test(flow_languages, php)
{
    EXPECT_TWINS("a.php", "<?php\n@@\n", php);
}

static const Twins ruby[] = {
    {RISK_PATH, "send_file \"up/#{params[:a]}\"", "send_file \"up/#{File.basename(params[:a])}\""},
    {RISK_PATH, "File.read(place)\nend\ndef place\nRails.root.join(params.require(:a))",
     "File.read(place)\nend\ndef place\nReport.find(params[:a]).path"},
    {RISK_REQUEST, "Net::HTTP.get(URI(params[:a]))",
     "Net::HTTP.get(URI(\"https://a.example/#{params[:a]}\"))"},
    {RISK_HTML, "render html: \"<b>#{params[:a]}</b>\".html_safe",
     "render html: \"<b>#{params[:a].to_i}</b>\".html_safe"},
    {RISK_HTML, "a = <<~A\n<b>#{params[:a]}\nA\nraw a", "raw ERB::Util.html_escape(params[:a])"},
    {RISK_REDIRECT, "redirect_to params[:a]", "redirect_to user_path(params[:a])"},
    {RISK_SQL, "User.where(params[:a])", "User.where(a: params[:a])"},
};

Test(flow_languages, ruby)
{
    EXPECT_TWINS("a.rb", "class AController\ndef show\n@@\nend\nend\n", ruby);
}

static const Twins c_sharp[] = {
    {RISK_PATH, "System.IO.File.ReadAllBytes(Path.Combine(Root, a));",
     "System.IO.File.ReadAllBytes(Path.Combine(Root, Path.GetFileName(a)));"},
    {RISK_REQUEST, "await new HttpClient().GetStringAsync(Request.Query[\"b\"]);",
     "await new HttpClient().GetStringAsync($\"https://a.example/{a}\");"},
    {RISK_HTML, "return Content($\"<b>{a}</b>\", \"text/html\");",
     "return Content($\"<b>{WebUtility.HtmlEncode(a)}{n}</b>\", \"text/html\");"},
    {RISK_REDIRECT, "return Redirect(a);", "if (Url.IsLocalUrl(a)) return Redirect(a);"},
};

Test(flow_languages, c_sharp)
{
    EXPECT_TWINS(
        "A.cs",
        "class A : Controller { public async Task<IActionResult> Show(string a, int n) { @@ } }",
        c_sharp);
}

static const Twins rust[] = {
    {RISK_PATH, "std::fs::read(format!(\"up/{a}\"));", "std::fs::read(format!(\"up/{n}\"));"},
    {RISK_HTML, "Html(format!(\"<b>{}</b>\", q.name))", "Html(format!(\"<b>{}</b>\", n))"},
    {RISK_REQUEST, "reqwest::get(&q.url).await?;",
     "reqwest::get(format!(\"https://a.example/{}\", a)).await?;"},
};

Test(flow_languages, rust)
{
    EXPECT_TWINS("a.rs",
                 "use axum::response::Html;\nasync fn show(Path(a): Path<String>, Path(n): "
                 "Path<u32>, q: Query<Q>) { @@ }",
                 rust);
}
