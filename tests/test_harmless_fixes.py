"""Whatever --fix does to a program, it still compiles and its old members keep their answers."""

import random
import subprocess

from support import needs

WORDS = "ash ashlar birch cedar elm fir firethorn hornbeam larch oak rowan yew".split()  # noqa: SIM905
HEAD = "#include <stdlib.h>\n#include <string.h>\nenum tree { % };\n"
SCAN = "for (unsigned i = 0; i < sizeof rows / sizeof *rows; i++)"
ROWS = "static const struct row { const char *s; enum tree t; } rows[] = {\n%};\n"
# A frame, the entry that fills its %, and what each member needs before it. In those, T is the
# member and $ its string. Each frame defines `ask`, which is given both for each old member.
PROGRAMS = {
    "switch": (
        'static const char *f(enum tree t) { switch (t) {\n% default: return "?"; } }\n'
        "static int ask(int t, const char *s) { return strcmp(f(t), s); }",
        '  case T: return "$"; // a tree\n',
        "",
    ),
    "sorted": (
        ROWS + "static int by(const void *s, const void *r) { return strcmp(s, *(char **)r); }\n"
        "static int ask(int t, const char *s) {\n"
        "  return !bsearch(s, rows, sizeof rows / sizeof *rows, sizeof *rows, by); }",
        '  {"$", T},\n',
        "",
    ),
    "prefixes": (
        ROWS + f"static int ask(int t, const char *s) {{ {SCAN}\n"
        "  if (!strncmp(s, rows[i].s, strlen(rows[i].s))) return rows[i].t;\n  return -1; }",
        '  {"$", T},\n',
        "",
    ),
    "parallel": (
        "static const int ages[] = {3, 1, 4, 15, 9, 2, 6, 5};\n"
        + ROWS
        + f"static int ask(int t, const char *s) {{ {SCAN}\n"
        "  if ((int)rows[i].t == t) return ages[i];\n  return -1; }",
        '  {"$", T},\n',
        "",
    ),
    "narrow": (
        "struct row { enum tree t; char s[6]; };\nstatic const struct row rows[] = {\n%};\n"
        "static int ask(int t, const char *s) { return rows[0].s[0] == 0; }",
        '  {T, "$"},\n',
        "",
    ),
    "slots": (
        "static const char *names[LAST_OLD + 1];\nstatic void fill(void) {\n%}\n"
        "static int ask(int t, const char *s) { fill(); return strcmp(names[t], s); }",
        '  names[T] = "$";\n',
        "",
    ),
    "handlers": (
        "static const struct { enum tree t; const char *s; int (*f)(void); } rows[] = {\n%};\n"
        "static int ask(int t, const char *s) { return rows[0].f(); }",
        '  {T, "$", on_$},\n',
        "static int on_$(void) { return 0; }\n",
    ),
    "steps": (
        "static int now;\nstatic void go(enum tree t, const char *s) { now = now * 2 + t + 1; }\n"
        "static int ask(int t, const char *s) {\n  now = 0;\n%  return now; }",
        '  go(T, "$");\n',
        "",
    ),
    "registry": (
        "static int calls[20];\nstatic int add(enum tree t, const char *s) { return calls[t]++; }\n"
        'static void fill(void) {\n%}\nstatic void late(int ok) { if (ok) add(CUT, "cut"); }\n'
        "static int ask(int t, const char *s) { fill(); late(1); return calls[CUT]; }",
        '  add(T, "$");\n',
        "",
    ),
}


def member(word):
    return f"TREE_{word.upper()}"


def for_each(words, text):
    return "".join(text.replace("T", member(word), 1).replace("$", word) for word in words)


def program(kind, chance):
    frame, entry, declaration = PROGRAMS[kind]
    words = chance.sample(WORDS, 7)
    cut = max(words, key=len) if kind == "narrow" else chance.choice(words)
    kept = [each for each in words if each != cut and (kind != "narrow" or len(each) < 6)]
    listed = sorted(kept) if kind == "sorted" else kept
    declarations = "".join(declaration.replace("$", word) for word in kept)
    only_sometimes = f"#ifndef SMALL\n{declaration.replace('$', cut)}#endif\n"
    body = frame.replace("%", for_each(listed, entry))
    calls = for_each(kept, '  printf("%d ", ask(T, "$"));\n')
    source = HEAD.replace("%", ", ".join(map(member, words))) + declarations + only_sometimes + body
    source = source.replace("LAST_OLD", str(words.index(kept[-1]))).replace("CUT", member(cut))
    return source.replace("\n", chance.choice(["\n", "\r\n"])), calls


@needs("cc")
def test_fixed_programs_compile_in_each_configuration_and_give_the_old_answers(project, tmp_path):
    chance = random.Random("harmless")
    made = {f"{kind}{at}.c": program(kind, chance) for kind in PROGRAMS for at in range(4)}
    project.write({path: source for path, (source, _) in made.items()})

    def answers(path):
        main = f"#include <stdio.h>\nint main(void) {{\n{made[path][1]}}}\n"
        (tmp_path / "a.c").write_text(f"{project.read(path)}\n{main}", newline="")
        for flags in (["-fsyntax-only", "-DSMALL"], ["-O2", "-Warray-bounds", "-o", "a"]):
            subprocess.run(["cc", "-Werror", *flags, "a.c"], cwd=tmp_path, check=True)
        return subprocess.check_output([tmp_path / "a"])

    project.run("check", "--fix", "--strict")
    fixed = {path: project.read(path) for path in made if project.read(path) != made[path][0]}
    assert {f"switch{at}.c" for at in range(4)} < fixed.keys()
    assert not any("\r\r" in text for text in fixed.values())
    after = {path: answers(path) for path in fixed}
    project.write({path: source for path, (source, _) in made.items()})
    assert after == {path: answers(path) for path in fixed}
