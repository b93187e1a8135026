// What an import statement asks for. Its form is so regular that it needs no parser.
import { lazy } from "../../base/collections.ts";

export interface Import {
  /** The dots of a relative import. */
  readonly level: number;
  /** The dotted name. Empty in `from . import x`. */
  readonly module: string;
  /** What `from` takes out of the module. Each may be a module too. */
  readonly names: readonly string[];
  /** The variables that it sets, each with the dotted name of its value. */
  readonly bindings: readonly (readonly [string, string])[];
}

const STATEMENT = /^(?:from +(\.*) *([\w.]*) +)?import\b([\w.,*() ]+)$/;

/** Undefined for any other statement, and for several on one line. */
export function importsIn(statement: string): Import[] | undefined {
  if (!statement.startsWith("import") && !statement.startsWith("from")) return undefined;
  const [, dots, from = "", list] = STATEMENT.exec(statement.replace(/(?:#.*|[\\\s])+/g, " ").trim()) ?? [];
  if (list === undefined) return undefined;
  const items = list
    .replace(/[()]/g, "")
    .split(",")
    .map((item) => item.trim().split(" as ") as [string, string?])
    .filter(([name]) => name !== "");
  if (dots === undefined)
    return items.map(([module, alias]) => {
      const top = topOf(module);
      return { level: 0, module, names: [], bindings: [alias ? [alias, module] : [top, top]] };
    });
  const bindings = items.map(([name, alias]) => [alias ?? name, `${dots}${from}.${name}`] as const);
  return [{ level: dots.length, module: from, names: items.map(([name]) => name), bindings }];
}

export function topOf(module: string): string {
  return module.split(".", 1)[0] as string;
}

/** The public modules of Python 3.8 to 3.14, and the private ones that scripts import. */
const STANDARD = `__future__ __main__ _abc _ast _asyncio _bisect _blake2 _bz2 _codecs _collections _collections_abc _compression
  _contextvars _csv _ctypes _curses _datetime _decimal _elementtree _functools _hashlib _heapq _imp _io _json _locale _lzma
  _markupbase _md5 _multiprocessing _operator _pickle _posixsubprocess _pydecimal _pyio _queue _random _sha1 _sha2 _sha256 _sha3
  _signal _socket _sqlite3 _sre _ssl _stat _string _strptime _struct _thread _tkinter _uuid _warnings _weakref _winapi abc aifc annotationlib argparse array ast asynchat asyncio asyncore atexit audioop
  base64 bdb binascii bisect builtins bz2 cProfile calendar cgi cgitb chunk cmath cmd code codecs codeop collections colorsys
  compileall compression concurrent configparser contextlib contextvars copy copyreg crypt csv ctypes curses dataclasses datetime
  dbm decimal difflib dis distutils doctest email encodings ensurepip enum errno faulthandler fcntl filecmp fileinput fnmatch
  fractions ftplib functools gc genericpath getopt getpass gettext glob graphlib grp gzip hashlib heapq hmac html http imaplib imghdr
  imp importlib inspect io ipaddress itertools json keyword lib2to3 linecache locale logging lzma mailbox marshal math mimetypes mmap
  modulefinder msvcrt multiprocessing netrc nt ntpath numbers opcode operator optparse os pathlib pdb pickle pickletools pipes
  pkgutil platform plistlib poplib posix posixpath pprint profile pstats pty pwd py_compile pyclbr pydoc pyexpat queue quopri random
  re readline reprlib resource rlcompleter runpy sched secrets select selectors shelve shlex shutil signal site smtplib socket
  socketserver sqlite3 sre_compile sre_constants sre_parse ssl stat statistics string stringprep struct subprocess symtable sys
  sysconfig syslog tabnanny tarfile telnetlib tempfile termios textwrap threading time timeit tkinter token tokenize tomllib trace
  traceback tracemalloc tty turtle types typing unicodedata unittest urllib uuid venv warnings wave weakref webbrowser winreg
  winsound wsgiref xml xmlrpc zipapp zipfile zipimport zlib zoneinfo`;

/** Packages that checks often import, and that an image or a machine is therefore likely to have. */
const POPULAR = `PIL _cffi_backend _pytest _yaml aiohttp anthropic attr attrs azure boto3 botocore bs4 click coder_eval cryptography cv2 dateutil
  defusedxml django docx dotenv fastapi fitz flask git google httpx jinja2 jmespath jsonschema jwt lxml markdown matplotlib networkx
  numpy openai openpyxl packaging pandas pdfplumber pip pkg_resources playwright pptx psutil psycopg2 pydantic pypdf pytest pytz
  requests rich ruamel scipy selenium setuptools six sklearn sqlalchemy sympy toml tomli torch tqdm typer typing_extensions urllib3
  xmltodict yaml`;

const standardNames = lazy(() => new Set(STANDARD.split(/\s+/)));
const popularNames = lazy(() => new Set(POPULAR.split(/\s+/)));

export function isStandard(module: string): boolean {
  return standardNames().has(topOf(module));
}

export function isPopular(module: string): boolean {
  return popularNames().has(topOf(module));
}
