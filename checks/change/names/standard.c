#include "checks/change/names/standard.h"

#include <string.h>

/* Each list has a space before and after every word. */
static const char *const modules[FAMILY_RUBY + 1] = {
    [FAMILY_PYTHON] =
        " abc aifc antigravity argparse array ast asynchat asyncio asyncore atexit audioop base64 "
        "bdb binascii bisect builtins bz2 cProfile calendar cgi cgitb chunk cmath cmd code codecs "
        "codeop collections colorsys compileall concurrent configparser contextlib contextvars "
        "copy copyreg crypt csv ctypes curses dataclasses datetime dbm decimal difflib dis "
        "distutils doctest email encodings ensurepip enum errno faulthandler fcntl filecmp "
        "fileinput fnmatch fractions ftplib functools gc genericpath getopt getpass gettext glob "
        "graphlib grp gzip hashlib heapq hmac html http idlelib imaplib imghdr imp importlib "
        "inspect io ipaddress itertools json keyword lib2to3 linecache locale logging lzma "
        "mailbox mailcap marshal math mimetypes mmap modulefinder msilib msvcrt multiprocessing "
        "netrc nis nntplib nt ntpath nturl2path numbers opcode operator optparse os ossaudiodev "
        "pathlib pdb pickle pickletools pipes pkgutil platform plistlib poplib posix posixpath "
        "pprint profile pstats pty pwd py_compile pyclbr pydoc pydoc_data pyexpat queue quopri "
        "random re readline reprlib resource rlcompleter runpy sched secrets select selectors "
        "shelve shlex shutil signal site smtpd smtplib sndhdr socket socketserver spwd sqlite3 "
        "sre_compile sre_constants sre_parse ssl stat statistics string stringprep struct "
        "subprocess sunau symtable sys sysconfig syslog tabnanny tarfile telnetlib tempfile "
        "termios textwrap this threading time timeit tkinter token tokenize tomllib trace "
        "traceback tracemalloc tty turtle turtledemo types typing unicodedata unittest urllib uu "
        "uuid venv warnings wave weakref webbrowser winreg winsound wsgiref xdrlib xml xmlrpc "
        "zipapp zipfile zipimport zlib zoneinfo annotationlib compression profiling test binhex "
        "formatter parser symbol dummy_threading ConfigParser StringIO cStringIO cPickle urllib2 "
        "urlparse httplib Queue HTMLParser SocketServer ",
    [FAMILY_SCRIPT] =
        " assert async_hooks buffer child_process cluster console constants crypto dgram "
        "diagnostics_channel dns domain events fs http http2 https inspector module net os path "
        "perf_hooks process punycode querystring readline repl stream string_decoder sys timers "
        "tls trace_events tty url util v8 vm wasi worker_threads zlib bun electron vscode k6 "
        "meteor ",
    [FAMILY_GO] =
        " C archive bufio builtin bytes cmp compress container context crypto database debug embed "
        "encoding errors expvar flag fmt go hash html image index internal io iter log maps math "
        "mime net os path plugin reflect regexp runtime simd slices sort strconv strings structs "
        "sync syscall testing text time unicode unique unsafe uuid weak ",
    [FAMILY_RUST] = " std core alloc proc_macro test crate self super ",
    [FAMILY_C] =
        " assert complex ctype errno fcntl fenv float inttypes limits locale math pthread setjmp "
        "signal stdalign stdarg stdatomic stdbool stddef stdint stdio stdlib string strings "
        "threads time unistd wchar wctype windows zlib Python jni config version ",
};

static const char *const globals[FAMILY_RUBY + 1] = {
    [FAMILY_PYTHON] =
        " BaseException BaseExceptionGroup Ellipsis Exception ExceptionGroup False GeneratorExit "
        "KeyboardInterrupt None NotImplemented StopAsyncIteration StopIteration SystemExit True "
        "abs aiter all anext any ascii bin bool breakpoint bytearray bytes callable chr "
        "classmethod compile complex copyright credits delattr dict dir divmod enumerate eval "
        "exec exit filter float format frozenset getattr globals hasattr hash help hex id input "
        "int isinstance issubclass iter len license list locals map max memoryview min next "
        "object oct open ord pow print property quit range repr reversed round set setattr slice "
        "sorted staticmethod str sum super tuple type vars zip ArithmeticError AssertionError "
        "AttributeError BlockingIOError BrokenPipeError BufferError BytesWarning "
        "ChildProcessError ConnectionAbortedError ConnectionError ConnectionRefusedError "
        "ConnectionResetError DeprecationWarning EOFError EncodingWarning EnvironmentError "
        "FileExistsError FileNotFoundError FloatingPointError FutureWarning IOError ImportError "
        "ImportWarning IndentationError IndexError InterruptedError IsADirectoryError KeyError "
        "LookupError MemoryError ModuleNotFoundError NameError NotADirectoryError "
        "NotImplementedError OSError OverflowError PendingDeprecationWarning PermissionError "
        "ProcessLookupError RecursionError ReferenceError ResourceWarning RuntimeError "
        "RuntimeWarning SyntaxError SyntaxWarning SystemError TabError TimeoutError TypeError "
        "UnboundLocalError UnicodeDecodeError UnicodeEncodeError UnicodeError "
        "UnicodeTranslateError UnicodeWarning UserWarning ValueError Warning ZeroDivisionError "
        "WindowsError PythonFinalizationError frozendict unicode basestring long xrange raw_input "
        "unichr reduce reload execfile file cmp buffer intern reveal_type reveal_locals display "
        "get_ipython gettext ngettext ",
    [FAMILY_SCRIPT] =
        " arguments undefined status length frameElement screenX screenY globalThis global window "
        "self document navigator location history "
        "screen top parent frames opener origin name event console process module exports require "
        "define eval isFinite isNaN parseFloat parseInt decodeURI decodeURIComponent encodeURI "
        "encodeURIComponent escape unescape setTimeout clearTimeout setInterval clearInterval "
        "setImmediate clearImmediate queueMicrotask structuredClone reportError atob btoa fetch "
        "crypto performance caches indexedDB localStorage sessionStorage cookieStore "
        "customElements scheduler speechSynthesis visualViewport navigation trustedTypes clients "
        "registration skipWaiting importScripts postMessage addEventListener removeEventListener "
        "dispatchEvent alert confirm prompt print open close stop focus blur scroll scrollTo "
        "scrollBy scrollX scrollY pageXOffset pageYOffset innerWidth innerHeight outerWidth "
        "outerHeight devicePixelRatio isSecureContext crossOriginIsolated matchMedia "
        "getComputedStyle getSelection createImageBitmap requestAnimationFrame "
        "cancelAnimationFrame requestIdleCallback cancelIdleCallback showOpenFilePicker "
        "showSaveFilePicker showDirectoryPicker gc chrome browser google gtag dataLayer jQuery "
        "describe fdescribe xdescribe context suite it fit xit test xtest specify bench expect "
        "expectAsync expectTypeOf assertType assert should before after beforeAll afterAll "
        "beforeEach afterEach setup teardown suiteSetup suiteTeardown fail pending spyOn "
        "spyOnProperty jest jasmine vi vitest cy page ",
    [FAMILY_GO] =
        " append cap clear close complex copy delete imag len make max min new panic print println "
        "real recover any bool byte complex64 complex128 error float32 float64 int int8 int16 "
        "int32 int64 rune string uint uint8 uint16 uint32 uint64 uintptr ",
    [FAMILY_RUST] = " drop size_of size_of_val align_of align_of_val ",
};

static const char members[] =
    " add all any append apply args as_ref as_str at bind body build bytes call cancel charAt "
    "clear clone close code commit compareTo concat connect constructor contains context copy "
    "count create data debug decode default delete dispose done dup each emit empty encode "
    "end endsWith entries equals err error exec execute exists extend fetch filter find first "
    "flush forEach format freeze from get getClass getHashCode getKey getMessage getName "
    "getType getValue group has hasOwnProperty hash hashCode headers id includes index "
    "indexOf info init insert inspect into is_a? is_empty isEmpty items iter iterator join "
    "json key keys kind last len length list load lock log lower map match max merge message "
    "min name new next nil? notify notifyAll off on open parse path pop post push put read "
    "reduce remove replace reset resolve respond_to? reverse run save send set size slice "
    "sort split start startsWith status stop stream string strip sum tap test text then to_a "
    "to_h to_s to_string toJSON toString trim type unlock unwrap update upper url value "
    "valueOf values wait warn write ";

static bool lists(const char *words, const char *name)
{
    g_autofree char *spaced = g_strconcat(" ", name, " ", NULL);
    return words != NULL && strstr(words, spaced) != NULL;
}

bool standard_has_module(Family family, const char *name)
{
    return lists(modules[family], name);
}

bool standard_has_global(Family family, const char *name)
{
    return lists(globals[family], name);
}

bool standard_has_member(const char *name)
{
    g_autofree char *lower = g_strdup(name);
    *lower = g_ascii_tolower(*lower);
    return lists(members, lower);
}
