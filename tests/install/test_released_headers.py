"""Programs that were written for a release still build, link and give its results.

version1/ has the first release's headers, and what every_call.c printed with its library. version2/
has 0.2's headers, without their comments. None of these is ever made again.
"""

import os
import re
import shlex
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).parent
RELEASE = HERE / "version1"
OLD, NEW = RELEASE / "include", HERE.parents[1] / "include"
each_release = pytest.mark.parametrize(
    "old", sorted(HERE.glob("version*/include")), ids=lambda path: path.parent.name
)


def declarations(folder):
    text = "".join(path.read_text() for path in sorted(folder.rglob("*.h")))
    return re.sub(r"/\*.*?\*/", "", text, flags=re.DOTALL)


def structs(folder):
    """The names of each struct's members."""
    found = re.findall(r"typedef struct (\w+) \{(.*?)\}", declarations(folder), re.DOTALL)
    member = r"(?:(?<=\(\*)\w+(?=\))|\w+(?=(?:\[\w+\])?(?:;|,(?![^(]*\)))))"
    return {name: re.findall(member, body) for name, body in found}


def prototypes(folder):
    return re.findall(r"^CLHIST_API [^;]*;", declarations(folder), re.MULTILINE)


def compiled(source, headers, program, *flags, language="c"):
    """With the flags of the build, since a sanitized library needs a sanitized program."""
    compiler = os.environ.get("CC", "cc") if language == "c" else os.environ.get("CXX", "c++")
    options = shlex.split(f"{compiler} {os.environ.get('CFLAGS', '')} -Wall -Werror")
    command = [*options, "-I", headers, "-x", language, source, *flags, "-o", program]
    subprocess.run(command, check=True)
    return program


def evaluated(expressions, headers, folder, preamble=""):
    lines = "".join(f'printf("%llu\\n", (unsigned long long)({each}));\n' for each in expressions)
    source = folder / "values.c"
    includes = "".join(f"#include <{path.name}>\n" for path in headers.glob("*.h"))
    source.write_text(f"{includes}#include <stdio.h>\n{preamble}\nint main(void) {{\n{lines}}}\n")
    printed = subprocess.check_output([compiled(source, headers, folder / "values")], text=True)
    return dict(zip(expressions, map(int, printed.split()), strict=True))


@pytest.mark.parametrize(
    ("headers", "language"), [(OLD, "c"), (NEW, "c"), (NEW, "c++")], ids=["old", "new", "new-c++"]
)
def test_a_program_prints_what_it_did(build, tmp_path, headers, language):
    linking = [f"-L{build}", "-l:libclhist.so.0", f"-Wl,-rpath,{build}", "-lOpenCL"]
    source = RELEASE / "every_call.c"
    program = compiled(source, headers, tmp_path / "program", *linking, language=language)
    for device in "serial", "auto":
        printed = subprocess.check_output([program, device], text=True)
        assert printed == (RELEASE / "printed.txt").read_text()


def test_the_program_makes_every_call():
    names = {re.search(r"(\w+)\(", prototype)[1] for prototype in prototypes(OLD)}
    assert len(names) > 40
    assert names <= set(re.findall(r"(\w+)\(", (RELEASE / "every_call.c").read_text()))


def test_the_soname_stays(build):
    listing = subprocess.check_output(["objdump", "-p", build / "libclhist.so"], text=True)
    assert re.findall(r"SONAME +(\S+)", listing) == ["libclhist.so.0"]


@each_release
def test_constants_members_and_prototypes_stay(old, tmp_path):
    constants = set(re.findall(r"\bCLHIST_\w+\b(?<!_H)", declarations(old)))
    kept = sorted(constants - {"CLHIST_API", "CLHIST_VERSION"})
    for name, members in structs(old).items():
        kept += [f"offsetof({name}, {member})" for member in members]
        kept += [f"sizeof((({name} *)0)->{member})" for member in members]
        kept += [f"__builtin_classify_type((({name} *)0)->{member})" for member in members]
        kept += [] if members[0] == "size" else [f"sizeof({name})"]
    assert "offsetof(clhist_axis, lo)" in kept
    # The compiler refuses a second declaration of another type.
    again = "\n".join(prototypes(old))
    assert evaluated(kept, NEW, tmp_path, again) == evaluated(kept, old, tmp_path)


@each_release
def test_structs_grow_only_past_their_old_ends(old, tmp_path):
    """An old program's padding may hold anything, and its `size` covers that."""
    new = structs(NEW)
    added = [
        (f"offsetof({name}, {member})", f"sizeof({name})")
        for name, members in structs(old).items()
        for member in new[name]
        if members[0] == "size" and member not in members
    ]
    offsets = evaluated([offset for offset, _ in added], NEW, tmp_path)
    ends = evaluated(sorted({end for _, end in added}), old, tmp_path)
    assert old != OLD or "offsetof(clhist_context_options, on_build)" in offsets
    assert [offset for offset, end in added if offsets[offset] < ends[end]] == []
