"""Fuzz one of the parsers with atheris. Any exception but `KBError`, or a hang, is a finding.

pip install atheris
python benchmarks/fuzz.py kb|questions|answers|formats [-max_total_time=120]
"""

import importlib
import pkgutil
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import atheris

PARSING = ("api", "formats", "grading", "language", "model", "questions")

with atheris.instrument_imports(include=["problog_lite"]):
    import problog_lite
    from problog_lite import KBError
    from problog_lite.model import loading

    # Only what is imported here is instrumented, and the package imports most of itself lazily.
    for module in pkgutil.walk_packages(problog_lite.__path__, "problog_lite."):
        if module.name.split(".")[1] in PARSING:
            importlib.import_module(module.name)

MODEL = """
param p
var G {a, b, 3}
P(A) = 0.3
P(G | A) = <0.2, 0.3, 0.5>
P(G | ~A) = <1/3, 1/3, 1/3>
P(B | G = a) = 0.9
P(B | otherwise) = 0.1
P(S | A) = p
P(S | ~A) = 1/2
0.5::c(1) ; 0.2::c(2) :- B.
"""
CHECKED = (
    *("P(A | B) = 0.66", "P(S) = 0.35 + 0.3*p", "P(G) = <0.2, 0.3, 0.5>", "I(A, B | G) = yes"),
    *("dist A, B = a: 0.1, b: 0.9", "map A, G | B = ~A, G = a", "blanket G = {A, B}"),
    *("separators A, B = {G}", "parameters = 10", "factorize = P(A) P(G | A)", "polytree = no"),
    *("solve P(S) = 1/2 for p = 1/2", "best observation for A = G", "mpe | S where p = 1 = A"),
)
ASKED = (
    *(question.rpartition(" = ")[0] for question in CHECKED),
    *("P(A or ~B | G != a, do(S)) * 2 where p = 1/2", "P(c(X) | likelihood(A, 4, 1))", "why c(1)"),
    *("P(A | P(B) = 80%)", "cpt A | G", "marginals | B", "numerically A _|_ B | G", "rebuild G, A"),
    *("steps P(A | B) by elimination G", "sample P(A | B) by prior using 0.5, 0.1, 0.8", "show"),
    *("sensitivity P(B) to P(A)", "observe B", "forget all", "independencies", "query(c(X))"),
)
EXTENSIONS = (".bif", ".net", ".xmlbif", ".xdsl", ".uai", ".dag", ".pl")
WORDS = (
    *("P(", "I(", "table P(", "joint ", "end\n", "var ", "param ", "check ", "otherwise", " | "),
    *("::", ":-", "\\+", "->", "_|_", " or ", "not ", " where ", " within ", "/*", "*/", "do("),
    *(
        "¬",
        "−",
        "∣",
        "“",
        "”",
        "²",
        "٣",
        "1e-9",
        "^-1",
        "/0",
        " by ",
        "<",
        ">",
        "query(",
        "q [2 pts]:",
    ),
)

Target = Callable[[bytes], object]


def read_model(data: bytes) -> None:
    problog_lite.parse(data.decode(errors="ignore"))


def ask(data: bytes) -> None:
    answer = problog_lite.parse(MODEL).ask(data.decode(errors="ignore"))
    str(answer), answer.latex()


def check(data: bytes) -> None:
    question = CHECKED[sum(data[:1]) % len(CHECKED)].rpartition(" = ")[0]
    ask(f"check {question} = ".encode() + data[1:])


def read_file(data: bytes, folder: Path) -> None:
    path = folder / f"input{EXTENSIONS[sum(data[:1]) % len(EXTENSIONS)]}"
    path.write_bytes(data[1:])
    problog_lite.load(path)


def saved_files(folder: Path) -> list[bytes]:
    files = []
    for number, extension in enumerate(EXTENSIONS):
        problog_lite.load("sonia").save(path := folder / f"seed{extension}")
        files.append(bytes([number]) + path.read_bytes())
    return files


def target_and_seeds(name: str, folder: Path) -> tuple[Target, list[bytes]]:
    match name:
        case "kb":
            lessons = [path.read_text("utf-8").splitlines() for path in loading.examples().values()]
            texts = ["\n".join(line for line in each if line[:1] != "#") for each in lessons]
            return read_model, [text.encode() for text in (*texts, MODEL, *ASKED)]
        case "questions":
            return ask, [question.encode() for question in ASKED]
        case "answers":
            given = [question.rpartition(" = ")[2].encode() for question in CHECKED]
            return check, [bytes([number]) + answer for number, answer in enumerate(given)]
        case "formats":
            return lambda data: read_file(data, folder), saved_files(folder)
    sys.exit(__doc__)


def main() -> None:
    folder = Path(tempfile.mkdtemp(prefix="fuzz-"))
    target, seeds = target_and_seeds("".join(sys.argv[1:2]), folder)
    (corpus := folder / "corpus").mkdir()
    for number, seed in enumerate(seeds):
        (corpus / str(number)).write_bytes(seed)
    escaped = ("".join(f"\\x{byte:02x}" for byte in word.encode()) for word in WORDS)
    (folder / "words").write_text("".join(f'"{word}"\n' for word in escaped))

    def attempt(data: bytes) -> None:
        with suppress(KBError):
            target(data)

    options = [f"-dict={folder / 'words'}", f"-artifact_prefix={folder}/", "-timeout=10"]
    atheris.Setup([sys.argv[0], *options, *sys.argv[2:], str(corpus)], attempt)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
