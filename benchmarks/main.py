"""Print the figures of docs/performance.md. Nothing else should be running meanwhile."""

import argparse

import gfn2
import search

TABLES = (gfn2, search)


def main() -> None:
    known = [row for table in TABLES for row in table.ROWS]
    parser = argparse.ArgumentParser(prog="benchmarks/run", description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=", ".join(known))
    rows = parser.parse_args().rows or known
    if unknown := set(rows) - set(known):
        parser.error(
            f"no row is called {unknown.pop()}; choose from {', '.join(known)}"
        )
    for table in TABLES:
        if chosen := [row for row in rows if row in table.ROWS]:
            table.print_table(chosen)
            print()


if __name__ == "__main__":
    main()
