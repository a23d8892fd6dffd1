#include "tests/unit/risky/twins.h"

static const Twins python[] = {
    {RISK_WEB_CONFIG, "app.run(host='0.0.0.0', debug=True)",
     "app.run(debug=os.environ.get('DEBUG') == '1')"},
    {RISK_WEB_CONFIG, "app.config['DEBUG'] = True",
     "class DevelopmentConfig:\n  DEBUG = True\n  SECRET_KEY = 'dev'"},
    {RISK_WEB_CONFIG, "DEBUG = True\nALLOWED_HOSTS = []", "DEBUG = True"},
    {RISK_WEB_CONFIG, "app.add_middleware(C, allow_origins=['*'], allow_credentials=True)",
     "app.add_middleware(C, allow_origins=['*'])"},
    {RISK_WEB_CONFIG, "CORS(app, supports_credentials=True)",
     "CORS(app, supports_credentials=True, origins=['https://a.example'])"},
    {RISK_WEB_CONFIG, "CORS(app, supports_credentials=True, origins='*')",
     "CORS(app, supports_credentials=True, origins=ORIGINS)"},
    {RISK_WEB_CONFIG, "SESSION_COOKIE_SECURE = False",
     "if DEBUG:\n  SESSION_COOKIE_SECURE = False"},
    {RISK_WEB_CONFIG, "r.set_cookie('session_id', a)",
     "r.set_cookie('session_id', a, httponly=True, secure=True)"},
    {RISK_WEB_CONFIG, "r.set_cookie('token', a, httponly=True, secure=False)",
     "r.set_cookie('theme', a)\nr.set_cookie('token', a, httponly=True, secure=conf.SECURE)"},
    {RISK_WEB_CONFIG,
     "from django.views.decorators.csrf import csrf_exempt\n@csrf_exempt\ndef pay(request): pass",
     "from django.views.decorators.csrf import csrf_exempt\n@csrf_exempt\ndef "
     "stripe_webhook(request): pass"},
    {RISK_WEAK_SECRET, "app.secret_key = 'dev'", "app.secret_key = os.environ['SECRET_KEY']"},
    {RISK_WEAK_SECRET, "SECRET_KEY = os.getenv('SECRET_KEY', 'change-me')",
     "SECRET_KEY = os.getenv('SECRET_KEY', '')"},
    {RISK_WEAK_SECRET, "app.config['SECRET_KEY'] = os.environ.get('A') or 'b'",
     "app.config['SECRET_KEY'] = secrets.token_hex(32)"},
    {RISK_WEAK_SECRET, "k = 'secret'\njwt.encode(a, k, algorithm='HS256')",
     "jwt.encode(a, settings.KEY, algorithm='HS256')"},
    {RISK_HTML, "mark_safe(f'<b>{name}</b>')", "mark_safe(f'<b>{escape(name)}</b>')"},
    {RISK_XML, "etree.XMLParser(resolve_entities=True)", "etree.XMLParser(resolve_entities=False)"},
};

static const Twins javascript[] = {
    {RISK_WEB_CONFIG, "app.use(cors({origin: true, credentials: true}))",
     "app.use(cors({origin: 'https://a.example', credentials: true}))"},
    {RISK_WEB_CONFIG, "cors({origin: (o, done) => done(null, true), credentials: true})",
     "cors({origin: (o, done) => done(null, ok.has(o)), credentials: true})"},
    {RISK_WEB_CONFIG,
     "res.setHeader('Access-Control-Allow-Origin', req.headers.origin); "
     "res.setHeader('Access-Control-Allow-Credentials', 'true')",
     "res.setHeader('Access-Control-Allow-Origin', '*')"},
    {RISK_WEB_CONFIG, "res.cookie('token', a)",
     "res.cookie('token', a, {httpOnly: true, secure: inProduction})"},
    {RISK_WEB_CONFIG, "res.cookie('jwt', a, {maxAge: 9})", "res.cookie('jwt', a, cookieOptions)"},
    {RISK_WEB_CONFIG, "session({cookie: {secure: false}})",
     "createTransport({port: 587, secure: false, auth, cookie})"},
    {RISK_WEAK_SECRET, "require('jsonwebtoken').sign(a, process.env.JWT_SECRET || 'change-me')",
     "require('jsonwebtoken').sign(a, process.env.JWT_SECRET)"},
    {RISK_WEAK_SECRET, "const c = {jwt: {key: env.A || 'b'}}; jwt.verify(a, c.jwt.key)",
     "const c = {jwt: {key: env.A, issuer: 'b'}}; jwt.verify(a, c.jwt.key)"},
    {RISK_WEAK_SECRET, "const JWT_SECRET = process.env.A ?? 'b'",
     "const JWT_SECRET = process.env.A ?? ''"},
    {RISK_WEAK_SECRET, "require('express-session')({secret: 'keyboard cat'})",
     "require('express-session')({secret: config.get('session.secret')})"},
};

static const Twins go[] = {
    {RISK_WEB_CONFIG, "c := Config{AllowOrigins: []string{\"*\"}, AllowCredentials: true}",
     "c := Config{AllowOrigins: []string{\"*\"}}"},
    {RISK_WEB_CONFIG, "http.SetCookie(w, &http.Cookie{Name: \"session\", Value: a})",
     "http.SetCookie(w, &http.Cookie{Name: \"session\", Value: a, HttpOnly: true, Secure: true})"},
    {RISK_WEB_CONFIG, "c.SetCookie(\"token\", a, 9, \"/\", host, false, true)",
     "c.SetCookie(\"token\", a, 9, \"/\", host, true, true)"},
    {RISK_WEAK_SECRET,
     "k := os.Getenv(\"A\"); if k == \"\" { k = \"b\" }; t.SignedString([]byte(k))",
     "t.SignedString([]byte(os.Getenv(\"A\")))"},
};

static const Twins java[] = {
    {RISK_WEB_CONFIG, "r.allowedOriginPatterns(\"*\").allowCredentials(true);",
     "r.allowedOriginPatterns(\"*\");"},
    {RISK_WEB_CONFIG, "http.csrf(c -> c.disable());",
     "http.csrf().disable().sessionCreationPolicy(STATELESS);"},
    {RISK_WEB_CONFIG, "Cookie c = new Cookie(\"auth\", a); r.addCookie(c);",
     "Cookie c = new Cookie(\"auth\", a); c.setHttpOnly(true); c.setSecure(true); r.addCookie(c);"},
    {RISK_WEAK_SECRET, "Keys.hmacShaKeyFor(\"secret\".getBytes());",
     "Keys.hmacShaKeyFor(key.getBytes());"},
};

static const Twins php[] = {
    {RISK_WEB_CONFIG, "ini_set('display_errors', '1');", "ini_set('display_errors', '0');"},
    {RISK_WEB_CONFIG, "setcookie('token', $a);",
     "setcookie('token', $a, 0, '/', $host, true, true);"},
    {RISK_WEAK_SECRET, "JWT::encode($a, getenv('A') ?: 'b', 'HS256');",
     "JWT::encode($a, getenv('A'), 'HS256');"},
};

static const Twins ruby[] = {
    {RISK_WEB_CONFIG, "skip_before_action :verify_authenticity_token",
     "skip_before_action :set_locale"},
    {RISK_WEAK_SECRET, "JWT.encode(a, ENV.fetch('A', 'b'))", "JWT.encode(a, ENV.fetch('A'))"},
};

static const Twins c_sharp[] = {
    {RISK_WEB_CONFIG, "app.UseDeveloperExceptionPage();",
     "if (env.IsDevelopment()) app.UseDeveloperExceptionPage();"},
    {RISK_WEB_CONFIG, "p.SetIsOriginAllowed(_ => true).AllowCredentials();",
     "p.WithOrigins(origins).AllowCredentials();"},
    {RISK_WEAK_SECRET, "new SymmetricSecurityKey(Encoding.UTF8.GetBytes(c[\"Key\"] ?? \"b\"));",
     "new SymmetricSecurityKey(Encoding.UTF8.GetBytes(c[\"Key\"]));"},
};

static const Twins rust[] = {
    {RISK_WEB_CONFIG, "CorsLayer::very_permissive();", "CorsLayer::permissive();"},
    {RISK_WEAK_SECRET, "EncodingKey::from_secret(b\"secret\");",
     "EncodingKey::from_secret(key.as_bytes());"},
};

Test(web_settings, a_protection_that_is_off_or_a_written_key_is_found_in_each_language)
{
    EXPECT_TWINS("a.py", "@@\n", python);
    EXPECT_TWINS("a.js", "@@\n", javascript);
    EXPECT_TWINS("a.go", "package a\nfunc a() { @@ }\n", go);
    EXPECT_TWINS("A.java", "class A { void a() { @@ } }", java);
    EXPECT_TWINS("a.php", "<?php\n@@\n", php);
    EXPECT_TWINS("a.rb", "@@\n", ruby);
    EXPECT_TWINS("A.cs", "class A { void B() { @@ } }", c_sharp);
    EXPECT_TWINS("a.rs", "fn a() { @@ }", rust);
}

Test(web_settings, settings_for_development_are_left_alone)
{
    const char *settings = "DEBUG = True\nALLOWED_HOSTS = []\nSECRET_KEY = 'dev'\n";
    g_autoptr(Hits) production = scan_text("shop/settings/base.py", settings);
    g_autoptr(Hits) development = scan_text("shop/settings/dev.py", settings);
    cr_expect_eq(production->len, 2);
    cr_expect_eq(development->len, 0);
}
