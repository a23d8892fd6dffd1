/* The engine's own behaviour is tested here, in one language. */
#include "tests/unit/risky/twins.h"

#define IMPORTS                                                                                    \
    "import html, json, os, re, subprocess, requests\nfrom pathlib import Path\nfrom "             \
    "urllib.parse import urljoin, urlparse\n"                                                      \
    "from flask import Flask, jsonify, make_response, redirect, render_template_string, request, " \
    "send_file\napp = Flask(__name__)\n"
#define ROUTE IMPORTS "@app.route('/')\ndef page():\n    x = request.args['x']\n    @@\n"
#define THEN "\n    "

static const Twins values[] = {
    {RISK_PATH, "open('files/' + x)", "open('files/index')"},
    {RISK_PATH, "a = x.strip().lower()" THEN "b = f'{a}.txt'" THEN "open(b)",
     "x = 'index'" THEN "open(x)"},
    {RISK_PATH, "if flag: x = 'index'" THEN "open(x)",
     "if x: x = secure_filename(x)" THEN "open(x)"},
    {RISK_PATH, "open(os.path.join('files', x))",
     "open(os.path.join('files', os.path.basename(x)))"},
    {RISK_PATH, "open(html.escape(x))", "open('%d.txt' % int(x))"},
    {RISK_PATH, "(Path('files') / x).read_text()", "(Path('files') / 'a').write_text(x)"},
    {RISK_PATH, "d = {'a': x, 'b': 'c'}" THEN "open(d['a'])",
     "d = {'a': x, 'b': 'c'}" THEN "open(d['b'])"},
    {RISK_PATH, "names = []" THEN "names.append(x)" THEN "for n in names: os.remove(n)",
     "open(FILES[x])"},
    {RISK_PATH, "a, b = x, 'c'" THEN "open(a)", "a, b = x, 'c'" THEN "open(b)"},
    {RISK_PATH, "open(x or 'index')", "open(Report.query.get(x).path)"},
    {RISK_PATH, "f = request.files['f']" THEN "f.save('up/' + f.filename)",
     "f = request.files['f']" THEN "f.save('up/' + secure_filename(f.filename))"},
    {RISK_PATH, "send_file(json.loads(request.data)['path'])", "send_file(request.endpoint)"},
    {RISK_PATH, "[open(n) for n in request.json['a']]", "open(ROOT / Path(x).name)"},
    {RISK_HTML, "return request.args.get('a', '')",
     "return str(request.args.get('a', 1, type=int))"},
    {RISK_REQUEST, "requests.get(x)", "requests.get('https://shop.example/v1', params={'q': x})"},
    {RISK_REQUEST, "requests.get(f'https://{x}/v1')", "requests.get(f'https://shop.example/{x}')"},
    {RISK_REQUEST, "requests.get('https://shop.example' + x)", "requests.get(f'{API}/users/{x}')"},
    {RISK_REQUEST, "requests.get('http://%s/%s' % (x, 'a'))",
     "requests.get('http://%s/%s' % (HOST, x))"},
    {RISK_REQUEST, "requests.get('{}/a'.format(x))",
     "requests.get('https://a.example/{}'.format(x))"},
    {RISK_REQUEST, "with requests.Session() as s: s.post(url=urljoin(API, x))", "cache.get(x)"},
    {RISK_REDIRECT, "return redirect(x)", "return redirect('/search?q=' + x)"},
    {RISK_REDIRECT, "return redirect('/' + x)", "return redirect(request.url)"},
    {RISK_HTML, "return f'<b>{x}</b>'", "return f'<b>{html.escape(x)}</b>'"},
    {RISK_HTML, "return 'No ' + x, 404", "return {'name': x}, 404"},
    {RISK_HTML, "return make_response('<b>%s</b>' % x)", "return jsonify(x)"},
    {RISK_HTML, "return ''.join(['<b>', x])", "return x, {'Content-Type': 'text/plain'}"},
    {RISK_EVAL, "return render_template_string(x)",
     "return render_template_string('{{ n }}', n=x)"},
    {RISK_XML, "from lxml import etree" THEN "etree.fromstring(request.data)",
     "from defusedxml import ElementTree" THEN "ElementTree.fromstring(request.data)"},
    {RISK_QUERY, "db.users.find_one({'a': request.json['a']})",
     "db.users.find_one({'a': str(request.json['a']), 'b': x})"},
    {RISK_QUERY, "db.users.find_one(request.get_json())",
     "db.users.find_one({'a': {'$eq': request.json['a']}})"},
    {RISK_QUERY, "l.search_s(DN, 2, f'(uid={x})')",
     "l.search_s(DN, 2, f'(uid={ldap.filter.escape_filter_chars(x)})')"},
    {RISK_QUERY, "tree.xpath(f'//a[@b={x}]')", "tree.xpath('//a[@b=$b]', b=x)"},
    {RISK_SQL, "cursor.execute(x)", "cursor.execute('SELECT a FROM b WHERE c = ?', (x,))"},
    {RISK_SHELL, "subprocess.run([x, '-l'])", "subprocess.run(['ls', '--', x])"},
};

Test(flow_python, values_carry_request_data_and_sanitisers_stop_it)
{
    EXPECT_TWINS("a.py", ROUTE, values);
}

static const Twins checks[] = {
    {RISK_PATH, "if x == '': abort(400)" THEN "open(x)",
     "if x not in ALLOWED: abort(400)" THEN "open(x)"},
    {RISK_PATH, "if '.' not in x: abort(400)" THEN "open(x)",
     "if '..' in x: abort(400)" THEN "open(x)"},
    {RISK_PATH, "if x.endswith('.txt'): open(x)", "if re.fullmatch(r'\\w+', x): open(x)"},
    {RISK_PATH, "if x.rsplit('.', 1)[1] in KINDS: open(x)", "open(re.sub(r'[^\\w]', '', x))"},
    {RISK_PATH, "p = os.path.realpath(x)" THEN "open(p)" THEN "assert p.startswith(ROOT)",
     "p = os.path.realpath(x)" THEN "assert p.startswith(ROOT)" THEN "open(p)"},
    {RISK_PATH, "if request.args['kind'] in KINDS: open(x)",
     "if request.args['x'] in KINDS: open(x)"},
    {RISK_PATH, "if 'x' in request.args: open(x)", "validate_name(x)" THEN "open(x)"},
    {RISK_REQUEST, "if x: requests.get(x)", "if urlparse(x).hostname in HOSTS: requests.get(x)"},
    {RISK_REDIRECT, "if len(x) < 99: return redirect(x)", "if is_safe_url(x): return redirect(x)"},
    {RISK_REQUEST, "if x.startswith('https://'): requests.get(x)",
     "if x.startswith('https://a.example/'): requests.get(x)"},
    {RISK_REDIRECT, "if x.startswith('/'): return redirect(x)",
     "if not urlparse(x).netloc: return redirect(x)"},
    {RISK_PATH, "p = ROOT / x" THEN "if p.exists(): open(p)",
     "p = (ROOT / x).resolve()" THEN "if ROOT in p.parents: open(p)"},
    {RISK_PATH, "cache[x]" THEN "open(x)", "KNOWN[x]" THEN "open(x)"},
    {RISK_HTML, "if x == 'a': pass" THEN "return x", "if x == 'a' or x == 'b': return x"},
    {RISK_HTML, "if x.startswith('a'): return x", "if x.isalnum(): return x"},
};

Test(flow_python, a_check_covers_only_its_value_and_what_comes_after)
{
    EXPECT_TWINS("a.py", ROUTE, checks);
}

#define CALLER "@app.route('/')\ndef page():\n    x = request.args['x']\n    "

static const Twins functions[] = {
    {RISK_PATH, "def read(a, b): open(b)\n" CALLER "read('a', x)",
     "def read(a, b): open(b)\n" CALLER "read(x, 'a')"},
    {RISK_PATH,
     CALLER "one(x)\ndef one(a): two(b=a)\ndef two(a='', b=''): three(b)\ndef three(c): open(c)",
     CALLER "one(x)\ndef one(a): two(a=a)\ndef two(a='', b=''): three(b)\ndef three(c): open(c)"},
    {RISK_PATH, "def place(a): return 'f/' + a\n" CALLER "open(place(x))",
     "def place(a): return 'f/' + os.path.basename(a)\n" CALLER "open(place(x))"},
    {RISK_PATH, "def name(): return request.form['a']\ndef save(): open(name())",
     "def name(): return request.endpoint\ndef save(): open(name())"},
    {RISK_PATH, "def look(a): print(a)\n" CALLER "look(x)" THEN "open(x)",
     "def look(a):\n    if '..' in a: abort(400)\n" CALLER "look(x)" THEN "open(x)"},
    {RISK_PATH, "def read(d): open(d['a'])\n" CALLER "read({'a': x})",
     "def read(d): open(d['a'])\n" CALLER "read({'a': 'b', 'c': x})"},
    {RISK_PATH, "def walk(a):\n    walk(a + '/b')\n    open(a)\n" CALLER "walk(x)",
     "def walk(a): return walk(a)\n" CALLER "walk(x)"},
    {RISK_PATH,
     "class A:\n  def get(self): self.read(request.args['a'])\n  def read(self, a): open(a)",
     "class A:\n  def get(self): other.read(request.args['a'])\n  def read(self, a): open(a)"},
    {RISK_PATH, "class A:\n  def a(self): self.p = request.args['a']\n  def b(self): open(self.p)",
     "class A:\n  def a(self): self.p = request.args['a']\n  def b(self): open(self.q)"},
    {RISK_REQUEST, "def load(a): requests.get(a)\n" CALLER "load(x)",
     "def load(a): requests.get(a)\n" CALLER "load('https://a.example/' + x)"},
    {RISK_PATH, "@app.get('/<path:a>')\ndef page(a): open(a)",
     "@app.get('/<int:a>')\ndef page(a): open(a)"},
    {RISK_SQL, "def run(q): cursor.execute(q)\ndef find(a): run(f'SELECT b FROM c WHERE d = {a}')",
     "def run(q, v): cursor.execute(q, v)\ndef find(a): run('SELECT b FROM c WHERE d = ?', [a])"},
    {RISK_SQL, "def run(q): cursor.execute(q)\ndef find(a): run('SELECT ' + a)",
     "def run(q): cursor.execute(q)\ndef find(a): run(a or 'SELECT 1')"},
    {RISK_SQL, "from db import run_query\nrun_query(f'SELECT b FROM c WHERE d = {a}')",
     "from db import run_query\nrun_query('SELECT b FROM c WHERE d = ?', a)"},
    {RISK_SQL,
     "def find(a): cursor.execute(build(a))\ndef build(a): return f'SELECT b FROM c WHERE d = {a}'",
     "def find(a): print(build(a), cursor.execute)\ndef build(a): return f'SELECT b FROM c WHERE d "
     "= {a}'"},
};

Test(flow_python, values_pass_through_the_functions_of_the_file)
{
    EXPECT_TWINS("a.py", IMPORTS "@@\n", functions);
}

#define DJANGO "from django.http import HttpResponse\nfrom django.shortcuts import redirect\n"
#define FASTAPI                                                                                    \
    "from fastapi import FastAPI\nfrom fastapi.responses import FileResponse, HTMLResponse\n"

static const Twins frameworks[] = {
    {RISK_HTML, DJANGO "def a(request): return HttpResponse('Hi ' + request.GET.get('a'))",
     DJANGO "def a(request): return HttpResponse('Hi ' + request.user.name)"},
    {RISK_REDIRECT, DJANGO "class A:\n  def get_url(self): return redirect(self.request.POST['a'])",
     DJANGO "def a(request):\n  a = request.GET['a']\n  if url_has_allowed_host_and_scheme(a, "
            "None): return redirect(a)"},
    {RISK_PATH, DJANGO "def a(request, filename): open(filename)",
     "def a(request): open(request.path)"},
    {RISK_PATH, FASTAPI "@app.get('/')\nasync def a(name: str): return FileResponse(name)",
     FASTAPI "@app.get('/')\nasync def a(n: int, p: str = Depends(place)): return "
             "FileResponse(f'{p}/{n}')"},
    {RISK_PATH, FASTAPI "class B(BaseModel): pass\n@app.post('/')\ndef a(b: B): open(b.c)",
     FASTAPI "class B(Enum): pass\n@app.post('/')\ndef a(b: B): open(b.c)"},
    {RISK_HTML,
     FASTAPI "@app.get('/', response_class=HTMLResponse)\ndef a(q: str): return f'<b>{q}'",
     FASTAPI "@app.get('/')\ndef a(q: str): return f'<b>{q}'"},
    {RISK_REQUEST,
     FASTAPI "import httpx\n@app.post('/')\nasync def a(b: HookRequest):\n  async with "
             "httpx.AsyncClient() as c: await c.get(b.url)",
     FASTAPI "import httpx\nasync def a(b: HookRequest):\n  async with httpx.AsyncClient() as c: "
             "await c.get(b.url)"},
};

Test(flow_python, each_framework_has_its_own_sources)
{
    EXPECT_TWINS("shop/views.py", "@@\n", frameworks);
}
