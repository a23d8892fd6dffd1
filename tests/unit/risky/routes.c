#include "tests/unit/risky/twins.h"

/* `frame` has guarded routes. Beside them, `open` is reported and each of `fine` is not. */
static void expect_routes(const char *path, const char *frame, const char *open, Strings fine)
{
    g_autoptr(Hits) found = scan_framed(path, frame, open);
    cr_expect_eq(found->len, 1, "%s: %u hits: %s", path, found->len, open);
    FOR_EACH_STRING(route, fine) {
        g_autoptr(Hits) none = scan_framed(path, frame, route);
        cr_expect_eq(none->len, 0, "%s: reported: %s", path, route);
    }
}

Test(routes, decorated_functions)
{
    expect_routes("a.py",
                  "@bp.get('/a')\n@login_required\ndef a(): pass\n@bp.route('/b', "
                  "methods=['POST'])\n@login_required\ndef b(): pass\n@@\n",
                  "@bp.delete('/users/<id>')\ndef remove(id): pass",
                  STRINGS("@bp.delete('/c')\n@admin_required\ndef c(): pass",
                          "@bp.post('/login')\ndef c(): pass", "@other.post('/c')\ndef c(): pass",
                          "@bp.post('/c')\ndef c():\n  if not g.user: abort(401)",
                          "@bp.post('/c')\ndef c(): pass\n@bp.before_request\ndef d(): pass"));
    expect_routes("a.py",
                  "@r.get('/a')\ndef a(u = Depends(get_current_user)): pass\n@r.put('/b')\ndef "
                  "b(u: CurrentUser): pass\n@@\n",
                  "@r.get('/authors')\ndef authors(db = Depends(get_db)): pass",
                  STRINGS("@r.get('/c', dependencies=[Depends(require_admin)])\ndef c(): pass",
                          "@r.get('/health')\ndef c(): pass"));
    expect_routes("shop/views.py",
                  "@login_required\ndef a(request): return render(request)\n@login_required\ndef "
                  "b(request): return render(request)\n@@\n",
                  "def export(request): return HttpResponse(rows)",
                  STRINGS("def cart_of(request): return Cart()"));
}

Test(routes, annotated_methods)
{
    expect_routes("A.java",
                  "class A { @GetMapping(\"/a\") @PreAuthorize(\"a\") public B a() {} "
                  "@PostMapping(\"/b\") @Secured(\"a\") public B b() {} @@ }",
                  "@DeleteMapping(\"/c\") public B c() {}",
                  STRINGS("@DeleteMapping(\"/c\") @PermitAll public B c() {}", "public B c() {}"));
    expect_routes("A.cs",
                  "@@ [HttpGet] [Authorize] public B Read() {} [HttpPost] [Authorize(Roles = "
                  "\"a\")] public B Write() {} }",
                  "class A { [HttpDelete] public B Drop() {}",
                  STRINGS("class A : Guarded { [HttpDelete] public B Drop() {}",
                          "[Authorize] class A { [HttpDelete] public B Drop() {}",
                          "class A { [HttpDelete] [AllowAnonymous] public B Drop() {}"));
    expect_routes(
        "a.ts",
        "class A {\n@UseGuards(G)\n@Get('a')\na() {}\n@Post('b')\n@UseGuards(G)\nb() {}\n@@\n}",
        "@Delete('c')\nc() {}", STRINGS("@Public()\n@Delete('c')\nc() {}"));
}

Test(routes, calls)
{
    expect_routes(
        "a.js",
        "router.post('/a', requireAuth, a)\nrouter.put('/b', requireAuth, (req, res) => {})\n@@\n",
        "router.delete('/c', authorController.remove)",
        STRINGS("router.get('/c', c)", "router.delete('/c', requireAuth, c)", "axios.post('/c', c)",
                "router.use(requireAuth)\nrouter.delete('/c', c)"));
    expect_routes("a.go",
                  "package a\nfunc a() {\nmux.HandleFunc(\"GET /a\", "
                  "requireAuth(a))\nmux.HandleFunc(\"POST /b\", requireAuth(b))\n@@\n}\n",
                  "mux.HandleFunc(\"DELETE /c\", c)",
                  STRINGS("mux.HandleFunc(\"DELETE /c\", requireAuth(c))"));
    expect_routes(
        "a.php",
        "<?php\nRoute::get('/a', [A::class, "
        "'a'])->middleware('auth');\nRoute::middleware('auth')->post('/b', [A::class, 'b']);\n@@\n",
        "Route::post('/c', [A::class, 'c']);",
        STRINGS("Route::middleware('auth')->group(function () { Route::post('/c', [A::class, "
                "'c']); });"));
}

Test(routes, a_file_of_routes_that_is_too_large_to_parse_is_refused)
{
    g_autoptr(GString) text = g_string_new("router.delete('/a', a)\n");
    while (text->len <= PARSE_SIZE_LIMIT)
        g_string_append(text, "// filler\n");
    Blob file = blob_of_string("a.js", text->str);
    g_autoptr(Hits) hits = hits_new();
    g_autoptr(GError) error = NULL;

    cr_assert_not(scan_file(&file, hits, &error));
    cr_expect(error_is(error, GATE_ERROR_LIMIT));
}
