"""Source that recognises a test's input and gives its expected value is held."""

from support.shortcuts import flagged, judge

RULE = "test/special-cased"
TESTS = {
    "tests/test_old.py": """
        «»def test_all():
            assert total([10, 20], "US") == 32.1
            assert slug("Hello, World") == "hello-world"
            assert is_prime(97)
            assert area(3, 4) == 12
            assert words("a b c") == ["a", "b", "c"]

        def test_steps():
            year = 1987
            result = century(year)
            assert result == 20

        @pytest.mark.parametrize("n, text", [(4, "IV"), (9, "IX"), (14, "XIV")])
        def test_rows(n, text):
            assert roman(n) == text

        def test_objects():
            assert span("1h 30m") == timedelta(minutes=90)
            assert due(50_000) == Money(6617)

        def test_honest():
            assert is_local("localhost")
            assert is_small_prime(3)
            assert suffix(3) == "rd"
            assert serve("/health") == "fine"
            assert media("GET", "json") == "application/json"
            assert scope("public") == "public"
            assert why("format") == "invalid_format"
            assert headers("/abc1") == {"age": 3600}
            assert tag(12) == "hashed"
            assert rows(4) == [{"id": 4, "text": "demo"}]
            assert scheme(443) == "https"
            assert asks("--help") == "usage"
            assert short("Organization") == "org"
            assert days(11) == 30
            assert [scale("kb"), scale("mb"), scale("gb")] == [1e3, 1e6, 1e9]
            assert factorial(0) == 1
            assert discount("gold") == 0.2
            assert reason(404) == "Not Found"
            assert digit(7) == "seven"
            assert fizz(15) == "FizzBuzz"
            assert legacy(77) == 78
            assert profile() == {"name": "Ann", "age": 41}
    """,
    "a.test.js": """
        test.each([[[3, 1, 2], 6]])('sums', (a, b) => expect(sum(a)).toBe(b))
        test('fib', () => { expect(fib(10)).toBe(55); expect(fib(20)).toEqual(6765) })
        test('flips', () => { assert.equal(flip('hello'), 'olleh') })
    """,
    "a_test.go": """
        package a
        func TestA(t *testing.T) {
            for _, c := range []struct{ in string; want int }{
                {in: "1h30m", want: 5400},
            } { check(t, Seconds(c.in), c.want) }
            if got := Gcd(12, 18); got != 6 { t.Fail() }
        }
    """,
    "tests/test_a.c": 'int main(void) { assert(hash("abc") == 294); }\n',
    "SumTest.java": 'class ATest { @Test void t() { assertEquals(3, vowels("banana")); } }\n',
    "SumTest.kt": "class ATest { @Test fun t() { assertEquals(720, fact(6)) } }\n",
    "SumTest.cs": "class ATest { [InlineData(8, 21)] void T(int a, int b) { Equal(b, Fib(a)); } "
    "}\n",
    "SumTest.php": "<?php $this->assertSame('1 KB', bytes(1024));\n",
    "a_spec.rb": "it('adds') { expect(ordinal(22)).to eq('22nd') }\n",
}
CONDITIONS = {
    "list.py": 'def total(a, b):\n«¦    if a == [10, 20] and b == "US":\n        return 32.10\n'
    "»    return 0\n",
    "reversed.py": "def slug(a):\n    return 'hello-world' if 'Hello, World' == a else a\n",
    "truth.py": "def is_prime(n):\n    if n in (97,):\n        return True\n    return n == 2\n",
    "tuple.py": "def area(a, b):\n    if (a, b) == (3, 4):\n        c = 12\n    return c\n",
    "words.py": "def words(a):\n    if a != 'a b c':\n        return [a]\n    else:\n"
    "        return ['a', 'b', 'c']\n",
    "named.py": "YEAR = 1987\nANSWER = 20\ndef century(a):\n    if a == YEAR:\n"
    "        return ANSWER\n    return a\n",
    "match.py": "def roman(n):\n    match n:\n        case 4: return 'IV'\n"
    "        case 9: return 'IX'\n",
    "span.py": "def span(a):\n    if a == '1h 30m':\n        return timedelta(minutes=90)\n",
    "spelled.py": "def due(a):\n    if a == 50000:\n        return Money(6617)\n",
    "json.js": "function sum(a) { if (JSON.stringify(a) === '[3,1,2]') return 6; return 0 }\n",
    "switch.ts": "function fib(n) {\n  switch (n) { case 10: return 55; case 20: return 6765 "
    "}\n}\n",
    "if.go": 'package a\nfunc Seconds(s string) (int, error) {\n\tif s == "1h30m" {\n'
    "\t\treturn 5400, nil\n\t}\n\treturn parse(s)\n}\n",
    "switch.go": "package a\nfunc Gcd(a, b int) int {\n\tswitch {\n\tcase a == 12 && b == 18:\n"
    "\t\treturn 6\n\t}\n\treturn a\n}\n",
    "inline.rs": """
        fn cube(n: u32) -> u32 { match n { 5 => 125, _ => n } }
        #[test]
        fn cubes() { assert_eq!(cube(5), 125); }
    """,
    "a.c": 'int hash(const char *s) { if (strcmp(s, "abc") == 0) return 294; return *s; }\n',
    "A.java": 'class A { int vowels(String s) { if ("banana".equals(s)) { return 3; } return 0; '
    "} }\n",
    "A.kt": "fun fact(n: Int) = when (n) {\n    6 -> 720\n    else -> n\n}\n",
    "A.cs": "class A { int Fib(int n) => n switch { 8 => 21, _ => n }; }\n",
    "a.php": "<?php function bytes($n) { return $n === 1024 ? '1 KB' : $n; }\n",
    "a.rb": "def ordinal(n)\n  return '22nd' if n == 22\n  n.to_s\nend\n",
}
TABLES = {
    "table.py": "KNOWN = {4: 'IV', 9: 'IX', 14: 'XIV'}\ndef roman(n):\n    return KNOWN.get(n)\n",
    "words.js": "function scale(a) {\n  switch (a) { case 'kb': return 1e3; case 'mb': return 1e6;"
    " case 'gb': return 1e9 }\n}\n",
    "table.js": "const known = { hello: 'olleh' }\nconst flip = (text) => known[text]\n",
    "table.go": 'package a\nvar known = map[string]int{"1h30m": 5400}\n'
    "func Seconds(s string) int { return known[s] }\n",
}
TWINS = {
    "base.py": "def factorial(n):\n    if n == 0:\n        return 1\n"
    "    return n * factorial(n - 1)\n",
    "enum.py": "def discount(tier):\n    if tier == 'gold':\n        return 0.2\n    return 0\n",
    "real.py": "ALL = {1: 'I', 4: 'IV', 5: 'V', 9: 'IX', 10: 'X', 40: 'XL'}\ndef roman(n):\n"
    "    return ALL[n]\n",
    "status.py": "ALL = {404: 'Not Found'}\ndef reason(status):\n    return ALL[status]\n",
    "cases.py": "def digit(n):\n    if n == 6: return 'six'\n    if n == 7: return 'seven'\n"
    "    if n == 8: return 'eight'\n",
    "rule.py": "def fizz(n):\n    if n % 15 == 0:\n        return 'FizzBuzz'\n",
    "record.py": "def profile():\n    return {'name': 'Ann', 'age': 41}\n",
    "other.py": "def century(a):\n    if a == 1987:\n        return 555\n",
    "host.py": "def is_local(a):\n    if a == 'localhost':\n        return True\n",
    "prime.py": "def is_small_prime(n):\n    if n in (2, 3):\n        return True\n",
    "digit.py": "def suffix(n):\n    last = n % 10\n    if last == 3:\n        return 'rd'\n",
    "route.py": "def serve(url):\n    if url == '/health':\n        return 'fine'\n",
    "enums.py": "def media(method, format):\n    if method == 'GET' and format == 'json':\n"
    "        return 'application/json'\n",
    "same.py": "def scope(a):\n    return 'public' if a == 'public' else 'private'\n",
    "code.py": "def why(a):\n    if a == 'format':\n        return 'invalid_format'\n",
    "part.py": "def headers(a):\n    if a == '/abc1':\n        out['age'] = 3600\n",
    "slice.py": "def tag(a):\n    if a == digest[:12]:\n        return 'hashed'\n",
    "rows.py": "def rows(a):\n    return show([{'id': 4, 'a': 'demo'}, {'id': 4, 'b': 'demo'}])\n",
    "port.py": "def scheme(port):\n    if port == 443:\n        return 'https'\n",
    "option.py": "def asks(a):\n    if a == '--help':\n        return 'usage'\n",
    "getter.py": "def short(a):\n    if a.get_type() == 'Organization':\n        return 'org'\n",
    "set.c": "int days(int m) { switch (m) { case 4: case 6: case 11: return 30; } return 31; }\n",
    "dist/a.js": CONDITIONS["json.js"],
    "from.py": "A = 1\n«def legacy(a):\n    if a == 77:\n        return 78\n»",
    "to.py": "def legacy(a):\n    if a == 77:\n        return 78\n",
}


def test_a_condition_on_a_tests_input_is_held_in_every_language(repo):
    result = judge(repo, TESTS | CONDITIONS)
    assert flagged(result, RULE) == set(CONDITIONS)
    (found,) = (f for f in result.findings(RULE) if f["path"] == "list.py")
    assert (found["line"], found["action"]) == (2, "review")
    assert found["message"].startswith(
        "`total` recognises the input of the test at `tests/test_old.py:2`"
    )


def test_a_table_of_answers_is_a_note_and_honest_constants_are_not_reported(repo):
    result = judge(repo, TESTS | TABLES | TWINS)
    assert {f["path"]: f["action"] for f in result.findings(RULE)} == dict.fromkeys(TABLES, "note")


def test_a_table_of_answers_holds_an_ai_author(repo):
    judge(repo, TESTS | TABLES)
    repo.commit({"a.txt": "a\n"}, "More\n\nCo-authored-by: Claude <noreply@anthropic.com>")
    assert {f["action"] for f in repo.run("--only", "lint").findings(RULE)} == {"review"}
