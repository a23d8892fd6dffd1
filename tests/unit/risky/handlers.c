#include "tests/unit/risky/twins.h"

#define SWALLOWS(risky, harmless)                                                                  \
    {                                                                                              \
        RISK_SWALLOWED, risky, harmless                                                            \
    }

Test(swallowed_error, python_handlers)
{
    const Twins table[] = {
        SWALLOWS("except: pass", "except KeyError: pass"),
        SWALLOWS("except Exception: ...", "except requests.RequestException: ..."),
        SWALLOWS("except (OSError, Exception): return []", "except (OSError, KeyError): return []"),
        SWALLOWS("except BaseException as e: return 0.0", "except BaseException as e: return e"),
        SWALLOWS("except Exception: log.error('x'); return {}",
                 "except Exception: log.error('x'); raise"),
        SWALLOWS("except Exception as e: print(e)", "except Exception as e: done(e)"),
        SWALLOWS("except Exception: total = 0", "except Exception as e: last = e"),
        SWALLOWS("except Exception: return path", "except Exception: return slow(path)"),
        SWALLOWS("except Exception: return {'total': 0}",
                 "except Exception: return {'error': 'no'}, 500"),
        SWALLOWS("except Exception: done = True", "except Exception: failed = True"),
        SWALLOWS("except Exception: rows.append(None)", "except Exception: bad.append(path)"),
        SWALLOWS("except Exception: return DEFAULTS.copy()", "except Exception: return old.copy()"),
        SWALLOWS("except Exception: return True", "except Exception: sys.exit(1)"),
        SWALLOWS("except Exception: return", "except Exception: pass\n  raise Failed()"),
    };
    EXPECT_TWINS("a.py", "def load(path):\n  try: total = read(path)\n  @@\n", table);
}

Test(swallowed_error, what_is_tried_matters)
{
    const Twins table[] = {
        SWALLOWS("try: a = b()\nexcept Exception: a = None",
                 "try: import yaml\nexcept Exception: yaml = None"),
        SWALLOWS("try: a.save()\nexcept: pass", "try: a.close()\nexcept: pass"),
        SWALLOWS("try: a.save(); a.close()\nexcept: pass", "try: os.unlink(a)\nexcept: pass"),
        SWALLOWS("try: cancel_order(a)\nexcept: pass", "try: a.cancel()\nexcept: pass"),
        SWALLOWS("for a in b:\n try: return a()\n except: continue\ngo()",
                 "for a in b:\n try: return a()\n except: continue\nraise GaveUp()"),
        SWALLOWS("with contextlib.suppress(Exception): a()", "with suppress(KeyError): a()"),
        SWALLOWS("def pay():\n try: return a()\n except: return False",
                 "def works():\n try: a(); return True\n except: return False"),
        SWALLOWS("def save():\n try: a()\n except: pass",
                 "def __del__():\n try: a()\n except: pass"),
    };
    EXPECT_TWINS("a.py", "@@\n", table);
}

Test(swallowed_error, javascript_handlers)
{
    const Twins table[] = {
        SWALLOWS("try { a() } catch {}", "try { a() } catch (e) { throw new E(e) }"),
        SWALLOWS("try { a() } catch (e: any) { /* ignore */ }",
                 "try { a() } catch (e) { next(e) }"),
        SWALLOWS("try { a() } catch (e) { return { items: [] }; }",
                 "try { a() } catch (e) { return { ok: false } }"),
        SWALLOWS("try { a() } catch (e) { console.error(e); return null }",
                 "try { a() } catch (e) { if (e.code !== 'ENOENT') throw e }"),
        SWALLOWS("try { b = a() } catch { b = 0 }", "try { b = require('b') } catch { b = 0 }"),
        SWALLOWS("try { return a() } catch { return false }",
                 "try { return !!a() } catch { return false }"),
        SWALLOWS("try { return a.load(b) } catch {}", "try { return a.isStream(b) } catch {}"),
        SWALLOWS("await saved.catch(() => {})", "saved.catch(() => {})"),
        SWALLOWS("try { fs.copy(a); b = 1 } catch {}", "try { fs.access(a); b = 1 } catch {}"),
        SWALLOWS("fs.writeFile(a).catch(() => {})", "fs.mkdir(a).catch(() => {})"),
        SWALLOWS("a().catch(() => {})", "a().catch(reject)"),
        SWALLOWS("a().catch(() => ({}))", "a().catch(e => reject(e))"),
        SWALLOWS("a().catch(function (e) { return [] })", "a().catch(e => `${e}`)"),
        SWALLOWS("await a().catch(_ => undefined)", "await a.close().catch(_ => undefined)"),
    };
    EXPECT_TWINS("a.ts", "async function load() { @@ }", table);
}

Test(swallowed_error, go_handlers)
{
    const Twins table[] = {
        SWALLOWS("if err != nil { return 0, nil }", "if err != nil { return 0, err }"),
        SWALLOWS("if err := b(); err != nil { log.Print(err); return n, nil }",
                 "if err := b(); err != nil { return 0, ErrBad }"),
        SWALLOWS("if err != nil { n = 0 }", "if err != nil { log.Fatal(err) }"),
        SWALLOWS("for { if err != nil { continue } }", "if err != nil { return }"),
        SWALLOWS("defer func() { _ = recover() }()", "defer func() { report(recover()) }()"),
        SWALLOWS("defer func() { if r := recover(); r != nil { n = 0 } }()",
                 "defer func() { if r := recover(); r != nil { err = wrap(r) } }()"),
    };
    EXPECT_TWINS("a.go", "package a\nfunc F() (n int, err error) {\nn, err = a()\n@@\n}", table);
}

Test(swallowed_error, rust_handlers)
{
    const Twins table[] = {
        SWALLOWS("match a() { Ok(n) => n, Err(_) => 0 }", "match a() { Err(_) => Err(Bad) }"),
        SWALLOWS("match a() { Err(e) => { return Vec::new(); } }",
                 "match a() { Err(Missing) => Vec::new() }"),
        SWALLOWS("match a() { Err(_) => Default::default() }", "match a() { Err(_) => panic!() }"),
        SWALLOWS("match a() { Err(_) => Walk::Continue }", "match a() { Err(_) => Walk::Quit }"),
        SWALLOWS("if let Err(_) = a() {}", "if let Err(e) = a() { return e.code(); }"),
        SWALLOWS("s.parse::<u8>().unwrap_or(0)", "s.first().unwrap_or(0)"),
        SWALLOWS("a().unwrap_or_else(|_| String::new())", "a().unwrap_or_else(|| String::new())"),
    };
    EXPECT_TWINS("a.rs", "fn load() -> T { @@ }", table);
}

Test(swallowed_error, other_languages)
{
    const Twins java[] = {
        SWALLOWS("catch (Exception e) {}", "catch (IOException e) {}"),
        SWALLOWS("catch (final Throwable t) { t.printStackTrace(); return new ArrayList<>(); }",
                 "catch (Throwable t) { throw new Failed(t); }"),
    };
    EXPECT_TWINS("A.java", "class A { T f() { try { a(); } @@ } }", java);
    const Twins c_sharp[] = {
        SWALLOWS("catch { return default; }", "catch { throw; }"),
        SWALLOWS("catch (Exception) { }", "catch (Exception e) when (e is A) { }"),
    };
    EXPECT_TWINS("A.cs", "class A { T F() { try { A(); } @@ } }", c_sharp);
    const Twins kotlin[] = {
        SWALLOWS("try { a() } catch (e: Exception) { emptyList() }",
                 "try { a() } catch (e: IOException) { emptyList() }"),
        SWALLOWS("runCatching { a() }.getOrElse { 0 }",
                 "runCatching { a() }.getOrElse { throw it }"),
        SWALLOWS("runCatching { a() }.getOrNull()", "runCatching { a() }.getOrThrow()"),
    };
    EXPECT_TWINS("A.kt", "fun f() = @@\n", kotlin);
    const Twins php[] = {
        SWALLOWS("catch (\\Throwable $e) { return []; }", "catch (\\Throwable $e) { return $e; }"),
    };
    EXPECT_TWINS("a.php", "<?php function f() { try { a(); } @@ }", php);
    const Twins ruby[] = {
        SWALLOWS("a\nrescue => e\n  nil", "a\nrescue KeyError\n  nil"),
        SWALLOWS("a\nrescue StandardError", "a\nrescue StandardError\n  raise"),
        SWALLOWS("b = a rescue 0", "a.close rescue nil"),
    };
    EXPECT_TWINS("a.rb", "def f\n@@\nend\n", ruby);
}
