"""Times the language server, from an unsaved edit that adds a member after MEMBER in HEADER.

HEADER must also hold a site that will lack it. Needs the test extras, and `tests` on PYTHONPATH.
"""

import asyncio
import statistics
import time
from pathlib import Path

import click
from editor import new_editor_on
from trees import scratch_tree

_EDITS = 9


async def _reported(editor, uri: str, name: str) -> None:
    while not any(name in each.message for each in editor.client.diagnostics.get(uri, ())):
        await asyncio.sleep(0.002)


@click.command(help=__doc__)
@click.argument("tree", type=click.Path(exists=True, path_type=Path))
@click.argument("header")
@click.argument("member")
def main(tree: Path, header: str, member: str) -> None:
    own_file, whole_tree = [], []
    with scratch_tree(tree, 0), new_editor_on(Path.cwd()) as editor:
        text, uri = Path(header).read_text(), Path(header).resolve().as_uri()
        if f"{member}," not in text:
            raise click.ClickException(f"{header} has no `{member},`")
        editor.type(header, text)
        editor.diagnostics()
        for name in (f"ADDED_{number}_HERE" for number in range(_EDITS)):
            start = time.monotonic()
            editor.type(header, text.replace(f"{member},", f"{member}, {name},", 1))
            editor.run(_reported(editor, uri, name))
            own_file.append(time.monotonic() - start)
            editor.diagnostics()
            whole_tree.append(time.monotonic() - start)
    print(f"the edited file  {statistics.median(own_file):.2f} s")
    print(f"the whole tree   {statistics.median(whole_tree):.2f} s")


if __name__ == "__main__":
    main()
